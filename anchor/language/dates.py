"""Which days a text can mean. The names of months and weekdays come from Babel."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date
from functools import cache

from anchor.language.lexicon import fold, languages, phrases

_WORD = re.compile(r"(?<![^\W_])[^\W\d_]+")
"""Letters that follow a digit, as in "5th", are not a word."""
_CLOCK = re.compile(r"(?:^|T|,?\s+)(\d\d?):(\d\d)(?::(\d\d))?(?:\s*([ap])\.?m\.?)?\s*$", re.IGNORECASE)


@cache
def _calendar_words(language: str) -> dict[str, int]:
    """Each name of a month with its number, and each name of a weekday with 0."""
    from babel import Locale, UnknownLocaleError  # It is slow to load, and most runs meet no date in words.

    words: dict[str, int] = {}
    for code in (language, *languages()):
        with suppress(UnknownLocaleError, ValueError):
            locale = Locale.parse(code, sep="-")
            for width in ("wide", "abbreviated"):
                for context in ("format", "stand-alone"):
                    days = (word for name in locale.days[context][width].values() for word in fold(name).split())
                    words = dict.fromkeys(days, 0) | words
                    words |= {fold(name): number for number, name in locale.months[context][width].items()}
    return words


def _meaning(word: str, language: str) -> int | None:
    """The number of a month, also one shortened as "Sept" is; 0 for another word of a date; else None."""
    known = _calendar_words(language)
    shortened = (number for name, number in known.items() if len(word) > 3 and name.startswith(word))
    return known.get(word, next(shortened, 0 if word in phrases("filler") else None))


def months_in(text: str, language: str = "") -> list[int]:
    return [month for word in _WORD.findall(fold(text)) if (month := _meaning(word, language))]


def dates(text: str, language: str = "", *, among_words: bool = False) -> set[date]:
    """Every day that a text can mean: two for 03/05/2026. With `among_words`, "Choose 5 March 2026" is a date too."""
    numbers = re.findall(r"\d+", text)
    years = [number for number in numbers if len(number) == 4]
    small = [int(number) for number in numbers if len(number) <= 2]
    if len(years) != 1 or not small or len(years) + len(small) != len(numbers):
        return set()
    words = _WORD.findall(fold(text))
    if not among_words and any(_meaning(word, language) is None for word in words):
        return set()
    if len(small) == 1 and (months := months_in(text, language)):
        orders = [(months[-1], small[0])]
    elif len(small) == 2 and not words:
        orders = [(small[0], small[1])] + ([] if numbers[0] == years[0] else [(small[1], small[0])])
    else:
        return set()
    days = set()
    for month, day in orders:
        with suppress(ValueError):
            days.add(date(int(years[0]), month, day))
    return days


def moment(text: str) -> dict[str, int]:
    """The year, month, day, hour, minute and second that a text gives. Empty unless it has exactly one reading."""
    numbers = {}
    if clock := _CLOCK.search(text):
        hour, minute, second = (int(number or 0) for number in clock.group(1, 2, 3))
        if hour > (12 if clock[4] else 23) or minute > 59 or second > 59:
            return {}
        hour = hour % 12 + 12 * (clock[4].lower() == "p") if clock[4] else hour
        numbers, text = {"hour": hour, "minute": minute, "second": second}, text[: clock.start()]
    if len(days := dates(text)) == 1:
        day = days.pop()
        return {"year": day.year, "month": day.month, "day": day.day, **numbers}
    if not numbers and (month := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])", text)):
        return {"year": int(month[1]), "month": int(month[2])}
    return {} if text.strip() else numbers
