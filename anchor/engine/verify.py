"""Decides whether an action did what it should: by its writes first, then by its effect and its `expect`."""

from __future__ import annotations

import re
import time

from attrs import evolve

from anchor.browser.failures import Stop
from anchor.engine import answers
from anchor.engine.effects import Seen, Watch, digest
from anchor.engine.expectations import denies_something, unmet
from anchor.engine.outcomes import await_outcome, had_effect
from anchor.engine.state import LONG_PATIENCE_SECONDS, Run, StepRun
from anchor.engine.watched import Watched

_NOT_ABOUT_THE_INPUT = (404, 405, 408, 429)
_CREDENTIAL = re.compile(r"pass(?:word|wd|phrase|code|$)|pwd|senha|otp|^(?:pin|code|codigo)$", re.IGNORECASE)


class WrongControl(Exception):
    """The action came to nothing and nothing left the browser, so the step may go on with another control."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.message)
        self.stop = stop


def verify(run: Run, current: StepRun, watch: Watch, *, commits: bool, needs_effect: bool) -> None:
    """`commits` marks an action that submits or saves, after which an error on the page is about that action."""
    seen = await_outcome(run, current, watch, needs_effect=needs_effect)
    current.effect = seen.effect
    current.saved_without_request |= commits and (seen.sent_frames or bool(seen.effect.storage))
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
    if owed := run.guard.owed():
        unsent = f"the write {owed[0]} was not sent"
        if asked := run.tab.ask("openDialog"):
            return f'{unsent}; the page now asks "{asked}", which needs a step'
        if not has_written:
            return unsent
        if not run.guard.approves(f"Step {current.number} did only part of what it used to: {unsent}."):
            return f"{unsent}. If the application no longer needs it, approve that (--approve, or approve= in Python)"
    if has_written or not needs_effect:
        return None
    learned = current.learned.effect if current.learned else None
    is_guess = current.choice is not None and current.choice.repaired and not current.step.expect
    if learned and (lack := seen.lacks(learned, strictly=is_guess)):
        return lack
    return None if had_effect(run, current, seen) else "nothing happened"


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
        if reply is None or reply.status >= 500 or reply.status in _NOT_ABOUT_THE_INPUT or _needs_a_login(seen, each):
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


def _needs_a_login(seen: Seen, each: Watched) -> bool:
    """A 401 is about the input only where that is a password or a code."""
    is_unauthorised = each.exchange.reply is not None and each.exchange.reply.status == 401
    return answers.is_logged_out(seen, each) or (is_unauthorised and not any(map(_CREDENTIAL.search, each.sent.fields)))
