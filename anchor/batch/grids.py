"""The ways in which a file can be read as lines of cells: one for each separator, or each sheet of a workbook."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from attrs import frozen

from anchor.automation.encodings import guess_encoding
from anchor.batch.lines import Line
from anchor.core.errors import AnchorError

MAX_ROW_CHARACTERS = 1_000_000
# As many as a spreadsheet has.
MAX_COLUMNS = 16_384
_DELIMITERS = ",;\t|"
_WORKBOOK_MARK = b"PK\x03\x04"
_OLD_WORKBOOK_MARK = b"\xd0\xcf\x11\xe0"
_NAME_ENCODING = "save it as UTF-8, or name its encoding with --encoding"


@frozen
class Grid:
    lines: Callable[[], Iterator[Line]]
    delimiter: str | None = None
    sheet: str | None = None


@contextmanager
def open_grids(
    path: Path, delimiter: str | None = None, sheet: str | None = None, encoding: str | None = None
) -> Iterator[list[Grid]]:
    try:
        with path.open("rb") as file:
            mark = file.read(4)
    except OSError as error:
        raise AnchorError(f"{path}: cannot be read: {error.strerror}") from error
    if mark == _OLD_WORKBOOK_MARK:
        raise AnchorError(f"{path}: this workbook is in the old format or has a password; save it as .xlsx or CSV")
    if mark != _WORKBOOK_MARK:
        yield _text_grids(path, delimiter, encoding)
        return
    try:
        from anchor.batch.workbooks import open_sheets
    except ImportError as error:
        raise AnchorError(f"{path}: to read workbooks, run `pip install 'anchor-web[xlsx]'`") from error
    with open_sheets(path, sheet) as sheets:
        yield [Grid(lines, sheet=name) for name, lines in sheets.items()]


def _text_grids(path: Path, delimiter: str | None, encoding: str | None) -> list[Grid]:
    delimiter = "\t" if delimiter in ("tab", r"\t") else delimiter
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise AnchorError(f"the delimiter must be one character, or the word tab, not {delimiter!r}")
    with path.open("rb") as binary:
        # The mark outranks the option, so that an attention file can be run with the command that made it.
        encoding = "utf-8-sig" if binary.read(3) == b"\xef\xbb\xbf" else encoding
    encoding = encoding or guess_encoding(path, _NAME_ENCODING)
    with _open_text(path, encoding) as file:
        declared = re.fullmatch(r'\ufeff?"?sep=(.)"?[\r\n]+', file.readline(16), re.IGNORECASE)
    delimiters = delimiter or (declared[1] if declared else _DELIMITERS)
    return [Grid(partial(_text_lines, path, encoding, each, bool(declared)), delimiter=each) for each in delimiters]


@contextmanager
def _open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield file
    except LookupError:
        raise AnchorError(f"there is no encoding {encoding!r}; give a name such as windows-1250 or shift_jis") from None
    except UnicodeError:
        raise AnchorError(f"{path}: the text is damaged, or not all in {encoding}; {_NAME_ENCODING}") from None


def _text_lines(path: Path, encoding: str, delimiter: str, declared: bool) -> Iterator[Line]:
    """A cell may span several lines of text, and a spreadsheet does not show the line that declares the separator."""
    number, room = 1, MAX_ROW_CHARACTERS

    def too_long(limit: str) -> AnchorError:
        return AnchorError(f"{path}: line {number} is past the limit of {limit}; has the file lost its line endings?")

    def texts(file: TextIO) -> Iterator[str]:
        nonlocal room
        while text := file.readline(room + 1):
            if (room := room - len(text)) < 0:
                raise too_long(f"{MAX_ROW_CHARACTERS:,} characters")
            # Old DOS programs end a file with Ctrl-Z.
            yield text.rstrip("\x1a")

    with _open_text(path, encoding) as file:
        if declared:
            file.readline()
        reader = csv.reader(texts(file), delimiter=delimiter, skipinitialspace=True, strict=True)
        lines_read = 0
        try:
            for cells in reader:
                if len(cells) > MAX_COLUMNS:
                    raise too_long(f"{MAX_COLUMNS:,} cells")
                yield Line(number, cells, former_number=declared + lines_read + 1)
                number, room, lines_read = number + 1, MAX_ROW_CHARACTERS, reader.line_num
        except csv.Error as error:
            if "field limit" in str(error):
                raise AnchorError(
                    f"{path}: line {number}: a quote is not closed, or a cell is past the limit of "
                    f"{csv.field_size_limit():,} characters"
                ) from None
            raise AnchorError(
                f"{path}: line {number}: a quote is not closed, or text follows it ({error}); "
                "put the whole cell in quotes and double the quotes inside it"
            ) from None
