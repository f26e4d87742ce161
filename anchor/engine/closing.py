"""The end of a run: no write may be left unanswered or unjudged."""

from __future__ import annotations

from contextlib import suppress

from anchor.browser.failures import Stale, Stop
from anchor.engine import answers, entries
from anchor.engine.state import Run

LINGER_SECONDS = 0.4
"""A page may thank first and send later. Only a first run waits for that: later ones know what is to come."""


def conclude(run: Run) -> None:
    tab = run.tab
    acted = [
        each for each in run.steps if each.status == "done" and each.step.action not in ("expect", "extract", "goto")
    ]
    last = acted[-1] if acted else None
    if last is not None and last.step.action == "fill" and last in run.pending and last.entry:
        # A field that saves by itself does so when it is left, and then its write is the run's work.
        seen = len(run.guard.watched)
        with suppress(Stale):
            tab.on(last.entry.control.key, "leave")
        tab.mark_action()
        tab.settle(briefly=True)
        entries.recheck(run, blur=False) if len(run.guard.watched) == seen else None
    if (
        last is not None
        and last.learned is None
        and not any(not each.incidental for each in run.guard.of_step(last.number))
    ):
        tab.until(lambda: any(not each.incidental for each in run.guard.of_step(last.number)), LINGER_SECONDS)
    if last is not None and last.step.action == "fill":
        for each in run.guard.watched:
            if (
                each.step >= last.number
                and each.around.has_typed_value(each.exchange.sent)
                and not any(other.step > each.step and not other.incidental for other in run.guard.watched)
                and each is run.guard.watched[-1]
            ):
                each.incidental = False
    answers.await_answers(run)
    answers.check_earlier(run, None)
    for each in run.guard.watched:
        if not (each.left or each.incidental or each.judged):
            raise Stop("write_blocked", f"{each} was withheld: {each.objection}")


def drain(run: Run, stop: Stop) -> None:
    """After a failure, the fate of what has left still matters, and the message may quote any password on the page."""
    answers.await_answers(run)
    if stop.code != "page_unresponsive" and not run.tab.traffic.navigating:
        for _, passwords in run.tab.ask_frames("passwords"):
            for password in passwords:
                run.redactor.add(password)
