"""Whether two texts are the same number, when a comma or a point may be the decimal mark."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import cache

_UNIT = re.compile(r"(?:^|(?<=^-))(?:[A-Z]{0,2}\$|[€£¥])\s*|\s*[€£%]$")


def readings(text: str) -> dict[str, Decimal]:
    """The number under each decimal mark that fits. "1.234" fits both."""
    text = _UNIT.sub("", text)
    found = {}
    for group, point in ((",", "."), (".", ",")):
        if re.fullmatch(rf"-?(\d+|[1-9]\d{{0,2}}(\{group}\d{{3}})+)(\{point}\d+)?", text):
            found[point] = Decimal(text.replace(group, "").replace(point, "."))
    return found


def one_number(text: str, language: str = "") -> Decimal | None:
    """The number that a text is. Of two readings it takes that of the page's `language`, or else the decimal point."""
    found = readings(text.strip())
    return found.get(_decimal_mark(language) if len(set(found.values())) > 1 else "", next(iter(found.values()), None))


def same_number(typed: str, seen: str, language: str = "") -> bool:
    """`language` is the page's. It says which of two readings a text has."""
    one, other = readings(typed), readings(seen)
    units = {unit.strip() for text in (typed, seen) for unit in _UNIT.findall(text)}
    if re.match(r"0\d", typed) or (len(units) > 1 and not ("$" in units and all(u.endswith("$") for u in units))):
        return False
    if all(len(set(each.values())) == 1 for each in (one, other)):
        return set(one.values()) == set(other.values())
    # One mark must explain both texts: 1.500 is not 1,500 in any language.
    marks = one.keys() & other.keys()
    if len(marks) > 1 and (own := _decimal_mark(language)) in marks:
        return one[own] == other[own]
    # A field that cuts "1,000" at the mark shows 1, which is also one reading of it.
    was_cut = seen.isdecimal() and Decimal(seen) == min(one.values())
    return any(one[mark] == other[mark] for mark in marks) and not was_cut


@cache
def _decimal_mark(language: str) -> str:
    from babel import Locale, UnknownLocaleError  # It is slow to load, and few numbers have two readings.
    from babel.numbers import get_decimal_symbol

    try:
        return get_decimal_symbol(Locale.parse(language, sep="-"))
    except (UnknownLocaleError, ValueError):
        return ""
