"""Hands the due rows to workers, each row claimed in the journal before it starts."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence

from anchor.batch.journal import IN_FLIGHT
from anchor.batch.outcome import Outcome
from anchor.batch.runner import Runner
from anchor.batch.worklist import Row, Worklist

INTERRUPTED = "interrupted"
# An endless wait cannot be interrupted on Windows.
_POLL_SECONDS = 0.2


class Dispatcher:
    """Each runner gets a thread, since Playwright is bound to one and the caller's may already have its own."""

    def __init__(self, worklist: Worklist, stop_after: int, on_row: Callable[[Row, Outcome], None]) -> None:
        self.stopped: str | None = None
        """Why the batch ended before its last row."""
        self.ran = 0
        self.repairs = 0
        self._worklist = worklist
        self._stop_after = stop_after
        self._on_row = on_row
        self._due = (row for row in worklist.rows() if row.due)
        self._turn = threading.Lock()
        self._failures = 0
        self._error: BaseException | None = None
        self._interruptions = 0
        self._abandoned = False
        self._has_claimed = False

    def interrupt(self) -> None:
        """Start no more rows, and wait for those in flight. A second call leaves them unknown.

        It takes no lock, so a signal handler may call it.
        """
        self._interruptions += 1
        self.stopped = INTERRUPTED

    def run(self, runners: Sequence[Runner], on_interrupt: Callable[[], None]) -> None:
        """`on_interrupt` is called at once and has the worklist to itself, since a kill may follow soon."""
        ended = [threading.Event() for _ in runners]
        for runner, event in zip(runners, ended, strict=True):
            threading.Thread(target=self._work, args=(runner, event), daemon=True).start()
        reported = None
        while not self._abandoned:
            try:
                if all(event.wait(_POLL_SECONDS) for event in ended):
                    break
                if self._interruptions:
                    with self._turn:
                        self._abandoned = self._interruptions > 1
                        if reported != self.ran:
                            reported = self.ran
                            on_interrupt()
            except KeyboardInterrupt:
                self.interrupt()
        if self._interruptions:
            self.stopped = INTERRUPTED
        if self._error and not self._has_claimed and self.stopped != INTERRUPTED:
            raise self._error

    def _work(self, runner: Runner, ended: threading.Event) -> None:
        try:
            while row := self._next():
                runner.prepare()
                if self._claim(row):
                    params = self._worklist.inputs.params(list(row.members().values()))
                    self._finish(row, runner.run(row.line, params))
        except BaseException as error:
            with self._turn:
                self._error = self._error or error
                self.stopped = self.stopped or str(error) or type(error).__name__
        finally:
            try:
                runner.close()
            finally:
                ended.set()

    def _next(self) -> Row | None:
        with self._turn:
            return None if self.stopped or self._interruptions else next(self._due, None)

    def _claim(self, row: Row) -> bool:
        with self._turn:
            if self.stopped or self._interruptions:
                return False
            self._worklist.record(row, IN_FLIGHT)
            self._has_claimed = True
            return True

    def _finish(self, row: Row, outcome: Outcome) -> None:
        with self._turn:
            if self._abandoned:
                return
            self._worklist.record(row, outcome)
            if outcome.status == "pending":
                self.stopped = self.stopped or outcome.error
                return
            self.ran += 1
            self.repairs += outcome.repairs
            self._failures = 0 if outcome.status in ("done", "skipped") else self._failures + 1
            if self._failures == self._stop_after > 0:
                self.stopped = self.stopped or f"{self._failures} rows in a row were not done"
            self._on_row(row, outcome)
