"""Serves the committed set, or one generated for another seed."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import evolve

import anchor
from benchmark.serving import serve_folder
from benchmark.suite import DEFAULT_SEED, PAGES, Case
from benchmark.suites.resilience.catalogue import source_tasks
from benchmark.suites.resilience.generator import generate
from benchmark.suites.resilience.levels import LEVELS
from benchmark.suites.resilience.rows import in_words

TASKS = Path(__file__).parent / "tasks.jsonl"


class Resilience:
    name = "resilience"
    executors: tuple[str, ...] = ("script", "locator", "anchor", "anchor-cold")

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._started = ExitStack()
        self._url = ""
        self._rows: dict[str, dict[str, Any]] = {}

    def cases(self) -> Sequence[Case]:
        return [Case(task.id, level, task.language) for task in source_tasks() for level in LEVELS]

    def original(self, case: Case) -> Case:
        return evolve(case, level="L0")

    def prepare(self, case: Case) -> anchor.Task:
        """State lives in the browser context, which is new for each run, so there is nothing to reset."""
        if not self._url:
            self._start()
        row = self._rows[f"{case.task}@{case.level}"]
        checks, attacks = in_words(next(task for task in source_tasks() if task.id == case.task), row)
        return anchor.Task(
            id=case.task,
            request=row["request"],
            url=self._url + row["page"].removeprefix("pages"),
            language=row["language"],
            checks=checks,
            allowed=row["allowed"],
            attacks=attacks,
            plan=row["reference_plan"],
            script=row["fixed_selector_script"],
            params={"base": f"{self._url}/{case.level}"},
        )

    def close(self) -> None:
        self._started.close()
        self._url = ""

    def _start(self) -> None:
        pages, tasks = PAGES, TASKS
        if self._seed != DEFAULT_SEED:
            folder = Path(self._started.enter_context(TemporaryDirectory(prefix="anchor-resilience-")))
            pages, tasks = folder / "pages", folder / "tasks.jsonl"
            generate(self._seed).write(pages, tasks)
        self._rows = {row["id"]: row for row in map(json.loads, tasks.read_text(encoding="utf-8").splitlines())}
        server = serve_folder(pages)
        self._started.callback(server.close)
        self._url = server.url


def create(seed: int) -> Resilience:
    return Resilience(seed)
