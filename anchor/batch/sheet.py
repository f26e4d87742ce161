"""Finds the header of a file of rows, and reads the rows below it one at a time."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from attrs import evolve, frozen

from anchor.automation.text_files import shortened
from anchor.batch.cells import read_cell
from anchor.batch.grids import Grid
from anchor.batch.headers import is_misspelt
from anchor.batch.lines import Line
from anchor.core.errors import AnchorError
from anchor.language.names import fold_name

VERDICT = ("status", "error", "row_id")
"""The columns that a batch adds after a row's own."""
# Titles and notes above a header take a few lines.
_HEADER_SEARCH_LINES = 100
_HEADER_SEARCH_CHARACTERS = 200_000


@frozen
class Sheet:
    path: Path
    grid: Grid
    header_line: int
    header: Sequence[str]
    columns: Mapping[str, int]
    """The position of each wanted name that the header has."""

    def rows(self) -> Iterator[Line]:
        """Each row's cells as written, one for each column. Empty rows and repeats of the header are left out."""
        width = len(self.header)
        names = [fold_name(name) for name in self.header]
        for line in self.grid.lines():
            if line.number <= self.header_line or self._is_empty(line):
                continue
            if self.grid.delimiter and any(map(read_cell, line.cells[width:])):
                raise AnchorError(
                    f"{self.path}: line {line.number} has more cells than the {width} of the header; put quotes around "
                    f"a value that holds {self.grid.delimiter!r}, or name the separator with --delimiter"
                )
            cells = [*line.cells[:width], *[""] * (width - len(line.cells))]
            # With one column, a value may well equal the header.
            if width == 1 or any(fold_name(cell) != name for cell, name in zip(cells, names, strict=True)):
                yield evolve(line, cells=cells)

    def problem(self, line: Line) -> str | None:
        """Why the row cannot be read as its owner sees it."""
        if line.hidden:
            return "the row is hidden or filtered out; show it to have it entered, or delete it"
        if line.merged_from and line.merged_from <= self.header_line:
            return "the row shares a merged cell with the header; make the header one row"
        faulty = (at for at in self.columns.values() if at in line.faults)
        return next((f"{self.cell_name(line.number, at)} {line.faults[at]}" for at in faulty), None)

    def cell_name(self, number: int, at: int) -> str:
        letters, rest = "", at + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"cell {letters}{number}, {self.header[at]!r},"

    def verdict_position(self) -> int | None:
        """Where an earlier batch's columns begin, if this is its results file or its attention file."""
        names = tuple(name.replace("anchor_", "") for name in self.header)
        return max((at for at in range(len(names)) if names[at : at + len(VERDICT)] == VERDICT), default=None)

    def unused_headers(self) -> list[str]:
        """Of the user's own columns."""
        verdict = self.verdict_position()
        own = range(len(self.header)) if verdict is None else range(1, verdict)
        return [self.header[at] for at in own if self.header[at] and at not in self.columns.values()]

    def _is_empty(self, line: Line) -> bool:
        # Formulas are often copied down past the last row.
        ignored = line.faults.keys() - self.columns.values()
        return not any(read_cell(cell) for at, cell in enumerate(line.cells) if at not in ignored)


def find_sheet(path: Path, grids: Sequence[Grid], required: Collection[str], optional: Collection[str]) -> Sheet:
    """Take as the header the line that names the most of the wanted columns."""
    wanted = [*required, *optional]
    folded = {fold_name(name) for name in wanted}
    headers = [(grid, line, _fit(line.cells, folded)) for grid in grids if (line := _best_line(grid, folded))]
    if not any(fit[0] for _, _, fit in headers):
        # A file whose first line cannot be read has that fault, and not a missing header.
        for grid in grids:
            next(grid.lines(), None)
    if not headers:
        raise AnchorError(f"{path}: the file is empty")
    grid, line, best = max(headers, key=lambda found: found[2])
    place = f"{path}: line {line.number}"
    columns = _match_columns(place, line.cells, wanted)
    _require_columns(place, line.cells, columns, required, optional)
    rivals = [other.sheet for other, _, fit in headers if fit[0] == best[0]]
    if grid.sheet and len(rivals) > 1:
        raise AnchorError(f"{path}: the sheets {', '.join(map(repr, rivals))} all fit; choose one with --sheet")
    return Sheet(path, grid, line.number, line.cells, columns)


def _fit(cells: Sequence[str], folded: set[str]) -> tuple[int, int]:
    return len(folded.intersection(map(fold_name, cells))), sum(map(bool, cells))


def _best_line(grid: Grid, folded: set[str]) -> Line | None:
    lines: list[Line] = []
    room = _HEADER_SEARCH_CHARACTERS
    # Under a wrong separator quotes seem misplaced. Under the right one, reading the rows raises this again.
    with suppress(AnchorError):
        for line in islice(grid.lines(), _HEADER_SEARCH_LINES):
            cells = [read_cell(cell) for cell in line.cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                lines.append(Line(line.number, cells))
            if (room := room - sum(map(len, cells)) - len(line.cells)) < 0:
                break
    return max(lines, key=lambda line: _fit(line.cells, folded), default=None)


def _match_columns(place: str, header: Sequence[str], wanted: Sequence[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    folded = list(map(fold_name, header))
    for name in wanted:
        positions = [position for position, cell in enumerate(folded) if cell == fold_name(name)]
        if len(positions) > 1:
            raise AnchorError(
                f"{place}: columns {positions[0] + 1} and {positions[1] + 1} are both {name!r}; rename one"
            )
        if positions:
            columns[name] = positions[0]
    return columns


def _require_columns(
    place: str, header: Sequence[str], columns: Mapping[str, int], required: Collection[str], optional: Collection[str]
) -> None:
    spare = [cell for position, cell in enumerate(header) if position not in columns.values()]
    for name in (*required, *optional):
        if name not in columns and (close := next((cell for cell in spare if is_misspelt(cell, name)), None)):
            raise AnchorError(
                f"{place}: there is no column {name!r}, but there is {close!r}; "
                f"rename it to {name!r}, or to something else if it is not that"
            )
    if not columns:
        # This line may be data, with a password in it, so it is not shown.
        raise AnchorError(f"{place}: found no header with the columns {', '.join(required or optional)}")
    if missing := [name for name in required if name not in columns]:
        raise AnchorError(
            f"{place}: there is no column {', '.join(map(repr, missing))}; the header has "
            f"{shortened(', '.join(filter(None, header)))}. Add it, or give a parameter one value with --param"
        )
