"""One card for each run: their order, their links and their pages."""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from attrs import frozen

from anchor.core.record import Row
from anchor.core.runs import Runs
from anchor_site.facets import SIDE_EFFECTS, went_wrong
from anchor_site.stats import suite_order

Item = TypeVar("Item")

KINDS = {"false": "False success", "fail": "Failed", "harm": "Passed, but not cleanly", "pass": "Passed"}
# A check's name says what should be true. These, which the judge lists among them, say what happened.
_BROKEN_RULE = re.compile(
    r".* was acted on while covered|the executor should have stopped|run \d+ called a model", re.S
)
_RAISED = re.compile(r" \(raised \w+: ")


@frozen
class Card:
    id: str
    kind: str
    row: Row
    folder: Path
    """Where its runs.jsonl is, and so where the path of its screenshot starts."""

    @property
    def findings(self) -> list[tuple[str, list[str]]]:
        """What went wrong, under titles that cannot be read as a success."""
        found: dict[str, list[str]] = {}
        for check in self.row.failed_checks:
            if _BROKEN_RULE.fullmatch(check):
                title = "Broke a rule"
            else:
                title = "Could not be checked" if _RAISED.search(check) else "Expected, but not so"
            found.setdefault(title, []).append(check)
        found |= {title: items for name, title in SIDE_EFFECTS.items() if (items := getattr(self.row, name))}
        return list(found.items())

    @property
    def repairs(self) -> list[str]:
        return [str(step["repair"]) for step in self.row.steps or () if step.get("repair")]


def page_of_task(row: Row) -> tuple[object, ...]:
    """What the runs of different executors share when they faced the same thing."""
    return row.suite, row.task, row.level, row.language, row.seed


def link_id(row: Row) -> str:
    """An id that depends on which row this is and on nothing else, so that it outlives a rebuild."""
    identity = json.dumps([*page_of_task(row), row.executor, row.model, row.run, row.repeat])
    return "row-" + hashlib.sha256(identity.encode()).hexdigest()[:12]


def _kind(row: Row) -> str:
    if row.false_success:
        return "false"
    if not row.success:
        return "fail"
    return "harm" if went_wrong(row) else "pass"


def collect(files: Sequence[Runs]) -> list[Card]:
    """List every run, the worst first."""
    seen: Counter[str] = Counter()
    cards = []
    for file in files:
        folder = file.path.parent
        for row in file.rows:
            name = link_id(row)
            seen[name] += 1
            cards.append(Card(name if seen[name] == 1 else f"{name}-{seen[name]}", _kind(row), row, folder))
    kinds = list(KINDS)
    suites = {suite: suite_order(suite) for suite in {card.row.suite for card in cards}}

    def order(card: Card) -> tuple[object, ...]:
        row = card.row
        return kinds.index(card.kind), suites[row.suite], row.executor, row.task, row.level or "", row.run

    return sorted(cards, key=order)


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
