"""When code has given up, a person or a model may choose among what code has vetted.

A model always favours something, also when the target is gone. So its favourite is taken only where the guard will
withhold a wrong write, where code has evidence for that very control, or on trial (see `trials`).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from attrs import evolve

from anchor.browser import pointer
from anchor.browser.failures import Stale, Unreachable
from anchor.engine.entered import note_passwords
from anchor.engine.looking import look
from anchor.engine.recovery import follow_through, trials
from anchor.engine.state import Turn
from anchor.grounding.control import Control
from anchor.grounding.description import family
from anchor.grounding.exact import readings_of
from anchor.grounding.memory import clues_of
from anchor.grounding.openers import is_harmless
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.language.likeness import consequences
from anchor.models.describing import describe
from anchor.models.errors import ModelError
from anchor.models.ranking import rank
from anchor.writes.shape import Shape

_MOST_OPENERS_OFFERED = 8
_MOST_OPENERS_PRESSED = 2  # Each one is a click on a guess.
_MOST_RIVALS = 7
_INSTRUCTION = "You match labels of web pages that have the same meaning, in any language."
_SAME_JOB = 'Which option is closest in meaning to "{}"?'
_LEADS_TO = 'Which option most likely leads to "{}"?'
_EXAMPLES = (
    (_SAME_JOB.format("Begin"), ["link Colour", "link Contact", "button Start"], 2),
    (_SAME_JOB.format("Endereço"), ["link Idade", "link Logradouro"], 1),
    (_SAME_JOB.format("Basket"), ["link (#/cart)", "link News", "link (#/user)"], 0),
)
_BY_THE_MODEL = ("the model's choice",)


async def attempt(turn: Turn, wanted: Wanted, miss: Choice | Miss) -> Choice | None:
    if not turn.may_recover("reground"):
        return None
    if isinstance(miss, Miss) and miss.tied and turn.options.choose:
        await note_passwords(turn.tab, turn.redactor)
        labels = [f"{choice.control} in {choice.control.section or 'the page'}" for choice in miss.tied]
        position = await turn.tab.driver.consult(
            turn.options.choose,
            turn.redactor.text(f"Step {turn.number}: which is {wanted}?"),
            turn.redactor.data(labels),
        )
        if position is not None and position in range(len(miss.tied)):
            return evolve(miss.tied[int(position)], repaired=True, approved=True, evidence=("a person's choice",))
    if turn.options.model is None:
        return None
    if isinstance(miss, Miss):
        if found := await _caught_if_wrong(turn, wanted, miss) or await _new_step(turn, wanted, miss):
            return found
        if miss.tied:
            return None
    return await _on_trial(turn, wanted)


async def seconds(turn: Turn, wanted: Wanted, choice: Choice) -> bool:
    """Whether the model, too, puts code's choice first among the controls around it."""
    control = choice.control
    kin = [each for each in choice.rivals if family(each.role) == family(control.role) and not each.hidden]
    kin.sort(key=lambda each: (each.role != control.role, abs(each.node - control.node)))
    others = {describe(each): each for each in kin if describe(each) != describe(control)}
    # Last, since a model that cannot tell leans to the first option.
    options = [*list(others.values())[:_MOST_RIVALS], control]
    return len(options) > 1 and (await _ordered(turn, wanted, _SAME_JOB, options))[:1] == [control]


async def _ordered(turn: Turn, wanted: Wanted, question: str, controls: Sequence[Control]) -> list[Control]:
    """The likeliest first. Empty with no model, or with one that fails."""
    if turn.options.model is None or not controls:
        return []
    await note_passwords(turn.tab, turn.redactor)
    name = _name(wanted, controls)
    asked = turn.redactor.text(question.format(name or wanted.target))
    options = [turn.redactor.text(describe(each)) for each in controls]
    try:
        weights = await turn.tab.driver.consult(rank, turn.options.model, _INSTRUCTION, asked, options, _EXAMPLES)
    except ModelError as error:
        if (warning := f"the model could not help with step {turn.number}: {error}") not in turn.search.warnings:
            turn.search.warnings.append(warning)
        return []
    return [controls[position] for position in sorted(range(len(controls)), key=lambda each: -weights[each])]


def _name(wanted: Wanted, controls: Sequence[Control]) -> str:
    """What the target is called, less the row that it is in. A word such as "button" stays, since it is a clue."""
    if wanted.memory:
        return wanted.memory.target.label
    readings = [each for each in readings_of(wanted) if not each.item or controls[-1].scopes]
    return min((each.name for each in readings if each.name and not each.roles), key=len, default="")


async def _favourite(turn: Turn, wanted: Wanted, choices: Sequence[Choice]) -> Choice | None:
    """Namesakes are left out, since a model cannot tell them apart."""
    counts = Counter(describe(choice.control) for choice in choices)
    by_control = {choice.control: choice for choice in choices if counts[describe(choice.control)] == 1}
    order = await _ordered(turn, wanted, _SAME_JOB, list(by_control))
    return evolve(by_control[order[0]], sole=False, evidence=_BY_THE_MODEL) if order else None


def _learned_writes(turn: Turn) -> list[Shape]:
    return [shape for learned in turn.lock.values() for shape in learned.writes if not shape.optional]


async def _caught_if_wrong(turn: Turn, wanted: Wanted, miss: Miss) -> Choice | None:
    slots = (slot for shape in _learned_writes(turn) for slot in (shape.fields or {}).values())
    is_carried_later = any(slot.kind == "typed" and slot.values[0] == turn.reference for slot in slots)
    shortlist = [choice for choice in miss.shortlist if choice.control.label]
    if turn.has_learned_writes or is_carried_later:
        return await _favourite(turn, wanted, shortlist)
    if not turn.step.expect:
        return None
    shortlist = [choice for choice in shortlist if not consequences(choice.control.label)]
    if turn.learned and follow_through.works_by_requests(turn):
        return await _favourite(turn, wanted, shortlist)
    # Nothing would withhold a wrong write, and an `expect` notices only afterwards: the model has no free choice.
    supported = [choice for choice in shortlist if choice.has_a_clue]
    if len(supported) == 1 and not miss.tied and await seconds(turn, wanted, supported[0]):
        return evolve(supported[0], sole=False, evidence=_BY_THE_MODEL)
    return None


async def _on_trial(turn: Turn, wanted: Wanted) -> Choice | None:
    if (opener := await trials.opener(turn, wanted)) and await seconds(turn, wanted, opener):
        return evolve(opener, evidence=(*opener.evidence, *_BY_THE_MODEL))
    return await _favourite(turn, wanted, await trials.links(turn, wanted))


async def _new_step(turn: Turn, wanted: Wanted, miss: Miss) -> Choice | None:
    """The flow may have gained a step. The model names it; the target must then be there exactly as described."""
    if turn.search.snapshot is None or wanted.memory is None or miss.tied or not turn.options.uses("reveal"):
        return None
    # A field's memory holds only fields, so the page's old buttons are known from the other steps.
    memories = [wanted.memory, *(learned.memory for learned in turn.lock.values() if learned.memory)]
    known = {neighbour.label for memory in memories for neighbour in memory.neighbours}
    openers = [
        c for c in turn.search.snapshot.controls if is_harmless(c) and c.label and c.label not in known and not c.series
    ]
    if not _learned_writes(turn):
        return None
    for opener in (await _ordered(turn, wanted, _LEADS_TO, openers[:_MOST_OPENERS_OFFERED]))[:_MOST_OPENERS_PRESSED]:
        with suppress(Stale, Unreachable), turn.guard.no_writes(turn.number):
            await pointer.click(turn.tab, opener.key)
            await turn.tab.settle()
        found, turn.search.snapshot = await look(turn.tab, wanted)
        if isinstance(found, Choice) and not found.control.hidden:
            turn.search.recover("reveal", f"pressed {opener}, as the model proposed")
            turn.search.opener = clues_of(opener)
            return evolve(found, doubtful=True)
    return None
