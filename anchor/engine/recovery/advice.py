"""When code has given up, a person or a model may choose among what code has vetted."""

from __future__ import annotations

from contextlib import suppress

from attrs import evolve

from anchor.browser import pointer
from anchor.browser.failures import Stale, Unreachable
from anchor.engine import entries
from anchor.engine.looking import look
from anchor.engine.state import Run, StepRun
from anchor.grounding.exact import readings_of
from anchor.grounding.memory import clues_of
from anchor.grounding.openers import is_harmless
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.language.likeness import consequences

_MOST_OPENERS_OFFERED = 8


def ask(run: Run, current: StepRun, wanted: Wanted, miss: Miss) -> Choice | None:
    if not (run.options.uses("reground") and current.can_recover("reground")):
        return None
    if run.options.choose or run.options.model:
        entries.note_passwords(run)
    if miss.tied and run.options.choose:
        labels = [f"{choice.control} in {choice.control.section or 'the page'}" for choice in miss.tied]
        position = run.options.choose(
            run.redactor.text(f"Step {current.number}: which is {wanted}?"), run.redactor.data(labels)
        )
        if position is not None and position in range(len(miss.tied)):
            return evolve(miss.tied[position], repaired=True, approved=True, evidence=("a person's choice",))
    if run.options.model is None:
        return None
    from anchor.models.errors import ModelError  # The HTTP client is loaded only for those who asked for a model.

    try:
        return _model_choice(run, current, wanted, miss) or _model_steps(run, current, wanted, miss)
    except ModelError as error:
        run.warnings.append(f"the model could not help with step {current.number}: {error}")
        return None


def _name(run: Run, wanted: Wanted) -> str:
    return run.redactor.text(
        wanted.memory.target.label if wanted.memory else readings_of(wanted)[-1].name or wanted.target
    )


def _can_be_caught(current: StepRun, later: bool) -> bool:
    """A model's guess is acted on only where a wrong one cannot end as a success."""
    return (
        bool(current.step.expect)
        or later
        or bool(current.learned and any(not s.optional for s in current.learned.writes))
    )


def _model_choice(run: Run, current: StepRun, wanted: Wanted, miss: Miss) -> Choice | None:
    from anchor.models.chooser import choose_control

    assert run.options.model is not None
    carried_later = current.reference in run.checked_values
    if not _can_be_caught(current, carried_later):
        return None
    guarded = carried_later or not current.step.expect or bool(current.learned and current.learned.writes)
    # Only the guard stops a wrong click before it does harm; an `expect` notices afterwards.
    shortlist = [
        choice
        for choice in miss.shortlist
        if choice.control.label and (guarded or not consequences(choice.control.label))
    ]
    labels = [run.redactor.text(choice.control.label) for choice in shortlist]
    position = choose_control(run.options.model, _name(run, wanted), current.step.action, labels) if labels else None
    return None if position is None else evolve(shortlist[position], sole=False, evidence=("the model's choice",))


def _model_steps(run: Run, current: StepRun, wanted: Wanted, miss: Miss) -> Choice | None:
    """The flow may have gained a step. The model names it; the target must then be there exactly as described."""
    from anchor.models.chooser import propose_steps

    assert run.options.model is not None
    if current.snapshot is None or wanted.memory is None or miss.tied or not run.options.uses("reveal"):
        return None
    # A field's memory holds only fields, so the page's old buttons are known from the other steps.
    known = run.known_labels | {neighbour.label for neighbour in wanted.memory.neighbours}
    openers = [
        c for c in current.snapshot.controls if is_harmless(c) and c.label and c.label not in known and not c.series
    ]
    openers = openers[:_MOST_OPENERS_OFFERED]
    if not openers or not run.writes_are_known:
        return None
    for position in propose_steps(run.options.model, _name(run, wanted), [run.redactor.text(c.label) for c in openers]):
        with suppress(Stale, Unreachable), run.guard.no_writes():
            pointer.click(run.tab, openers[position].key)
            run.tab.settle()
        found, current.snapshot = look(run.tab, wanted)
        if isinstance(found, Choice) and not found.control.hidden:
            current.recover("reveal", f"pressed {openers[position]}, as the model proposed")
            current.opener = clues_of(openers[position])
            return evolve(found, doubtful=True)
    return None
