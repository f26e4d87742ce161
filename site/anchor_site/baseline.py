"""What changed since an earlier run."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from anchor.core.record import Row
from anchor_site.stats import group_by

_PASSED, _FAILED, _FALSE_SUCCESS = range(3)
_OUTCOMES = ("passed", "failed", "false success")


@frozen
class Change:
    row: Row
    """The worst of the new runs."""
    before: int
    after: int

    @property
    def is_worse(self) -> bool:
        return self.after > self.before

    @property
    def name(self) -> str:
        if self.before == _PASSED:
            return "newly fails"
        if self.after == _PASSED:
            return "newly passes"
        return "now a false success" if self.is_worse else "no longer a false success"

    @property
    def outcomes(self) -> tuple[str, str]:
        return _OUTCOMES[self.before], _OUTCOMES[self.after]

    @property
    def description(self) -> str:
        row = self.row
        return " ".join(filter(None, (row.suite, row.task, row.level, row.executor, row.model, f"run {row.run}")))


@frozen
class Comparison:
    changes: Sequence[Change]
    """Regressions come first."""
    shared: int
    only_old: int
    only_new: int

    @property
    def regressions(self) -> int:
        return sum(change.is_worse for change in self.changes)

    @property
    def summary(self) -> str:
        return (
            f"Rows in both runs: {self.shared:,}. Worse: {self.regressions:,}. "
            f"Better: {len(self.changes) - self.regressions:,}. "
            f"Only in the baseline: {self.only_old:,}. Only in the new run: {self.only_new:,}."
        )


def compare(old: Sequence[Row], new: Sequence[Row]) -> Comparison:
    """Compare each row that both runs have. Its repeats and seeds count as their worst."""
    before, after = _worst(old), _worst(new)
    shared = [key for key in after if key in before]
    compared = (Change(after[key], _outcome(before[key]), _outcome(after[key])) for key in shared)
    changes = [change for change in compared if change.before != change.after]
    changes.sort(key=lambda change: (not change.is_worse, -change.after, change.description))
    return Comparison(changes, len(shared), len(before) - len(shared), len(after) - len(shared))


def _worst(rows: Sequence[Row]) -> dict[tuple[object, ...], Row]:
    groups = group_by(
        rows, lambda row: (row.suite, row.task, row.level, row.language, row.executor, row.model, row.run)
    )
    return {key: max(runs, key=_outcome) for key, runs in groups.items()}


def _outcome(row: Row) -> int:
    if row.false_success:
        return _FALSE_SUCCESS
    return _PASSED if row.success else _FAILED
