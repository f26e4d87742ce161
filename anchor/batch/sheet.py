"""Finds the header of a file of rows, and reads the rows below it one at a time."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from attrs import frozen

from anchor.batch.cells import fold_name, read_cell
from anchor.batch.grids import Grid, Line
from anchor.core.errors import AnchorError

# Titles and notes above a header take a few lines.
_HEADER_SEARCH_LINES = 100
# A header this much like a parameter's name is a slip of the pen, not another column.
_MISSPELT = 0.85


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
        for number, cells in self.grid.lines():
            if number <= self.header_line or not any(map(read_cell, cells)):
                continue
            if self.grid.delimiter and any(map(read_cell, cells[width:])):
                raise AnchorError(
                    f"{self.path}: line {number} has more cells than the {width} of the header; put quotes around "
                    f"a value that holds {self.grid.delimiter!r}, or name the separator with --delimiter"
                )
            cells = [*cells[:width], *[""] * (width - len(cells))]
            # With one column, a value may well equal the header.
            if width == 1 or any(fold_name(cell) != name for cell, name in zip(cells, names, strict=True)):
                yield number, cells


def find_sheet(path: Path, grids: Sequence[Grid], required: Collection[str], optional: Collection[str]) -> Sheet:
    """Take as the header the line that names the most of the wanted columns."""
    wanted = [*required, *optional]
    folded = {fold_name(name) for name in wanted}
    headers = [(grid, *line) for grid in grids if (line := _best_line(grid, folded))]
    if not headers:
        for grid in grids:
            next(grid.lines(), None)
        raise AnchorError(f"{path}: the file is empty")
    grid, number, header = max(headers, key=lambda found: _fit(found[2], folded))
    place = f"{path}: line {number}"
    columns = _match_columns(place, header, wanted)
    _require_columns(place, header, columns, required, optional)
    rivals = [other.sheet for other, _, cells in headers if _fit(cells, folded)[0] == _fit(header, folded)[0]]
    if grid.sheet and len(rivals) > 1:
        raise AnchorError(f"{path}: the sheets {', '.join(map(repr, rivals))} all fit; choose one with --sheet")
    return Sheet(path, grid, number, header, columns)


def _fit(cells: Sequence[str], folded: set[str]) -> tuple[int, int]:
    return len(folded.intersection(map(fold_name, cells))), sum(map(bool, cells))


def _best_line(grid: Grid, folded: set[str]) -> Line | None:
    lines: list[Line] = []
    # Under a wrong separator quotes seem misplaced. Under the right one, reading the rows raises this again.
    with suppress(AnchorError):
        for number, written in islice(grid.lines(), _HEADER_SEARCH_LINES):
            cells = [read_cell(cell) for cell in written]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                lines.append((number, cells))
    return max(lines, key=lambda line: _fit(line[1], folded), default=None)


def _match_columns(place: str, header: Sequence[str], wanted: Sequence[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for name in wanted:
        positions = [position for position, cell in enumerate(header) if fold_name(cell) == fold_name(name)]
        if len(positions) > 1:
            numbers = " and ".join(str(position + 1) for position in positions)
            raise AnchorError(f"{place}: columns {numbers} are both {name!r}; rename one")
        if positions:
            columns[name] = positions[0]
    return columns


def _require_columns(
    place: str, header: Sequence[str], columns: Mapping[str, int], required: Collection[str], optional: Collection[str]
) -> None:
    spare = {fold_name(cell): cell for position, cell in enumerate(header) if position not in columns.values()}
    for name in (*required, *optional):
        if name not in columns and (close := get_close_matches(fold_name(name), spare, n=1, cutoff=_MISSPELT)):
            raise AnchorError(
                f"{place}: there is no column {name!r}, but there is {spare[close[0]]!r}; "
                f"rename it to {name!r}, or to something else if it is not that"
            )
    if not columns:
        # This line may be data, with a password in it, so it is not shown.
        raise AnchorError(f"{place}: found no header with the columns {', '.join(required or optional)}")
    if missing := [name for name in required if name not in columns]:
        raise AnchorError(
            f"{place}: there is no column {', '.join(map(repr, missing))}; the header has "
            f"{', '.join(filter(None, header))}. Add the column, or give one value to all rows with --param"
        )
