"""A model that runs inside this process."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from anchor.models.local.catalogue import existing_path, require
from anchor.models.model import Message, Model, Reply, Schema
from anchor.models.spec import ModelSpec

if TYPE_CHECKING:
    from anchor.models.local.runtime import Runtime

# Loading takes seconds and gigabytes, so every run in a process shares one copy, and only the counts are its own.
_loaded: dict[tuple[Path, int, int], Runtime] = {}
_loading = threading.Lock()


class LocalModel(Model):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec.name)
        require("llama_cpp")
        self._key = (existing_path(spec.name), spec.context, spec.threads or _cores())

    def load(self) -> None:
        self._runtime()

    def complete(self, messages: Sequence[Message], schema: Schema, max_tokens: int) -> Reply:
        return self._runtime().complete(messages, schema, max_tokens)

    def weigh(self, messages: Sequence[Message], letters: Sequence[str]) -> list[float]:
        with self._call():
            weights, prompt_tokens = self._runtime().weigh(messages, letters)
        self.prompt_tokens += prompt_tokens
        self.reply_tokens += 1
        return weights

    def _runtime(self) -> Runtime:
        from anchor.models.local.runtime import Runtime

        with _loading:
            if self._key not in _loaded:
                _loaded[self._key] = Runtime(*self._key)
            return _loaded[self._key]


def _cores() -> int:
    """llama.cpp's threads spin while they wait for one another, so more of them than cores is far slower."""
    process, cores = psutil.Process(), psutil.cpu_count(logical=False) or 1
    return min(cores, len(process.cpu_affinity())) if hasattr(process, "cpu_affinity") else cores
