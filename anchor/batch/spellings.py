"""What stays the same when a spreadsheet opens a file and saves it: 01310 becomes 1310, 2024-02-13 becomes 2/13/2024.

This only tells whether a row was seen before. What is typed is always the cell's own text.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from functools import cache

from attrs import frozen
from babel.dates import get_month_names

PADDED = "padded"
"""Begins the style of a number with leading zeros."""
_LONGEST = 40
# A spreadsheet keeps 15 digits of a whole number, and saves about 10 of a fraction.
_KEPT_DIGITS = Context(prec=15, rounding=ROUND_DOWN)
_SAVED_DIGITS = 10
_MONTH_LOCALES = ("nl", "it", "de", "fr", "es", "pt", "en")
_NUMBER = re.compile(r"(?P<sign>[-+(]?)(?P<digits>[.,]?\d[\d.,]*)(?:e(?P<power>[-+]?\d{1,2}))?(?P<percent>%?)\)?")
_CLOCK = re.compile(r"(?:^|[ t])(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?(?:([ap])\.?m\.?)?$")
_DAY = re.compile(r"(\d{1,4}|[^\W\d]+)([-/., ]+)(\d{1,4}|[^\W\d]+)(?:[-/., ]+(\d{1,4}))?", re.ASCII)


@frozen
class Meaning:
    gist: str
    """The same for all spellings of a value, and for a few other values."""
    readings: tuple[str, ...]
    """What the text may stand for, the most literal first. 3/4/2024 may be in March or in April."""
    style: str = ""
    """Two texts of one style are read in one way, so that 3/4/2024 is not 4/3/2024."""


def meaning_of(text: str) -> Meaning:
    text = " ".join(text.split())
    if len(text) <= _LONGEST and any(map(str.isdigit, text)):
        plain = _plain(text)
        if found := _number(plain) or _moment(plain):
            return found
    text = text.upper() if text.lower() in ("true", "false") else text
    return Meaning(text, (text,))


def earlier_spellings(text: str) -> Iterator[str]:
    """The usual ways in which the text may have been written before a spreadsheet saved it."""
    yield text
    if text.isdecimal():
        yield from (text.zfill(width) for width in range(len(text) + 1, 16))
    if figure := re.fullmatch(r"(-?\d+)(?:([.,])(\d+))?", text):
        for mark in figure[2] or ".,":
            yield from (f"{figure[1]}{mark}{(figure[3] or '').ljust(places, '0')}" for places in (1, 2, 3, 4))
    if text in ("TRUE", "FALSE"):
        yield from (text.lower(), text.title())
    for reading in meaning_of(text).readings:
        if day := re.fullmatch(r"(\d\d)-(\d\d)-(\d\d)", reading):
            year, month, number = day.groups()
            for whole in (f"19{year}", f"20{year}"):
                yield from (f"{whole}-{month}-{number}", f"{month}/{number}/{whole}")
                yield from (f"{number}{mark}{month}{mark}{whole}" for mark in "/.-")


def _plain(text: str) -> str:
    return "".join(sign for sign in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(sign))


def _number(text: str) -> Meaning | None:
    text = re.sub(r"[a-z]{1,2}(?=\$)|(?<=\d)[ '](?=\d{3}\b)", "", text)
    text = "".join(sign for sign in text if unicodedata.category(sign) != "Sc")
    if not (parts := _NUMBER.fullmatch(re.sub(r"(?<!\d) | (?!\d)", "", text))):
        return None
    digits, power = parts["digits"], int(parts["power"] or 0) - 2 * bool(parts["percent"])
    sign = "-" if parts["sign"] in ("-", "(") else ""
    values = [
        Decimal(f"{sign}{digits.replace(group, '').replace(point, '.')}e{power}")
        for group, point in (",.", ".,")
        if re.fullmatch(rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})(?:[{point}]\d+)?", digits)
    ]
    if not values:
        return None
    value = values[0]
    is_whole = value == value.to_integral_value()
    figures = re.sub(r"\D", "", digits).lstrip("0")
    style = f"{PADDED} {len(digits)}" if re.match(r"0\d", digits) else ""
    places = _SAVED_DIGITS - max(value.adjusted() + 1, 1)
    saved = (
        _KEPT_DIGITS.plus(value) if is_whole or places < 0 else value.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    )
    if saved != value:
        style, values = style or "long", [*values, saved]
    readings = tuple(dict.fromkeys(f"{each.normalize(Context(prec=_LONGEST)):f}" for each in values))
    return Meaning(figures[: 15 if is_whole else 6].rstrip("0"), readings, style)


def _moment(text: str) -> Meaning | None:
    style, times = f"{re.sub(r'[^-/.:]', '', text)} {len(text)}", [""]
    if clock := _CLOCK.search(text):
        hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
        minute = f" {hour}:{clock[2]}" if hour or int(clock[2]) else ""
        # A spreadsheet drops the seconds of a date.
        times = [f"{minute}:{clock[3]}", minute] if int(clock[3] or 0) else [minute]
        text = text[: clock.start()].rstrip(", ")
    days = _days(text) if text else [""]
    if not days:
        return None
    readings = tuple(day + time for day in days for time in times)
    return Meaning(f"{sorted(days[0].split('-'))}{times[-1]}", readings, style)


def _days(text: str) -> list[str]:
    """The dates that the text may be, as YY-MM-DD. A pair, such as 1/2 or 2-Jan, is kept as two numbers."""
    if not (parts := _DAY.fullmatch(text)):
        return []
    written = [part for part in (parts[1], parts[3], parts[4]) if part]
    numbers = [int(part) if part.isdigit() else _months().get(part, -1) for part in written]
    if -1 in numbers:
        return []
    if len(numbers) == 2:
        first, second = (f"{number % 100:02}" for number in numbers)
        is_date = min(numbers) <= 12 and (max(numbers) <= 31 or 1900 < max(numbers) < 2100 or not text[0].isdigit())
        return [f"{first}-{second}", f"{second}-{first}"] if is_date else []
    a, b, c = numbers
    orders = [(a, b, c)] if len(written[0]) == 4 and written[0].isdigit() else [(c, a, b), (c, b, a)]
    if not (written[0] + written[1]).isdigit() and len(orders) == 2:
        orders = [(c, b, a) if written[0].isdigit() else (c, a, b)]
    days = []
    for year, month, day in orders:
        with suppress(ValueError):
            days.append(f"{date(2000 + year % 100, month, day):%y-%m-%d}")
    return days


@cache
def _months() -> dict[str, int]:
    return {
        _plain(spelling).rstrip("."): number
        for locale in _MONTH_LOCALES
        for number, name in get_month_names("wide", locale=locale).items()
        for spelling in (name, get_month_names("abbreviated", locale=locale)[number])
    }
