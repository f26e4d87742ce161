"""Reads .xlsx sheets as text. Needs the extra `xlsx`."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from anchor.core.errors import AnchorError

Lines = Callable[[], Iterator[tuple[int, list[str]]]]


@contextmanager
def open_sheets(path: Path, wanted: str | None) -> Iterator[dict[str, Lines]]:
    """The named sheet, or else every sheet that is not hidden."""
    with path.open("rb") as file:
        with _reading(path):
            book = load_workbook(file, read_only=True, data_only=True)
        with closing(book):
            sheets = [
                sheet
                for sheet in book.worksheets
                if (sheet.title.casefold() == wanted.casefold() if wanted else sheet.sheet_state == "visible")
            ]
            if not sheets:
                raise AnchorError(f"{path}: there is no sheet {wanted!r}; it has {', '.join(book.sheetnames)}")
            yield {sheet.title: partial(_lines, path, sheet) for sheet in sheets}


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise AnchorError(f"{path}: cannot be read as an .xlsx workbook ({error}); save it again, or as CSV") from error


def _lines(path: Path, sheet: Any) -> Iterator[tuple[int, list[str]]]:
    # Some programs declare a size that leaves rows out.
    sheet.reset_dimensions()
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        with _reading(path):
            number, cells = next(rows, (0, ()))
        if not number:
            return
        yield number, [_cell_text(cell.value, cell.number_format or "") for cell in cells]


def _cell_text(value: object, number_format: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int | float):
        return _number_text(value, number_format)
    return str(value)


def _number_text(value: float, number_format: str) -> str:
    """Keep the zeros that the cell shows, and never round."""
    # A spreadsheet holds 15 digits; those past them are noise from binary fractions.
    number = Decimal(value) if isinstance(value, int) else Decimal(f"{value:.15g}")
    if number_format.endswith("%"):
        return f"{(number * 100).normalize():f}%"
    if re.fullmatch(r'(?:0|\\.|"[^"0]*"|[-/ ()])+', number_format) and number >= 0 and number == int(number):
        mask = re.sub(r'[\\"]', "", number_format)
        digits = str(int(number)).zfill(mask.count("0"))
        if len(digits) == mask.count("0"):
            remaining = iter(digits)
            return "".join(next(remaining) if sign == "0" else sign for sign in mask)
    decimals = re.search(r"0\.(0+)", number_format)
    if decimals and number == round(number, len(decimals[1]) if number.adjusted() < 15 else 0):
        return f"{number:.{len(decimals[1])}f}"
    return f"{number:f}"
