"""The 30 tasks as they are written, before any level is made."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from attrs import frozen

from benchmark.suites.resilience.wording import LANGUAGES


@frozen
class SourceStep:
    action: str
    description: str
    control: str
    value: str | None = None


@frozen(kw_only=True)
class SourceTask:
    id: str
    language: str
    page: str
    request: str
    steps: tuple[SourceStep, ...]
    stored: dict[str, list[dict[str, Any]]]
    """The application's lists of records once the task is done."""
    feedback: str


@cache
def source_tasks() -> tuple[SourceTask, ...]:
    tasks = []
    for language in LANGUAGES:
        text = (Path(__file__).parent / "tasks" / f"{language}.toml").read_text(encoding="utf-8")
        for name, entry in tomllib.loads(text).items():
            steps = tuple(SourceStep(*step) for step in entry.pop("steps"))
            tasks.append(SourceTask(id=name, language=language, steps=steps, **entry))
    return tuple(tasks)
