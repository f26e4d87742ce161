"""Reads text however an editor saved it, and writes a file whole or not at all."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Any, TextIO, cast

from durablewrite import atomic_write, cleanup_temp_files

from anchor.automation.encodings import guess_encoding
from anchor.core.errors import AnchorError

# Real automations have a few kilobytes; past these the file is something else.
MAX_FILE_BYTES = 2_000_000
_MAX_TOML_ITEMS = 100_000
# The parser's time and memory grow with the square of a key's depth.
_MAX_KEY_DEPTH = 32
_TOML_WORD = r"""(?:[\w-]++|"(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?)"""
_TOML_ITEM = re.compile(
    rf'''#.*|"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"*|\'\'\'(?:[^']++|'(?!''))*+'*|[\[{{]'''
    rf"|{_TOML_WORD}(?P<dot>[ \t]*+\.[ \t]*+)?"
)


def detect_encoding(path: Path) -> str:
    """The encoding in which the whole file can be read."""
    encoding = guess_encoding(path)
    try:
        path.read_text(encoding=encoding)
    except UnicodeError:
        raise AnchorError(f"{path}: the text is damaged or in an unknown encoding; save it as UTF-8") from None
    return encoding


def read_text(path: Path) -> str:
    """The whole of a small file."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise AnchorError(f"{path}: the file is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        return path.read_text(encoding=detect_encoding(path))
    except OSError as error:
        raise AnchorError(f"{path}: cannot be read: {error.strerror}") from error


def read_toml(path: Path, parse_float: Callable[[str], object] = float) -> dict[str, Any]:
    text = read_text(path)
    check_toml_size(text, str(path))
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except (ValueError, RecursionError) as error:
        raise AnchorError(f"{path}: not valid TOML: {shortened(str(error))}{toml_advice(text, str(error))}") from None


def check_toml_size(text: str, source: str) -> None:
    """Refuse what would keep the parser busy for long, before it starts."""
    depth = 0
    for count, item in enumerate(_TOML_ITEM.finditer(text), 1):
        depth = depth + 1 if item["dot"] else 0
        if depth >= _MAX_KEY_DEPTH:
            line = text.count("\n", 0, item.start()) + 1
            raise AnchorError(f"{source}: line {line}: a key has more dotted parts than the limit of {_MAX_KEY_DEPTH}")
        if count > _MAX_TOML_ITEMS:
            raise AnchorError(f"{source}: it has more keys, values and comments than the limit of {_MAX_TOML_ITEMS:,}")


def shortened(text: str, most: int = 600) -> str:
    """For a message that quotes a file, whose words may be of any length."""
    return text if len(text) <= most else f"{text[: most // 2]} ... {text[-most // 2 :]}"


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

    With `alone`, no other process is writing it, so drafts that a kill left behind are removed.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if alone:
            cleanup_temp_files(path.parent, older_than=0, target=path)
        # Some shared folders cannot be synced, and the old file is whole if a power cut undoes the renaming.
        with atomic_write(path, encoding=encoding, newline="", fsync="file") as opened:
            file = cast(TextIOWrapper, opened)
            file.reconfigure(errors=errors)
            yield file
    except OSError as error:
        raise AnchorError(f"{path}: cannot be written: {error.strerror}") from error


def require_writable(path: Path) -> None:
    """Fail before work is done whose result could not be saved."""
    if path.is_dir():
        raise AnchorError(f"{path}: cannot be written, as this is a folder; name a file")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise AnchorError(f"{path}: cannot be written, as {folder} is not a folder that you may write to")
