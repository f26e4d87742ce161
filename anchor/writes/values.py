"""Whether two texts are one value in two formats."""

from __future__ import annotations

import html
import re
import unicodedata
from contextlib import suppress
from datetime import date
from decimal import Decimal

MONTHS = (
    ("jan",), ("feb", "fev"), ("mar",), ("apr", "abr"), ("may", "mai"), ("jun",), ("jul",), ("aug", "ago"),
    ("sep", "set"), ("oct", "out"), ("nov",), ("dec", "dez"),
)  # fmt: skip
_UNIT = re.compile(r"(?:^|(?<=^-))(?:[A-Z]{0,2}\$|[€£¥])\s*|\s*[€£%]$")
# A minus, a decimal point or a fraction's stroke is no part of a mask.
_NOT_A_MASK = re.compile(r"(?<![\w)])-(?=[$€£¥]?\d)|(?<![\d./-])(?:\d+\.\d\d?|\d/\d)(?![\d/-]|\.\d)")
_TIME_OF_DAY = re.compile(r"(?<=^\d{4}-\d\d-\d\d)[T ]\d\d:\d\d.*")
_MEASURE = re.compile(r"(-?\d+(?:[.,]\d+)?) ?([^\W\d_]+)")
_MARKUP = re.compile(r"</?[a-z][^>]*>")


def same_value(typed: str, seen: str) -> bool:
    """Case, spacing, a mask's punctuation and the format of a number or a date may differ. Nothing else may."""
    typed, seen = _plain(typed), _plain(seen)
    if typed.casefold() == seen.casefold():
        return True
    if not any(map(str.isdigit, typed)):
        return False
    if (one := _numbers(typed)) and (other := _numbers(seen)):
        # A page that cuts "1,000" at the mark shows 1, which is also one reading of it.
        was_cut = len(one) > 1 and seen.isdecimal() and other == {min(one)}
        units = {unit.strip() for text in (typed, seen) for unit in _UNIT.findall(text)}
        has_one_unit = len(units) < 2 or ("$" in units and all(unit.endswith("$") for unit in units))
        return bool(one & other) and has_one_unit and not was_cut and not re.match(r"0\d", typed)
    if (days := dates(typed)) and (other_days := dates(seen)):
        if len(days) == 1 or len(other_days) == 1:
            return bool(days & other_days)
        return [int(part) for part in re.findall(r"\d+", typed)] == [int(part) for part in re.findall(r"\d+", seen)]
    if (measure := _MEASURE.fullmatch(typed)) and (other_measure := _MEASURE.fullmatch(seen)):
        return all(map(same_value, measure.groups(), other_measure.groups()))
    return "@" not in typed and _unmasked(typed) == _unmasked(seen)


def carries(sent: str, typed: str) -> bool:
    """Whether a request's value is the typed one, perhaps as an editor's markup or a timestamp."""
    forms = {sent, html.unescape(_MARKUP.sub(" ", sent)), _TIME_OF_DAY.sub("", sent)}
    return any(same_value(typed, form) for form in forms)


def slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", letters.replace("'", "")))


def is_slug_of(value: str, given: str) -> bool:
    """Only words have slugs: -5 is not 5. A slug may drop letters and signs, but not have others: C# is not C++."""
    words = _words(value)
    return any(map(str.isalpha, given)) and bool(words) and words in (_words(given), slug(given).split("-"))


def _words(text: str) -> list[str]:
    bare = "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))
    return re.findall(r"[^\W_]+(?:[+#]+(?!\w))?", re.sub("['’]", "", bare))


def dates(text: str) -> set[date]:
    """Every day that a text can mean: two for 03/05/2026."""
    numbers = re.findall(r"\d+", text)
    words = re.findall(r"[^\W\d_]{3,}", text.casefold())
    months = [index for index, names in enumerate(MONTHS, 1) for word in words if word[:3] in names]
    years = [number for number in numbers if len(number) == 4]
    small = [int(number) for number in numbers if len(number) <= 2]
    if len(years) != 1 or len(years) + len(small) != len(numbers):
        return set()
    if months and len(small) == 1:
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


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split())


def _unmasked(text: str) -> tuple[str, list[str]]:
    return re.sub(r"[\s()./+_-]", "", text).casefold(), _NOT_A_MASK.findall(text.casefold())


def _numbers(text: str) -> set[Decimal]:
    """The number under each convention that fits. With both marks possible, "1.234" is two numbers."""
    text = _UNIT.sub("", text)
    found = set()
    for group, point in ((",", "."), (".", ",")):
        if re.fullmatch(rf"-?(\d+|[1-9]\d{{0,2}}(\{group}\d{{3}})+)(\{point}\d+)?", text):
            found.add(Decimal(text.replace(group, "").replace(point, ".")))
    return found
