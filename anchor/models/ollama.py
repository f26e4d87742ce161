"""A client for Ollama's own API."""

from __future__ import annotations

from collections.abc import Sequence

from anchor.models.errors import ModelError, PromptTooLongError
from anchor.models.model import Message, Model, Reply, Schema
from anchor.models.spec import ModelSpec
from anchor.models.transport import post


class OllamaModel(Model):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec.name)
        self._spec = spec

    def complete(self, messages: Sequence[Message], schema: Schema, max_tokens: int) -> Reply:
        spec = self._spec
        request = {
            "model": spec.name,
            "messages": messages,
            "format": schema,
            "stream": False,
            "think": False,
            # Without these two, Ollama drops part of a long prompt and says nothing.
            "truncate": False,
            "shift": False,
            "options": {"temperature": 0, "seed": 0, "num_ctx": spec.context, "num_predict": max_tokens},
        }
        answer = post(spec, "/api/chat", request, when_down="Start it with `ollama serve`, or set OLLAMA_HOST")
        if answer.error:
            if answer.status == 404 and "model" in answer.error:
                raise ModelError(f"{spec.url} does not have {spec.name}. Get it with `ollama pull {spec.name}`")
            if answer.status == 400 and "context" in answer.error:
                raise self._too_long()
            raise ModelError(f"{spec.url} answered {answer.status}: {answer.error}")
        try:
            reply = Reply(
                text=str(answer.body["message"]["content"]),
                prompt_tokens=int(answer.body.get("prompt_eval_count", 0)),
                reply_tokens=int(answer.body.get("eval_count", 0)),
                cut_short=answer.body.get("done_reason") == "length",
            )
        except (KeyError, TypeError, ValueError):
            raise ModelError(f"{spec.url} does not answer as Ollama does; try openai:{spec.name}@URL") from None
        # Older releases ignore `truncate`, and a prompt that they cut fills the context exactly.
        if reply.prompt_tokens >= spec.context:
            raise self._too_long()
        return reply

    def _too_long(self) -> PromptTooLongError:
        context = self._spec.context
        return PromptTooLongError(
            f"the prompt does not fit in {context} tokens; ask for more with {self.name}#context={context * 2}"
        )
