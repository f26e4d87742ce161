"""A client for servers with OpenAI's chat API: llama.cpp, vLLM, LM Studio and others."""

from __future__ import annotations

import re
from collections.abc import Sequence

from anchor.models.errors import ModelError, PromptTooLongError
from anchor.models.model import Message, Model, Reply, Schema
from anchor.models.spec import ModelSpec
from anchor.models.transport import Answer, post

# This API cannot forbid cutting. No tokenizer packs more words than this into a token, so fewer tokens mean a cut.
MOST_WORDS_PER_TOKEN = 1.25


class OpenAIModel(Model):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec.name)
        self._spec = spec

    def complete(self, messages: Sequence[Message], schema: Schema, max_tokens: int) -> Reply:
        request = {
            "model": self.name,
            "messages": messages,
            "temperature": 0,
            "max_tokens": max_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": schema},
            },
        }
        when_down = "Start it (with llama.cpp: `llama-server -m MODEL.gguf`), or correct the address"
        answer = post(self._spec, "/chat/completions", request, when_down=when_down)
        if answer.error:
            raise self._refusal(answer)
        try:
            choice, usage = answer.body["choices"][0], answer.body.get("usage") or {}
            reply = Reply(
                text=str(choice["message"].get("content") or choice["message"].get("refusal") or ""),
                prompt_tokens=int(usage.get("prompt_tokens") or 0),
                reply_tokens=int(usage.get("completion_tokens") or 0),
                cut_short=choice.get("finish_reason") == "length",
            )
        except (LookupError, AttributeError, TypeError, ValueError):
            raise ModelError(f"{self._spec.url} does not answer as an OpenAI-compatible server does") from None
        words = sum(len(re.findall(r"\w+", message["content"])) for message in messages)
        if 0 < reply.prompt_tokens * MOST_WORDS_PER_TOKEN < words:
            raise PromptTooLongError(
                f"{self._spec.url} read only {reply.prompt_tokens} tokens of a prompt of {words} words; "
                "give the server a larger context"
            )
        return reply

    def _refusal(self, answer: Answer) -> ModelError:
        said = f"{self._spec.url} answered {answer.status}: {answer.error}"
        if answer.status == 404:
            return ModelError(
                f"{said}. The address usually ends in /v1; list its models with `curl {self._spec.url}/models`"
            )
        if answer.status in (400, 413) and "context" in str(answer.error):
            return PromptTooLongError(f"{said}. Give the server a larger context")
        return ModelError(said)
