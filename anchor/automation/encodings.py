"""Which encoding a person's file is in, as chardet says. Only Unicode and Windows-1252 are read without being named."""

from __future__ import annotations

import re
from itertools import islice
from pathlib import Path

import chardet

from anchor.core.errors import AnchorError

_READ = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# What else editors and spreadsheets save. A wrong guess among these would enter "Michał" as "Micha³".
_REFUSED = (
    "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp850", "cp874", "cp932", "cp949",
    "gb18030", "big5", "euc-jp", "iso8859-2", "koi8-r", "mac-roman",
)  # fmt: skip
# A few accents fit many code pages, so a refused one must be this many times as likely as one that is read.
_ODDS = 3
_CHUNK = 1 << 16
_SAMPLE_CHUNKS = 8
_CELL = re.compile(rb"[^,;\t\r\n]*[,;\t\r\n]?")


def guess_encoding(path: Path, remedy: str = "save it as UTF-8") -> str:
    guesses = chardet.detect_all(_sample(path), True, compat_names=False, include_encodings=(*_READ, *_REFUSED))
    likely = [each["encoding"] for each in guesses if each["confidence"] * _ODDS >= guesses[0]["confidence"]]
    if encoding := next((each for each in likely if each in _READ), None):
        return encoding
    cause = f"its encoding seems to be {likely[0]}, not UTF-8 or Windows-1252" if likely[0] else "it is not a text file"
    raise AnchorError(f"{path}: {cause}; {remedy}")


def _sample(path: Path) -> bytes:
    """The cells that are not plain ASCII. Given whole rows, chardet goes by the language of the other cells."""
    with path.open("rb") as file:
        chunks = iter(lambda: file.read(_CHUNK) + file.readline(_CHUNK), b"")
        telling = b"".join(islice((each for each in chunks if not each.isascii() or b"\0" in each), _SAMPLE_CHUNKS))
    return telling if b"\0" in telling else b"".join(cell for cell in _CELL.findall(telling) if not cell.isascii())
