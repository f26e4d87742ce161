"""Decides whether an action did what it should: by its writes first, then by its effect and its `expect`."""

from __future__ import annotations

import time

from attrs import evolve

from anchor.browser.failures import Stop
from anchor.browser.tab import ANSWER_SECONDS
from anchor.engine import answers
from anchor.engine.effects import Seen, Watch, digest
from anchor.engine.expectations import denies_something, unmet
from anchor.engine.state import LONG_PATIENCE_SECONDS, PATIENCE_SECONDS, Run, StepRun
from anchor.grounding.likeness import consequences


class WrongControl(Exception):
    """The action came to nothing and nothing left the browser, so the step may go on with another control."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.message)
        self.stop = stop


def verify(run: Run, current: StepRun, watch: Watch, *, commits: bool, needs_effect: bool) -> None:
    """`commits` marks an action that submits or saves, after which an error on the page is about that action."""
    seen = _await_outcome(run, current, watch, needs_effect=needs_effect)
    current.effect = seen.effect
    if current.step.outcome == "rejected":
        _verify_rejection(run, current, seen)
        return
    own = answers.own_writes(run, current, commits=commits)
    sent = [each for each in own if each.left]
    answers.check_replies(run, current, seen, sent)
    subject = f"{current.step.action} on {current.choice.control}" if current.choice else current.step.action
    if withheld := [each for each in own if not each.left and not each.judged]:
        for each in withheld:
            each.judged = True
        remedy = "If the application changed, approve it (--approve, or approve= in Python)"
        stop = Stop("write_blocked", f"{withheld[0]} was withheld: {withheld[0].objection}. {remedy}")
        raise stop if sent or seen.effect.storage else WrongControl(stop)
    known = current.learned.effect.warnings if current.learned and current.learned.effect else ()
    # Pages check their fields for reasons of their own; it matters only when it has stopped a submit.
    invalid = seen.invalid if commits and not sent and not seen.effect.navigates else ()
    errors = [*invalid, *(error for error in seen.errors if digest(error) not in known and (commits or sent))]
    if errors and not current.step.expect:
        raise Stop(
            "write_failed" if sent else "verify_failed", f'after {subject} the page says "{" / ".join(errors[:3])}"'
        )
    if lack := _lack(run, current, seen, bool(sent), needs_effect=needs_effect):
        stop = Stop("verify_failed", f"after {subject}, {lack}" + (f'; the page says "{errors[0]}"' if errors else ""))
        raise stop if sent or seen.anything else WrongControl(stop)
    await_expect(run, current)


def _lack(run: Run, current: StepRun, seen: Seen, has_written: bool, *, needs_effect: bool) -> str | None:
    # Unheld, a write that differs is a change of API, and breaks nothing. Held, it would not have left.
    if (missing := run.guard.missing()) and not (has_written and not run.guard.in_doubt):
        asked = run.tab.ask("openDialog")
        return f"the write {missing[0]} was not sent" + (
            f'; the page now asks "{asked}", which needs a step' if asked else ""
        )
    if has_written or not needs_effect:
        return None
    learned = current.learned.effect if current.learned else None
    is_guess = current.choice is not None and current.choice.repaired and not current.step.expect
    if learned and (lack := seen.lacks(learned, strictly=is_guess)):
        return lack
    return None if _had_effect(run, current, seen) else "nothing happened"


def _had_effect(run: Run, current: StepRun, seen: Seen) -> bool:
    control = current.choice.control if current.choice else None
    if seen.anything or control is None:
        return True
    # Clicking into a field, or on the tab that is open already, rightly changes nothing.
    if current.step.action != "press" and (control.selected or control.role in ("textbox", "combobox")):
        return True
    return seen.restyled and not consequences(control.label) and not control.submit


def _await_outcome(run: Run, current: StepRun, watch: Watch, *, needs_effect: bool) -> Seen:
    """Wait for the learned effect where there is one, and else for the page to settle."""
    tab = run.tab
    learned = current.learned.effect if current.learned else None
    began = idle_since = time.monotonic()
    while True:
        answers.await_answers(run)
        _refuse_undeclared_dialog(run, current)
        own = [each for each in run.guard.of_step(current.number) if not each.incidental and not each.judged]
        if any(each.fate[0] == "unanswered" for each in own):
            answers.check_replies(run, current, None, [each for each in own if each.left])
        seen = watch.look()
        busy, quiet = tab.rest()
        now = time.monotonic()
        if any(each.exchange.pending and not each.incidental for each in run.guard.watched):
            continue
        _refuse_undeclared_dialog(run, current)
        own = [each for each in run.guard.of_step(current.number) if not each.incidental and not each.judged]
        complete = not run.guard.missing() and (learned is None or seen.has_all_of(learned))
        happened = bool(own) or not needs_effect or _had_effect(run, current, seen)
        is_as_learned = not run.guard.in_doubt or (bool(own) and all(each.matched and each.left for each in own))
        # A page may spin for ever over a write that was withheld.
        if busy and (tab.traffic.busy or not own or any(each.left for each in own)):
            idle_since = now
        elif complete and happened and learned is not None and is_as_learned and current.step.outcome is None:
            # A navigation may have begun and ended between the two looks.
            return seen if not own or seen.effect.navigates else watch.look()
        elif quiet or now - idle_since > PATIENCE_SECONDS:
            ended = bool(own) and (
                not run.guard.missing() or any(each.fate[0] != "accepted" for each in own) or not run.guard.in_doubt
            )
            is_fine = happened and not run.guard.missing() and not (learned and seen.lacks(learned))
            patience = LONG_PATIENCE_SECONDS if run.guard.missing() and seen.anything else PATIENCE_SECONDS
            if ended or is_fine or (seen.invalid and not own) or seen.errors or now - idle_since > patience:
                return watch.look()
        if (now - began > tab.timeout + ANSWER_SECONDS * bool(own) and not tab.traffic.navigating) or (
            own and now - max(began, tab.traffic.last_activity) > tab.timeout
        ):
            return seen
        tab.pause()


def _refuse_undeclared_dialog(run: Run, current: StepRun) -> None:
    for dialog in run.tab.dialogs:
        if not dialog.accepted and current.step.dialog != "dismiss":
            current.may_have_happened = False
            advice = 'A step with dialog = "accept" accepts one such question'
            raise Stop("unexpected_dialog", f'the page asked "{dialog.text}", which was dismissed. {advice}')


def await_expect(run: Run, current: StepRun) -> None:
    expects, tab = current.step.expect, run.tab
    if not expects:
        return
    control = current.choice.control if current.choice else None
    began = idle_since = time.monotonic()
    while True:
        if denies_something(expects) and not tab.settle():
            raise Stop(
                "verify_failed", f"the page was still busy after {tab.timeout:g} s, so nothing can be said to be absent"
            )
        problem = unmet(tab, expects, current.step, control)
        answers.check_earlier(run, current)
        if problem is None:
            return
        now = time.monotonic()
        if tab.rest()[0]:
            idle_since = now
        if now - idle_since > min(LONG_PATIENCE_SECONDS, tab.timeout) or now - began > tab.timeout:
            raise Stop("verify_failed", problem)
        tab.pause(0.03)


def _verify_rejection(run: Run, current: StepRun, seen: Seen) -> None:
    """The application must have looked at the input and said no. A crash or an expired login is not that."""
    for each in answers.own_writes(run, current, commits=True):
        each.judged = True
        reply = each.exchange.reply
        if not each.left:
            raise Stop("write_blocked", f"{each} was withheld: {each.objection}")
        answers.note_refusal(run, current, evolve(seen, successes=()), each)
        if reply is None or reply.status >= 500 or reply.status in (404, 405) or answers.is_logged_out(seen, each):
            raise Stop(
                "write_failed",
                f"{each} was not rejected, but failed: {each.fate[1]}",
                unknown=each.fate[0] == "unanswered",
            )
        if each.fate[0] == "accepted":
            raise Stop("verify_failed", f"{each} was accepted, and should have been rejected")
    wanted_texts = [expect.text or "" for expect in current.step.expect]
    if not any(text and text.casefold() in message.casefold() for text in wanted_texts for message in seen.invalid):
        await_expect(run, current)
