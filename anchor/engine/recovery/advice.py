"""When code has given up, a person or a model may choose among what code has vetted."""

from __future__ import annotations

from contextlib import suppress

from attrs import evolve

from anchor.browser import pointer
from anchor.browser.failures import Stale, Unreachable
from anchor.engine.entered import note_passwords
from anchor.engine.looking import look
from anchor.engine.state import Turn
from anchor.grounding.exact import readings_of
from anchor.grounding.memory import clues_of
from anchor.grounding.openers import is_harmless
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.language.likeness import consequences
from anchor.writes.shape import Shape

_MOST_OPENERS_OFFERED = 8


async def attempt(turn: Turn, wanted: Wanted, miss: Choice | Miss) -> Choice | None:
    if isinstance(miss, Choice) or not turn.may_recover("reground"):
        return None
    if turn.options.choose or turn.options.model:
        await note_passwords(turn.tab, turn.redactor)
    if miss.tied and turn.options.choose:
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
    from anchor.models.errors import ModelError  # The HTTP client is loaded only for those who asked for a model.

    try:
        return await _model_choice(turn, wanted, miss) or await _model_steps(turn, wanted, miss)
    except ModelError as error:
        turn.search.warnings.append(f"the model could not help with step {turn.number}: {error}")
        return None


def _learned_writes(turn: Turn) -> list[Shape]:
    return [shape for learned in turn.lock.values() for shape in learned.writes if not shape.optional]


def _name(turn: Turn, wanted: Wanted) -> str:
    return turn.redactor.text(
        wanted.memory.target.label if wanted.memory else readings_of(wanted)[-1].name or wanted.target
    )


def _can_be_caught(turn: Turn, later: bool) -> bool:
    """A model's guess is acted on only where a wrong one cannot end as a success."""
    return bool(turn.step.expect) or later or turn.has_learned_writes


async def _model_choice(turn: Turn, wanted: Wanted, miss: Miss) -> Choice | None:
    from anchor.models.chooser import choose_control

    assert turn.options.model is not None
    slots = (slot for shape in _learned_writes(turn) for slot in (shape.fields or {}).values())
    carried_later = any(slot.kind == "typed" and slot.values[0] == turn.reference for slot in slots)
    if not _can_be_caught(turn, carried_later):
        return None
    guarded = carried_later or not turn.step.expect or bool(turn.learned and turn.learned.writes)
    # Only the guard stops a wrong click before it does harm; an `expect` notices afterwards.
    shortlist = [
        choice
        for choice in miss.shortlist
        if choice.control.label and (guarded or not consequences(choice.control.label))
    ]
    labels = [turn.redactor.text(choice.control.label) for choice in shortlist]
    position = (
        await turn.tab.driver.consult(choose_control, turn.options.model, _name(turn, wanted), turn.step.action, labels)
        if labels
        else None
    )
    return None if position is None else evolve(shortlist[position], sole=False, evidence=("the model's choice",))


async def _model_steps(turn: Turn, wanted: Wanted, miss: Miss) -> Choice | None:
    """The flow may have gained a step. The model names it; the target must then be there exactly as described."""
    from anchor.models.chooser import propose_steps

    assert turn.options.model is not None
    if turn.search.snapshot is None or wanted.memory is None or miss.tied or not turn.options.uses("reveal"):
        return None
    # A field's memory holds only fields, so the page's old buttons are known from the other steps.
    memories = [wanted.memory, *(learned.memory for learned in turn.lock.values() if learned.memory)]
    known = {neighbour.label for memory in memories for neighbour in memory.neighbours}
    openers = [
        c for c in turn.search.snapshot.controls if is_harmless(c) and c.label and c.label not in known and not c.series
    ]
    openers = openers[:_MOST_OPENERS_OFFERED]
    if not openers or not _learned_writes(turn):
        return None
    for position in await turn.tab.driver.consult(
        propose_steps, turn.options.model, _name(turn, wanted), [turn.redactor.text(c.label) for c in openers]
    ):
        with suppress(Stale, Unreachable), turn.guard.no_writes(turn.number):
            await pointer.click(turn.tab, openers[position].key)
            await turn.tab.settle()
        found, turn.search.snapshot = await look(turn.tab, wanted)
        if isinstance(found, Choice) and not found.control.hidden:
            turn.search.recover("reveal", f"pressed {openers[position]}, as the model proposed")
            turn.search.opener = clues_of(openers[position])
            return evolve(found, doubtful=True)
    return None
