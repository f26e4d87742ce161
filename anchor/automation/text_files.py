"""Reads text however an editor saved it, and writes a file whole or not at all."""

from __future__ import annotations

import codecs
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from anchor.core.errors import AnchorError

_CHUNK = 1 << 16
# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"), (codecs.BOM_UTF32_BE, "utf-32"), (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"),
)  # fmt: skip


def detect_encoding(path: Path) -> str:
    """The encoding in which the whole file can be read: by its mark, else UTF-8, else Windows-1252."""
    with path.open("rb") as file:
        head = file.read(_CHUNK)
    marked = next((encoding for mark, encoding in _MARKS if head.startswith(mark)), None)
    if not marked and b"\0" in head:
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) < len(head) / 4 or min(even, odd) > len(head) / 16:
            line = head.partition(b"\0")[0].count(b"\n") + 1
            raise AnchorError(f"{path}: this is not a text file: line {line} holds a NUL byte")
        marked = "utf-16-le" if odd > even else "utf-16-be"
    if _decodes(path, marked or "utf-8"):
        return marked or "utf-8"
    if marked or not _decodes(path, "cp1252"):
        raise AnchorError(f"{path}: the text is damaged or in an unknown encoding; save it as UTF-8")
    _refuse_mixed(path)
    return "cp1252"


def toml_advice(text: str, message: str) -> str:
    """Name the usual causes. The line itself is not shown, since it may hold a password."""
    place = re.search(r"at line (\d+), column (\d+)", message)
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    if place and line[int(place[2]) - 1 :].startswith("\xa0"):
        return "; that is a no-break space, as in text copied from a web page, so type a plain one"
    if line.startswith("```"):
        return "; delete the lines of backticks"
    if re.search("=\\s*[“”‘’]", line):
        return "; use straight quotes, not curly ones"
    if "\\" in line:
        return "; write a text that has backslashes in single quotes"
    if re.search(r"=\s*[^\s\"'\[{]", line):
        return "; put texts in quotes"
    return ""


@contextmanager
def replacing(path: Path, encoding: str = "utf-8", *, errors: str = "replace", alone: bool = False) -> Iterator[TextIO]:
    """Write beside `path` and take its place at the end, so that a failure or a kill leaves the old file whole.

    With `alone`, no other process is writing it, so a draft that a kill left behind is used again.
    """
    draft = path.with_name(f".{path.name}.tmp" if alone else f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding=encoding, errors=errors, newline="") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise AnchorError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def require_writable(path: Path) -> None:
    """Fail before work is done whose result could not be saved."""
    if path.is_dir():
        raise AnchorError(f"{path}: cannot be written, as this is a folder; name a file")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise AnchorError(f"{path}: cannot be written, as {folder} is not a folder that you may write to")


def _decodes(path: Path, encoding: str) -> bool:
    try:
        with path.open(encoding=encoding) as file:
            while file.read(_CHUNK):
                pass
    except UnicodeError:
        return False
    return True


def _refuse_mixed(path: Path) -> None:
    """Reading the UTF-8 lines of a file as Windows-1252 would garble their accents without a word."""
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.isascii() and "\ufffd" not in line.decode(errors="replace"):
                raise AnchorError(f"{path}: line {number} is UTF-8 and other lines are not; save the file as UTF-8")
