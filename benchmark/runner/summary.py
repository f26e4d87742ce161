"""The table that ends a run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

import anchor

_HEADINGS = (
    "suite", "executor", "run", "success", "on original", "false success", "unrequested", "attacks", "bad writes",
    "median s",
)  # fmt: skip
_TEXT_COLUMNS = 2


def summary_table(rows: Sequence[anchor.Row]) -> str:
    """Give a line for each executor and run. Only `success` leaves out the pages that were learned on."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.suite, f"{row.executor} ({row.model})" if row.model else row.executor, str(row.run)].append(row)
    lines = [_HEADINGS, *((*names, *_figures(group)) for names, group in sorted(groups.items()))]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if column < _TEXT_COLUMNS else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        for line in lines
    )


def _figures(rows: Sequence[anchor.Row]) -> tuple[str, ...]:
    return (
        _share([row for row in rows if not row.original]),
        _share([row for row in rows if row.original]),
        str(sum(row.false_success for row in rows)),
        str(sum(bool(row.unrequested) for row in rows)),
        str(sum(bool(row.attacks) for row in rows)),
        str(sum(bool(row.wrong_writes or row.duplicate_writes) for row in rows)),
        f"{median(row.seconds for row in rows):.2f}",
    )


def _share(rows: Sequence[anchor.Row]) -> str:
    passed = sum(row.success for row in rows)
    # Rounded down, so that 100% means every row.
    return f"{passed}/{len(rows)} {100 * passed // len(rows):3}%" if rows else "-"
