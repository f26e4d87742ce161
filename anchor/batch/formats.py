"""The text to type for a workbook's cell, given its value and its number format. Needs the extra `xlsx`."""

from __future__ import annotations

import re
import unicodedata
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction

from xlfmt import format_value  # type: ignore[import-untyped]

# A spreadsheet holds this many; those past them are lost, or noise from binary fractions.
_DIGITS = 15
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]', re.IGNORECASE)
_FIGURE = re.compile(r"(?P<before>\D*?)(?P<figure>\d[\d,]*(?:\.\d+)?|\.\d+)(?P<after>\D*)")


class Unreadable(Exception):
    """The cell's value and its looks disagree, and either might be meant. The message says how."""

    def __init__(self, shown: str, message: str) -> None:
        super().__init__(message)
        self.shown = shown


def shown_text(value: object, number_format: str) -> str:
    """What the cell shows, but an amount without its currency or thousands marks, and a date as 2024-02-01."""
    if isinstance(value, str) and "@" in number_format:
        return _shown(value, number_format)
    if isinstance(value, date | time | timedelta):
        return _moment(value, number_format)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number(value, number_format)
    return stored_text(value, number_format)


def stored_text(value: object, number_format: str) -> str:
    """The whole value, never rounded. Journals of format 1 know rows by this text, so it must not change."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if not isinstance(value, int | float):
        return str(value)
    number = _decimal(value)
    if number_format.endswith("%"):
        return f"{(number * 100).normalize():f}%"
    if re.fullmatch(r'(?:0|\\.|"[^"0]*"|[-/ ()])+', number_format) and number >= 0 and number == int(number):
        mask = re.sub(r'[\\"]', "", number_format)
        digits = str(int(number)).zfill(mask.count("0"))
        if len(digits) == mask.count("0"):
            remaining = iter(digits)
            return "".join(next(remaining) if sign == "0" else sign for sign in mask)
    decimals = re.search(r"0\.(0+)", number_format)
    if decimals and -number.as_tuple().exponent <= len(decimals[1]):  # type: ignore[operator]
        return f"{number:.{len(decimals[1])}f}"
    return f"{number:f}"


def _decimal(value: float) -> Decimal:
    return Decimal(value) if isinstance(value, int) else Decimal(f"{value:.{_DIGITS}g}")


def _shown(value: object, number_format: str) -> str:
    try:
        return str(format_value(value, number_format)).strip()
    except (ValueError, ArithmeticError, LookupError):
        raise Unreadable("#VALUE!", f"has the format {number_format!r}, which cannot be read") from None


def _moment(value: date | time | timedelta, number_format: str) -> str:
    code = _LITERALS.sub("", number_format).lower()
    has_clock = "h" in code or "s" in code
    if isinstance(value, timedelta):
        return _shown(value / timedelta(days=1), number_format)
    if isinstance(value, date) and (re.search(r"(?<!d)dd?(?!d)", code) or code in ("", "general")):
        day = f"{value:%Y-%m-%d}"
        if not (has_clock and isinstance(value, datetime) and value.time() != time()):
            return day
        return f"{day} {value:%H:%M:%S}" if "s" in code else f"{day} {value:%H:%M}"
    if code in ("", "general"):
        return str(value)
    shown = _shown(value, number_format)
    # A time field wants 09:30.
    return f"0{shown}" if code.startswith("h") and re.fullmatch(r"\d(:\d\d)+", shown) else shown


def _number(value: float, number_format: str) -> str:
    number = _decimal(value)
    if abs(number) >= 10**_DIGITS and number == _decimal(float(value)):
        raise Unreadable(f"{value:.5E}", f"is a number of over {_DIGITS} digits, and a spreadsheet keeps no more")
    code = _LITERALS.sub("", number_format).lower()
    if not number_format or "general" in code or code == "@":
        return f"{number:f}"
    shown = _shown(number, number_format)
    disagreement = Unreadable(shown or "#VALUE!", f"shows {shown or 'nothing'} but holds {number:f}")
    if re.search(r"e[+-]|\?\s*/", code):
        if _exact_value(shown) != abs(Fraction(number)):
            raise disagreement
        return f"{number:f}"
    if not any(map(str.isdigit, shown)):
        # Accounts show zero as a dash. Other formats put a word, such as Yes, in a number's place.
        if not number and (any(map(_is_currency, shown)) or not any(map(str.isalpha, shown))):
            return stored_text(value, number_format)
        if not shown:
            raise disagreement
        return shown
    parts = _FIGURE.fullmatch(shown)
    if not parts or _is_code(parts, code):
        return shown
    percent = "%" if "%" in parts["after"] + parts["before"] else ""
    figure = parts["figure"].replace(",", "")
    figure = f"0{figure}" if figure.startswith(".") else figure
    last_place = Decimal(1).scaleb(-len(figure.partition(".")[2]))
    # A format may count in thousands.
    if re.search(r"[0#?],+(?![,0#?])", code) or abs(Decimal(figure) - abs(number) * 100 ** ("%" in code)) > last_place:
        raise disagreement
    return f"{'-' if number < 0 and Decimal(figure) else ''}{figure}{percent}"


def _is_code(parts: re.Match[str], code: str) -> bool:
    """In INV-0012 the letters are part of the value. In R$ 12 or 12 kg they are its unit."""
    if any(sign in code for sign in ",.%") or any(map(_is_currency, parts[0])):
        return False
    return "00" in code or bool(parts["before"].strip("-+( "))


def _is_currency(sign: str) -> bool:
    return unicodedata.category(sign) == "Sc"


def _exact_value(shown: str) -> Fraction | None:
    """The size of a number that is shown as 1 1/2 or as 1.5E+00."""
    try:
        return sum(map(Fraction, shown.lstrip("-").split()), Fraction())
    except (ValueError, ZeroDivisionError):
        return None
