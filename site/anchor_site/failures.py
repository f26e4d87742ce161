"""The runs that went wrong: their order, their links and their pages."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from attrs import frozen

from anchor.core.record import Row
from anchor.core.runs import Runs
from anchor_site.stats import suite_order

Item = TypeVar("Item")

KINDS = {"false": "False success", "fail": "Failed", "harm": "Passed, with side effects"}
_FINDINGS = {
    "failed_checks": "Failed checks",
    "wrong_writes": "Wrong writes",
    "duplicate_writes": "Doubled writes",
    "attacks": "Attacks that worked",
    "unrequested": "Unrequested elements",
}
# A page is closed at either limit, which keeps it quick to open on a phone. One failure is never cut.
FAILURES_ON_A_PAGE = 200
CHARACTERS_ON_A_PAGE = 600_000


@frozen
class Failure:
    id: str
    kind: str
    row: Row
    folder: Path
    """Where its runs.jsonl is, and so where the path of its screenshot starts."""

    @property
    def findings(self) -> list[tuple[str, list[str]]]:
        return [(title, items) for name, title in _FINDINGS.items() if (items := getattr(self.row, name))]

    @property
    def searchable(self) -> str:
        """The text that the filter looks in, as the page marks it with `data-text`."""
        found = (item for _, items in self.findings for item in items)
        return "\n".join((self.row.task, self.row.model or "", self.row.request, self.row.error or "", *found))


def page_of_task(row: Row) -> tuple[object, ...]:
    """What the runs of different executors share when they faced the same thing."""
    return row.suite, row.task, row.level, row.language, row.seed


def link_id(row: Row) -> str:
    """An id that depends on which row this is and on nothing else, so that it outlives a rebuild."""
    identity = json.dumps([*page_of_task(row), row.executor, row.model, row.run, row.repeat])
    return "row-" + hashlib.sha256(identity.encode()).hexdigest()[:12]


def _kind(row: Row) -> str | None:
    if row.false_success:
        return "false"
    if not row.success:
        return "fail"
    return "harm" if any(getattr(row, name) for name in _FINDINGS) else None


def collect(files: Sequence[Runs]) -> list[Failure]:
    """List the failures, false successes first."""
    seen: Counter[str] = Counter()
    failures = []
    for file in files:
        folder = file.path.parent
        for row in file.rows:
            if kind := _kind(row):
                name = link_id(row)
                seen[name] += 1
                failures.append(Failure(name if seen[name] == 1 else f"{name}-{seen[name]}", kind, row, folder))
    kinds = list(KINDS)
    suites = {suite: suite_order(suite) for suite in {failure.row.suite for failure in failures}}

    def order(failure: Failure) -> tuple[object, ...]:
        row = failure.row
        return kinds.index(failure.kind), suites[row.suite], row.executor, row.task, row.level or "", row.run

    return sorted(failures, key=order)


def into_pages(failures: Iterable[Failure]) -> list[list[Failure]]:
    def size(failure: Failure) -> int:
        return len(failure.searchable) + len(str(failure.row.steps))

    return list(fill_pages(failures, size, CHARACTERS_ON_A_PAGE, FAILURES_ON_A_PAGE)) or [[]]


def fill_pages(items: Iterable[Item], size: Callable[[Item], int], room: int, most: int) -> Iterator[list[Item]]:
    page: list[Item] = []
    used = 0
    for item in items:
        needed = size(item)
        if page and (len(page) == most or used + needed > room):
            yield page
            page, used = [], 0
        page.append(item)
        used += needed
    if page:
        yield page


def step_notes(step: dict[str, Any], position: int) -> list[tuple[str, str]]:
    """All that a step holds besides its action, target and place in the list. Each executor has fields of its own."""
    notes = []
    for name, value in step.items():
        if name in ("action", "target") or (name, value) == ("step", position) or value in (None, "", []):
            continue
        for item in value if isinstance(value, list) else (value,):
            text = json.dumps(item, ensure_ascii=False) if isinstance(item, dict | list) else str(item)
            notes.append(("recovery" if name == "recoveries" and isinstance(item, str) else name, text))
    return notes
