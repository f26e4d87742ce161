"""Tells "Email" from "Backup email": a label that adds words to a neighbour's is meant only if the request has them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from anchor.authoring.planner.coverage import echo
from anchor.authoring.planner.request import Request
from anchor.authoring.planner.situation import form_of, means, name_of
from anchor.authoring.planner.vocabulary import WORD, Sense, bare, label_senses, listed
from anchor.grounding.control import Control


def is_overqualified(request: Request, control: Control, neighbours: Sequence[Control]) -> bool:
    for plainer in _beside(control, neighbours):
        added = _added_words(control, plainer)
        if added and not means(control, "repeat") and not any(_is_said(request, word, exactly=True) for word in added):
            return True
    return _belongs_to_something_else(request, control)


def adds_words(request: Request, label: str) -> bool:
    """Whether a label goes on, after its first word, to say something that the request does not: "Buy similar"."""
    return any(not (_is_said(request, word) or word.is_in("generic")) for word in label_senses(label)[1:])


def ends_as_said(request: Request, label: str) -> bool:
    """A box's label may open as it likes ("I want to receive"); its last word says what it is about."""
    return all(_is_said(request, word) or word.is_in("generic") for word in label_senses(label)[-1:])


def is_underqualified(request: Request, field: Control, neighbours: Sequence[Control]) -> bool:
    """Whether the request, as in "alternate email", qualifies the field's name in a way that a neighbour's may mean."""
    fuller = [
        other for other in _beside(field, neighbours) if _added_words(other, field) and not means(other, "repeat")
    ]
    heard = echo(request, name_of(field), range(len(request.tokens))) if fuller else None
    if not heard or not heard.is_whole or (before := min(heard.positions) - 1) < 0:
        return False
    return request.says(before) and not request.tokens[before].is_data and before not in request.verbs.values()


def _belongs_to_something_else(request: Request, field: Control) -> bool:
    words = re.findall(WORD, name_of(field))
    cut = next((index for index, word in enumerate(words) if index and bare(word) in listed("prepositions")), None)
    if cut is None or means(field, "search", "filter"):
        return False
    owner = label_senses(" ".join(words[cut:]))
    return not any(
        _is_said(request, word, exactly=True) or word.is_in("generic") or word.is_in("function") for word in owner
    )


def _is_said(request: Request, word: Sense, *, exactly: bool = False) -> bool:
    """A parameter's name counts, and so does its value."""
    said = (*label_senses(request.source.replace("_", " ")), *(token.sense for token in request.tokens))
    filled_in = (sense for token in request.tokens if token.kind == "parameter" for sense in label_senses(token.text))
    return any(word.fit(each) == 1 if exactly else word.fit(each) for each in (*said, *filled_in))


def _beside(control: Control, controls: Sequence[Control]) -> Iterator[Control]:
    for other in controls:
        if other.role == control.role and form_of(other) == form_of(control) and other is not control:
            yield other


def _added_words(fuller: Control, plainer: Control) -> list[Sense]:
    """Empty unless the one label has every word of the other."""
    words, plain = label_senses(name_of(fuller)), label_senses(name_of(plainer))
    if not plain or not all(any(word.fit(each) == 1 for word in words) for each in plain):
        return []
    return [word for word in words if all(word.fit(each) < 1 for each in plain)]
