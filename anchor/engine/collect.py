"""The collect stage: waits for what an action brings about, and gives it as plain data."""

from __future__ import annotations

from attrs import evolve

from anchor.browser.exchange import ANSWER_SECONDS
from anchor.browser.probe import Call
from anchor.browser.waiting import QUIET_SECONDS, RESTLESS_SECONDS, Spinners
from anchor.engine import entered
from anchor.engine.expectations import denies_something, expectation_of
from anchor.engine.looking import glancing, wanted_now
from anchor.engine.state import Acted, Clearance, Turn
from anchor.grounding.control import Control
from anchor.language.likeness import consequences
from anchor.verdict.evidence import PATIENCE_SECONDS, Evidence, Expectation, Notice
from anchor.verdict.judge import judge
from anchor.writes.addresses import portable
from anchor.writes.ledger import Entry


async def collect(turn: Turn, control: Control | None, clearance: Clearance, acted: Acted) -> Evidence:
    """Once the page has settled, the verdict on the evidence so far says whether more is worth waiting for."""
    tab, clock = turn.tab, turn.tab.network.clock
    facts = _facts(turn, control, clearance, acted)
    idle_since = waited_from = clock()
    # A click that only opens a view may open a stream that never ends.
    longest = tab.timeout if clearance.commits else PATIENCE_SECONDS
    ahead = _likely_next(turn, control, clearance)
    while True:
        writes, navigations = turn.guard.unjudged(), tab.network.navigations
        if any(each.matters and each.state == "unanswered" and not each.is_pending for each in writes):
            return evolve(facts, writes=writes)
        pulse, now = await tab.waiter.pulse(_spinners(turn, clearance, writes), ahead), clock()
        is_overdue = now - waited_from > (ANSWER_SECONDS if tab.network.navigating else tab.timeout + QUIET_SECONDS)
        if _awaits_an_answer(writes):
            idle_since = waited_from = now
        elif (pulse.busy and not is_overdue) or (now - waited_from < longest and turn.guard.awaits_an_outcome()):
            idle_since = now
        else:
            evidence = evolve(
                facts,
                change=await clearance.watch.change() if clearance.watch and turn.step.action != "download" else None,
                expectation=Expectation(problem=problem)
                if acted.problem and (problem := await acted.problem())
                else await expectation_of(turn, control, clearance.expect_held_before, is_busy=pulse.busy),
                after_failed_read=await _after_failed_read(turn, clearance),
                dismissed=_dismissed(turn),
                writes=turn.guard.unjudged(),
                is_strict=turn.guard.in_doubt,
            )
            verdict, ahead = judge(evidence), []
            is_at_rest = pulse.quiet or now - idle_since > RESTLESS_SECONDS
            is_enough = is_at_rest or (verdict.is_as_learned and not pulse.needs_quiet)
            is_stable = tab.network.navigations == navigations and now - idle_since >= min(
                verdict.patience, tab.timeout
            )
            if _awaits_an_answer(verdict.writes):
                idle_since = waited_from = now
            elif is_overdue or (is_enough and is_stable):
                return evidence
        await tab.pause()


def _likely_next(turn: Turn, control: Control | None, clearance: Clearance) -> list[Call]:
    """What is read from an idle page: this step's evidence, the values that it may have changed, the next target."""
    calls: list[Call] = [("effects", clearance.watch.values)] if clearance.watch else []
    calls += [("showsText", each.text, each.within) for each in turn.step.expect if each.text]
    if control and not clearance.commits and turn.step.action not in ("fill", "select"):
        calls += entered.readings(turn.progress.pending)
        calls += [("readValue", control.node)] if control.checked is not None else []
    return calls + (glancing(wanted_now(turn, turn.following)) if turn.following else [])


def _awaits_an_answer(writes: tuple[Entry, ...]) -> bool:
    """A write that has left is never sent again, so all that can be done is to wait for its answer."""
    return any(each.matters and each.is_pending and each.sent.kind != "socket" for each in writes)


def _spinners(turn: Turn, clearance: Clearance, writes: tuple[Entry, ...]) -> Spinners:
    if denies_something(turn.step.expect):
        return "any"
    # A page may spin for ever over a write that was withheld.
    return "none" if clearance.watch is None or any(not each.left for each in writes) else "new"


async def _after_failed_read(turn: Turn, clearance: Clearance) -> tuple[Notice, ...]:
    if turn.step.action not in ("fill", "select") or not await _has_failed(turn, clearance):
        return ()
    return tuple(Notice(**each) for each in await turn.tab.ask("notices") if not each.get("is_mark"))


async def _has_failed(turn: Turn, clearance: Clearance) -> bool:
    """A poll may fail too, so the page is asked only about what the typing has started."""
    return turn.tab.network.failed_reads > clearance.failed_reads and bool((await turn.tab.ask("effects"))["reads"])


def _dismissed(turn: Turn) -> str | None:
    if turn.step.dialog == "dismiss" or turn.step.action in ("expect", "extract"):
        return None
    return next((dialog.text for dialog in turn.tab.dialogs if not dialog.accepted), None)


def _is_there_already(turn: Turn, control: Control | None, clearance: Clearance) -> bool:
    """A release may open by itself the tab or the page that a step used to open."""
    choice = turn.search.choice
    if not (control and clearance.watch and turn.following) or clearance.commits or (choice and choice.repaired):
        return False
    here = portable(clearance.watch.url, turn.tab.start)
    is_this_page = control.href == here or (control.href.startswith("#/") and here.endswith(control.href))
    return is_this_page or (control.role == "tab" and control.selected)


def _facts(turn: Turn, control: Control | None, clearance: Clearance, acted: Acted) -> Evidence:
    step, choice = turn.step, turn.search.choice
    # Clicking into a field, or on the tab that is open already, rightly changes nothing.
    is_idle = control is None or (
        turn.keystroke is None and (control.selected or control.role in ("textbox", "combobox"))
    )
    learned = turn.learned if clearance.permit and not clearance.is_needless and step.action != "goto" else None
    return Evidence(
        step=turn.number,
        action=step.action,
        subject=f"{step.action} on {control}" if control else step.action,
        label=control.label if control else "",
        commits=clearance.commits,
        needs_effect=acted.needs_effect,
        may_change_nothing=is_idle,
        is_there_already=_is_there_already(turn, control, clearance),
        may_only_restyle=control is not None and not consequences(control.label) and not control.submit,
        should_be_rejected=step.outcome == "rejected",
        is_last=turn.following is None,
        is_guess=choice is not None and choice.repaired,
        read_back=acted.read_back,
        learned=learned,
        start=turn.tab.start,
        data=turn.guard.permit.around.data,
    )
