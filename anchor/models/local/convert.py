"""Turns a Llama-like model's safetensors into one quantised GGUF file.

llama.cpp's own converter is not on PyPI, and needs torch and a full-size copy of the model.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from attrs import frozen
from gguf import GGMLQuantizationType
from numpy.typing import NDArray
from tqdm import tqdm

from anchor.core.errors import AnchorError
from anchor.models.local.catalogue import Recipe

_ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "smollm3": gguf.MODEL_ARCH.SMOLLM3}
_ROWS_AT_ONCE = 256  # Few enough for the processor's cache.


@frozen
class _Tensor:
    name: str
    bits: NDArray[np.uint16]
    """Its bfloat16 numbers, still on the disk."""


def convert(folder: Path, target: Path, recipe: Recipe, *, progress: bool) -> None:
    config = _json(folder / "config.json")
    architecture = _ARCHITECTURES[config["model_type"]]
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    tensors = [tensor for path in sorted(folder.glob("*.safetensors")) for tensor in _tensors(path, names)]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    try:
        _add_sizes(writer, config, recipe)
        _add_tokenizer(writer, folder, config, recipe)
        for tensor in tensors:
            kind = _type_of(tensor, recipe)
            shape = gguf.quant_shape_to_byte_shape(tensor.bits.shape, kind)
            writer.add_tensor_info(tensor.name, shape, np.dtype(np.uint8), int(np.prod(shape)), kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for tensor in tqdm(tensors, desc="Quantising", unit="tensor", disable=not progress):
            writer.write_tensor_data(_quantized(_reordered(tensor, config), _type_of(tensor, recipe)))
    finally:
        writer.close()


def _json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _tensors(path: Path, names: gguf.TensorNameMap) -> Iterator[_Tensor]:
    """The file is the length of a JSON header, the header, and the numbers."""
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(min(length, path.stat().st_size)))
    header.pop("__metadata__", None)
    for key, entry in header.items():
        name = names.get_name(key, try_suffixes=(".weight",))
        if name is None or entry["dtype"] != "BF16":
            raise AnchorError(f"{path}: the tensor {key} ({entry['dtype']}) is not one that this version can convert")
        offset = 8 + length + entry["data_offsets"][0]
        yield _Tensor(name, np.asarray(np.memmap(path, "<u2", "r", offset, tuple(entry["shape"]))))


def _type_of(tensor: _Tensor, recipe: Recipe) -> GGMLQuantizationType:
    if tensor.bits.ndim == 1:
        return GGMLQuantizationType.F32
    # The embeddings also give the logits, which are read directly, so they keep eight bits.
    return GGMLQuantizationType[recipe.quantization] if tensor.name.startswith("blk.") else GGMLQuantizationType.Q8_0


def _reordered(tensor: _Tensor, config: Any) -> NDArray[np.uint16]:
    """Rotary embedding pairs each row of a head with one in its other half; llama.cpp wants the pairs adjacent."""
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    if (count := heads.get(tensor.name.split(".")[-2])) is None:
        return tensor.bits
    return tensor.bits.reshape(count, 2, -1, tensor.bits.shape[1]).swapaxes(1, 2).reshape(tensor.bits.shape)


def _quantized(bits: NDArray[np.uint16], kind: GGMLQuantizationType) -> NDArray[Any]:
    parts = (bits[start : start + _ROWS_AT_ONCE] for start in range(0, len(bits), _ROWS_AT_ONCE))
    # A bfloat16 is the upper half of a float32.
    return np.concatenate([gguf.quantize((part.astype(np.uint32) << 16).view(np.float32), kind) for part in parts])


def _add_sizes(writer: gguf.GGUFWriter, config: Any, recipe: Recipe) -> None:
    writer.add_name(recipe.repository)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{recipe.quantization}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: Any, recipe: Recipe) -> None:
    tokenizer = _json(folder / "tokenizer.json")
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(recipe.pre_tokenizer)
    writer.add_token_list([tokens[number][0] for number in range(config["vocab_size"])])
    writer.add_token_types([tokens[number][1] for number in range(config["vocab_size"])])
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if (template := folder / "chat_template.jinja").exists():
        writer.add_chat_template(template.read_text(encoding="utf-8"))
    else:
        writer.add_chat_template(_json(folder / "tokenizer_config.json")["chat_template"])
