"""What the journal keeps of a row in order to know it under another spelling. It holds digests, and no values."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence

from attrs import astuple, frozen

from anchor.batch.spellings import PADDED, Meaning, meaning_of

# With 64 bits, a million rows collide about once in forty million batches.
ID_DIGITS = 16
CELL_DIGITS = 8


@frozen
class CellLikeness:
    style: str
    readings: Sequence[str]

    def matches(self, other: CellLikeness) -> bool:
        if self.style and self.style == other.style:
            return self.readings[0] == other.readings[0]
        return not set(self.readings).isdisjoint(other.readings)

    def has_more_zeros(self, other: CellLikeness) -> bool:
        return self.matches(other) and self._padded_width() > other._padded_width()

    def _padded_width(self) -> int:
        return int(self.style.removeprefix(PADDED)) if self.style.startswith(PADDED) else 0


@frozen
class Likeness:
    gist: str
    """Finds the few rows that are worth comparing."""
    known_by: Sequence[CellLikeness]
    """The cells that the row's id is made of."""
    compared: Sequence[CellLikeness]
    """The cells in which an edit is noticed; none if an older release entered the row."""

    def is_twin(self, other: Likeness) -> bool:
        return all(mine.matches(theirs) for mine, theirs in zip(self.known_by, other.known_by, strict=True))

    def has_more_zeros(self, other: Likeness) -> bool:
        pairs = zip([*self.known_by, *self.compared], [*other.known_by, *other.compared], strict=False)
        return any(mine.has_more_zeros(theirs) for mine, theirs in pairs)

    def dump(self) -> str:
        return json.dumps(astuple(self)[1:], separators=(",", ":"))

    @classmethod
    def parse(cls, gist: str, text: str) -> Likeness:
        return cls(gist, *([CellLikeness(*cell) for cell in cells] for cells in json.loads(text)))


def likeness_of(known_by: Sequence[str], compared: Sequence[str]) -> Likeness:
    meanings = {text: meaning_of(text) for text in {*known_by, *compared}}
    gist = digest([meanings[text].gist for text in known_by], ID_DIGITS)
    return Likeness(gist, *([_cell(meanings[text]) for text in texts] for texts in (known_by, compared)))


def digest(value: object, digits: int = CELL_DIGITS) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:digits]


def _cell(meaning: Meaning) -> CellLikeness:
    return CellLikeness(meaning.style, [digest(reading) for reading in meaning.readings])
