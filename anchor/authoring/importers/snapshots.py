"""Reads the ARIA snapshot of `to_match_aria_snapshot`, which has one element on each line."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from attrs import frozen

from anchor.authoring.importers.script import Untranslatable

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_LINE = re.compile(rf"- (?:'(?P<quoted>(?:[^']|'')*)'|(?P<key>(?:{_QUOTED}|[^:\"]|:(?=\S))*+))(?::(?P<value>.*))?")
_KEY = re.compile(rf"(?P<role>/?[a-z]+)(?: (?P<name>{_QUOTED}|/.*/))?(?P<states>(?: \[[^\]]*\])*)")


@frozen
class Element:
    role: str
    name: str | None
    text: str | None
    """What follows the colon: its text, or a field's value."""
    states: tuple[str, ...]
    has_pattern: bool
    """Its name or its text is a regular expression, and is left out."""


def elements_of(snapshot: str) -> Iterator[Element]:
    for line in filter(None, map(str.strip, snapshot.splitlines())):
        parts = _LINE.fullmatch(line)
        key = parts and _KEY.fullmatch(parts["key"] or (parts["quoted"] or "").replace("''", "'"))
        if not (parts and key):
            raise Untranslatable("the snapshot is not as the generator writes it")
        texts = [_unquoted(key["name"] or ""), _unquoted((parts["value"] or "").strip())]
        patterns = [bool(re.fullmatch("/.+/", each)) for each in texts]
        name, text = (None if is_pattern else each or None for each, is_pattern in zip(texts, patterns, strict=True))
        yield Element(key["role"], name, text, tuple(re.findall(r"\[(.*?)\]", key["states"])), any(patterns))


def _unquoted(text: str) -> str:
    try:
        return str(json.loads(text)) if text.startswith('"') else text
    except ValueError:
        raise Untranslatable("the snapshot is not as the generator writes it") from None
