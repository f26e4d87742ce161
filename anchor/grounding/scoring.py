"""Weighs each control as the target's successor, and rules out what the rest of the page explains."""

from __future__ import annotations

from attrs import evolve, frozen

from anchor.grounding.cold import described_evidence
from anchor.grounding.control import Clues, Control, Scope, Snapshot
from anchor.grounding.description import Reading, family, is_usual_for
from anchor.grounding.exact import usable
from anchor.grounding.lookalikes import narrows
from anchor.grounding.memory import (
    SLOT_WEIGHT,
    Memory,
    evidence,
    pattern,
    similarity,
)
from anchor.grounding.objections import is_vouched_for, name_for, objection, same_consequence
from anchor.grounding.outcome import Wanted
from anchor.grounding.scoping import Scoped
from anchor.grounding.slots import has_the_targets_slot
from anchor.language.lexicon import has_words
from anchor.language.likeness import consequences, means_something_else, same_label

STRONG = 5.4
"""A synonym, or two identifiers: enough to go on without first looking further."""
MARGIN = 1.0
IDENTIFIERS = ("field", "href", "id", "test_id")
_OTHER_MEANING = 2.0
_OTHER_IDENTIFIER = 2.0
"""Counts against a control only where the page's other controls have kept theirs."""
_ONLY_SUBMIT = 2.0
_SAME_RECORD = 1.6
_SELECTOR = 1.5
_HAS_THE_OPTION = 2.0
_WORDING = ("name", "hint", "identifier")
_MOST_CONSIDERED = 40
_MOST_COMPARED = 500


@frozen
class Scored:
    control: Control
    scope: Scope | None
    clues: dict[str, float]
    objection: str = ""
    narrows: bool = False
    """Its label has the old words and more, which is as true of a lookalike as of a reworded target."""

    @property
    def score(self) -> float:
        return sum(self.clues.values())

    @property
    def lead(self) -> float:
        """The part of the score that counts when candidates compete."""
        worded = sum(self.clues.get(clue, 0) for clue in _WORDING)
        return self.score - worded * self.narrows


def ranked(wanted: Wanted, readings: tuple[Reading, ...], group: Scoped, snapshot: Snapshot) -> list[Scored]:
    """The controls that anything speaks for, best first."""
    memory = wanted.memory
    scored = [
        Scored(
            control,
            scope,
            _remembered_evidence(wanted, memory, control) if memory else described_evidence(wanted, readings, control),
        )
        for control, scope in usable(wanted, group)
        if _is_of_the_kind(wanted, readings, control)
    ]
    scored.sort(key=lambda each: (-each.score, str(each.control)))
    # Rows repeat their controls, so a few of each kind stand for all.
    scored = [each for each in scored if each.score > 0][:_MOST_CONSIDERED]
    if memory and wanted.eliminate:
        kin = [control for control in snapshot.controls if family(control.role) == family(memory.target.role)]
        scored = [_eliminated(each, memory, kin) for each in scored]

    def vetted(each: Scored) -> Scored:
        against = each.objection or objection(wanted, readings, each.control, each.scope, snapshot)
        return evolve(each, objection=against, narrows=is_narrower(wanted, readings, each.control, each.scope))

    scored = [vetted(each) for each in scored]
    if memory and wanted.eliminate:
        lookalikes = [each.control for each in scored if each.narrows and each.objection]
        scored = [
            evolve(each, clues=each.clues | {"slot": SLOT_WEIGHT})
            if lookalikes and not each.objection and has_the_targets_slot(memory, each.control, kin, lookalikes)
            else each
            for each in scored
        ]
    return sorted(scored, key=lambda each: -each.score)


def _is_of_the_kind(wanted: Wanted, readings: tuple[Reading, ...], control: Control) -> bool:
    old_role = wanted.memory.target.role if wanted.memory else None
    if control.role == "text":
        return old_role == "text"
    is_usual = is_usual_for(wanted.action, control)
    if old_role is None:
        return is_usual or any(control.role in reading.roles for reading in readings)
    return family(control.role) == family(old_role) or (is_usual and wanted.action != "click")


def is_narrower(wanted: Wanted, readings: tuple[Reading, ...], control: Control, scope: Scope | None) -> bool:
    name = name_for(wanted, readings, control)
    return narrows(name, control, scope.text if scope else "") and not is_vouched_for(wanted, name, control)


def _remembered_evidence(wanted: Wanted, memory: Memory, control: Control) -> dict[str, float]:
    clues = dict(evidence(memory.target, control))
    old = memory.target
    submits = old.submit and control.submit and [last.form_node for last in wanted.entered[-1:]] == [control.form_node]
    has_the_option = wanted.action == "select" and any(same_label(option, wanted.value) for option in control.options)
    is_explained = (
        has_the_option or clues.keys() & IDENTIFIERS or (submits and same_consequence(old.label, control.label))
    )
    if means_something_else(old.label, control.label) and not is_explained:
        clues["another meaning"] = -_OTHER_MEANING
    if submits and ("form" not in clues or consequences(old.label) & consequences(control.label)):
        clues["submits the form"] = _ONLY_SUBMIT
    in_the_record = memory.scope and memory.scope.record and control.in_list and control.role == memory.target.role
    if in_the_record and wanted.can_be_caught and "another meaning" not in clues:
        clues["same record"] = _SAME_RECORD
    if wanted.action == "select" and control.role == "textbox" != memory.target.role:
        clues["another kind"] = -_OTHER_MEANING
    if control.picked:
        clues["selector"] = _SELECTOR
    if has_the_option:
        clues["has the option"] = _HAS_THE_OPTION
    return clues


def _eliminated(scored: Scored, memory: Memory, kin: list[Control]) -> Scored:
    control = scored.control
    fit, has_the_name = similarity(memory.target, control), same_label(memory.target.label, control.label)
    for neighbour in memory.neighbours:
        other_fit = similarity(neighbour, control)
        keeps_its_name = not has_the_name and same_label(neighbour.label, control.label)
        # Of "Folder" and "Folders", it is the first that "New Folder" spells out.
        is_outspelt = other_fit == fit and _spells(control, memory.target) and not _spells(control, neighbour)
        if keeps_its_name or (other_fit >= fit and not is_outspelt and not _found_elsewhere(neighbour, other_fit, kin)):
            return evolve(scored, objection=f"it was already there, as {neighbour}")
    against = {
        f"another {name}": -_OTHER_IDENTIFIER
        for name in IDENTIFIERS
        if getattr(memory.target, name)
        and name not in scored.clues
        and getattr(control, name)
        and _kept(name, memory, kin)
    }
    # One changed identifier says it all, and an agreeing one or the same drawing outweighs it.
    vouched = scored.clues.keys() & {*IDENTIFIERS, "drawing"} or scored.clues.get("name", 0) >= STRONG
    return scored if vouched else evolve(scored, clues=scored.clues | dict(list(against.items())[:1]))


def _spells(control: Control, remembered: Clues) -> bool:
    return bool(remembered.label) and has_words(control.label, remembered.label)


def _found_elsewhere(neighbour: Clues, fit: float, kin: list[Control]) -> bool:
    return any(similarity(neighbour, control) > fit + MARGIN for control in kin[:_MOST_COMPARED])


def _kept(name: str, memory: Memory, kin: list[Control]) -> bool:
    old = {pattern(getattr(neighbour, name)) for neighbour in memory.neighbours} - {""}
    return bool(old) and len(old & {pattern(getattr(control, name)) for control in kin}) * 2 >= len(old)
