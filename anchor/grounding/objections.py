"""Reasons why a control is not the target, however similar it looks."""

from __future__ import annotations

from anchor.grounding.cold import identifiers
from anchor.grounding.control import Clues, Control, Scope, Snapshot
from anchor.grounding.description import Reading, family, readings
from anchor.grounding.lexicon import fold
from anchor.grounding.likeness import (
    SAME_MEANING,
    are_opposed,
    consequences,
    covers,
    likeness,
    names_another_field,
    numbers_differ,
    qualifiers,
    same_label,
)
from anchor.grounding.lookalikes import changes_object, drops_the_verb, restricts
from anchor.grounding.memory import names_a_record, names_another_operation, same_address, same_identifier, same_pattern
from anchor.grounding.outcome import Wanted

_HARMFUL = frozenset({"pay", "delete", "reverse", "grant"})
_TELLING_TYPES = ("email", "tel", "url")
_CONFIRMABLE = frozenset({"save", "send", "pay", "confirm"})


def objection(
    wanted: Wanted, ways: tuple[Reading, ...], control: Control, scope: Scope | None, snapshot: Snapshot
) -> str:
    """Why `control` cannot stand in for the target; empty if it can."""
    memory = wanted.memory
    names = [memory.target.label] if memory and memory.target.label else [reading.name for reading in ways]
    name = max(names, key=lambda each: likeness(each, control.label))
    synonym = likeness(name, control.label) >= SAME_MEANING
    if are_opposed(name, control.label) or (numbers_differ(name, control.label) and family(control.role) != "entered"):
        return f'it says something other than "{name}"'
    for value in wanted.data:
        if f" {fold(value)} " in f" {fold(name)} " and not (
            synonym and f" {fold(value)} " in f" {fold(control.label)} "
        ):
            return f'it is not "{value}"'
    if family(control.role) == "entered":
        if names_another_field(name, control.label):
            return f'it asks for something other than "{name}"'
        if (
            memory
            and restricts(name, control, scope.text if scope else "")
            and not is_vouched_for(wanted, name, control)
        ):
            return f'it shares words with "{name}", but is about something else'
    else:
        is_ticked = family(control.role) == "ticked"
        reworded_option = is_ticked and is_vouched_for(wanted, name, control) and _same_identity(wanted, control)
        is_only_reworded = reworded_option or leads_to_the_same_page(wanted, control)
        if name and not is_only_reworded and (conflict := other_operation(name, control, only_opens=wanted.only_opens)):
            return conflict
        is_lookalike = changes_object(name, control, scope.text if scope else "") or drops_the_verb(name, control)
        if is_lookalike and not is_vouched_for(wanted, name, control):
            return f'it shares words with "{name}", but is about something else'
        is_data = (
            memory.is_data
            if memory
            else scope is None and control.role != "button" and names_a_record(control, snapshot.controls)
        )
        if is_data and scope is None and not synonym and not _same_identity(wanted, control):
            return "it is another item of the list"
    if not wanted.eliminate:
        return ""
    if wanted.action != "press" and any(
        field.key == control.key and not same_label(field.label, name) for field in wanted.entered
    ):
        return "an earlier step used it"
    # "Delete selected" may become a second "Delete", before the one in the dialog that it opens.
    is_shortened = wanted.only_opens and wanted.writes_nothing and covers(name, control.label)
    for other in () if is_shortened else wanted.other_targets:
        if not synonym and any(same_label(reading.name, control.label) for reading in readings(other)):
            return f'another step calls it "{other}"'
    return ""


def leads_to_the_same_page(wanted: Wanted, control: Control) -> bool:
    old = wanted.memory.target.href if wanted.memory else ""
    is_a_page = old.startswith("/") and any(map(str.isalpha, old.rpartition("/")[2]))
    return wanted.only_navigates and is_a_page and same_address(old, control.href)


def is_vouched_for(wanted: Wanted, name: str, control: Control) -> bool:
    """Whether something that the developers chose, and people do not see, says that this is the target."""
    if wanted.memory is None:
        spellings = identifiers(control)
        return any(likeness(name, each) > 0 and covers(name, each) for each in spellings)
    old = wanted.memory.target
    if old.href and control.href and same_address(old.href, control.href):
        return True
    if names_another_operation(old, control):
        return False
    if old.id and same_identifier(old.id, control.id):
        return True
    if old.required and control.required and old.type == control.type in _TELLING_TYPES:
        return True
    if family(old.role) == "ticked":
        same_value = old.value == control.value and old.value.isalpha() and old.value != "on"
        return (
            same_value
            or (old.required and control.required)
            or (old.role == "checkbox" and old.field == control.field != "" and old.value == control.value)
        )
    return any(
        getattr(old, clue) and same_pattern(getattr(old, clue), getattr(control, clue))
        for clue in ("id", "test_id", "field")
    )


def other_operation(name: str, control: Clues, *, only_opens: bool = False) -> str:
    """Whether a control announces an operation that `name` does not."""
    label = control.label
    if extra := qualifiers(label) - qualifiers(name):
        return f"it is another operation ({', '.join(sorted(extra))})"
    if likeness(name, label) >= SAME_MEANING:
        return ""
    old, new = consequences(name), consequences(label)
    if harm := (new - old) & _HARMFUL:
        return f'it may {" or ".join(sorted(harm))} something, which "{name}" does not'
    if old and new and not only_opens and not same_consequence(name, label):
        return f'it has another kind of consequence than "{name}"'
    return ""


def same_consequence(name: str, label: str) -> bool:
    old, new = consequences(name), consequences(label)
    if likeness(name, label) >= SAME_MEANING or old == new:
        return True
    if "confirm" in old | new and old | new <= _CONFIRMABLE:
        return "pay" not in new - old
    return bool(old & new) and not (new - old) & _HARMFUL


def _same_identity(wanted: Wanted, control: Control) -> bool:
    """An address or a value in words names a page or an option. A number names whichever record has it today."""
    if wanted.memory is None:
        names = [reading.name for reading in readings(wanted.target)]
        is_spelt = any(is_vouched_for(wanted, name, control) for name in names)
        return (is_spelt or not control.href) and not any(map(str.isdigit, control.href + control.value))
    old = wanted.memory.target
    if old.required and control.required and old.role == "checkbox":
        return True
    if old.href:
        return not any(map(str.isdigit, old.href)) and same_address(old.href, control.href)
    clues = ((old.value, control.value), (old.id, control.id), (old.field * (not old.value), control.field))
    return any(before and same_identifier(before, now) and not any(map(str.isdigit, before)) for before, now in clues)
