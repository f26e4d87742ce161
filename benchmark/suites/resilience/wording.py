"""The words that a seed chooses for renamed labels, lookalikes and added elements."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from random import Random

from attrs import frozen

LANGUAGES = ("pt", "en")

_WORDS = Path(__file__).parent / "words"


@frozen
class Wording:
    synonyms: dict[str, str]
    lookalikes: dict[str, str]
    phrases: dict[str, str]


def chance(*purpose: object) -> Random:
    """Give each decision its own stream, so that adding a label or a page changes no other."""
    return Random("/".join(map(str, purpose)))


@cache
def alternatives(language: str) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((_WORDS / f"{language}.toml").read_text(encoding="utf-8"))


def choose_wording(seed: int, language: str, page: str) -> Wording:
    """A label is renamed alike on every page; lookalikes and phrases vary by page."""

    def choose(table: str, scope: str) -> dict[str, str]:
        entries = alternatives(language)[table].items()
        return {old: chance(seed, table, scope, old).choice(options) for old, options in entries}

    return Wording(choose("synonyms", language), choose("lookalikes", page), choose("phrases", page))


def renamings(seed: int) -> list[tuple[str, str, str]]:
    """List `(language, old label, new label)` for L2 and L6. A link with no text is listed by its address."""
    return [
        (language, old.removeprefix("#/"), new.removeprefix("#/"))
        for language in LANGUAGES
        for old, new in choose_wording(seed, language, page="").synonyms.items()
    ]


def slug(text: str) -> str:
    unaccented = unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", unaccented.lower()))
