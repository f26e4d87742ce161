"""The models that `anchor model fetch` can prepare, and where they are kept."""

from __future__ import annotations

import os
from importlib.util import find_spec
from pathlib import Path

from attrs import frozen

from anchor.core.errors import AnchorError

CACHE_SETTING = "ANCHOR_CACHE"
SUGGESTED = "smollm3-3b"


@frozen
class Recipe:
    repository: str
    quantization: str
    pre_tokenizer: str
    """llama.cpp's name for the way that this model's tokenizer splits text."""


# Q4_0 is the fastest on a processor. The smallest models lose too much at four bits.
RECIPES = {
    "smollm3-3b": Recipe("HuggingFaceTB/SmolLM3-3B", "Q4_0", "smaug-bpe"),
    "smollm2-135m": Recipe("HuggingFaceTB/SmolLM2-135M-Instruct", "Q8_0", "smollm"),
}


def is_a_file(name: str) -> bool:
    return name.casefold().endswith(".gguf")


def fetched_path(name: str) -> Path:
    if name not in RECIPES:
        raise AnchorError(f"there is no model {name!r} to fetch; choose from {', '.join(RECIPES)}")
    cache = Path(os.environ.get(CACHE_SETTING) or "~/.cache/anchor-web").expanduser().resolve()
    return cache / "models" / f"{name}.gguf"


def existing_path(name: str) -> Path:
    """The file of a fetched model, or the user's own."""
    if not (is_a_file(name) or name in RECIPES):
        raise AnchorError(f"a local model is {', '.join(RECIPES)} or the path of a .gguf file, not {name!r}")
    path = Path(name).expanduser().resolve() if is_a_file(name) else fetched_path(name)
    try:
        with path.open("rb") as file:
            is_gguf = file.read(4) == b"GGUF"
    except OSError as error:
        remedy = "" if is_a_file(name) else f". Get it with `anchor model fetch {name}`"
        raise AnchorError(f"the model file {path} cannot be read ({error.strerror}){remedy}") from None
    if not is_gguf:
        raise AnchorError(f"{path} is not a GGUF file")
    return path


def require(*modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise AnchorError(f"a local model needs {missing[0]}: pip install 'anchor-web[local]'")
