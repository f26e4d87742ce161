"""The end of a run: no write may be left unanswered or unjudged."""

from __future__ import annotations

from contextlib import suppress
from itertools import takewhile

from anchor.browser.failures import Stale, Stop
from anchor.engine import answers, entries
from anchor.engine.state import Run, StepRun

LINGER_SECONDS = 0.4
"""A page may thank first and send later. Only a first run waits for that: later ones know what is to come."""
_LEAVE_NOTHING_TO_SEND = ("expect", "extract", "goto")


def conclude(run: Run) -> None:
    acted = [each for each in run.steps if each.status == "done" and each.step.action not in _LEAVE_NOTHING_TO_SEND]
    if acted:
        _let_it_send(run, acted[-1])
        _count_closing_saves(run, acted[-1])
    judge_writes(run)


def judge_writes(run: Run) -> None:
    answers.await_answers(run)
    answers.check_earlier(run, None)
    for each in run.guard.watched:
        if each.matters and not each.left and not each.judged:
            raise Stop("write_blocked", f"{each} was withheld: {each.objection}")


def _let_it_send(run: Run, last: StepRun) -> None:
    if last.step.action == "fill" and last in run.pending and last.entry:
        # A field that saves by itself does so when it is left.
        writes_before = len(run.guard.watched)
        with suppress(Stale):
            run.tab.on(last.entry.control.key, "leave")
        run.tab.mark_action()
        run.tab.settle(briefly=True)
        if len(run.guard.watched) == writes_before:
            entries.recheck(run, blur=False)
    if last.learned is None:
        run.tab.until(lambda: run.guard.has_written(last.number), LINGER_SECONDS)


def _count_closing_saves(run: Run, last: StepRun) -> None:
    """Where no submit follows them, autosaves are the run's work: the latest of each value must be accepted."""
    fills = {each.number for each in run.steps if each.step.action == "fill"}
    latest_first = list(takewhile(lambda each: each.incidental or each.step in fills, reversed(run.guard.watched)))
    submitted = (each for each in run.guard.watched if not each.incidental)
    saved = {step for each in submitted for step in each.around.steps_carried_by(each.sent)}
    for each in latest_first:
        # The value of a field is on record only once it has been typed, which is after a keystroke's save.
        carried = run.guard.around.steps_carried_by(each.sent) - saved
        if carried and not (each.sent.only_asks or each.is_telemetry):
            saved |= carried
            each.accompanies = True
            # The last step's save is learned as its write, so that later runs wait for it.
            each.incidental = not (each.step == last.number and last.reference in carried and each.left)


def drain(run: Run, stop: Stop) -> None:
    """After a failure, the fate of what has left still matters, and the message may quote any password on the page."""
    try:
        answers.await_answers(run)
    finally:
        if stop.code != "page_unresponsive" and not run.tab.traffic.navigating:
            entries.note_passwords(run)
