"""Ways to find a target that has left its section, or is no longer a control of its kind."""

from __future__ import annotations

from anchor.grounding.control import Control, Snapshot
from anchor.grounding.description import family
from anchor.grounding.exact import readings_of, usable
from anchor.grounding.memory import (
    Memory,
    is_of_one_thing,
    label_likeness,
    same_address,
    same_identifier,
)
from anchor.grounding.outcome import Choice, Wanted
from anchor.language.lexicon import identifier_words
from anchor.language.likeness import SAME_MEANING, covers, same_label


def option_named(wanted: Wanted, control: Control) -> str | None:
    """The option of a list that a click's target has become."""
    if not (wanted.action == "click" and wanted.only_navigates and control.role == "combobox"):
        return None
    names = [reading.name for reading in readings_of(wanted) if not reading.item]
    return next((option for option in control.options if any(same_label(option, name) for name in names)), None)


def as_option(wanted: Wanted, snapshot: Snapshot) -> Choice | None:
    """A row of links that filter or sort is often redrawn as one drop-down list."""
    lists = [control for control in snapshot.controls if option_named(wanted, control)]
    if len(lists) != 1 or wanted.within or lists[0].key in wanted.excluded:
        return None
    return Choice(control=lists[0], repaired=True, doubtful=True, evidence=("has the option",))


def by_identity(wanted: Wanted, memory: Memory, snapshot: Snapshot) -> Choice | None:
    """When the heading that `within` names is gone or stands apart, an address, a field name or an id may tell."""
    target = memory.target
    if wanted.data or memory.scope is None:
        return None
    everything = usable(wanted, [(control, None) for control in snapshot.controls])
    if target.href.startswith("/") and is_of_one_thing(target.href):
        clue, found = "href", [c for c, _ in everything if c.href and same_address(target.href, c.href)]
    elif any(scope.text == memory.scope.text for scope in snapshot.scopes):
        return None
    elif target.field and not memory.scope.record and family(target.role) == "entered":
        alike = (c for c, _ in everything if label_likeness(target, c) >= SAME_MEANING)
        clue, found = "field", [c for c in alike if c.field == target.field]
    elif (
        is_of_one_thing(target.id) and covers(identifier_words(target.id), memory.scope.text) and wanted.writes_nothing
    ):
        clue, found = "id", [c for c, _ in everything if same_identifier(target.id, c.id)]
    else:
        return None
    found = [control for control in found if not control.hidden] or found
    if not found or (len(found) > 1 and clue != "href"):
        return None
    return Choice(control=found[0], repaired=True, doubtful=True, evidence=(clue,))
