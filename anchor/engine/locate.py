"""Finds a step's target: as it is, after waiting, or through a recovery."""

from __future__ import annotations

import time

from attrs import evolve

from anchor.browser.failures import Stop
from anchor.engine.looking import glance, look
from anchor.engine.recovery import advice, reground, reveal, unlock
from anchor.engine.state import LONG_PATIENCE_SECONDS, PATIENCE_SECONDS, Run, StepRun
from anchor.grounding.control import Snapshot
from anchor.grounding.description import is_usual_for
from anchor.grounding.outcome import Choice, Miss, Wanted

_LOOK_AGAIN_SECONDS = 0.05
_NEARBY_SHOWN = 8


def locate(run: Run, current: StepRun, wanted: Wanted) -> Choice:
    current.snapshot = None
    choice = glance(run.tab, wanted) or _search(run, current, wanted)
    if choice.repaired:
        current.recover("reground", f"{wanted} is now {choice.control}")
    if choice.doubtful:
        run.guard.doubt()
    current.choice = choice
    return choice


def _is_usable(found: Choice | Miss | None) -> bool:
    return isinstance(found, Choice) and not found.control.hidden


def _look(run: Run, current: StepRun, wanted: Wanted) -> Choice | Miss:
    found, current.snapshot = look(run.tab, wanted)
    return found


def _search(run: Run, current: StepRun, wanted: Wanted) -> Choice:
    tab = run.tab
    if current.learned is None:
        # What a first run sees is what later runs go by, so it must not be a page that is half drawn.
        tab.settle(briefly=True)
    found = _look(run, current, wanted)
    if isinstance(found, Choice) and _is_usable(found) and not (found.doubtful and tab.rest() != (False, True)):
        return found
    at_rest = tab.settle()
    found = _look(run, current, wanted)
    if not _is_usable(found):
        found = _in_another_tab(run, current, wanted) or found
    if isinstance(found, Choice) and _is_usable(found):
        return found
    if not at_rest:
        raise _stop(run, current, wanted, found, f"the page was still busy after {tab.timeout:g} s")
    if not (current.learned and current.learned.late) and (
        sure := _recover(run, current, wanted, found, patient=False)
    ):
        return sure
    found = _wait_for(run, current, wanted)
    if isinstance(found, Choice) and _is_usable(found):
        current.late = True
        return found
    if recovered := _recover(run, current, wanted, found, patient=True):
        return recovered
    assert current.snapshot is not None
    if isinstance(found, Miss) and not found.tied:
        repaired = reground.find(run, current, wanted, current.snapshot)
        found = repaired if isinstance(repaired, Miss) or repaired.control.hidden else found
    if isinstance(found, Miss) and (advised := advice.ask(run, current, wanted, found)):
        return advised
    raise _stop(run, current, wanted, found)


def _wait_for(run: Run, current: StepRun, wanted: Wanted) -> Choice | Miss:
    """Nothing shows a pending timer, so a settled page gets a little longer."""
    tab = run.tab
    patience = LONG_PATIENCE_SECONDS if current.learned and current.learned.late else PATIENCE_SECONDS
    began = idle_since = time.monotonic()
    last_look = 0.0
    while True:
        tab.pause(_LOOK_AGAIN_SECONDS)
        looked_at = time.monotonic()
        busy, _ = tab.rest()
        if busy:
            idle_since = looked_at
        is_over = looked_at - idle_since > patience or looked_at - began > max(tab.timeout, patience)
        # A look at a large page is slow, and an unchanged one has nothing new to show.
        if is_over or busy or tab.changed_at > last_look:
            last_look, found = looked_at, _look(run, current, wanted)
            if is_over or _is_usable(found):
                return found


def _in_another_tab(run: Run, current: StepRun, wanted: Wanted) -> Choice | None:
    tab = run.tab
    front, snapshot = tab.page, current.snapshot
    for page in [page for page in reversed(tab.pages) if page is not front and not page.is_closed()]:
        tab.return_to(page)
        if isinstance(found := _look(run, current, wanted), Choice) and _is_usable(found):
            # The tab in front may be about to draw a control of the same name.
            return evolve(found, doubtful=True)
    tab.return_to(front)
    current.snapshot = snapshot
    return None


def _recover(run: Run, current: StepRun, wanted: Wanted, found: Choice | Miss, *, patient: bool) -> Choice | None:
    """Before the page has had its time, take only what is sure. Afterwards, search, and then take a weak repair."""
    if isinstance(found, Miss) and found.tied:
        return None

    def find(snapshot: Snapshot | None = None) -> Choice | Miss:
        exact = found if snapshot else _look(run, current, wanted)
        assert current.snapshot is not None
        if (
            isinstance(exact, Choice)
            or exact.tied
            or not (run.options.uses("reground") and current.can_recover("reground"))
        ):
            return exact
        return reground.find(run, current, wanted, current.snapshot)

    best = find(current.snapshot)
    if isinstance(best, Choice) and _is_usable(best):
        # Searching the page would close the menu that it is in.
        is_in_a_menu = best.control.role in ("menuitem", "option") and wanted.follows_a_click
        if not best.weak or (patient and is_in_a_menu):
            return best
    lacks_a_field = isinstance(best, Miss) and wanted.action in ("fill", "select") and not wanted.within
    if patient and lacks_a_field and unlock.unlock(run, current, None):
        best = find()
        if isinstance(best, Choice) and _is_usable(best):
            return best
    if run.options.uses("reveal") and current.can_recover("reveal"):
        if revealed := reveal.search(run, current, wanted, best, find, thorough=patient):
            return evolve(revealed, doubtful=True)
        best = find() if patient else best
    return best if patient and isinstance(best, Choice) and _is_usable(best) else None


def _stop(run: Run, current: StepRun, wanted: Wanted, found: Choice | Miss, note: str = "") -> Stop:
    if isinstance(found, Choice):
        return Stop(
            "target_not_found", f"{wanted} is on the page as {found.control}, but hidden; add the step that shows it"
        )
    if found.tied:
        listed = ", ".join(_placed(choice) for choice in found.tied[:_NEARBY_SHOWN])
        message = f"{len(found.tied)} controls fit {wanted}: {listed}. Add `within` or a more exact target"
        return Stop("ambiguous_target", message, candidates=found.candidates)
    shown = [control for control in (current.snapshot.controls if current.snapshot else ()) if not control.hidden]
    # A page's first controls are mostly the links of its menus.
    shown.sort(key=lambda control: (not is_usual_for(wanted.action, control), bool(control.href)))
    seen = list(dict.fromkeys([*(candidate.control for candidate in found.candidates), *map(str, shown)]))
    notes = [note or found.note]
    if run.tab.ask("effects")["asks_password"] and not any(each.step.action == "fill" for each in run.steps[-2:]):
        notes.append("the page asks for a password, so the login may have expired")
    if closed := run.tab.ask("closedRoots"):
        notes.append(f"<{closed[0]}> seems to have a closed shadow root, which cannot be looked into")
    if not run.options.heal:
        notes.append("healing is off")
    because = f" ({'; '.join(filter(None, notes))})" if any(notes) else ""
    instead = ", ".join(seen[:_NEARBY_SHOWN]) or "no controls"
    remedy = "If the page has changed, edit this step" if current.learned else "Name the target as the page does"
    message = f"nothing fits {wanted}{because}; the page has {instead}. {remedy}"
    return Stop("target_not_found", message, candidates=found.candidates)


def _placed(choice: Choice) -> str:
    return f'{choice.control} in "{choice.control.section}"' if choice.control.section else str(choice.control)
