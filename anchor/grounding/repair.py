"""Repair by elimination: of the controls that nothing rules out, one must clearly lead."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar

from attrs import evolve

from anchor.grounding.control import Clues, Control, Scope, Snapshot
from anchor.grounding.description import Reading, family
from anchor.grounding.exact import readings_of, settle_ties
from anchor.grounding.last_resorts import as_option, by_identity
from anchor.grounding.objections import name_for, objection
from anchor.grounding.outcome import Candidate, Choice, Miss, Wanted
from anchor.grounding.scoping import Scoped, item_controls
from anchor.grounding.scoring import IDENTIFIERS, MARGIN, STRONG, Scored, is_narrower, ranked
from anchor.grounding.subjects import quoted_in, subject_of, wording
from anchor.language.lexicon import has_words
from anchor.language.likeness import SAME_MEANING, covers, likeness, means_something_else

FLOOR = 3.4
"""Being a control of the same role in the same form and section is not enough by itself."""
FLOOR_ALONE = 2.9
"""It nearly is, for the one control that elimination leaves and that nothing speaks against."""
_SHOWN = 5
_C = TypeVar("_C", bound=Clues)


def repair(wanted: Wanted, snapshot: Snapshot) -> Choice | Miss:
    """Find a target that is no longer as described."""
    if subject := _subject(wanted):
        return _about(subject, wanted, snapshot)
    if in_its_row := _by_wording_in_its_row(wanted, snapshot):
        return in_its_row
    misses = []
    for reading, group in _searches(wanted, snapshot):
        found = _decide(wanted, ranked(wanted, reading, group, snapshot), group)
        if isinstance(found, Choice) and (rival := _unread_rival(wanted, reading, found)):
            found = Miss(tied=(found, evolve(found, control=rival)))
        if isinstance(found, Choice) or found.tied:
            return found
        misses.append(found)
    if wanted.memory and (found_by_identity := by_identity(wanted, wanted.memory, snapshot)):
        return found_by_identity
    if found_as_option := as_option(wanted, snapshot):
        return found_as_option
    if misses:
        return misses[0]
    return Miss(note=f'no row, card or section reads "{wanted.within}"' if wanted.within else "")


def _subject(wanted: Wanted) -> str:
    """The record's name inside the target's name, if there is one."""
    name = wanted.memory.target.label if wanted.memory else wanted.target
    if wanted.within or (wanted.memory.scope if wanted.memory else any(each.item for each in readings_of(wanted))):
        return ""
    subjects = (quoted_in(name), *wanted.data, wanted.memory.subject if wanted.memory else "")
    return next((each for each in subjects if each and wording(name, each) not in ("", name)), "")


def _about(subject: str, wanted: Wanted, snapshot: Snapshot) -> Choice | Miss:
    """Repair among the controls that name this very record, by the rest of their names."""
    memory = wanted.memory
    old = wording(memory.target.label if memory else wanted.target, subject)

    def names_it(control: Control) -> bool:
        if not has_words(control.label, subject):
            return False
        own = subject_of(control, snapshot.controls)
        return (
            own.casefold() == subject.casefold()
            if own
            else likeness(old, wording(control.label, subject)) >= SAME_MEANING
        )

    originals = {control.key: control for control in snapshot.controls if names_it(control)}
    scope = Scope(text=subject, record=True)
    reworded = tuple(
        evolve(each, name=wording(each.label, subject), bare="", text="", hint="", scopes=(0,))
        for each in originals.values()
    )
    if memory:
        target = evolve(memory.target, name=old, bare="", text="", hint="")
        memory = evolve(memory, target=target, neighbours=(), is_data=False, subject="", scope=scope)
    found = repair(evolve(wanted, target=old, within=subject, data=(), memory=memory), Snapshot(reworded, (scope,)))
    if isinstance(found, Choice):
        return evolve(found, control=originals[found.control.key], scope=None, rivals=tuple(originals.values()))
    return found if originals else Miss(note=f'no control names "{subject}"')


def _by_wording_in_its_row(wanted: Wanted, snapshot: Snapshot) -> Choice | None:
    """Where `within` has found the record, its name in "Edit 'Spring sale'" adds nothing, and may come or go."""
    memory, record = wanted.memory, wanted.within
    if not (memory and record and memory.scope and memory.scope.record):
        return None
    old = wording(memory.target.label, record)
    if old == " ".join(memory.target.label.split()) or not any(map(str.isalpha, old)):
        return None

    def less_the_record(clues: _C) -> _C:
        texts: dict[str, Any] = {each: wording(getattr(clues, each), record) for each in ("name", "bare", "hint")}
        return evolve(clues, **texts)

    def may_be_it(control: Control) -> bool:
        # Any other word may be another record's name, as in "Message Bo" in the row of Ada.
        if has_words(control.label, record):
            return any(map(str.isalpha, wording(control.label, record)))
        return bool(control.label) and (covers(old, control.label) or likeness(old, control.label) >= SAME_MEANING)

    originals = {control.key: control for control in snapshot.controls if control.scopes and may_be_it(control)}
    memory = evolve(
        memory,
        target=less_the_record(memory.target),
        neighbours=tuple(map(less_the_record, memory.neighbours)),
        subject="",
    )
    reworded = evolve(snapshot, controls=tuple(map(less_the_record, originals.values())))
    found = repair(evolve(wanted, memory=memory), reworded)
    if not isinstance(found, Choice):
        return None
    return evolve(found, control=originals[found.control.key], rivals=tuple(originals[c.key] for c in found.rivals))


def _searches(wanted: Wanted, snapshot: Snapshot) -> Iterator[tuple[tuple[Reading, ...], Scoped]]:
    learned = wanted.memory.scope if wanted.memory else None
    readings = readings_of(wanted)
    if wanted.within or wanted.memory:
        texts = [wanted.within or (learned.text if learned else None)]
    else:
        items = [
            item
            for item in dict.fromkeys(r.item for r in readings)
            if item and item_controls(snapshot, item, None, is_guess=True)
        ]
        texts = [*items, None]
    for text in texts:
        of_text = tuple(reading for reading in readings if wanted.within or reading.item == text) or readings[:1]
        for group in item_controls(snapshot, text, learned, is_guess=not wanted.within):
            yield of_text, group


def _decide(wanted: Wanted, scored: list[Scored], group: Scoped) -> Choice | Miss:
    rivals = tuple(control for control, _ in group)
    standing = [each for each in scored if not each.objection]
    plausible = _plausible(wanted, standing)

    def choice(each: Scored) -> Choice:
        others = (other for other in plausible if other.control.label != each.control.label and not other.narrows)
        sole = not any(other.lead > each.lead - 2 * MARGIN for other in others)
        is_sure = each.lead >= STRONG or (sole and _has_its_place(wanted, each, rivals))
        return Choice(
            control=each.control, scope=each.scope, rivals=rivals, repaired=True, doubtful=True, weak=not is_sure,
            sole=sole, evidence=tuple(name for name, weight in each.clues.items() if weight > 0),
        )  # fmt: skip

    leaders = _leaders(wanted, plausible, scored)
    if len(leaders) == 1:
        return choice(leaders[0])
    if len({each.control.label for each in leaders}) == 1:
        settled = settle_ties(wanted, [(each.control, each.scope) for each in leaders], group)
        if isinstance(settled, Choice):
            return choice(next(each for each in leaders if each.control is settled.control))
    reasons = [Candidate(str(each.control), each.objection or "too little speaks for it") for each in scored[:_SHOWN]]
    shortlist = tuple(choice(each) for each in standing[:_SHOWN] if not each.control.hidden)
    return Miss(tied=tuple(map(choice, leaders)), candidates=tuple(reasons), shortlist=shortlist)


def _plausible(wanted: Wanted, standing: list[Scored]) -> list[Scored]:
    plausible = [each for each in standing if each.score >= FLOOR]
    if any("in the new dialog" in each.clues for each in plausible):
        plausible = [each for each in plausible if not each.control.covered]
    left = [each for each in standing if each.score > FLOOR - MARGIN]
    if wanted.memory and len(left) == 1 and min(left[0].clues.values()) > 0:
        has_its_identifier = wanted.can_be_caught and left[0].clues.keys() & IDENTIFIERS
        plausible = left if left[0].score >= FLOOR_ALONE or has_its_identifier else []
    if plausible and plausible[0].narrows:
        # What is left of its score may be no more than any newcomer has.
        plausible = [each for each in standing if each.score >= FLOOR or each.lead > plausible[0].lead - MARGIN]
    return sorted(plausible, key=lambda each: -each.lead)


def _leaders(wanted: Wanted, plausible: list[Scored], scored: list[Scored]) -> list[Scored]:
    leaders = [each for each in plausible if each.lead > plausible[0].lead - MARGIN]
    if len({each.control.label for each in leaders}) == 1:
        leaders = [each for each in leaders if not each.control.hidden] or leaders
    leaders = _without_lookalikes(wanted, leaders)
    if len(leaders) == 1 and leaders[0].narrows:
        # A better fit may have been ruled out wrongly. That is no reason to take a lookalike.
        return [] if any(each.objection and each.lead >= leaders[0].lead + MARGIN for each in scored) else leaders
    return leaders


def _has_its_place(wanted: Wanted, scored: Scored, rivals: tuple[Control, ...]) -> bool:
    """It has the target's identifier, or is now the one way to submit the target's form: no better one is to come."""
    if wanted.memory is None or min(scored.clues.values()) < 0:
        return False
    form = scored.control.frame, scored.control.form_node
    submits = sum(each.submit and (each.frame, each.form_node) == form for each in rivals)
    is_of_the_form = "submit" in scored.clues and scored.clues.keys() & {"form", "submits the form"}
    return bool(scored.clues.keys() & IDENTIFIERS or (is_of_the_form and submits == 1))


def _unread_rival(wanted: Wanted, readings: tuple[Reading, ...], choice: Choice) -> Control | None:
    """With no memory to explain it, the control beside a lookalike may be the target in words that we do not know."""
    control = choice.control
    if wanted.memory or not is_narrower(wanted, readings, control, choice.scope):
        return None
    name, kind = name_for(wanted, readings, control), (control.role, control.type, control.form_node)
    alike = [each for each in choice.rivals if (each.role, each.type, each.form_node) == kind]
    position = alike.index(control)

    def may_be_it(other: Control) -> bool:
        lacks_the_option = bool(control.options) and wanted.value not in other.options
        if other.section != control.section or lacks_the_option or (control.submit and not other.submit):
            return False
        against = objection(wanted, readings, other, choice.scope, Snapshot(()))
        return not against and not means_something_else(name, other.label)

    return next(filter(may_be_it, [*alike[max(position - 1, 0) : position], *alike[position + 1 : position + 2]]), None)


def _without_lookalikes(wanted: Wanted, leaders: list[Scored]) -> list[Scored]:
    """Between "Reserve a table" and "Book", take the second for "Reserve", but only where a wrong click would show."""
    if not (wanted.memory and wanted.can_be_caught and family(wanted.memory.target.role) == "pressed"):
        return leaders
    others = [each for each in leaders if not each.narrows]
    if len(others) == 1 and "another meaning" not in others[0].clues and others[0].control.label:
        return others
    return leaders
