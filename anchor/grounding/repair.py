"""Repair by elimination: rule out what the rest of the page explains, then require a clear winner."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve, frozen

from anchor.grounding.cold import described_evidence
from anchor.grounding.control import Clues, Control, Scope, Snapshot
from anchor.grounding.description import Reading, family, is_usual_for
from anchor.grounding.exact import readings_of, settle_ties, usable
from anchor.grounding.lexicon import fold
from anchor.grounding.likeness import SAME_MEANING, consequences, likeness, means_something_else, same_label
from anchor.grounding.lookalikes import narrows
from anchor.grounding.memory import Memory, evidence, label_likeness, pattern, same_address, same_identifier, similarity
from anchor.grounding.objections import is_vouched_for, objection, same_consequence
from anchor.grounding.outcome import Candidate, Choice, Miss, Wanted
from anchor.grounding.scoping import Scoped, item_controls

FLOOR = 3.4
"""Being a control of the same role in the same form and section is not enough by itself."""
FLOOR_ALONE = 2.9
"""It nearly is, for the one control that elimination leaves and that nothing speaks against."""
STRONG = 5.4
"""A synonym, or two identifiers: enough to go on without first looking further."""
MARGIN = 1.0
_OTHER_MEANING = 2.0
_OTHER_IDENTIFIER = 2.0
"""Counts against a control only where the page's other controls have kept theirs."""
_ONLY_SUBMIT = 2.0
_SAME_RECORD = 1.6
_WORDING = ("name", "hint", "identifier")
_IDENTIFIERS = ("field", "href", "id", "test_id")
_MOST_CONSIDERED = 40
_SHOWN = 5


@frozen
class _Scored:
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


def repair(wanted: Wanted, snapshot: Snapshot) -> Choice | Miss:
    """Find a target that is no longer as described."""
    misses = []
    for reading, group in _searches(wanted, snapshot):
        found = _decide(wanted, _scored(wanted, reading, group, snapshot), group)
        if isinstance(found, Choice) and (rival := _unread_rival(wanted, reading, found)):
            found = Miss(tied=(found, evolve(found, control=rival)))
        if isinstance(found, Choice) or found.tied:
            return found
        misses.append(found)
    if wanted.memory and (found_by_identity := _by_identity(wanted, wanted.memory, snapshot)):
        return found_by_identity
    if found_as_option := _as_option(wanted, snapshot):
        return found_as_option
    if misses:
        return misses[0]
    return Miss(note=f'no row, card or section reads "{wanted.within}"' if wanted.within else "")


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


def _scored(wanted: Wanted, readings: tuple[Reading, ...], group: Scoped, snapshot: Snapshot) -> list[_Scored]:
    memory = wanted.memory
    scored = []
    for control, scope in usable(wanted, group):
        if control.role == "text" and not (memory and memory.target.role == "text"):
            continue
        if memory is None:
            if is_usual_for(wanted.action, control) or any(control.role in reading.roles for reading in readings):
                scored.append(_Scored(control, scope, described_evidence(wanted, readings, control)))
        elif family(control.role) == family(memory.target.role) or (
            is_usual_for(wanted.action, control) and wanted.action != "click"
        ):
            scored.append(_Scored(control, scope, _remembered_evidence(wanted, memory, control)))
    scored = sorted(scored, key=lambda each: (-each.score, str(each.control)))
    # Rows repeat their controls, so a few of each kind stand for all.
    scored = [each for each in scored if each.score > 0][:_MOST_CONSIDERED]
    if memory and wanted.eliminate:
        kin = [control for control in snapshot.controls if family(control.role) == family(memory.target.role)]
        scored = [_eliminated(each, memory, kin) for each in scored]
    scored = [
        each
        if each.objection
        else evolve(each, objection=objection(wanted, readings, each.control, each.scope, snapshot))
        for each in scored
    ]
    scored = [evolve(each, narrows=_narrows(wanted, readings, each)) for each in scored]
    return sorted(scored, key=lambda each: -each.score)


def _name(wanted: Wanted, readings: tuple[Reading, ...], control: Control) -> str:
    names = [wanted.memory.target.label] if wanted.memory else [reading.name for reading in readings]
    return max(names, key=lambda name: likeness(name, control.label))


def _narrows(wanted: Wanted, readings: tuple[Reading, ...], scored: _Scored) -> bool:
    name, control = _name(wanted, readings, scored.control), scored.control
    return narrows(name, control, scored.scope.text if scored.scope else "") and not is_vouched_for(
        wanted, name, control
    )


def _remembered_evidence(wanted: Wanted, memory: Memory, control: Control) -> dict[str, float]:
    clues = dict(evidence(memory.target, control))
    old = memory.target
    submits = old.submit and control.submit and [last.form_node for last in wanted.entered[-1:]] == [control.form_node]
    is_explained = clues.keys() & _IDENTIFIERS or (submits and same_consequence(old.label, control.label))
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
        clues["selector"] = 1.5
    if wanted.action == "select" and any(same_label(option, wanted.value) for option in control.options):
        clues["has the option"] = 2.0
    return clues


def _eliminated(scored: _Scored, memory: Memory, kin: list[Control]) -> _Scored:
    control = scored.control
    fit = similarity(memory.target, control)
    for neighbour in memory.neighbours:
        other_fit = similarity(neighbour, control)
        keeps_its_name = same_label(neighbour.label, control.label) and not same_label(
            memory.target.label, control.label
        )
        # Of "Folder" and "Folders", it is the first that "New Folder" spells out.
        is_outspelt = other_fit == fit and _spells(control, memory.target) and not _spells(control, neighbour)
        if keeps_its_name or (other_fit >= fit and not is_outspelt and not _found_elsewhere(neighbour, other_fit, kin)):
            return evolve(scored, objection=f"it was already there, as {neighbour}")
    against = {
        f"another {name}": -_OTHER_IDENTIFIER
        for name in _IDENTIFIERS
        if getattr(memory.target, name)
        and name not in scored.clues
        and getattr(control, name)
        and _kept(name, memory, kin)
    }
    # One changed identifier says it all, and an agreeing one or the same drawing outweighs it.
    vouched = scored.clues.keys() & {*_IDENTIFIERS, "drawing"} or scored.clues.get("name", 0) >= STRONG
    return scored if vouched else evolve(scored, clues=scored.clues | dict(list(against.items())[:1]))


def _spells(control: Control, remembered: Clues) -> bool:
    return bool(remembered.label) and f" {fold(remembered.label)} " in f" {fold(control.label)} "


def _found_elsewhere(neighbour: Clues, fit: float, kin: list[Control]) -> bool:
    return any(similarity(neighbour, control) > fit + MARGIN for control in kin[:500])


def _kept(name: str, memory: Memory, kin: list[Control]) -> bool:
    old = {pattern(getattr(neighbour, name)) for neighbour in memory.neighbours} - {""}
    return bool(old) and len(old & {pattern(getattr(control, name)) for control in kin}) * 2 >= len(old)


def _decide(wanted: Wanted, scored: list[_Scored], group: Scoped) -> Choice | Miss:
    rivals = tuple(control for control, _ in group)
    standing = [each for each in scored if not each.objection]
    plausible = [each for each in standing if each.score >= FLOOR]
    left = [each for each in standing if each.score > FLOOR - MARGIN]
    if wanted.memory and len(left) == 1 and min(left[0].clues.values()) > 0:
        has_its_identifier = wanted.can_be_caught and left[0].clues.keys() & _IDENTIFIERS
        plausible = left if left[0].score >= FLOOR_ALONE or has_its_identifier else []
    if plausible and plausible[0].narrows:
        # What is left of its score may be no more than any newcomer has.
        plausible = [each for each in standing if each.score >= FLOOR or each.lead > plausible[0].lead - MARGIN]
    plausible.sort(key=lambda each: -each.lead)

    def choice(each: _Scored) -> Choice:
        clues = tuple(name for name, weight in each.clues.items() if weight > 0)
        others = [
            other
            for other in plausible
            if other.control.label != each.control.label and other.lead > each.lead - 2 * MARGIN and not other.narrows
        ]
        is_sure = each.lead >= STRONG or (not others and _has_its_place(wanted, each, rivals))
        return Choice(
            control=each.control, scope=each.scope, rivals=rivals, repaired=True, doubtful=True,
            weak=not is_sure, sole=not others, evidence=clues,
        )  # fmt: skip

    leaders = [each for each in plausible if each.lead > plausible[0].lead - MARGIN]
    if len({each.control.label for each in leaders}) == 1:
        leaders = [each for each in leaders if not each.control.hidden] or leaders
    leaders = _without_lookalikes(wanted, leaders)
    if (
        len(leaders) == 1
        and leaders[0].narrows
        and any(each.objection and each.lead >= leaders[0].lead + MARGIN for each in scored)
    ):
        # A better fit was ruled out, perhaps wrongly. That is no reason to take a lookalike.
        leaders = []
    if len(leaders) == 1:
        return choice(leaders[0])
    if len({each.control.label for each in leaders}) == 1:
        settled = settle_ties(wanted, [(each.control, each.scope) for each in leaders], group)
        if isinstance(settled, Choice):
            return choice(next(each for each in leaders if each.control is settled.control))
    reasons = [Candidate(str(each.control), each.objection or "too little speaks for it") for each in scored[:_SHOWN]]
    shortlist = tuple(choice(each) for each in standing[:_SHOWN] if not each.control.hidden)
    return Miss(tied=tuple(map(choice, leaders)), candidates=tuple(reasons), shortlist=shortlist)


def _has_its_place(wanted: Wanted, scored: _Scored, rivals: tuple[Control, ...]) -> bool:
    """It has the target's identifier, or is now the one way to submit the target's form: no better one is to come."""
    control = scored.control
    if wanted.memory is None or min(scored.clues.values()) < 0:
        return False
    submits = [
        each for each in rivals if each.submit and (each.frame, each.form_node) == (control.frame, control.form_node)
    ]
    is_the_submit = (
        "submit" in scored.clues and scored.clues.keys() & {"form", "submits the form"} and len(submits) == 1
    )
    return bool(scored.clues.keys() & _IDENTIFIERS or is_the_submit)


def _unread_rival(wanted: Wanted, readings: tuple[Reading, ...], choice: Choice) -> Control | None:
    """With no memory to explain it, the control beside a lookalike may be the target in words that we do not know."""
    control = choice.control
    name = _name(wanted, readings, control)
    if wanted.memory or not _narrows(wanted, readings, _Scored(control, choice.scope, {})):
        return None
    alike = [
        each
        for each in choice.rivals
        if (each.role, each.type, each.form_node) == (control.role, control.type, control.form_node)
    ]
    position = alike.index(control)
    for other in (*alike[max(position - 1, 0) : position], *alike[position + 1 : position + 2]):
        is_outranked = (control.submit and not other.submit) or (
            bool(control.options) and wanted.value not in other.options
        )
        is_known = means_something_else(name, other.label) or objection(
            wanted, readings, other, choice.scope, Snapshot(())
        )
        if not is_outranked and not is_known and other.section == control.section:
            return other
    return None


def _without_lookalikes(wanted: Wanted, leaders: list[_Scored]) -> list[_Scored]:
    """Between "Reserve a table" and "Book", take the second for "Reserve", but only where a wrong click would show."""
    if not (wanted.memory and wanted.can_be_caught and family(wanted.memory.target.role) == "pressed"):
        return leaders
    others = [each for each in leaders if not each.narrows]
    if len(others) == 1 and "another meaning" not in others[0].clues and others[0].control.label:
        return others
    return leaders


def option_named(wanted: Wanted, control: Control) -> str | None:
    """The option of a list that a click's target has become."""
    names = [reading.name for reading in readings_of(wanted) if not reading.item]
    is_click_on_list = wanted.action == "click" and wanted.only_navigates and control.role == "combobox"
    return (
        next((o for o in control.options if any(same_label(o, name) for name in names)), None)
        if is_click_on_list
        else None
    )


def _as_option(wanted: Wanted, snapshot: Snapshot) -> Choice | None:
    """A row of links that filter or sort is often redrawn as one drop-down list."""
    lists = [control for control in snapshot.controls if option_named(wanted, control)]
    if len(lists) != 1 or wanted.within or lists[0].key in wanted.excluded:
        return None
    return Choice(control=lists[0], repaired=True, doubtful=True, evidence=("has the option",))


def _by_identity(wanted: Wanted, memory: Memory, snapshot: Snapshot) -> Choice | None:
    """When the heading that `within` names is reworded, an address or field name with no id in it still tells."""
    target = memory.target
    if wanted.data or memory.scope is None or any(scope.text == memory.scope.text for scope in snapshot.scopes):
        return None
    everything = usable(wanted, [(control, None) for control in snapshot.controls])
    if target.href.startswith("/") and not any(map(str.isdigit, target.href)):
        clue, found = "href", [c for c, _ in everything if c.href and same_address(target.href, c.href)]
    elif target.field and not memory.scope.record and family(target.role) == "entered":
        alike = (c for c, _ in everything if label_likeness(target, c) >= SAME_MEANING)
        clue, found = "field", [c for c in alike if c.field == target.field]
    elif target.id.replace("_", "").replace("-", "").isalpha() and not memory.scope.column and wanted.writes_nothing:
        clue, found = "id", [c for c, _ in everything if same_identifier(target.id, c.id)]
    else:
        return None
    found = [control for control in found if not control.hidden] or found
    if not found or (len(found) > 1 and clue != "href"):
        return None
    return Choice(control=found[0], repaired=True, doubtful=True, evidence=(clue,))
