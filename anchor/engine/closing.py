"""The end of a run: no value may be left unsaved, no write unjudged, and no question open."""

from __future__ import annotations

from contextlib import suppress

from anchor.automation.steps import ON_TABS
from anchor.browser.failures import Stale, Stop
from anchor.engine import entered
from anchor.engine.state import Progress, Record, Tools
from anchor.engine.step import stop_for
from anchor.verdict.evidence import Evidence
from anchor.verdict.judge import judge
from anchor.verdict.roles import with_closing_saves
from anchor.writes.ledger import Entry

_ONLY_LOOK = ("expect", "extract", "goto", "hover", *ON_TABS)


def last_action(progress: Progress) -> Record | None:
    taken = (each for each in reversed(progress.steps) if each.status != "skipped")
    return next((each for each in taken if each.bound.step.action not in _ONLY_LOOK), None)


async def conclude(tools: Tools, progress: Progress) -> None:
    promoted: list[Entry] = []
    if last := last_action(progress):
        if last.bound.step.action == "fill" and last.entry and progress.pending and progress.pending[-1] is last:
            # A field that saves by itself does so when it is left.
            before = len(tools.guard.entries(last.bound.number))
            with suppress(Stale):
                await tools.tab.on(last.entry.control.key, "leave")
            tools.tab.mark_action()
            await tools.tab.settle(spinners="none")
            if len(tools.guard.entries(last.bound.number)) == before:
                await entered.recheck(tools.tab, progress.pending, leave=False)
        fills = {each.bound.number for each in progress.steps if each.bound.step.action == "fill"}
        promoted = with_closing_saves(tools.guard.entries(), fills, (last.bound.number, last.bound.reference))
    await judge_late_writes(tools, promoted)


def refuse_open_question(progress: Progress) -> None:
    """A later `expect` may have been written for that very question."""
    last = last_action(progress)
    if (
        last is None
        or last.open_question is None
        or any(each.bound.step.expect for each in progress.steps[last.bound.number :])
    ):
        return
    advice = "Add a step that answers it, or an `expect` if the task ends here"
    asked = f'after {last.bound.at} the page asks "{last.open_question}", and nothing answers. {advice}'
    raise Stop("write_unconfirmed", asked, unknown=True)


async def judge_late_writes(tools: Tools, promoted: list[Entry] | None = None) -> None:
    """A write can come after its step seemed done."""
    guard = tools.guard
    guard.record(promoted or ())
    serials = {each.serial for each in (*guard.unjudged(), *(promoted or ()))}
    await await_answers(tools)
    verdict = judge(Evidence(step=-1, action="expect", writes=tuple(e for e in guard.entries() if e.serial in serials)))
    guard.record(verdict.writes)
    if stop := stop_for(verdict):
        raise stop


async def await_answers(tools: Tools) -> None:
    while any(each.matters and each.is_pending and each.sent.kind != "socket" for each in tools.guard.entries()):
        await tools.tab.pause()


async def drain(tools: Tools, stop: Stop) -> None:
    """After a failure, the fate of what has left still matters, and the message may quote any password on the page."""
    try:
        await await_answers(tools)
    finally:
        if stop.code != "page_unresponsive" and not tools.tab.network.navigating:
            await entered.note_passwords(tools.tab, tools.redactor)
