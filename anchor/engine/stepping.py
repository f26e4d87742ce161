"""The loop of one step: locate, act, verify, and at most two retries."""

from __future__ import annotations

from urllib.parse import urljoin

from playwright.sync_api import Error

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.browser.tab import ANSWER_SECONDS
from anchor.engine import actions, extraction
from anchor.engine.locate import locate
from anchor.engine.looking import glance, look, wanted_by
from anchor.engine.recovery import dismiss, reground, unlock
from anchor.engine.state import LONG_PATIENCE_SECONDS, PATIENCE_SECONDS, Run, StepRun
from anchor.engine.verify import WrongControl, await_expect
from anchor.grounding.control import Control
from anchor.grounding.description import family
from anchor.grounding.last_resorts import option_named
from anchor.grounding.outcome import Choice
from anchor.language.likeness import likeness

_MOST_LOOKS = 12
"""A page that redraws the target this often between a look and an action is not going to stop."""


def carry_out(run: Run, current: StepRun, following: StepRun | None) -> None:
    step = current.step
    if step.action not in ("expect", "extract"):
        run.tab.dialogs.clear()  # An earlier step's alert says nothing of this one.
    if step.action == "goto":
        go_to(run, str(step.value))
        await_expect(run, current)
    elif step.action == "expect":
        await_expect(run, current)
    elif step.action == "press" and not (step.target or step.selector or step.role):
        try:
            actions.press(run, current, None)
        except WrongControl as wrong:
            raise wrong.stop from None
    elif _is_needless(run, current, following):
        current.status = "skipped"
    elif step.action != "extract" or not extraction.extract_named(run, current):
        _on_target(run, current)


def go_to(run: Run, address: str) -> None:
    tab = run.tab
    address = urljoin(tab.page.url, address) if tab.page.url.startswith(("http", "file")) else address
    run.pending = []
    try:
        response = tab.page.goto(
            address, wait_until="domcontentloaded", timeout=max(tab.timeout, ANSWER_SECONDS) * 1000
        )
    except Error as error:
        tab.check_alive()
        raise Stop("navigation_failed", f"{address} could not be opened: {error.message.splitlines()[0]}") from None
    if response is not None and response.status >= 400 and response.status not in (401, 403):
        raise Stop("navigation_failed", f"{address} answered HTTP {response.status}")
    tab.until(lambda: not tab.ask("pulse")["loading"], tab.timeout)


def _is_needless(run: Run, current: StepRun, following: StepRun | None) -> bool:
    """A step that only opened something is skipped when its own target is gone and the next one is in reach."""
    if not (following and current.learned and current.learned.only_opens and run.options.uses("reveal")):
        return False
    # Without its own target, a step that chose a record has not chosen it.
    memory = current.learned.memory
    if current.step.within or current.data or (memory and memory.scope) or current.step.expect:
        return False
    if glance(run.tab, wanted_by(run, current)):
        return False
    run.tab.settle()
    own, ahead = (look(run.tab, wanted_by(run, each))[0] for each in (current, following))
    if not isinstance(ahead, Choice) or ahead.control.hidden or ahead.control.covered:
        return False
    if isinstance(own, Choice) and not own.control.hidden:
        return False
    # "Delete selected", renamed "Delete", is not yet the "Delete" of the dialog that it opens.
    was_in_a_dialog = following.learned and following.learned.memory and following.learned.memory.target.dialog
    if was_in_a_dialog and not ahead.control.dialog and memory and likeness(memory.target.label, ahead.control.label):
        return False
    current.recover("reveal", f"skipped, as {ahead.control} is in reach without it")
    run.guard.doubt()
    return True


def _on_target(run: Run, current: StepRun) -> None:
    failure: Stop | None = None
    for _ in range(_MOST_LOOKS):
        wanted = wanted_by(run, current)
        try:
            choice = locate(run, current, wanted)
            reground.vet(run, current, wanted, choice)
        except Stop as stop:
            # What went wrong with the first control says more than that there is no second.
            raise (
                failure if failure and stop.code in ("target_not_found", "ambiguous_target", "unsafe_repair") else stop
            ) from None
        except Stale:
            continue
        try:
            try:
                if option := option_named(wanted, choice.control):
                    actions.follow_option(run, current, choice.control, option)
                else:
                    actions.ACTIONS[current.step.action](run, current, choice.control)
            except Unreachable as unreachable:
                _make_reachable(run, current, choice.control, unreachable)
                continue
            return
        except Stale:
            if current.may_have_happened or any(
                each.left and not each.incidental for each in run.guard.of_step(current.number)
            ):
                raise Stop(
                    "verify_failed",
                    f"{choice.control} was acted on, and the page went away before it could be checked",
                    unknown=True,
                ) from None
        except WrongControl as wrong:
            failure = failure or wrong.stop
            current.may_have_happened = False
            if not (run.options.uses("reground") and current.can_recover("reground")):
                raise failure from None
            current.excluded.add(choice.control.key)
            current.recover("reground", f"ruled out {choice.control}")
            run.guard.doubt()
    raise failure or Stop("action_error", "the target kept changing between looking and acting")


def _make_reachable(run: Run, current: StepRun, control: Control, unreachable: Unreachable) -> None:
    if unreachable.overlay is not None:
        dismiss.clear(run, current, control, unreachable.overlay)
        return

    def has_changed() -> bool:
        try:
            pointer.reachable(run.tab, control.key)
        except Unreachable as still:
            return still.problem != unreachable.problem
        return True

    is_locked = unreachable.problem == "disabled" and family(control.role) != "pressed"
    if is_locked and (run.tab.until(has_changed, PATIENCE_SECONDS) or unlock.unlock(run, current, control)):
        return
    if not run.tab.until(has_changed, min(LONG_PATIENCE_SECONDS, run.tab.timeout)) and not (
        run.tab.settle() and has_changed()
    ):
        said = [notice["text"] for notice in run.tab.ask("effects")["notices"] if notice["tone"] == "error"]
        advice = f'the page says "{said[0]}"' if said else "if the page now needs another step first, add that step"
        raise Stop("action_error", f"{control} is {unreachable.problem}; {advice}")
