"""A session on a page that the caller also drives: between two steps the page is theirs alone."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import suppress

from attrs import evolve
from playwright.sync_api import Error, Page

from anchor.automation.lock import Lock, StepKeys
from anchor.automation.params import fill_in
from anchor.automation.steps import Automation, Step
from anchor.browser.failures import Stale, Stop
from anchor.engine import closing, entries
from anchor.engine.learning import learned_from
from anchor.engine.options import Options
from anchor.engine.session import Session
from anchor.engine.state import StepRun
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

    def __init__(self, page: Page, options: Options, lock: Lock, origins: Iterable[str]) -> None:
        super().__init__(page, Automation(), {}, options, lock)
        self.run.origins = set(map(origin, origins))
        self._keys = _KeysWithoutData()
        self._learned: Lock = {}
        self._caller_acted_last = False
        self._left_at = time.monotonic()
        self.run.tab.step_aside()

    def take_turn(self, step: Step) -> None:
        """Carry out a step and judge its writes, since nothing may follow it. `stop` says why it was not done."""
        run = self.run
        count = len(run.steps)
        self.stop = None
        try:
            with self._stopping():
                self._come_back(step)
                self.do(step)
            if len(run.steps) == count:
                run.steps.append(self._prepare(step, self._keys.next(step)))
            current = run.steps[-1]
            if self.stop is None:
                with self._stopping():
                    self._conclude(current)
        finally:
            self._leave()

    def end_turns(self) -> None:
        """A field that was filled last may save by itself when it is left."""
        run = self.run
        last = next((each for each in reversed(run.steps) if each.step.action not in _ONLY_LOOKS), None)
        self.stop = None
        if last is None or last not in run.pending or last.step.action != "fill" or run.tab.page.is_closed():
            return
        try:
            with self._stopping():
                self._come_back(None)
                if not self._caller_acted_last:
                    closing.conclude(run)
                    self._learn(last)
        finally:
            run.pending = []
            self._leave()

    def learned(self) -> Lock:
        return dict(self._learned)

    def _come_back(self, step: Step | None) -> None:
        run, tab = self.run, self.run.tab
        is_goto = step is not None and step.action == "goto"
        # A goto must be able to leave a page that does not answer.
        if not is_goto:
            self._let_caller_finish()
        if step is not None:
            self._note_site(fill_in(str(step.value), run.params) if is_goto else "")
            run.targets += (step.target,) if step.target and step.target not in run.targets else ()
            self._caller_acted_last &= step.action == "expect"
        # What is sent while we only look at the outcome of the caller's own action is theirs.
        if not self._caller_acted_last:
            tab.take_over()
            if run.guard.in_doubt:
                tab.traffic.hold()

    def _let_caller_finish(self) -> None:
        run, tab = self.run, self.run.tab
        was_used = any([used for _, used in tab.ask_frames("stopWatchingHands")])  # noqa: C419, every frame must stop
        if was_used:
            self._caller_acted_last = True
            tab.mark_action()
        if was_used or tab.traffic.last_activity > self._left_at:
            tab.settle(briefly=True)
        if was_used:
            entries.after_click(run, None, submitted=False)

    def _note_site(self, address: str) -> None:
        """Secrets may be typed where the steps began, and wherever a `goto` names."""
        tab = self.run.tab
        if address.startswith(_SITE_SCHEMES):
            self.run.origins.add(origin(address))
            tab.start = tab.start or address
        elif not tab.start and tab.page.url.startswith(_SITE_SCHEMES):
            tab.start = tab.page.url
            self.run.origins.add(origin(tab.start))
        elif not tab.start and not address:
            self.run.origins.add(origin(_OPAQUE_ORIGIN))

    def _conclude(self, current: StepRun) -> None:
        if current.step.action in {"fill", *_ONLY_LOOKS}:
            closing.judge_writes(self.run)
        else:
            closing.conclude(self.run)
        self._note_site("")
        self._learn(current)

    def _learn(self, current: StepRun) -> None:
        """At once, since a parameter may have another value by the next step."""
        self._learned[current.key] = learned_from(self.run, current, self.lock.get(current.key))

    def _leave(self) -> None:
        run, tab = self.run, self.run.tab
        try:
            with suppress(Stop, Stale, Error, TimeoutError):
                if self.stop:
                    closing.drain(run, self.stop)
                if not tab.traffic.navigating and not (self.stop and self.stop.code == "page_unresponsive"):
                    list(tab.ask_frames("watchHands"))
        finally:
            # A caller who catches the error and goes on is not told of the same write again.
            for each in run.guard.watched if self.stop else ():
                each.judged = True
            tab.step_aside()
            self._left_at = time.monotonic()
