"""Turns a model's name into a client."""

from __future__ import annotations

from anchor.core.errors import AnchorError
from anchor.models.local.model import LocalModel
from anchor.models.model import Model
from anchor.models.ollama import OllamaModel
from anchor.models.openai import OpenAIModel
from anchor.models.spec import parse_spec


def open_model(spec: str | Model) -> Model:
    """Open `local:NAME`, `FILE.gguf`, Ollama's `NAME[@URL]` or `openai:NAME@URL`. Nothing runs until it is asked."""
    if isinstance(spec, Model):
        return spec
    if not isinstance(spec, str):
        raise AnchorError(f"a model is a name or an anchor.Model, not {type(spec).__name__}")
    parsed = parse_spec(spec)
    if parsed.provider == "local":
        return LocalModel(parsed)
    parsed.key()  # A missing key is bad input, and is reported before the browser acts.
    return OpenAIModel(parsed) if parsed.provider == "openai" else OllamaModel(parsed)
