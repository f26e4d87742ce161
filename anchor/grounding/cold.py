"""The evidence for a control when there is only a description to go by."""

from __future__ import annotations

import re

from anchor.grounding.control import Control
from anchor.grounding.description import Reading, role_named
from anchor.grounding.memory import LABEL_WEIGHT
from anchor.grounding.outcome import Wanted
from anchor.language import lexicon
from anchor.language.likeness import SAME_MEANING, consequences, covers, likeness, means_something_else, same_label

_SECONDARY_LABEL = 0.9
"""A placeholder or a tooltip says a little less than a label."""
_ALL_WORDS = 0.62
"""A longer label that holds every word of the description is a candidate, however long it is."""
_IDENTIFIER_WEIGHT = 3.6
"""Developers' names outlive labels: one that spells the description is just enough by itself."""
_OPTION_WEIGHT = 3.5
_TYPE_WEIGHT = 2.0
_SUBMIT_WEIGHT = 3.0
_CONTEXT_WEIGHT = 0.5
_DIALOG_WEIGHT = 1.0
_OUT_OF_PLACE = 4.0
_VALUE_TYPES = {
    "email": re.compile(r"\S+@\S+\.\S+"),
    "url": re.compile(r"https?://\S+"),
    "date": re.compile(r"\d{4}-\d\d-\d\d"),
    "tel": re.compile(r"[\d\s()+-]{8,}"),
}
_COMMITS = frozenset({"save", "send", "confirm", "pay"})


def described_evidence(wanted: Wanted, readings: tuple[Reading, ...], control: Control) -> dict[str, float]:
    return max((_evidence(wanted, reading, control) for reading in readings), key=lambda clues: sum(clues.values()))


def _evidence(wanted: Wanted, reading: Reading, control: Control) -> dict[str, float]:
    name = reading.name
    said = max(
        _fit(name, control.label), *(_SECONDARY_LABEL * _fit(name, text) for text in (control.hint, control.text))
    )
    spelt = max((_spelling(name, text) for text in identifiers(control)), default=0.0)
    last = wanted.entered[-1] if wanted.entered else None
    in_form = last is not None and control.form_node != 0 and control.form_node == last.form_node
    has_option = wanted.action == "select" and any(same_label(option, wanted.value) for option in control.options)
    clues = {
        "name": LABEL_WEIGHT * said,
        "identifier": _IDENTIFIER_WEIGHT * min(spelt / SAME_MEANING, 1) * (1 - said / 2),
        "has the option": _OPTION_WEIGHT * has_option,
        "type": _TYPE_WEIGHT * _type_fits(name, wanted.value, control),
        "submits the form": _SUBMIT_WEIGHT * (1 - said / 2) * (in_form and control.submit and may_submit(name)),
    }
    if not any(clues.values()):
        return {"role": _CONTEXT_WEIGHT}
    clues["role"] = _CONTEXT_WEIGHT * (control.role in (reading.roles or {role_named(wanted.role or control.role)}))
    clues["form"] = _CONTEXT_WEIGHT * in_form
    clues["in the new dialog"] = _DIALOG_WEIGHT * (wanted.has_opened_a_dialog and control.dialog and not control.hidden)
    if means_something_else(name, control.label) and not (
        has_option or clues["submits the form"] or spelt >= SAME_MEANING
    ):
        clues["another meaning"] = -1.0
    if control.covered and wanted.follows_a_click:
        clues["behind a dialog"] = -_OUT_OF_PLACE
    if (
        len(control.options) > 1
        and wanted.action == "fill"
        and not any(same_label(o, wanted.value) for o in control.options)
    ):
        clues["lacks the option"] = -_OUT_OF_PLACE
    if reading.roles and control.role not in reading.roles and control.in_list and not reading.item:
        clues["another kind"] = -_OUT_OF_PLACE
    return {clue: weight for clue, weight in clues.items() if weight}


def _fit(name: str, text: str) -> float:
    alike = likeness(name, text)
    return max(alike, _ALL_WORDS) if alike and covers(text, name) else alike


def _spelling(name: str, identifier: str) -> float:
    """Identifiers are terse: `summary` spells "Weekly summary"."""
    alike = likeness(name, identifier)
    return max(alike, SAME_MEANING) if alike and covers(name, identifier) else alike


def identifiers(control: Control) -> list[str]:
    """The words that developers chose for a control."""
    path = [part for part in re.split(r"[/#?]", control.href) if part]
    field = "" if control.role == "radio" else control.field
    texts = [field, control.id, control.test_id, control.icon, control.value, *path[-1:], *control.classes.split()[:3]]
    return [words for text in texts if (words := lexicon.identifier_core(text))]


def is_denied_by(name: str, control: Control) -> bool:
    """The option whose value is `helpful` is not "Not helpful", whatever its label says."""
    value = lexicon.identifier_core(control.value) if control.role == "radio" else ""
    before, found, _ = f"{lexicon.fold(name)} ".partition(f" {lexicon.fold(value)} ")
    is_negated = bool(value and found) and lexicon.is_one_of(before.rpartition(" ")[2], "negation")
    return is_negated and not lexicon.mentions(control.label, "negation")


def _type_fits(name: str, value: str, control: Control) -> bool:
    shape = _VALUE_TYPES.get(control.type)
    return bool(shape and shape.fullmatch(value)) or (control.type != "text" and covers(name, control.type))


def may_submit(name: str) -> bool:
    concepts = {concept for unit in lexicon.meanings(name) for concept in unit}
    return bool(
        consequences(name) & _COMMITS or concepts & {"=login", "=search", "=filter", "=next", "=apply", "=register"}
    )
