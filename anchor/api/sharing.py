"""A session on a page that the caller also drives: between two steps the page is theirs alone."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import pairwise

from attrs import evolve
from playwright.sync_api import Error

from anchor.automation.lock import Learned, Lock, StepKeys
from anchor.automation.params import fill_in, step_placeholders
from anchor.automation.steps import Automation, Step
from anchor.browser.driver import AnyPage
from anchor.browser.failures import Stale, Stop
from anchor.engine import closing, entered
from anchor.engine.advance import with_record
from anchor.engine.learning import upgraded
from anchor.engine.options import Options
from anchor.engine.session import Session
from anchor.engine.state import Bound, Record
from anchor.writes.addresses import origin

_VALUE_IS_DATA = frozenset({"goto", "fill", "select", "upload", "download"})
_ONLY_LOOKS = frozenset({"goto", "expect", "extract"})
_SITE_SCHEMES = ("http:", "https:", "file:")
_OPAQUE_ORIGIN = "null"
"""What a page made by `set_content` calls its origin."""


class _KeysWithoutData(StepKeys):
    """Code passes other values on each run, and a digest of a typed password could be guessed."""

    def peek(self, step: Step) -> str:
        return super().peek(evolve(step, value=None if step.action in _VALUE_IS_DATA else step.value, expect=()))


class SharedSession(Session):
    """Call `take_turn` for each step, `end_turns` after the last, and `close` in any case."""

    def __init__(self, page: AnyPage, options: Options, lock: Lock, origins: Iterable[str]) -> None:
        super().__init__(page, Automation(), {}, options, lock)
        self.progress = evolve(self.progress, origins=frozenset(map(origin, origins)))
        self._keys = _KeysWithoutData()
        self._lessons: Lock = {}
        self._borrowed: set[str] = set()
        self._caller_acted_last = False

    def give(self, params: Mapping[str, str], secrets: Iterable[str] = ()) -> None:
        progress = self.progress
        self.progress = evolve(progress, params={**progress.params, **params}, secrets=progress.secrets | set(secrets))
        for name in secrets:
            self.redactor.add(params[name])

    async def take_turn(self, step: Step) -> None:
        """Carry out a step and judge its writes, since nothing may follow it. `stop` says why it was not done."""
        count, self.stop = len(self.progress.steps), None
        try:
            with self._stopping():
                await self._come_back(step)
                await self.do(step)
            if len(self.progress.steps) == count:
                bound = Bound(number=count + 1, key=self._keys.next(step), written=step, step=step)
                self.progress = with_record(self._turn(bound))
            if self.stop is None:
                with self._stopping():
                    await self._conclude(self.progress.steps[-1])
        finally:
            await self._leave()

    async def end_turns(self) -> None:
        """A field that was filled last may save by itself when it is left."""
        last, self.stop = closing.last_action(self.progress), None
        if last is None or last.bound.step.action != "fill" or self.tab.page.is_closed():
            return
        try:
            with self._stopping():
                if any(each is last for each in self.progress.pending):
                    await self._come_back(None)
                    if not self._caller_acted_last:
                        await closing.conclude(self.tools, self.progress)
                        self._lessons[last.bound.key] = self._lesson(last)
        finally:
            self.progress = evolve(self.progress, pending=())
            await self._leave()

    def mark_last(self, status: str) -> None:
        """A step that seemed done has failed after all, and the caller may go on to others."""
        *earlier, last = self.progress.steps
        self.progress = evolve(self.progress, steps=(*earlier, evolve(last, status=status, proof=None)))  # type: ignore[arg-type]

    def learned(self) -> Lock:
        return dict(self._lessons)

    def _learned(self, key: str, step: Step) -> Learned | None:
        """A round of a loop that is longer than the learned one is guarded as the last learned round was."""
        if key in self.lock:
            return super()._learned(key, step)
        kind, steps = _kind_of(key), self.progress.steps
        rounds = [each for each in self.lock if _kind_of(each) == kind]
        previous = steps[-1].bound.key if steps else ""
        follows_as_before = (_kind_of(previous), kind) in pairwise(map(_kind_of, self.lock))
        chooses_a_record = any(where in ("target", "within") for where, _ in step_placeholders(step))
        if rounds and (chooses_a_record or (follows_as_before and (len(rounds) > 1 or previous in self._borrowed))):
            self._borrowed.add(key)
            return evolve(upgraded(self.lock[rounds[-1]]), repairs=())
        return None

    async def _come_back(self, step: Step | None) -> None:
        is_goto = step is not None and step.action == "goto"
        # A goto must be able to leave a page that does not answer.
        if not is_goto:
            await self._let_caller_finish()
        if step is not None:
            self._note_site(fill_in(str(step.value), self.progress.params) if is_goto else "")
            if step.target and step.target not in self.progress.targets:
                self.progress = evolve(self.progress, targets=(*self.progress.targets, step.target))
            self._caller_acted_last &= step.action == "expect"
        # What is sent while we only look at the outcome of the caller's own action is theirs.
        if not self._caller_acted_last:
            await self.tab.take_over(self.guard)

    async def _let_caller_finish(self) -> None:
        tab = self.tab
        if not self.progress.steps:
            await tab.waiter.catch_up()
        if any(used for _, used in await tab.ask_frames("stopWatchingHands")):
            self._caller_acted_last = True
            tab.mark_action()
            await tab.settle(spinners="none")
            self.guard.step_back()
            self.progress = evolve(self.progress, pending=await entered.unchanged(tab, self.progress.pending))
        elif not tab.waiter.is_settled:
            await tab.settle(quiet=False, spinners="none")

    def _note_site(self, address: str) -> None:
        """Secrets may be typed where the steps began, and wherever a `goto` names."""
        tab, site = self.tab, None
        if address.startswith(_SITE_SCHEMES):
            site, tab.start = address, tab.start or address
        elif not tab.start and tab.page.url.startswith(_SITE_SCHEMES):
            site = tab.start = tab.page.url
        elif not tab.start and not address:
            site = _OPAQUE_ORIGIN
        if site is not None:
            self.progress = evolve(self.progress, origins=self.progress.origins | {origin(site)})

    async def _conclude(self, record: Record) -> None:
        if record.bound.step.action in {"fill", *_ONLY_LOOKS}:
            await closing.judge_late_writes(self.tools)
        else:
            await closing.conclude(self.tools, self.progress)
        # The caller's own code may answer a question, so only one that has been learned to be absent is a fault.
        learned = record.bound.learned
        if learned and not learned.is_partial:
            closing.refuse_open_question(self.progress)
        self._note_site("")
        # At once, since a parameter may have another value by the next step.
        self._lessons[record.bound.key] = self._lesson(record)

    async def _leave(self) -> None:
        tab = self.tab
        try:
            with suppress(Stop, Stale, Error, TimeoutError):
                if self.stop:
                    await closing.drain(self.tools, self.stop)
                if not tab.network.navigating and not (self.stop and self.stop.code == "page_unresponsive"):
                    await tab.ask_frames("watchHands")
        finally:
            if self.stop:
                # A caller who catches the error and goes on is not told of the same write again.
                self.guard.record(self.guard.unjudged())
            await tab.step_aside(is_at_rest=self.stop is None)


def _kind_of(key: str) -> str:
    return key.partition(" #")[0]
