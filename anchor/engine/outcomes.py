"""Waits for what an action brings about: its learned effect where there is one, and else a settled page."""

from __future__ import annotations

import time

from anchor.browser.failures import Stop
from anchor.browser.tab import ANSWER_SECONDS
from anchor.engine import answers
from anchor.engine.effects import Seen, Watch
from anchor.engine.state import LONG_PATIENCE_SECONDS, PATIENCE_SECONDS, Run, StepRun
from anchor.engine.watched import Watched
from anchor.language.likeness import consequences


def await_outcome(run: Run, current: StepRun, watch: Watch, *, needs_effect: bool) -> Seen:
    tab = run.tab
    began = idle_since = time.monotonic()
    while True:
        answers.await_answers(run)
        _refuse_undeclared_dialog(run, current)
        own = _unjudged(run, current)
        if any(each.state == "unanswered" for each in own):
            answers.check_replies(run, current, None, [each for each in own if each.left])
        seen = watch.look()
        busy, quiet = tab.rest()
        now = time.monotonic()
        if any(each.exchange.pending and not each.incidental for each in run.guard.watched):
            continue
        _refuse_undeclared_dialog(run, current)
        own = _unjudged(run, current)
        happened = bool(own) or not needs_effect or had_effect(run, current, seen)
        # A page may spin for ever over a write that was withheld.
        if busy and (tab.traffic.busy or not own or any(each.left for each in own)):
            idle_since = now
        elif happened and _is_as_learned(run, current, seen, own):
            # A navigation may have begun and ended between the two looks.
            return seen if not own or seen.effect.navigates else watch.look()
        elif quiet or now - idle_since > PATIENCE_SECONDS:
            patience = LONG_PATIENCE_SECONDS if run.guard.missing() and seen.anything else PATIENCE_SECONDS
            if now - idle_since > patience or _is_decided(run, current, seen, own, happened=happened):
                return watch.look()
        is_overdue = now - began > tab.timeout + ANSWER_SECONDS * bool(own) and not tab.traffic.navigating
        if is_overdue or (own and now - max(began, tab.traffic.last_activity) > tab.timeout):
            return seen
        tab.pause()


def _unjudged(run: Run, current: StepRun) -> list[Watched]:
    return [each for each in run.guard.of_step(current.number) if not each.incidental and not each.judged]


def _is_as_learned(run: Run, current: StepRun, seen: Seen, own: list[Watched]) -> bool:
    """Then there is no need to wait for the page to settle. In doubt, only the learned write itself shows that."""
    learned = current.learned.effect if current.learned else None
    if learned is None or current.step.outcome or run.guard.missing() or not seen.has_all_of(learned):
        return False
    return not run.guard.in_doubt or (bool(own) and all(each.matched and each.left for each in own))


def _is_decided(run: Run, current: StepRun, seen: Seen, own: list[Watched], *, happened: bool) -> bool:
    """Whether a settled page has shown enough, for better or worse, or a timer may still bring the rest."""
    learned, missing = current.learned.effect if current.learned else None, run.guard.missing()
    if seen.errors:
        return True
    if own:
        return not run.guard.owed() or any(each.state != "accepted" for each in own)
    return bool(seen.invalid) or (happened and not missing and not (learned and seen.lacks(learned)))


def had_effect(run: Run, current: StepRun, seen: Seen) -> bool:
    control = current.choice.control if current.choice else None
    if seen.anything or control is None:
        return True
    # Clicking into a field, or on the tab that is open already, rightly changes nothing.
    if current.step.action != "press" and (control.selected or control.role in ("textbox", "combobox")):
        return True
    return seen.restyled and not consequences(control.label) and not control.submit


def _refuse_undeclared_dialog(run: Run, current: StepRun) -> None:
    for dialog in run.tab.dialogs:
        if not dialog.accepted and current.step.dialog != "dismiss":
            current.may_have_happened = False
            advice = 'A step with dialog = "accept" accepts one such question'
            raise Stop("unexpected_dialog", f'the page asked "{dialog.text}", which was dismissed. {advice}')
