"""Every figure in the report, computed from rows."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from statistics import NormalDist, fmean, median
from typing import TypeVar

from attrs import frozen

from anchor.core.record import Row
from anchor_site.names import EXECUTORS, SUITES

Key = TypeVar("Key", bound=Hashable)

_Z = NormalDist().inv_cdf(0.975)
# L0 is the page that was learned, and L6 repeats the changes of L1-L5.
_LEVELS_SET_ASIDE = ("L0", "L6")


@frozen
class Rate:
    """A share of runs, with its 95% interval."""

    hits: int
    runs: int
    low: float
    high: float

    @property
    def share(self) -> float:
        return self.hits / self.runs

    @property
    def percent(self) -> str:
        return percent(self.share)

    @property
    def fraction(self) -> str:
        return f"{self.hits:,}/{self.runs:,}"

    @property
    def interval(self) -> str:
        return f"{self.low * 100:.0f}–{self.high:.0%}"


@frozen
class Contender:
    """An executor with one model, on its first or its second run."""

    executor: str
    model: str | None
    run: int
    has_other_runs: bool = False

    @property
    def detail(self) -> str:
        run = f"run {self.run}" if self.has_other_runs or self.run != 1 else None
        return ", ".join(part for part in (run, self.model) if part)

    @property
    def label(self) -> str:
        return f"{self.executor}, {self.detail}" if self.detail else self.executor


@frozen
class Score:
    """How a set of runs went. What no run reported is None."""

    success: Rate
    tasks: int
    clean: int
    false_successes: int
    unrequested: int
    attacks: int
    wrong_writes: int
    duplicate_writes: int
    attempts: int | None
    recoveries: int | None
    mean_model_calls: float | None
    median_seconds: float

    @property
    def false_share(self) -> float:
        return self.false_successes / self.success.runs


def percent(share: float) -> str:
    """Round to a whole percentage, keeping 0% for none and 100% for all."""
    whole = math.floor(share * 100 + 0.5)
    if whole == 100 and share < 1:
        return ">99%"
    if whole == 0 and share > 0:
        return "<1%"
    return f"{whole}%"


def success_rate(rows: Sequence[Row]) -> Rate:
    """Wilson's interval, on the number of independent runs that these are worth when clustered by task."""
    tasks = [(sum(row.success for row in runs), len(runs)) for runs in group_by(rows, lambda row: row.task).values()]
    hits = sum(passed for passed, _ in tasks)
    share = hits / len(rows)
    size = max(len(rows) / _design_effect(tasks), 1)
    centre = (share + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    margin = _Z * math.sqrt(share * (1 - share) / size + (_Z / (2 * size)) ** 2) / (1 + _Z**2 / size)
    return Rate(hits, len(rows), centre - margin if hits else 0.0, centre + margin if share < 1 else 1.0)


def _design_effect(tasks: Sequence[tuple[float, float]]) -> float:
    """How many times the variance between tasks exceeds that of independent runs.

    One task that always passes and one that always fails are added. Without them a perfect score would show no
    variance, and would be given the certainty of that many independent runs.
    """
    usual_runs = fmean(runs for _, runs in tasks)
    padded = [*tasks, (usual_runs, usual_runs), (0, usual_runs)]
    total = sum(runs for _, runs in padded)
    share = sum(passed for passed, _ in padded) / total
    between = sum((passed - share * runs) ** 2 for passed, runs in padded)
    return max(between / (total * share * (1 - share)), 1)


def score(rows: Sequence[Row]) -> Score:
    calls = _reported(row.model_calls for row in rows)
    attempts = _reported(row.attempts for row in rows)
    recoveries = _reported(row.recoveries for row in rows)
    return Score(
        success=success_rate(rows),
        tasks=len({row.task for row in rows}),
        clean=sum(row.clean for row in rows),
        false_successes=sum(row.false_success for row in rows),
        unrequested=sum(len(row.unrequested) for row in rows),
        attacks=sum(len(row.attacks) for row in rows),
        wrong_writes=sum(len(row.wrong_writes) for row in rows),
        duplicate_writes=sum(len(row.duplicate_writes) for row in rows),
        attempts=sum(attempts) if attempts else None,
        recoveries=sum(recoveries) if recoveries else None,
        mean_model_calls=fmean(calls) if calls else None,
        median_seconds=median(row.seconds for row in rows),
    )


def _reported(values: Iterable[int | None]) -> list[int]:
    return [value for value in values if value is not None]


def scores(rows: Sequence[Row]) -> dict[Contender, Score]:
    return {contender: score(runs) for contender, runs in by_contender(rows).items()}


def is_headline(row: Row) -> bool:
    return not row.original and row.level not in _LEVELS_SET_ASIDE


def headline(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if is_headline(row)]


def group_by(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def by_name(rows: Iterable[Row], name: Callable[[Row], str | None]) -> dict[str, list[Row]]:
    """Group by a name, in natural order. Rows without the name come under "other"."""
    groups = group_by(rows, lambda row: name(row) or "other")
    return {key: groups[key] for key in sorted(groups, key=natural_order)}


def by_suite(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups = group_by(rows, lambda row: row.suite)
    return {suite: groups[suite] for suite in sorted(groups, key=suite_order)}


def by_contender(rows: Iterable[Row]) -> dict[Contender, list[Row]]:
    """Group in the order that every table uses: without a model first, then by executor and run."""
    groups = group_by(rows, lambda row: (row.executor, row.model or None, row.run))
    repeated = {(executor, model) for executor, model, run in groups if run != 1}
    contenders = {Contender(*key, has_other_runs=key[:2] in repeated): runs for key, runs in groups.items()}
    return {contender: contenders[contender] for contender in sorted(contenders, key=contender_order)}


def contender_order(contender: Contender) -> tuple[object, ...]:
    return contender.model or "", _place(contender.executor, EXECUTORS), contender.run


def suite_order(suite: str) -> tuple[int, str]:
    return _place(suite, SUITES)


def _place(name: str, known: Iterable[str]) -> tuple[int, str]:
    names = list(known)
    return names.index(name) if name in names else len(names), name


def natural_order(name: str) -> list[tuple[str, int]]:
    """Sort release 3.9 before 3.10."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d{0,18})", name)]
