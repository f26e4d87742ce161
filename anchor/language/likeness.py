"""How alike two labels are, and what pressing a control with a given label may do."""

from __future__ import annotations

import re
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from anchor.language import lexicon
from anchor.language.lexicon import fold, meanings

SAME_MEANING = 0.9
"""Every word has its synonym."""
_PARTIAL_AT_BEST = 0.8
"""A label with words to spare always ranks below a full synonym."""
_SPELLING = 0.84
"""One letter in seven may differ: "colour" and "color", but not "activate" and "deactivate"."""
_SIGNS = re.compile(r"(?<=\w)[+#-]+(?!\w)")
_FIGURE = re.compile(r"([<>]=?)?\s*((?:(?<![^\s(])|(?<=GMT)|(?<=UTC))-(?!\s))?([$€£¥]?)\s*\d+")
_PLAIN_SIGNS = str.maketrans({"≥": ">=", "≤": "<=", "−": "-", "–": "-", "›": ">", "»": ">"})

Unit = frozenset[str]


def same_label(one: str, other: str) -> bool:
    """Equal but for case, accents, punctuation and a trailing note such as "(3)" or "(required)"."""
    if not one or not other:
        return False
    has_the_same_words = fold(one) == fold(other) or _without_note(one) == _without_note(other) != ""
    return has_the_same_words and not _signs_differ(one, other)


@lru_cache(maxsize=20_000)
def _without_note(label: str) -> str:
    note = rf"\s*\(\s*((?!(19|20)\d\d\b)\d+|{lexicon.any_of('field_notes')})\s*\)[\s:*]*$"
    return fold(re.sub(note, "", label, flags=re.IGNORECASE))


def _signs_differ(one: str, other: str) -> bool:
    """C# is not C++, B- is not B+, "< 18" is not "> 18", -5 is not 5, and $10 is not €10."""
    figures = (_FIGURE.findall(text.translate(_PLAIN_SIGNS)) for text in (one, other))
    for (*signs, currency), (*other_signs, other_currency) in zip(*figures, strict=False):
        if signs != other_signs or (currency and other_currency and currency != other_currency):
            return True
    return _SIGNS.findall(one.translate(_PLAIN_SIGNS)) != _SIGNS.findall(other.translate(_PLAIN_SIGNS))


def _alike(one: Unit, other: Unit) -> bool:
    if one & other:
        return True
    if lexicon.is_known(one) or lexicon.is_known(other):
        return False
    (word,), (other_word,) = one, other
    spelt_alike = word[:2] == other_word[:2] and Levenshtein.normalized_similarity(word, other_word) >= _SPELLING
    return word.isalpha() and other_word.isalpha() and spelt_alike


def _spare(units: tuple[Unit, ...], others: tuple[Unit, ...]) -> list[Unit]:
    """The units that have no partner. Each of `others` is a partner once."""
    free, spare = list(others), []
    for unit in units:
        partner = next((other for other in free if _alike(unit, other)), None)
        spare.append(unit) if partner is None else free.remove(partner)
    return spare


def _overlap(one: tuple[Unit, ...], other: tuple[Unit, ...]) -> float:
    spare = len(_spare(one, other)) + len(_spare(other, one))
    return _PARTIAL_AT_BEST * (1 - spare / (len(one) + len(other))) if spare else SAME_MEANING


@lru_cache(maxsize=50_000)
def likeness(one: str, other: str) -> float:
    """From 0 to 1. Labels that differ in a number, or that are opposites, are not alike at all."""
    if not one or not other:
        return 0.0
    if same_label(one, other):
        return 1.0
    if numbers_differ(one, other) or are_opposed(one, other) or _signs_differ(one, other):
        return 0.0
    if lexicon.mentions(one, "negation") != lexicon.mentions(other, "negation"):
        return 0.0
    if fold(one).replace(" ", "") == fold(other).replace(" ", ""):
        return SAME_MEANING
    return max(_overlap(meanings(one, by_phrase=way), meanings(other, by_phrase=way)) for way in (True, False))


def covers(label: str, wanted: str) -> bool:
    """Whether every word of `wanted` is in `label`, itself or as a synonym."""
    return bool(label and wanted) and any(
        not _spare(meanings(wanted, by_phrase=way), meanings(label, by_phrase=way)) for way in (True, False)
    )


def numbers_differ(one: str, other: str) -> bool:
    numbers, other_numbers = re.findall(r"\d+", one), re.findall(r"\d+", other)
    return bool(numbers and other_numbers) and numbers != other_numbers


def _keys(text: str, table: str) -> set[str]:
    words = fold(text).split()
    runs = (" ".join(words[start : start + size]) for size in (1, 2, 3) for start in range(len(words)))
    return {key for run in runs for key in lexicon.table(table).get(run, ())}


@lru_cache(maxsize=50_000)
def are_opposed(one: str, other: str) -> bool:
    """Whether they take different sides of one contrast: first and last, billing and shipping."""
    sides, other_sides = _keys(one, "contrasts"), _keys(other, "contrasts")
    axes = {side.split("-")[0] for side in sides - other_sides}
    return any(side.split("-")[0] in axes for side in other_sides - sides)


def means_something_else(one: str, other: str) -> bool:
    """Both are made of known words, and share none: "Email" and "Phone", but not a word that we never met."""
    units = (*meanings(one), *meanings(other))
    return bool(one and other) and all(map(lexicon.is_known, units)) and likeness(one, other) == 0


@lru_cache(maxsize=20_000)
def consequences(label: str) -> frozenset[str]:
    """The kinds of lasting effect that a label announces: pay, send, save, confirm, delete, reverse..."""
    if lexicon.begins_with(label, "harmless"):
        return frozenset()
    return frozenset(_keys(label, "consequences"))


def names_another_field(one: str, other: str) -> bool:
    """Each names a different one of the things that forms ask for: "Email" and "Phone"."""
    kinds = [
        {key for unit in meanings(text) for key in unit if key[1:] in lexicon.phrases("field_kinds") and key[0] == "="}
        for text in (one, other)
    ]
    return all(kinds) and means_something_else(one, other)


def qualifiers(label: str) -> frozenset[str]:
    """Words that make it another operation: "Save *draft*", "Delete *all*"."""
    return frozenset(_keys(label, "qualifiers"))
