"""Times judged runs, taking turns so that a slow moment of the machine costs both sides alike."""

from __future__ import annotations

import shutil
import tempfile
import tracemalloc
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from attrs import Factory, define
from playwright.sync_api import Browser, Error

import anchor
from anchor.core.judging import brief_for

Contender = Callable[[], float]


class WrongRun(Exception):
    """A run that did not get its task right has no speed."""


@define
class Bench:
    browser: Browser
    folder: Path
    repeat: int
    failures: list[str] = Factory(list)

    def learn(self, executor: Any, task: anchor.Task) -> Path:
        """Give the folder of what the executor has saved."""
        saved = self.copy(None)
        with self.browser.new_context() as context:
            page = context.new_page()
            try:
                page.goto(task.url)
                claim = executor.learn(brief_for(task, workdir=saved), page)
            except (anchor.AnchorError, Error) as error:
                claim = anchor.Claim(done=False, error=str(error))
        if claim and not claim.done:
            raise WrongRun(f"{task.id}: {executor.name} could not learn it: {claim.error}")
        return saved

    def copy(self, saved: Path | None) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return Path(shutil.copytree(saved, folder, dirs_exist_ok=True)) if saved else folder

    def seconds(self, executor: anchor.Executor, task: anchor.Task, saved: Path, *, recoveries: bool = False) -> float:
        """The time from the loaded page to the executor's claim. `recoveries` says whether the run must need any."""
        with self.browser.new_context() as context:
            row = anchor.judge(task, executor, context.new_page(), workdir=saved)
        if not (row.success and (row.claimed_success or task.should_stop)):
            raise WrongRun(f"{task.id}: {executor.name} failed: {row.error or ', '.join(row.failed_checks)}")
        if recoveries and not row.recoveries:
            raise WrongRun(f"{task.id}: {executor.name} made no repair, so there was none to time")
        return row.seconds

    def rounds(self, contenders: Mapping[str, Contender]) -> dict[str, list[float]]:
        """Each round runs every contender once, in the reverse order of the round before."""
        samples: dict[str, list[float]] = {name: [] for name in contenders}
        for number in range(self.repeat):
            for name in reversed(list(contenders)) if number % 2 else contenders:
                samples[name].append(round(contenders[name](), 4))
        return samples


def peak_megabytes(work: Callable[[], object]) -> float:
    """The most that Python has allocated during `work`. Tracing is slow, so such a run is never timed."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
