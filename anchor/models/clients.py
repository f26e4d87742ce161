"""Turns a model's name into a client."""

from __future__ import annotations

from anchor.core.errors import AnchorError
from anchor.models.model import Model
from anchor.models.ollama import OllamaModel
from anchor.models.openai import OpenAIModel
from anchor.models.spec import parse_spec


def open_model(spec: str | Model) -> Model:
    """Make a client for `qwen3.5:4b`, `NAME@URL` or `openai:NAME@URL`. No server is contacted until it is asked."""
    if isinstance(spec, Model):
        return spec
    if not isinstance(spec, str):
        raise AnchorError(f"a model is a name or an anchor.Model, not {type(spec).__name__}")
    parsed = parse_spec(spec)
    parsed.key()  # A missing key is bad input, and is reported before the browser acts.
    return OpenAIModel(parsed) if parsed.provider == "openai" else OllamaModel(parsed)
