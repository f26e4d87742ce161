"""The ways in which a file can be read as lines of cells: one for each separator, or each sheet of a workbook."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from attrs import frozen

from anchor.automation.text_files import detect_encoding
from anchor.core.errors import AnchorError

_DELIMITERS = ",;\t|"
_WORKBOOK_MARK = b"PK\x03\x04"
_OLD_WORKBOOK_MARK = b"\xd0\xcf\x11\xe0"

Line = tuple[int, Sequence[str]]
"""A line's number in the file, from 1, and its cells."""


@frozen
class Grid:
    lines: Callable[[], Iterator[Line]]
    delimiter: str | None = None
    sheet: str | None = None


@contextmanager
def open_grids(path: Path, delimiter: str | None = None, sheet: str | None = None) -> Iterator[list[Grid]]:
    try:
        with path.open("rb") as file:
            mark = file.read(4)
    except OSError as error:
        raise AnchorError(f"{path}: cannot be read: {error.strerror}") from error
    if mark == _OLD_WORKBOOK_MARK:
        raise AnchorError(f"{path}: this workbook is in the old format or has a password; save it as .xlsx or CSV")
    if mark != _WORKBOOK_MARK:
        yield _text_grids(path, delimiter)
        return
    try:
        from anchor.batch.workbooks import open_sheets
    except ImportError as error:
        raise AnchorError(f"{path}: to read workbooks, run `pip install 'anchor-web[xlsx]'`") from error
    with open_sheets(path, sheet) as sheets:
        yield [Grid(lines, sheet=name) for name, lines in sheets.items()]


def _text_grids(path: Path, delimiter: str | None) -> list[Grid]:
    delimiter = "\t" if delimiter in ("tab", r"\t") else delimiter
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise AnchorError(f"the delimiter must be one character, or the word tab, not {delimiter!r}")
    encoding = detect_encoding(path)
    with path.open(encoding=encoding) as file:
        declared = re.fullmatch(r'"?sep=(.)"?\n', file.readline(16), re.IGNORECASE)
    delimiters = delimiter or (declared[1] if declared else _DELIMITERS)
    return [Grid(partial(_text_lines, path, encoding, each), delimiter=each) for each in delimiters]


def _text_lines(path: Path, encoding: str, delimiter: str) -> Iterator[Line]:
    with path.open(encoding=encoding, newline="") as file:
        # Old DOS programs end a file with Ctrl-Z.
        reader = csv.reader(
            (line.rstrip("\x1a") for line in file), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        number = 1
        try:
            for cells in reader:
                yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            raise AnchorError(
                f"{path}: line {number}: a quote is not closed, or text follows it ({error}); "
                "put the whole cell in quotes and double the quotes inside it"
            ) from None
