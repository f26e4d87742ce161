"""The find stage: a step's target as it is, after waiting, or through a recovery."""

from __future__ import annotations

import time

from attrs import evolve

from anchor.automation.steps import ON_TABS
from anchor.browser.failures import Stop
from anchor.engine import destinations
from anchor.engine.looking import glance, glancing, is_usable, look_again, wanted_now
from anchor.engine.reading import sources
from anchor.engine.recovery import advice, in_place, navigation, offscreen, reground, reveal, waypoints
from anchor.engine.state import Skipped, Turn
from anchor.grounding.description import is_usual_for
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.verdict.evidence import LONG_PATIENCE_SECONDS, PATIENCE_SECONDS

_LOOK_AGAIN_SECONDS = 0.05
_NEARBY_SHOWN = 8
_LAST_RESORTS = (waypoints.attempt, reground.attempt, reground.by_the_guard, navigation.attempt, advice.attempt)
"""Each takes the step, what it wants and the best that was found, and gives what it has found or None."""


async def find(turn: Turn) -> Choice | Skipped | None:
    """None for a step that has no target."""
    step, search = turn.step, turn.search
    if (
        step.action in ("goto", "expect", *ON_TABS)
        or step.read == "url"
        or (step.action == "press" and not (step.target or step.selector or step.role))
    ):
        return None
    wanted, search.snapshot = wanted_now(turn), None
    if not turn.tab.waiter.is_settled:
        await turn.tab.settle(quiet=False, spinners="none", ahead=glancing(wanted))
    named = await sources.find(turn, wanted) if step.action == "extract" else None
    found = (
        named or await glance(turn.tab, wanted) or await waypoints.needless(turn, wanted) or await _search(turn, wanted)
    )
    if isinstance(found, Skipped):
        search.recover("reveal", found.why)
        turn.guard.doubt(is_a_guess=False)
        return found
    search.choice = found
    if found.repaired and not search.source:
        search.recover("reground", f"{wanted} is now {found.control}")
    if found.doubtful and not search.source:
        turn.guard.doubt(is_a_guess=reground.is_a_guess(turn, wanted, found))
    if found.doubtful or turn.learned is None or turn.learned.place is None:
        search.place = await waypoints.here(turn)
    how = "; ".join(note for retry in search.retries for note in retry.values())
    turn.events.emit(turn.number, "find", f"chose {found.control}" + (f" ({how})" if how else ""))
    await reground.vet(turn, wanted, found)
    if step.action == "drag":
        search.drop = await destinations.find(turn, found.control)
    return found


async def _search(turn: Turn, wanted: Wanted) -> Choice | Skipped:
    tab = turn.tab
    if turn.learned is None:
        # What a first run sees is what later runs go by, so it must not be a page that is half drawn.
        await tab.settle(seconds=PATIENCE_SECONDS)
    found = await look_again(turn, wanted)
    if is_usable(found) and not (found.doubtful and not (await tab.waiter.pulse()).is_at_rest):
        return found
    at_rest = await tab.settle()
    found = await look_again(turn, wanted)
    if usable := found if is_usable(found) else await _in_another_tab(turn, wanted):
        return usable
    if not at_rest:
        raise await _stop(turn, wanted, found, f"the page was still busy after {tab.timeout:g} s")
    if elsewhere := await in_place.attempt(turn, wanted) or await offscreen.attempt(turn, wanted, found):
        return elsewhere
    if not (turn.learned and turn.learned.late):
        best = await _recover(turn, wanted, found, patient=False)
        if is_usable(best) and not best.weak:
            return best
    found = await _wait_for(turn, wanted)
    if is_usable(found):
        turn.search.late = True
        return found
    best = await _recover(turn, wanted, found, patient=True)
    if is_usable(best) and not best.weak:
        return best
    for attempt in _LAST_RESORTS:
        if recovered := await attempt(turn, wanted, best):
            return recovered
    raise await _stop(turn, wanted, best)


async def _wait_for(turn: Turn, wanted: Wanted) -> Choice | Miss:
    """A long timer or a worker may still bring it, so a settled page gets a little longer."""
    tab = turn.tab
    patience = LONG_PATIENCE_SECONDS if turn.learned and turn.learned.late else PATIENCE_SECONDS
    began = idle_since = time.monotonic()
    last_look = 0.0
    while True:
        await tab.pause(_LOOK_AGAIN_SECONDS)
        looked_at = time.monotonic()
        busy = (await tab.waiter.pulse()).busy
        if busy:
            idle_since = looked_at
        is_over = looked_at - idle_since > patience or looked_at - began > max(tab.timeout, patience)
        # A look at a large page is slow, and an unchanged one has nothing new to show.
        if is_over or busy or tab.waiter.changed_at > last_look:
            last_look, found = looked_at, await look_again(turn, wanted)
            if is_usable(found) and busy:
                await tab.settle(quiet=False, spinners="none")
                found = await look_again(turn, wanted)
            if is_over or is_usable(found):
                return found


async def _in_another_tab(turn: Turn, wanted: Wanted) -> Choice | None:
    tab = turn.tab
    front, snapshot = tab.page, turn.search.snapshot
    for page in [page for page in reversed(tab.pages) if page is not front and not page.is_closed()]:
        tab.return_to(page)
        if is_usable(found := await look_again(turn, wanted)):
            # The tab in front may be about to draw a control of the same name.
            return evolve(found, doubtful=True)
    tab.return_to(front)
    turn.search.snapshot = snapshot
    return None


async def _recover(turn: Turn, wanted: Wanted, found: Choice | Miss, *, patient: bool) -> Choice | Miss:
    """Before the page has had its time, take only what is sure. Afterwards, search it."""
    if isinstance(found, Miss) and found.tied:
        return found
    best = reground.best_in_snapshot(turn, wanted, found)
    if is_usable(best):
        # Searching the page would close the menu that it is in.
        is_in_a_menu = best.control.role in ("menuitem", "option") and wanted.follows_a_click
        if not best.weak or (patient and is_in_a_menu):
            return evolve(best, weak=False)
    if revealed := await reveal.attempt(turn, wanted, best, thorough=patient):
        return evolve(revealed, doubtful=True, weak=False)
    return await reground.best_now(turn, wanted) if patient else best


async def _stop(turn: Turn, wanted: Wanted, found: Choice | Miss, note: str = "") -> Stop:
    if isinstance(found, Choice):
        return Stop(
            "target_not_found", f"{wanted} is on the page as {found.control}, but hidden; add the step that shows it"
        )
    if found.tied:
        listed = ", ".join(_placed(choice) for choice in found.tied[:_NEARBY_SHOWN])
        message = f"{len(found.tied)} controls fit {wanted}: {listed}. Add `within`, `nth` or a more exact target"
        return Stop("ambiguous_target", message, candidates=found.candidates)
    shown = [
        control for control in (turn.search.snapshot.controls if turn.search.snapshot else ()) if not control.hidden
    ]
    # A page's first controls are mostly the links of its menus.
    shown.sort(key=lambda control: (not is_usual_for(wanted.action, control), bool(control.href)))
    seen = list(dict.fromkeys([*(candidate.control for candidate in found.candidates), *map(str, shown)]))
    notes = [note or found.note]
    if await turn.tab.ask("asksPassword") and not any(e.bound.step.action == "fill" for e in turn.progress.steps[-1:]):
        notes.append("the page asks for a password, so the login may have expired")
    if closed := await turn.tab.ask("closedRoots"):
        notes.append(f"<{closed[0]}> seems to have a closed shadow root, which cannot be looked into")
    if not turn.options.heal:
        notes.append("healing is off")
    because = f" ({'; '.join(filter(None, notes))})" if any(notes) else ""
    instead = ", ".join(seen[:_NEARBY_SHOWN]) or "no controls"
    remedy = "If the page has changed, edit this step" if turn.learned else "Name the target as the page does"
    message = f"nothing fits {wanted}{because}; the page has {instead}. {remedy}"
    return Stop("target_not_found", message, candidates=found.candidates)


def _placed(choice: Choice) -> str:
    return f'{choice.control} in "{choice.control.section}"' if choice.control.section else str(choice.control)
