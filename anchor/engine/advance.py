"""The advance stage: the state of the run after a step."""

from __future__ import annotations

from attrs import evolve, frozen

from anchor.browser.failures import Stop
from anchor.engine import entered
from anchor.engine.state import Acted, Clearance, Progress, Record, Skipped, Turn
from anchor.grounding.control import Control
from anchor.grounding.openers import is_expander
from anchor.language.likeness import consequences
from anchor.verdict.evidence import Evidence, Verdict
from anchor.writes.contradiction import HARMS


@frozen
class Outcome:
    """What the stages of one attempt gave."""

    control: Control | None
    clearance: Clearance
    acted: Acted
    evidence: Evidence
    verdict: Verdict


def with_record(turn: Turn, **known: object) -> Progress:
    """The run with this step added, as far as its search has come."""
    search, progress = turn.search, turn.progress
    record = Record(
        bound=turn.bound,
        status="failed",
        retries=tuple(search.retries),
        choice=search.choice,
        snapshot=search.snapshot,
        opener=search.opener,
        place=search.place,
        late=search.late,
        extracted=search.extracted,
        destination=search.drop.destination if search.drop else None,
        values=(progress.params, progress.used_params),
        polls=tuple(sorted(turn.tab.waiter.polls)),
        was_cut_short=search.is_in_mid_action,
    )
    return evolve(
        progress,
        steps=(*progress.steps, evolve(record, **known)),  # type: ignore[arg-type]
        pressed_early={**progress.pressed_early, **search.pressed_early},
        warnings=(*progress.warnings, *search.warnings),
    )


async def advance(turn: Turn, outcome: Outcome | Skipped) -> Progress:
    if isinstance(outcome, Skipped):
        return with_record(turn, status="skipped", proof=outcome.why)
    progress = _after(turn, outcome)
    if outcome.verdict.outcome != "done":
        return progress
    return evolve(progress, pending=await _still_pending(turn, outcome, progress.steps[-1]))


def _after(turn: Turn, outcome: Outcome) -> Progress:
    verdict, acted, permit = outcome.verdict, outcome.acted, outcome.clearance.permit
    is_done = verdict.outcome == "done"
    work = [each for each in verdict.writes if each.step == turn.number and each.role == "work" and each.left]
    progress = with_record(
        turn,
        status="done" if is_done else "failed",
        proof=verdict.reason if is_done else None,
        seen=outcome.clearance.seen,
        effect=verdict.effect,
        entry=acted.entry,
        was_needless=outcome.clearance.is_needless,
        open_question=verdict.open_question,
        acted_unseen=not work and _may_have_stored_unseen(outcome),
    )
    if permit is not None:
        around = turn.guard.permit.around
        is_spent = progress.row_is_spent and around.row == progress.row
        is_spent |= bool(work) and turn.step.action in ("click", "double_click", "press", "drag")
        progress = evolve(
            progress, entered=around.entered, row=around.row, row_only=around.row_only, row_is_spent=is_spent
        )
    others = [each.shape for each in work if not (each.matched or each.approved)] if is_done and turn.learned else []
    learned = "; ".join(str(shape) for shape in turn.learned.writes if not shape.optional) if turn.learned else ""
    is_expected = not learned and not acted.needs_effect
    return evolve(
        progress,
        params={**progress.params, **{name: text for name, text in acted.outputs.items() if isinstance(text, str)}},
        outputs={**progress.outputs, **acted.outputs},
        written_at=turn.number if work else progress.written_at,
        warnings=progress.warnings
        + tuple(
            f"{turn.at} sent another write than it had learned. Learned: {learned or 'no write'}. Sent: {shape}"
            for shape in ([] if is_expected else others)
        ),
    )


def _may_have_stored_unseen(outcome: Outcome) -> bool:
    effect, control = outcome.verdict.effect, outcome.control
    if effect is None or not outcome.clearance.commits:
        return False
    asks_first = effect.asks or (outcome.evidence.change is not None and outcome.evidence.change.question is not None)
    does_harm = control is not None and bool(consequences(control.label) & HARMS) and not asks_first
    return bool(effect.storage) or (does_harm and (effect.reads or effect.navigates))


async def _still_pending(turn: Turn, outcome: Outcome, record: Record) -> tuple[Record, ...]:
    """The entered values that a later submit must find unchanged."""
    tab, pending, entry, control = turn.tab, turn.progress.pending, record.entry, outcome.control
    if outcome.clearance.commits or turn.step.action == "goto":
        return ()
    if entry is None:
        # "Clear", a stepper or a suggestion changes a value on purpose.
        may_change = turn.step.action in ("click", "double_click", "press") and not (control and is_expander(control))
        return await entered.unchanged(tab, pending) if may_change else pending
    if turn.step.action == "upload" and outcome.verdict.writes:
        return pending
    is_a_box = entry.control.checked is not None
    if (is_a_box or turn.step.action == "upload") and (now := await entered.changed_to(tab, entry)):
        raise Stop("verify_failed", f'{entry.control} was set to "{entry.shown}", and went back to {now}')
    kept = [each for each in pending if each.entry and not _replaces(entry.control, each.entry.control)]
    # "Select all" changes the other boxes on purpose.
    boxes = [each for each in kept if is_a_box and each.entry and each.entry.control.checked is not None]
    changed = {each.bound.number for each in boxes} - {
        each.bound.number for each in await entered.unchanged(tab, boxes)
    }
    return (*(each for each in kept if each.bound.number not in changed), record)


def _replaces(new: Control, old: Control) -> bool:
    return old.key == new.key or (old.role == new.role == "radio" and old.field == new.field)
