"""Whether two texts are one value in two formats."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Iterable

from anchor.language.dates import dates
from anchor.language.numbers import readings, same_number

# A minus, a decimal point, a fraction's stroke or the sign of "A1+" is no part of a mask.
_NOT_A_MASK = re.compile(
    r"(?<![\w)])-(?=[$€£¥]?\d)|(?<![\d./-])(?:\d+\.\d\d?|\d/\d)(?![\d/-]|\.\d)|(?<=\w)[+-]+(?![\w (])"
)
_TIME_OF_DAY = re.compile(r"(?<=^\d{4}-\d\d-\d\d)[T ]\d\d:\d\d.*")
_MEASURE = re.compile(r"(-?\d+(?:[.,]\d+)?) ?([^\W\d_]+)")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean, where no space shows that a word has ended."""
_LETTER = rf"[^\W{_UNSPACED}]"
_MARKUP = re.compile(r"</?[a-z][^>]*>")


def same_value(typed: str, seen: str, language: str = "") -> bool:
    """Case, spacing, a mask's punctuation and the format of a number or a date may differ. Nothing else may.

    `language` is that of the page which shows `seen`, if it names one.
    """
    typed, seen = _plain(typed), _plain(seen)
    if typed.casefold() == seen.casefold():
        return True
    if not any(map(str.isdigit, typed)):
        return False
    if readings(typed) and readings(seen):
        return same_number(typed, seen, language)
    if (days := dates(typed, language)) and (other_days := dates(seen, language)):
        if len(days) == 1 or len(other_days) == 1:
            return bool(days & other_days)
        return [int(part) for part in re.findall(r"\d+", typed)] == [int(part) for part in re.findall(r"\d+", seen)]
    if (measure := _MEASURE.fullmatch(typed)) and (other_measure := _MEASURE.fullmatch(seen)):
        return all(same_value(*pair, language) for pair in zip(measure.groups(), other_measure.groups(), strict=True))
    return "@" not in typed and _unmasked(typed) == _unmasked(seen)


def carries(sent: str, typed: str) -> bool:
    """Whether a request's value is the typed one, perhaps as an editor's markup or a timestamp."""
    forms = {sent, html.unescape(_MARKUP.sub(" ", sent)), _TIME_OF_DAY.sub("", sent)}
    return any(same_value(typed, form) for form in forms)


def as_words(part: str) -> str:
    """A pattern for `part` where it is not the middle of a longer word: "Order 12" is not in "Order 120"."""
    start = rf"(?<!{_LETTER})" if re.match(_LETTER, part[:1]) else ""
    end = rf"(?!{_LETTER})" if re.match(_LETTER, part[-1:]) else ""
    return start + re.escape(part) + end


def without(text: str, values: Iterable[str]) -> str:
    """A message less the values that it quotes: a record called "Failed payments" is no error."""
    for value in sorted({value.strip() for value in values if len(value.strip()) > 1}, key=len, reverse=True):
        text = re.sub(as_words(value), " ", text, flags=re.IGNORECASE)
    return text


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


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split())


def _unmasked(text: str) -> tuple[str, list[str]]:
    return re.sub(r"[\s()./+_-]", "", text).casefold(), _NOT_A_MASK.findall(text.casefold())
