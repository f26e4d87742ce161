"""The account of a batch: a file with every row, and one with the rows that need attention."""

from __future__ import annotations

import csv
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, get_args

from attrs import asdict, frozen

from anchor.automation.outline import outputs_of
from anchor.automation.text_files import replacing
from anchor.batch.cells import read_cell, safe_cell
from anchor.batch.outcome import Outcome, Status
from anchor.batch.sheet import VERDICT, Sheet
from anchor.batch.worklist import CHANGED, Row, Worklist
from anchor.core.errors import AnchorError
from anchor.core.redaction import without_password
from anchor.language.names import fold_name

# Enough to see the pattern; the attention file has them all.
_SHOWN_PROBLEMS = 10
# Without the mark, Excel garbles accents.
_ENCODING = "utf-8-sig"
# The first goes before the file's own columns, and the others after them.
_ADDED = ("line", *VERDICT)


@frozen
class Problem:
    line: int
    id: str
    status: Status
    error: str


@frozen(kw_only=True)
class BatchResult:
    status: Literal["done", "failed", "unknown"]
    """`unknown` if any row is; `done` only if every row is done or skipped as it stands (in a dry run: ready)."""
    counts: Mapping[Status, int]
    """Every row of the file, or every group, including those that earlier runs dealt with."""
    ran: int = 0
    """How many rows were run this time."""
    repairs: int = 0
    stopped: str | None = None
    """Why the batch ended before its last row."""
    problems: Sequence[Problem] = ()
    """The first rows that need attention."""
    changed: int = 0
    """Rows that were edited after they were entered. Their new values were not."""
    warnings: Sequence[str] = ()
    unsettled: int = 0
    """Rows that may have been entered, and wait for `settle_rows`."""
    unsettled_elsewhere: int = 0
    """The same, among the rows of earlier files."""
    results: Path | None = None
    attention: Path | None = None
    journal: Path

    def __bool__(self) -> bool:
        return self.status == "done"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self, value_serializer=lambda _, __, value: str(value) if isinstance(value, Path) else value)


def results_paths(rows: Path, results: str | Path | None, keep: Iterable[Path | None]) -> tuple[Path, Path]:
    """Where the results and the rows that need attention go. Neither may replace a file in `keep`."""
    path = Path(results) if results else rows.with_suffix(".results.csv")
    paths = path, path.with_name(f"{path.stem.removesuffix('.results')}.attention.csv")
    for kept in filter(None, keep):
        if kept.resolve() in (each.resolve() for each in paths):
            raise AnchorError(f"{kept}: the results would replace this file; name another with --results")
    return paths


def summarise(worklist: Worklist, *, dry_run: bool) -> BatchResult:
    counts: Counter[Status] = Counter()
    problems: list[Problem] = []
    changed = 0
    for row in worklist.rows():
        outcome = worklist.outcome(row)
        counts[outcome.status] += 1
        changed += outcome.error == CHANGED
        if outcome.error and len(problems) < _SHOWN_PROBLEMS:
            problems.append(Problem(row.line, row.id, outcome.status, outcome.error))
    undone = changed or counts["failed"] or counts["invalid"] or (counts["pending"] and not dry_run)
    in_this_file = Counter(worklist.has(entry.id) for entry in worklist.journal.unsettled())
    return BatchResult(
        status="unknown" if counts["unknown"] else "failed" if undone else "done",
        counts={status: counts[status] for status in get_args(Status)},
        problems=problems,
        changed=changed,
        warnings=worklist.inputs.warnings(),
        unsettled=in_this_file[True],
        unsettled_elsewhere=in_this_file[False],
        journal=worklist.journal.path,
    )


def write_results(worklist: Worklist, results: Path, attention: Path) -> bool:
    """Write both files, and say whether any row needs attention. If none does, that file is removed."""
    inputs = worklist.inputs
    own, hidden = _own_columns(inputs.sheet), inputs.secret_positions()
    header = [inputs.sheet.header[at] for at in own]
    outputs = outputs_of(inputs.automation.steps)
    line, *added = _distinct([*_ADDED, *outputs], header)
    needed = False
    with replacing(results, _ENCODING) as results_file, replacing(attention, _ENCODING) as attention_file:
        every = csv.writer(results_file)
        # This one goes back to the program that saved the rows, which may know only its own separator.
        some = csv.writer(attention_file, delimiter=inputs.sheet.grid.delimiter or ",")
        every.writerow(map(safe_cell, [line, *header, *added]))
        some.writerow(map(safe_cell, [line, *header, *added[:3]]))
        for row in worklist.rows():
            outcome = worklist.outcome(row)
            read = [_output_text(outcome.outputs.get(name)) for name in outputs]
            for number, written in row.members().items():
                cells = _cells(Row(number, row.id, written), outcome, own, hidden)
                every.writerow(map(safe_cell, [*cells, *read]))
                if outcome.error:
                    some.writerow(map(safe_cell, cells))
                    needed = True
    if not needed:
        with suppress(OSError):
            attention.unlink()
    return needed


def _own_columns(sheet: Sheet) -> range:
    """An attention file that is run as it is brings an earlier batch's verdicts, which the new ones replace."""
    header = sheet.header
    inner = range(1, len(header) - len(_ADDED) + 1)
    is_ours = bool(inner) and [header[0], *header[inner.stop :]] == _distinct(_ADDED, header[1 : inner.stop])
    return inner if is_ours and all(at in inner for at in sheet.columns.values()) else range(len(header))


def _distinct(names: Sequence[str], header: Sequence[str]) -> list[str]:
    """The added columns give way to the file's own."""
    taken = set(map(fold_name, header))
    distinct = []
    for name in names:
        while fold_name(name) in taken:
            name = f"anchor_{name}"
        taken.add(fold_name(name))
        distinct.append(name)
    return distinct


def _cells(row: Row, outcome: Outcome, own: range, hidden: set[int]) -> list[str]:
    # A secret is left empty, not masked, so that the mask is never typed when the file is run.
    cells = [
        "" if at in hidden or without_password(row.cells[at]) != row.cells[at] else read_cell(row.cells[at])
        for at in own
    ]
    return [str(row.line), *cells, outcome.status, without_password(outcome.error or ""), without_password(row.id)]


def _output_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
