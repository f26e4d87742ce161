"""One GGUF file loaded by llama.cpp: the logits after a prompt, and a reply that fits a schema."""

from __future__ import annotations

import atexit
import ctypes
import json
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter
from llama_cpp.llama_grammar import JSON_GBNF, SchemaConverter
from numpy.typing import NDArray

from anchor.models.errors import ModelError, PromptTooLongError
from anchor.models.model import Message, Reply, Schema

_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])


class Runtime:
    """It keeps its work on the last prompt, so only what follows the shared beginning is read again."""

    def __init__(self, path: Path, context: int, threads: int) -> None:
        try:
            self._llama = llama_cpp.Llama(
                str(path), n_ctx=context, n_threads=threads, n_threads_batch=threads, n_gpu_layers=-1, verbose=False
            )
        except ValueError as error:
            raise ModelError(
                f"llama.cpp cannot load {path}: it is damaged, too new for this llama-cpp-python, or too large for "
                f"the memory with a context of {context} tokens"
            ) from error
        self._context = context
        self._lock = threading.Lock()
        atexit.register(self._close)
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._llama.model)
        ends = (self._llama.token_eos(), self._llama.token_bos())
        template = self._llama.metadata.get("tokenizer.chat_template", CHATML_CHAT_TEMPLATE)
        self._format = Jinja2ChatFormatter(template, *(self._text([end]) if end >= 0 else "" for end in ends))

    def _close(self) -> None:
        """Left to the end of the interpreter, the library's own clean-up prints a traceback."""
        if self._lock.acquire(blocking=False):  # A daemon thread may still be using the model.
            self._llama.close()

    def weigh(self, messages: Sequence[Message], letters: Sequence[str]) -> tuple[list[float], int]:
        """Give each letter's probability as the reply's first token, and the length of the prompt."""
        with self._lock:
            prompt = self._prompt(messages, 1)
            logits = self._logits(prompt)[[self._tokens(letter)[-1] for letter in letters]].astype(float)
        odds = np.exp(logits - logits.max())
        return [float(each) for each in odds / odds.sum()], len(prompt)

    def complete(self, messages: Sequence[Message], schema: Schema, max_tokens: int) -> Reply:
        with self._lock:
            prompt = self._prompt(messages, max_tokens)
            reply: list[int] = []
            grammar = self._grammar(schema)
            try:
                while len(reply) < max_tokens and not _is_whole(self._text(reply)):
                    token = _likeliest_allowed(grammar, self._logits(prompt + reply))
                    if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                        break
                    llama_cpp.llama_sampler_accept(grammar, token)
                    reply.append(token)
            finally:
                llama_cpp.llama_sampler_free(grammar)
            return Reply(self._text(reply), len(prompt), len(reply), cut_short=len(reply) == max_tokens)

    def _prompt(self, messages: Sequence[Message], reply_tokens: int) -> list[int]:
        plain = [{**message, "content": self._as_plain_text(message["content"])} for message in messages]
        tokens = self._tokens(self._format(messages=plain, enable_thinking=False).prompt, special=True)
        if llama_cpp.llama_vocab_get_add_bos(self._vocabulary) and tokens[0] != self._llama.token_bos():
            tokens.insert(0, self._llama.token_bos())
        if (needed := len(tokens) + reply_tokens) > self._context:
            raise PromptTooLongError(
                f"the prompt and its answer need {needed} tokens and the context has {self._context}; "
                f"add #context={max(needed, 2 * self._context)} to the model's name"
            )
        return tokens

    def _as_plain_text(self, text: str) -> str:
        """A page that shows `<|im_end|>` must not end the message that quotes it."""
        for token in set(self._tokens(text, special=True)):
            if llama_cpp.llama_vocab_is_control(self._vocabulary, token) and (marker := self._text([token])):
                text = text.replace(marker, f"{marker[0]} {marker[1:]}")
        return text

    def _tokens(self, text: str, *, special: bool = False) -> list[int]:
        return list(self._llama.tokenize(text.encode(errors="replace"), add_bos=False, special=special))

    def _text(self, tokens: list[int]) -> str:
        # The library's own `detokenize` fails on a token of more than 32 bytes.
        piece = ctypes.create_string_buffer(1024)
        sizes = (llama_cpp.llama_token_to_piece(self._vocabulary, each, piece, len(piece), 0, True) for each in tokens)
        return b"".join(piece.raw[:size] for size in sizes).decode(errors="replace")

    def _logits(self, tokens: list[int]) -> NDArray[np.float32]:
        next(self._llama.generate(tokens, temp=0))  # `generate`, unlike `eval`, skips the part that it has read.
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self._llama.ctx, -1), (self._llama.n_vocab(),))

    def _grammar(self, schema: Schema) -> Any:
        """A schema that the library cannot turn into a grammar gets that of any JSON. `Model.ask` checks the reply."""
        with suppress(AssertionError, LookupError, ValueError):
            rules = _rules(schema)
            if grammar := llama_cpp.llama_sampler_init_grammar(self._vocabulary, rules.encode(), b"root"):
                return grammar
        return llama_cpp.llama_sampler_init_grammar(self._vocabulary, JSON_GBNF.encode(), b"root")


def _rules(schema: Schema) -> str:
    converter = SchemaConverter(prop_order={}, allow_fetch=False, dotall=False, raw_pattern=False)
    # The library writes a fixed text that holds a quote or a backslash as a broken rule. GBNF's escapes are JSON's.
    converter._generate_constant_rule = lambda value: json.dumps(
        json.dumps(value, ensure_ascii=False), ensure_ascii=False
    )
    converter.visit(converter.resolve_refs(json.loads(json.dumps(schema)), "schema"), "")
    return str(converter.format_grammar())


def _likeliest_allowed(grammar: Any, logits: NDArray[np.float32]) -> int:
    """Checking the whole vocabulary takes as long as making a token, and the likeliest token is mostly allowed."""
    for tokens in (np.array([logits.argmax()]), np.arange(len(logits))):
        candidates = np.zeros(len(tokens), _CANDIDATE)
        candidates["id"], candidates["logit"] = tokens, logits[tokens]
        data = candidates.ctypes.data_as(llama_cpp.llama_token_data_p)
        llama_cpp.llama_sampler_apply(grammar, ctypes.byref(llama_cpp.llama_token_data_array(data, len(tokens), -1)))
        if np.isfinite(candidates["logit"].max()):
            return int(candidates["id"][candidates["logit"].argmax()])
    raise ModelError("no token of the model can continue an answer of this schema")


def _is_whole(text: str) -> bool:
    with suppress(ValueError):
        return isinstance(json.loads(text), dict | list)
    return False
