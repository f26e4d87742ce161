"""Whether a header that matches no parameter was meant for one."""

from __future__ import annotations

import re
from collections.abc import Collection
from difflib import SequenceMatcher

from rapidfuzz.distance import OSA, LCSseq

from anchor.language.names import fold_name

# A header this much like a parameter's name is a slip of the pen, not another column.
_MISSPELT = 0.85
_SHORTEST = 3
_LONGEST = 100


def is_misspelt(header: str, name: str) -> bool:
    header, name = fold_name(header), fold_name(name)
    if not header or len(header) > _LONGEST:
        return False
    # One slip is a large part of a short word. Those that differ at once, as date and rate do, are other words.
    same_start = header[0] == name[:1] or sorted(header) == sorted(name)
    one_slip = same_start and min(len(header), len(name)) >= _SHORTEST and OSA.distance(header, name) <= 1
    return one_slip or SequenceMatcher(None, header, name).ratio() >= _MISSPELT


def may_mean(header: str, name: str, labels: Collection[str]) -> bool:
    """For {zip}, typed into "Postal code": Zpi, Zip code, ZipCode or Postal code. For {quantity}: Qty."""
    words, wanted = _words(header), _words(name)
    if not words or not wanted or len(header) > _LONGEST:
        return False
    if words <= wanted or wanted <= words or _abbreviates(header, name) or _abbreviates(name, header):
        return True
    return is_misspelt(header, name) or any(
        is_misspelt(header, label) or set() < _words(label) <= words for label in labels
    )


def _words(text: str) -> set[str]:
    return set(map(fold_name, re.split(r"[\s_./()-]+|(?<=[a-z])(?=[A-Z])", text))) - {""}


def _abbreviates(short: str, long: str) -> bool:
    short, long = fold_name(short), fold_name(long)
    if len(short) < _SHORTEST or short[0] != long[0]:
        return False
    return long.startswith(short) or (
        not re.search("[aeiou]", short[1:]) and LCSseq.similarity(short, long) == len(short)
    )
