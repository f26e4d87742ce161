"""Turns the address that a recorded action led to into conditions that hold in other runs too."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from urllib.parse import unquote_plus, urlsplit

from anchor.automation.steps import Expect
from anchor.language.values import slug

_SHORTEST_VALUE = 3


def landing(address: str, typed: Sequence[str]) -> tuple[tuple[Expect, ...], bool]:
    """The conditions, and whether they cover all of the address but its origin.

    A number or a typed value in it is a record's, and is another one next time.
    """
    values = [f"-{slug(each)}-" for each in typed if len(slug(each)) >= _SHORTEST_VALUE]

    def is_lasting(part: str) -> bool:
        text = unquote_plus(part)
        return not any(map(str.isdigit, text)) and not any(value in f"-{slug(text)}-" for value in values)

    def beginning(path: str) -> str:
        kept = "/".join(takewhile(is_lasting, path.split("/")))
        return kept if kept == path else f"{kept}/"

    parts = urlsplit(address)
    whole = [parts.path, *parts.query.split("&"), parts.fragment and f"#{parts.fragment}"]
    lasting = [beginning(whole[0]), *filter(is_lasting, whole[1:-1]), beginning(whole[-1])]
    expects = tuple(Expect(url=each) for each in lasting if each.strip("/#"))
    return expects, lasting == whole
