"""The text of one cell: as a spreadsheet meant it when read, and harmless to a spreadsheet when written."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from anchor.language import lexicon
from anchor.language.names import fold_name

_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"-\d[\d.,]*")
_FORCED_TEXT = re.compile(r'="([^"]*)"')
_ROUNDED = re.compile(r"\d[.,]\d{1,5}E\+[1-9]\d")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd]")
# The two or three signs that a letter becomes when UTF-8 is read as Windows-1252.
_GARBLED = re.compile(r"[ÂÃÄÅ][\xa1-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ˜™š›œžŸ]|[ÐÑ][\xa1-\xbf]|â€")
_ERRORS = frozenset({
    "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!", "#CALC!",
    "#N/D", "#VALOR!", "#NOME?", "#NÚM!", "#NULO!",
})  # fmt: skip


def read_cell(text: str) -> str:
    """Trim the cell, and take off what only keeps a spreadsheet from reading it as a number or a formula."""
    text = unicodedata.normalize("NFC", text.strip().strip("\ufeff\u200b").strip())
    text = text.replace("\r\n", "\n").replace("\xa0", " ")
    if forced := _FORCED_TEXT.fullmatch(text):
        return forced[1]
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def is_a_total(cells: Sequence[str]) -> bool:
    return next(filter(None, map(fold_name, cells)), "") in map(fold_name, lexicon.phrases("totals"))


def safe_cell(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula. `read_cell` undoes this."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def damage(text: str) -> str | None:
    """What has been done to the value, if it is no longer what a person entered."""
    if text in _ERRORS:
        return f"holds the spreadsheet error {text}"
    if _CONTROL.search(text):
        return "holds a control character, or a letter that was lost in a change of encoding"
    if _GARBLED.search(text):
        return "holds letters that a change of encoding has garbled, as when two exports are joined; type them again"
    if _ROUNDED.fullmatch(text):
        return f"holds {text}, a long number that a spreadsheet has rounded; format the column as text"
    return None
