"""Reads .xlsx sheets as their owner sees them. Needs the extra `xlsx`."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.worksheet.cell_range import CellRange

from anchor.automation.text_files import shortened
from anchor.batch.formats import Unreadable, shown_text, stored_text
from anchor.batch.layouts import Layout, awaits_calculation, read_layout
from anchor.batch.lines import Line
from anchor.core.errors import AnchorError

# Real workbooks are packed ten to thirty times. One that is packed far more is made to fill the memory.
_MAX_PACKING = 100
_ALWAYS_UNPACKED_BYTES = 5_000_000
# The workbook's texts and styles are read whole; its sheets are read row by row.
_MAX_TABLE_BYTES = 100_000_000
_NO_RESULT = "is a formula with no result; open the workbook in a spreadsheet and save it"

Lines = Callable[[], Iterator[Line]]
_Cell = tuple[str, str | None]
"""The text, and why it must not be entered."""


@contextmanager
def open_sheets(path: Path, wanted: str | None) -> Iterator[dict[str, Lines]]:
    """The named sheet, or else every sheet that is not hidden."""
    with path.open("rb") as file:
        with _reading(path), ZipFile(file) as archive:
            _check_size(path, archive)
            awaiting = "xl/workbook.xml" in archive.namelist() and awaits_calculation(archive.open("xl/workbook.xml"))
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            sheets = [
                sheet
                for sheet in book.worksheets
                if (sheet.title.casefold() == wanted.casefold() if wanted else sheet.sheet_state == "visible")
            ]
            if not sheets:
                raise AnchorError(f"{path}: there is no sheet {wanted!r}; it has {', '.join(book.sheetnames)}")
            yield {
                sheet.title: partial(_lines, path, sheet, cache(partial(_layout, path, sheet, awaiting)))
                for sheet in sheets
            }


def _check_size(path: Path, archive: ZipFile) -> None:
    most = max(_ALWAYS_UNPACKED_BYTES, _MAX_PACKING * path.stat().st_size)
    if sum(part.file_size for part in archive.infolist()) > most:
        raise AnchorError(f"{path}: it unpacks to more than the limit of {_MAX_PACKING} times its size; save it as CSV")
    tables = (part for part in archive.infolist() if part.filename.endswith(("sharedStrings.xml", "styles.xml")))
    if sum(part.file_size for part in tables) > _MAX_TABLE_BYTES:
        raise AnchorError(f"{path}: its texts are past the limit of {_MAX_TABLE_BYTES:,} bytes; save it as CSV")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except AnchorError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        cause = shortened(str(error))
        raise AnchorError(f"{path}: cannot be read as an .xlsx workbook ({cause}); save it again, or as CSV") from error


def _layout(path: Path, sheet: Any, awaiting: bool) -> Layout:
    # The public way to these facts holds the whole sheet in memory.
    with _reading(path), sheet._get_source() as source:
        return read_layout(source, awaiting=awaiting)


def _lines(path: Path, sheet: Any, layout_of: Callable[[], Layout]) -> Iterator[Line]:
    layout = layout_of()
    # Some programs declare a size that leaves rows out.
    sheet.reset_dimensions()
    rows = enumerate(sheet.iter_rows(max_col=layout.width or 1), 1)
    merges: list[tuple[CellRange, _Cell]] = []
    while True:
        with _reading(path):
            number, written = next(rows, (0, ()))
            cells = list(map(_read, written))
            former = [stored_text(cell.value, cell.number_format or "") for cell in written]
        if not number:
            return
        for column in layout.uncalculated.get(number, ()):
            # Not an empty text, which a default would replace when the attention file is run.
            cells[column - 1] = "#N/A", _NO_RESULT
        merges = [(merge, cell) for merge, cell in merges if merge.max_row >= number]
        begun = (merge for merge in layout.merges.get(number, ()) if merge.min_col <= layout.width)
        merges += [(merge, cells[merge.min_col - 1]) for merge in begun]
        if not _spread(merges, number, cells):
            continue
        yield Line(
            number,
            [text for text, _ in cells],
            hidden=number in layout.hidden,
            faults={at: fault for at, (_, fault) in enumerate(cells) if fault},
            merged_from=min(
                (merge.min_row for merge, cell in merges if cell[0] and merge.min_row < number), default=None
            ),
            former_cells=former,
        )


def _read(cell: Any) -> _Cell:
    if cell.data_type == "e" and cell.value:
        return cell.value, f"holds the spreadsheet error {cell.value}"
    try:
        return shown_text(cell.value, cell.number_format or ""), None
    except Unreadable as error:
        return error.shown, f"{error}; format the cell as text, or as a plain number"


def _spread(merges: Sequence[tuple[CellRange, _Cell]], number: int, cells: list[_Cell]) -> bool:
    """Give a merged cell to each row that it covers. False if the row has nothing of its own."""
    for merge, (text, _) in merges:
        # Across columns it is a heading or a note, and no value of the second column.
        covered = "", f"is part of the merged cell {merge.coord}; split it" if text else None
        for at in range(merge.min_col - 1, min(merge.max_col, len(cells))):
            if (number, at + 1) != (merge.min_row, merge.min_col):
                cells[at] = covered
    has_own = any(text for text, _ in cells)
    for merge, cell in merges:
        cells[merge.min_col - 1] = cell
    return has_own
