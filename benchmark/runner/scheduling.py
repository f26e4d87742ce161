"""Shares the trials out among lanes: each lesson once and first, and each lane on the application it has started."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Protocol

from attrs import evolve, frozen

from benchmark.runner.jobs import Job, Outcome, SuiteSource
from benchmark.runner.planning import Trial
from benchmark.suite import Case

Site = tuple[SuiteSource, str | None]
"""A suite and a level. For a real application the level is a release, which is slow to start."""


class Lane(Protocol):
    def do(self, job: Job) -> Outcome: ...

    def close(self, *, at_once: bool = False) -> None: ...


@frozen
class Lesson:
    """One executor's learning on one original page."""

    source: SuiteSource
    case: Case
    executor: str
    model: str | None


def _lesson_for(trial: Trial) -> Lesson | None:
    return (
        Lesson(trial.source, trial.original, trial.executor, trial.model) if trial.learns and trial.original else None
    )


class Schedule:
    def __init__(self, trials: Sequence[Trial], timeout: float, report: Callable[[Trial, int, Outcome], None]) -> None:
        self._timeout, self._report = timeout, report
        self._changed = threading.Condition()
        self._learned: dict[Lesson, Outcome] = {}
        self._lanes_at: dict[Lane, Site] = {}
        self._stopped = False
        self._waiting: dict[Site, list[Lesson | Trial]] = {}
        lessons = dict.fromkeys(filter(None, map(_lesson_for, trials)))
        work: list[Lesson | Trial] = [*lessons, *trials]
        for item in work:
            self._waiting.setdefault((item.source, item.case.level), []).append(item)

    def run(self, lanes: Sequence[Lane]) -> None:
        """Return when all is done. On an error or Ctrl-C, end the workers and report nothing more."""
        with ThreadPoolExecutor(len(lanes)) as pool:
            try:
                finished, _ = wait([pool.submit(self._drive, lane) for lane in lanes], return_when=FIRST_EXCEPTION)
                for future in finished:
                    future.result()
            except BaseException:
                with self._changed:
                    self._stopped = True
                    self._changed.notify_all()
                for lane in lanes:
                    lane.close(at_once=True)
                raise

    def _drive(self, lane: Lane) -> None:
        while item := self._take(lane):
            job = Job(
                source=item.source, case=item.case, executor=item.executor, model=item.model, timeout=self._timeout
            )
            if isinstance(item, Trial):
                self._try(item, job, lane)
                continue
            outcome = lane.do(job)
            with self._changed:
                self._learned[item] = outcome
                self._changed.notify_all()
        lane.close()

    def _try(self, trial: Trial, job: Job, lane: Lane) -> None:
        lesson = _lesson_for(trial)
        learned = self._learned[lesson] if lesson else Outcome()
        outcome = learned
        for run in range(1, trial.runs + 1):
            # A run starts from what the one before it saved, so it cannot be measured if that one was not.
            if not outcome.unprepared:
                outcome = lane.do(evolve(job, run=run, files=outcome.files, learning_error=learned.error))
            with self._changed:
                if self._stopped:
                    return
                self._report(trial, run, outcome)

    def _take(self, lane: Lane) -> Lesson | Trial | None:
        with self._changed:
            while any(self._waiting.values()) and not self._stopped:
                own = self._lanes_at.get(lane)
                taken = Counter(self._lanes_at.values())
                # Its own site; then its own suite, where the fewest other lanes are.
                for site in sorted(self._waiting, key=lambda at: (at != own, not own or at[0] != own[0], taken[at])):
                    for index, item in enumerate(self._waiting[site]):
                        if self._is_ready(item):
                            self._lanes_at[lane] = site
                            return self._waiting[site].pop(index)
                self._changed.wait()
            return None

    def _is_ready(self, item: Lesson | Trial) -> bool:
        lesson = _lesson_for(item) if isinstance(item, Trial) else None
        return lesson is None or lesson in self._learned
