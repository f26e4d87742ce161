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
THINKING_TOKENS = (2048, 16384)  # The smaller first, since a server may refuse a limit that its context cannot hold.


class OpenAIModel(Model):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec.name)
        self._spec = spec
        # A reasoning model wants these otherwise. Its server says so, and that is remembered.
        self._limit_key = "max_tokens"
        self._sampling = {"temperature": 0}
        self._thinking_tokens = 0

    def complete(self, messages: Sequence[Message], schema: Schema, max_tokens: int) -> Reply:
        answer = self._post(messages, schema, max_tokens)
        while self._adapt_to(answer):
            answer = self._post(messages, schema, max_tokens)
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

    def _post(self, messages: Sequence[Message], schema: Schema, max_tokens: int) -> Answer:
        request = {
            "model": self.name,
            "messages": messages,
            **self._sampling,
            self._limit_key: max_tokens + self._thinking_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": schema},
            },
        }
        when_down = "Start it (with llama.cpp: `llama-server -m MODEL.gguf`), or correct the address"
        return post(self._spec, "/chat/completions", request, when_down=when_down)

    def _adapt_to(self, answer: Answer) -> bool:
        """Change what the answer objects to, and say whether anything changed. Each change is made only once."""
        refusal = (answer.error or "").casefold() if answer.status in (400, 422) else ""
        is_unwanted = "max_tokens" in refusal and re.search("support|max_completion_tokens", refusal)
        is_spent = "limit was reached" in refusal or _was_spent_on_thinking(answer)
        if is_unwanted and "context" not in refusal and self._limit_key == "max_tokens":
            self._limit_key = "max_completion_tokens"
        elif "temperature" in refusal and self._sampling:
            self._sampling = {}
        elif is_spent and self._thinking_tokens < THINKING_TOKENS[-1]:
            self._thinking_tokens = next(more for more in THINKING_TOKENS if more > self._thinking_tokens)
        else:
            return False
        return True

    def _refusal(self, answer: Answer) -> ModelError:
        said = f"{self._spec.url} answered {answer.status}: {answer.error}"
        if answer.status == 404:
            return ModelError(
                f"{said}. The address usually ends in /v1; list its models with `curl {self._spec.url}/models`"
            )
        if answer.status in (400, 413) and "context" in str(answer.error):
            return PromptTooLongError(f"{said}. Give the server a larger context")
        return ModelError(said)


def _was_spent_on_thinking(answer: Answer) -> bool:
    """Thinking counts against the limit. Servers hide it, count it, or give it in a field or in the text."""
    try:
        choice = answer.body["choices"][0]
        message, details = choice["message"], (answer.body.get("usage") or {}).get("completion_tokens_details") or {}
        text = str(message.get("content") or "").strip()
        has_thought = details.get("reasoning_tokens") or message.get("reasoning_content") or message.get("reasoning")
        return choice.get("finish_reason") == "length" and bool(has_thought or not text or text.startswith("<think>"))
    except (LookupError, AttributeError, TypeError):
        return False
