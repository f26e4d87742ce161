"""Which encoding a person's file is in. Only Unicode and Windows-1252 are read without being named."""

from __future__ import annotations

import re
from itertools import islice
from pathlib import Path

import chardet

from anchor.core.errors import AnchorError

WESTERN = "cp1252"
_READ = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", WESTERN)
# What else editors and spreadsheets save.
_REFUSED = (
    "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp850", "cp874", "cp932", "cp949",
    "gb18030", "big5", "euc-jp", "iso8859-2", "koi8-r", "mac-roman",
)  # fmt: skip
# A few accents fit many code pages, so another one must be this many times as likely as Windows-1252.
_WESTERN_ODDS = 3
_CHUNK = 1 << 16
_SAMPLE_CHUNKS = 8
_CELL = re.compile(rb"[^,;\t\r\n]*[,;\t\r\n]?")


def guess_encoding(path: Path, remedy: str = "save it as UTF-8") -> str:
    sample = _sample(path)
    encoding = chardet.detect(sample, compat_names=False, include_encodings=_READ)["encoding"]
    if encoding is None or (b"\0" in sample and not encoding.startswith(("utf-16", "utf-32"))):
        cause = (
            f"line {_line_of(path, bytes(1))} holds a NUL byte" if b"\0" in sample else "it holds control characters"
        )
        raise AnchorError(f"{path}: this is not a text file: {cause}")
    if encoding == WESTERN and (doubt := _why_garbled(path, sample)):
        raise AnchorError(f"{path}: {doubt}; {remedy}")
    return encoding


def is_misread_utf8(text: str) -> bool:
    """Whether a text that was read as Windows-1252 is really UTF-8, as "JoÃ£o" is."""
    if not re.search("[ÂÃÄÅÐÑâ]", text):
        return False
    return "\ufffd" not in text.encode(WESTERN, "replace").decode(errors="replace")


def _sample(path: Path) -> bytes:
    """The cells that are not plain ASCII. chardet judges by the start of what it gets, and they may come late."""
    with path.open("rb") as file:
        chunks = iter(lambda: file.read(_CHUNK) + file.readline(_CHUNK), b"")
        telling = b"".join(islice((each for each in chunks if not each.isascii() or b"\0" in each), _SAMPLE_CHUNKS))
    return telling if b"\0" in telling else b"".join(cell for cell in _CELL.findall(telling) if not cell.isascii())


def _why_garbled(path: Path, sample: bytes) -> str | None:
    """Nearly any bytes can be read as Windows-1252, and "Michał" would then be entered as "Micha³"."""
    text = sample.decode(WESTERN, "replace")
    for cell in _CELL.findall(sample):
        if is_misread_utf8(cell.decode(WESTERN, "replace")):
            return f"line {_line_of(path, cell)} is UTF-8 and other lines are not"
    guesses = chardet.detect_all(sample, True, compat_names=False, include_encodings=(WESTERN, *_REFUSED))
    likely = [each["encoding"] for each in guesses if each["confidence"] * _WESTERN_ODDS >= guesses[0]["confidence"]]
    if any(sample.decode(each or WESTERN, "replace") == text for each in likely):
        return None
    return f"its encoding seems to be {likely[0]}, not UTF-8 or Windows-1252"


def _line_of(path: Path, piece: bytes) -> int:
    number = 1
    with path.open("rb") as file:
        while (line := file.readline(_CHUNK)) and piece not in line:
            number += line.endswith(b"\n")
    return number
