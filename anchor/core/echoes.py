"""Finds a secret that a page repeats in its own way: encoded, garbled, or cut short."""

from __future__ import annotations

import base64
import html
import json
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import quote, quote_plus

_SEED = 4
"""A shorter piece tells little, and is in any text by chance."""
_SHORTEST_RANDOM_PIECE = 8
_SHORTEST_START = 12
_SHORTEST_PLAIN_START = 16
_CUT = r"""["'”’]?\s?[\[(]?(?:\.\.|…|\*\*|••|●●|xxxx)[\])]?\s?"""
_CUT_FOLLOWS = re.compile(_CUT)
_CUT_PRECEDES = re.compile(f"{_CUT}$")
_BASE64_SIGNS = re.compile(r"(?:[a-z0-9+/_-]|%2b|%2f){0,2}(?:=|%3d){0,2}")

Span = tuple[int, int]


class Echoes:
    """A piece of a secret is not always private: most of "Administrator1" is a word that the page uses itself."""

    def __init__(self) -> None:
        self._seeds: dict[str, list[tuple[str, int, bool]]] = {}

    def add(self, secret: str) -> None:
        for forms, is_base64 in ((_written_forms(secret), False), (_base64_forms(secret), True)):
            for form in forms:
                for at in range(len(form) - _SEED + 1):
                    self._seeds.setdefault(_lower(form[at : at + _SEED]), []).append((form, at, is_base64))

    def find(self, text: str) -> Iterator[Span]:
        lowered = _lower(text) if self._seeds else ""
        for start in range(len(lowered) - _SEED + 1):
            for form, at, is_base64 in self._seeds.get(lowered[start : start + _SEED], ()):
                if start and at and lowered[start - 1] == _lower(form[at - 1]):
                    continue
                length, most = _SEED, min(len(form) - at, len(text) - start)
                while length < most and lowered[start + length] == _lower(form[at + length]):
                    length += 1
                end = start + length
                if not _gives_away(text, (start, end), form, at):
                    continue
                # The last signs of base64 hold the rest of the secret's last letter.
                rest = _BASE64_SIGNS.match(lowered, end) if is_base64 else None
                yield start, rest.end() if rest else end


def _gives_away(text: str, span: Span, form: str, at: int) -> bool:
    start, end = span
    piece = form[at : at + end - start]
    if piece == form or (len(piece) >= _SHORTEST_RANDOM_PIECE and _looks_random(piece)):
        return True
    if at == 0 and not text[start - 1 : start].isalnum():
        is_long = len(piece) >= (_SHORTEST_PLAIN_START if piece.isalpha() else _SHORTEST_START)
        return is_long or bool(_CUT_FOLLOWS.match(text, end))
    is_the_end = at + len(piece) == len(form) and not text[end : end + 1].isalnum()
    return is_the_end and bool(_CUT_PRECEDES.search(text[max(0, start - 10) : start]))


def _looks_random(piece: str) -> bool:
    """Words change from letters to digits, or from small letters to capitals, once at most."""
    changes = (
        a.isalnum() and b.isalnum() and (a.isdigit() != b.isdigit() or (a.islower() and b.isupper()))
        for a, b in pairwise(re.sub(r"%..|\\u....", " ", piece))
    )
    return sum(changes) > 1


def _written_forms(secret: str) -> set[str]:
    data = secret.encode(errors="replace")
    forms = {secret, quote(data, safe=""), quote_plus(data), html.escape(secret), json.dumps(secret)[1:-1]}
    forms |= {unicodedata.normalize(each, secret) for each in ("NFC", "NFD")}
    forms |= {data.decode(each, "replace") for each in ("latin-1", "cp1252", "ascii")}
    if len(secret.encode("ascii", "ignore")) >= _SEED:
        # What is left when the accents are lost.
        forms |= {secret.encode("ascii", each).decode() for each in ("replace", "ignore")}
        forms.add(secret.encode("cp1252", "replace").decode(errors="replace"))
        forms.add(unicodedata.normalize("NFKD", secret).encode("ascii", "ignore").decode())
    if len(data) >= _SEED:
        forms.add(data.hex())
    return forms | {" ".join(form.split()) for form in forms}


def _base64_forms(secret: str) -> set[str]:
    """Inside a longer text, such as user:password, the secret may begin at any of three places in a group."""
    forms = set()
    for data in {secret.encode(errors="replace"), secret.encode("latin-1", "replace")}:
        for before in range(3) if len(data) >= _SEED else ():
            encoded = base64.b64encode(bytes(before) + data).decode()
            own = encoded[(before * 8 + 5) // 6 : (before + len(data)) * 8 // 6]
            forms |= {own, own.replace("+", "-").replace("/", "_"), quote(own, safe="")}
    return forms


def _lower(text: str) -> str:
    """Of the same length, so that places in it are places in the text."""
    return text.replace("İ", "i").lower().replace("ς", "σ")
