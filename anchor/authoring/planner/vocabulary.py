"""What a word of a request or of a label may mean, whatever its inflection."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from attrs import frozen

from anchor.language import lexicon
from anchor.language.lexicon import fold, word_files
from anchor.language.likeness import consequences

WORD = r"[^\W_]+(?:[-'’][^\W_]+)*"
_SHORTEST_ROOT = 3
_LONGEST_PHRASE = 3
_SHORT_WORD = 6
_PRONOUN = re.compile(r"(?:['’]s|-(?:se|me|o|a|os|as|lhe))$", re.IGNORECASE)


@frozen
class Sense:
    forms: frozenset[str]
    """The word itself and its possible plain forms."""
    concepts: frozenset[str] = frozenset()
    """The synonym groups of those forms, and of any phrase that the word is part of."""

    def fit(self, other: Sense) -> float:
        """The same word says more than a synonym, since synonym groups are broad."""
        if self.forms & other.forms:
            return 1.0
        # "Supplied" and "supplier" differ only in their last letter.
        is_akin = any(one[:-1] == two[:-1] for one in self.forms if len(one) > _SHORT_WORD for two in other.forms)
        return 0.7 if is_akin or self.concepts & other.concepts else 0.0

    def is_in(self, name: str) -> bool:
        return bool(self.forms & listed(name))

    @property
    def effects(self) -> frozenset[str]:
        return frozenset(effect for form in self.forms for effect in consequences(form))


def _entries(file: dict[str, Any], name: str) -> list[str]:
    return [fold(entry) for entry in file["request"][name].split(",") if entry.strip()]


@cache
def listed(name: str, language: int | None = None) -> frozenset[str]:
    """One list, in one language or in all."""
    files = word_files() if language is None else [word_files()[language]]
    return frozenset(entry for file in files for entry in _entries(file, name))


def language_of(words: Sequence[str]) -> int:
    """The language with the most of these words. It matters: "no" is a refusal in one and a preposition in another."""

    def evidence(language: int) -> int:
        lists = ("function", "entering", "changing", "creating", "going", "doing")
        return sum(any(forms(word) & listed(name, language) for name in lists) for word in words)

    return max(range(len(word_files())), key=evidence)


def begins_with(label: str, name: str) -> bool:
    return any(f"{fold(label)} ".startswith(f"{phrase} ") for phrase in listed(name))


def month_number(word: str) -> int | None:
    names = ((number, name) for file in word_files() for number, name in enumerate(_entries(file, "months"), 1))
    return next((number for number, name in names if fold(word) in (name, name[:3])), None)


def bare(word: str) -> str:
    """Folded, and without a possessive or an attached pronoun."""
    return fold(_PRONOUN.sub("", word) or word)


@lru_cache(maxsize=20_000)
def forms(word: str) -> frozenset[str]:
    folded = bare(word).replace(" ", "")
    found = {folded, *(form for unit in lexicon.meanings(folded) for form in unit if not form.startswith("="))}
    for file in word_files():
        for ending, plain_endings in file["endings"].items():
            root = folded.removesuffix(ending)
            if root != folded and len(root) >= _SHORTEST_ROOT:
                found |= {root + plain for plain in plain_endings}
                if root[-1] == root[-2]:
                    found.add(root[:-1])
    return frozenset(found)


def senses(words: Sequence[str]) -> list[Sense]:
    """One for each word, in its context."""
    synonyms = lexicon.table("synonyms")
    concepts = [{key for form in (*forms(word), bare(word)) for key in synonyms.get(form, ())} for word in words]
    for start, word in enumerate(words):
        for size in range(2, min(_LONGEST_PHRASE, len(words) - start) + 1):
            rest = " ".join(bare(later) for later in words[start + 1 : start + size])
            for form in forms(word):
                for position in range(start, start + size):
                    concepts[position] |= synonyms.get(f"{form} {rest}", frozenset())
    return [Sense(forms(word), frozenset(keys)) for word, keys in zip(words, concepts, strict=True)]


@lru_cache(maxsize=20_000)
def label_senses(label: str) -> tuple[Sense, ...]:
    """The words of a label that say something. "Clock in" keeps its "in"."""
    words = re.findall(WORD, re.sub(r"\(\s*\d{1,3}\s*\)\s*$", "", label))
    every = senses(words)
    telling = [
        sense
        for position, (word, sense) in enumerate(zip(words, every, strict=True))
        if bare(word) not in listed("function") or (position == len(words) - 1 and sense.is_in("particles"))
    ]
    return tuple(telling or every)
