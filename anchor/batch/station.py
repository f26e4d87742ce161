"""The part of a batch that runs on a cluster's worker, which need not share a disk with the batch."""

from __future__ import annotations

import shutil
import tempfile
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from attrs import evolve, frozen

from anchor.automation.file import save_automation
from anchor.automation.lock import Lock, dump_lock, lock_path, read_lock
from anchor.automation.params import resolve_params
from anchor.automation.steps import Automation
from anchor.batch.options import RunOptions
from anchor.batch.outcome import Outcome, unknown
from anchor.batch.runner import PageRunner
from anchor.core.errors import AnchorError

# A batch that was killed cannot close its browsers, so they close themselves.
_IDLE_SECONDS = 60.0

Answer = tuple[Outcome, Lock]
"""What became of a row, and the lock after it."""


@frozen
class Job:
    """What every row of a batch has in common."""

    id: str
    automation: Automation
    options: RunOptions
    secrets: frozenset[str]
    """Names only."""
    setup: Automation | None
    setup_lock: Lock


class _Station:
    """A browser that stays open between rows, on a thread of its own because Playwright is bound to one."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._folder = Path(tempfile.mkdtemp(prefix="anchor-"))
        self._lock = self._folder / "rows.lock.json"
        self._thread = ThreadPoolExecutor(1)
        automation = job.automation
        if job.setup:
            setup = self._folder / "setup.toml"
            save_automation(job.setup, setup)
            _write_lock(lock_path(setup), job.setup_lock)
            automation = evolve(automation, setup=str(setup))
        self._runner = PageRunner(automation, {**job.options, "lock": self._lock}, job.secrets)

    def run(self, claim: Callable[[], bool], line: int, params: Mapping[str, str], lock: Lock) -> Answer:
        try:
            for automation in filter(None, (self.job.automation, self.job.setup)):
                resolve_params(automation, {**self.job.automation.defaults, **params})
            self._thread.submit(self._runner.prepare).result()
        except AnchorError as error:
            return Outcome("pending", f"on a worker: {error}"), lock
        _write_lock(self._lock, lock)
        if not claim():
            return unknown("the worker that was running this row was lost"), lock
        outcome = self._thread.submit(self._runner.run, line, params).result()
        return outcome, read_lock(self._lock)

    def close(self) -> None:
        self._thread.submit(self._runner.close).result()
        self._thread.shutdown()
        shutil.rmtree(self._folder, ignore_errors=True)


_idle: dict[_Station, threading.Timer] = {}
_idle_turn = threading.Lock()


def run_row(job: Job, claim: Callable[[], bool], line: int, params: Mapping[str, str], lock: Lock) -> Answer:
    """Run the row if `claim` grants it."""
    station = _take(lambda idle: idle.job.id == job.id) or _Station(job)
    try:
        return station.run(claim, line, params, lock)
    finally:
        timer = threading.Timer(_IDLE_SECONDS, _close, [lambda idle: idle is station])
        timer.daemon = True
        with _idle_turn:
            _idle[station] = timer
        timer.start()


def close_stations(job_id: str) -> None:
    _close(lambda idle: idle.job.id == job_id)


def _write_lock(path: Path, lock: Lock) -> None:
    path.write_text(dump_lock(lock), encoding="utf-8", errors="backslashreplace")


def _take(wanted: Callable[[_Station], bool]) -> _Station | None:
    with _idle_turn:
        if station := next(filter(wanted, _idle), None):
            _idle.pop(station).cancel()
        return station


def _close(wanted: Callable[[_Station], bool]) -> None:
    while station := _take(wanted):
        station.close()
