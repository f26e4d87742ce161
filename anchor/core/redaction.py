"""Takes secrets out of text, however they were escaped on the way there."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

MASK = "***"


def redact(value: Any, secrets: Iterable[str]) -> Any:
    """Mask the secrets in a text, or in every text of nested lists and dicts."""
    longest_first = sorted(filter(None, secrets), key=len, reverse=True)
    if not longest_first:
        return value
    return _mask(value, re.compile("|".join("".join(map(_spellings, secret)) for secret in longest_first)))


def _spellings(character: str) -> str:
    # Character by character, since encoders disagree on which ones they escape.
    escaped = {json.dumps(character)[1:-1], html.escape(character), f"\\{character}", character}
    escaped |= {json.dumps(spelling)[1:-1] for spelling in escaped}
    if character == " ":
        escaped |= {"+", "%2B"}
    percent = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode(errors="replace"))
    literal = map(re.escape, sorted(escaped, key=len, reverse=True))
    return "(?:" + "|".join([rf"(?i:{percent}|\\u{ord(character):04x})", *literal]) + ")"


def _mask(value: Any, pattern: re.Pattern[str]) -> Any:
    if isinstance(value, str):
        return pattern.sub(MASK, value)
    if isinstance(value, Mapping):
        return {key: _mask(item, pattern) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_mask(item, pattern) for item in value]
    return value
