"""The pipeline of one step."""

from __future__ import annotations

from attrs import evolve

from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.engine.actions import act
from anchor.engine.advance import Outcome, advance
from anchor.engine.collect import collect
from anchor.engine.find import find
from anchor.engine.permit import permit
from anchor.engine.recovery import follow_through, obstacles, trials
from anchor.engine.state import Progress, Skipped, Turn
from anchor.grounding.outcome import Choice
from anchor.grounding.scoring import IDENTIFIERS
from anchor.verdict.evidence import Verdict
from anchor.verdict.judge import judge

_MOST_LOOKS = 12
"""A page that redraws the target this often between a look and an action is not going to stop."""
_NO_OTHER_CONTROL = ("target_not_found", "ambiguous_target", "unsafe_repair", "action_error")
_TELLING = frozenset(IDENTIFIERS)


async def carry_out(turn: Turn) -> tuple[Progress, Stop | None]:
    """Find the target and act on it. If that came to nothing, try another control, within the step's retries."""
    failure: Stop | None = None
    was_as_named = False
    for _ in range(_MOST_LOOKS):
        try:
            choice = await find(turn)
            if isinstance(choice, Skipped):
                return await advance(turn, choice), None
            if failure and was_as_named and choice and choice.repaired and not set(choice.evidence) & _TELLING:
                raise failure  # The control was there, so whatever else is left is not it.
            outcome = await _attempt(turn, choice)
        except Stale:
            if turn.search.is_in_mid_action or any(
                e.left and e.role == "work" for e in turn.guard.entries(turn.number)
            ):
                raise Stop(
                    "verify_failed", "the page went away before the action could be checked", unknown=True
                ) from None
            continue
        except Stop as stop:
            # What went wrong with the first control says more than that there is no second.
            raise (failure if failure and stop.code in _NO_OTHER_CONTROL else stop) from None
        if outcome is None:
            continue
        if choice and choice.trial:
            await trials.judge(turn, choice)
        if outcome.verdict.is_unfinished and (further := await follow_through.next_control(turn, outcome)):
            outcome = await _attempt(turn, further) or outcome
        elif outcome.verdict.outcome == "retry" and choice and turn.may_recover("reground"):
            failure = failure or stop_for(outcome.verdict)
            was_as_named |= not choice.repaired
            turn.search.excluded.add(choice.control.key)
            turn.search.recover("reground", f"ruled out {choice.control}")
            turn.guard.doubt()
            continue
        came_to_nothing = failure is not None and outcome.verdict.outcome == "retry"
        return await advance(turn, outcome), failure if came_to_nothing else stop_for(outcome.verdict)
    raise failure or Stop("action_error", "the target kept changing between looking and acting")


async def _attempt(turn: Turn, choice: Choice | None) -> Outcome | None:
    """Permit, act, collect, judge. None if something was in the way, and has been dealt with."""
    control = choice.control if choice else None
    try:
        clearance = await permit(turn, choice)
        turn.search.is_in_mid_action = clearance.commits
        acted = await act(turn, control, clearance)
    except (Stale, Unreachable) as nothing_done:
        turn.search.is_in_mid_action = False
        if isinstance(nothing_done, Stale) or control is None:
            raise
        await obstacles.clear(turn, control, nothing_done)
        return None
    turn.search.retry_is_open = False
    turn.events.emit(turn.number, "act", f"the {turn.step.action} was delivered")
    evidence = await collect(turn, control, clearance, acted)
    verdict = judge(evidence)
    if verdict.approvable and await turn.guard.approves(verdict.approvable):
        verdict = judge(evolve(evidence, may_send_less=True))
    turn.search.is_in_mid_action = False
    turn.guard.record(verdict.writes)
    for each in verdict.writes:
        if each.role != "background":
            turn.events.emit(turn.number, "collect", f"{each.shape} ({each.role}): {each.state}")
    return Outcome(control, clearance, acted, evidence, verdict)


def stop_for(verdict: Verdict) -> Stop | None:
    return Stop(verdict.code, verdict.reason, unknown=verdict.outcome == "unknown") if verdict.code else None
