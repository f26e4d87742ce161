"""What every model does: answer within a schema, and keep count."""

from __future__ import annotations

import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from attrs import frozen
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from anchor.models.errors import ModelError

# One correction cures a server that ignored the schema; a model that fails twice goes on failing.
REPLY_TRIES = 2
REPLY_TOKENS = 200
LETTER_TOKENS = 24  # One letter, with its JSON and a code fence around it.
QUOTED_CHARACTERS = 200

Message = Mapping[str, str]
Schema = Mapping[str, Any]

_WRAPPED_JSON = re.compile(r"\s*(?:<think>.*?</think>)?\s*(?:```(?:json)?)?(.*?)(?:```)?\s*", re.DOTALL)


@frozen
class Reply:
    text: str
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cut_short: bool = False


class Model(ABC):
    """A language model. To bring your own, subclass this and write `complete`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.calls = 0
        self.prompt_tokens = 0
        self.reply_tokens = 0
        self.seconds = 0.0

    @abstractmethod
    def complete(self, messages: Sequence[Message], schema: Schema, max_tokens: int) -> str | Reply:
        """Send one chat request, and give the reply as it came. Its text is enough."""

    def load(self) -> None:  # noqa: B027
        """Do now what would make the first answer slow."""

    def ask(self, prompt: str | Sequence[Message], schema: Schema, *, max_tokens: int = REPLY_TOKENS) -> Any:
        """Give the model's JSON answer, which fits `schema`, or raise `ModelError`."""
        messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else list(prompt)
        for _ in range(REPLY_TRIES):
            reply = self._counted(messages, schema, max_tokens)
            try:
                return _read(reply, schema)
            except ValueError as error:
                fault = str(error)[:QUOTED_CHARACTERS]
            correction = f"That is no use: {fault}. Answer briefly, with JSON of this schema: {json.dumps(schema)}"
            messages += [{"role": "assistant", "content": reply.text}, {"role": "user", "content": correction}]
        raise ModelError(f"{self.name} gave no usable answer in {REPLY_TRIES} tries: {fault}")

    def weigh(self, messages: Sequence[Message], letters: Sequence[str]) -> list[float]:
        """Give how likely each letter is as the answer. A model that can read its logits overrides this."""
        *earlier, last = messages
        asked = {**last, "content": f'{last["content"]}\nReply as {{"answer": LETTER}}.'}
        picked = self.ask([*earlier, asked], object_schema(answer=one_of(letters)), max_tokens=LETTER_TOKENS)["answer"]
        return [float(letter == picked) for letter in letters]

    def _counted(self, messages: Sequence[Message], schema: Schema, max_tokens: int) -> Reply:
        with self._call():
            answer = self.complete(messages, schema, max_tokens)
        reply = Reply(answer) if isinstance(answer, str) else answer
        self.prompt_tokens += reply.prompt_tokens
        self.reply_tokens += reply.reply_tokens
        return reply

    @contextmanager
    def _call(self) -> Iterator[None]:
        self.calls += 1
        started = time.monotonic()
        try:
            yield
        except ModelError:
            raise
        except Exception as error:  # Somebody else's client has errors of its own.
            raise ModelError(f"{self.name} failed: {type(error).__name__}: {error}") from error
        finally:
            self.seconds += time.monotonic() - started


def object_schema(**properties: Schema) -> dict[str, Any]:
    """An object with exactly these properties, which is the only form that strict servers take."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def one_of(texts: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(dict.fromkeys(texts))}


def _read(reply: Reply, schema: Schema) -> Any:
    unwrapped = _WRAPPED_JSON.fullmatch(reply.text)
    try:
        answer = json.loads(unwrapped[1] if unwrapped else reply.text)
    except (ValueError, RecursionError):
        cause = "the answer was cut off at its length limit" if reply.cut_short else f"{reply.text!r} is not JSON"
        raise ValueError(cause) from None
    if fault := best_match(Draft202012Validator(schema).iter_errors(answer)):
        raise ValueError(fault.message)
    return answer
