"""The word lists in words/, one file per language. Equal keys mean the same thing in every language."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

_WORD = re.compile(r"[^\W_]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_PHRASE = 4
_KINDS_IN_IDENTIFIERS = re.compile(r"\b(btn|button|input|field|txt|link|id|html?|php|aspx?|fa|icon|select|chk|cb)\b")


@lru_cache(maxsize=20_000)
def fold(text: str) -> str:
    """Words alone, without case, accents or punctuation. A text with no words, such as "×", stays as it is."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))
    return " ".join(_WORD.findall(re.sub("['’]", "", bare))) or text.strip()


def has_words(text: str, part: str) -> bool:
    return f" {fold(part)} " in f" {fold(text)} "


@lru_cache(maxsize=20_000)
def identifier_words(identifier: str) -> str:
    return fold(_CAMEL.sub(" ", identifier))


@lru_cache(maxsize=20_000)
def identifier_core(identifier: str) -> str:
    """Its words, less those that only say what kind of thing it is: `saveBtn` and `save-link` are both "save"."""
    return " ".join(_KINDS_IN_IDENTIFIERS.sub("", identifier_words(identifier)).split())


def _stem(word: str) -> str:
    for plural, singular in (("ies", "y"), ("oes", "ao"), ("sses", "ss"), ("ss", "ss"), ("us", "us"), ("s", "")):
        if len(word) > 3 and word.endswith(plural):
            return word.removesuffix(plural) + singular
    return word


@cache
def word_files() -> list[dict[str, Any]]:
    """One for each language, from the folder `words`."""
    paths = sorted(Path(__file__).with_name("words").glob("*.toml"))
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]


def languages() -> list[str]:
    """The codes of the languages that have word lists."""
    return [file["language"] for file in word_files()]


def _entries(text: str) -> Iterator[str]:
    return (fold(entry) for entry in text.split(",") if entry.strip())


@cache
def phrases(name: str) -> frozenset[str]:
    """One list of `[lists]`, folded, in every language."""
    return frozenset(entry for file in word_files() for entry in _entries(file["lists"].get(name, "")))


@cache
def any_of(name: str) -> str:
    """A pattern for any entry of one list as it is written, the longest first."""
    entries = {entry.strip() for file in word_files() for entry in file["lists"].get(name, "").split(",")} - {""}
    # JavaScript, which uses these too, refuses an escaped space.
    escaped = (
        re.escape(entry).replace("\\ ", " ") for entry in sorted(entries, key=lambda entry: (-len(entry), entry))
    )
    return f"(?:{'|'.join(escaped)})"


@cache
def table(name: str) -> dict[str, frozenset[str]]:
    """Each phrase of a table, with the keys that it stands under."""
    keys: dict[str, frozenset[str]] = {}
    for file in word_files():
        for key, text in file.get(name, {}).items():
            for entry in _entries(text):
                keys[entry] = keys.get(entry, frozenset()) | {key}
    return keys


def mentions(text: str, name: str) -> bool:
    padded = f" {fold(text)} "
    return any(f" {phrase} " in padded for phrase in phrases(name))


def begins_with(text: str, name: str) -> bool:
    padded = f"{fold(text)} "
    return any(padded.startswith(f"{phrase} ") for phrase in phrases(name))


def is_one_of(text: str, name: str) -> bool:
    return fold(text) in phrases(name)


def is_named(identifier: str, name: str) -> bool:
    """Like `is_one_of`, for a key or a field's name: `errorMessage` and `error_message` are "error message"."""
    return identifier_words(identifier) in phrases(name)


@cache
def _concepts() -> dict[tuple[str, ...], frozenset[str]]:
    concepts: dict[tuple[str, ...], frozenset[str]] = {}
    for phrase, keys in table("synonyms").items():
        words = _content_words(phrase) or tuple(phrase.split())
        concepts[words] = concepts.get(words, frozenset()) | {f"={key}" for key in keys}
    return concepts


def _content_words(folded: str) -> tuple[str, ...]:
    lead_in = next((phrase for phrase in phrases("lead_ins") if folded.startswith(f"{phrase} ")), "")
    folded = folded.removeprefix(lead_in)
    return tuple(_stem(word) for word in folded.split() if word not in phrases("filler"))


@lru_cache(maxsize=20_000)
def meanings(text: str, *, by_phrase: bool = True) -> tuple[frozenset[str], ...]:
    """Split a text into units. Each holds its own words, and `=key` for each synonym group that it is in."""
    words = _content_words(fold(text)) or tuple(fold(text).split())
    units = []
    while words:
        sizes = range(min(_LONGEST_PHRASE if by_phrase else 1, len(words)), 0, -1)
        size = next((size for size in sizes if words[:size] in _concepts()), 1)
        units.append(_concepts().get(words[:size], frozenset()) | {" ".join(words[:size])})
        words = words[size:]
    return tuple(units)


@lru_cache(maxsize=20_000)
def own_words(text: str) -> frozenset[str]:
    """The words that carry meaning, as they are written."""
    return frozenset(_content_words(fold(text))) - phrases("restricts") - phrases("pronouns")


def is_known(unit: frozenset[str]) -> bool:
    return len(unit) > 1
