"""One row of a file, as a reader hands it over."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import field, frozen


@frozen
class Line:
    number: int
    """The row's number as a spreadsheet shows it, from 1."""
    cells: Sequence[str]
    hidden: bool = False
    faults: Mapping[int, str] = field(factory=dict)
    """By position, why a cell cannot be read as it is shown."""
    merged_from: int | None = None
    """The first row above with which this one shares a cell."""
    former_number: int | None = None
    former_cells: Sequence[str] | None = None
    """The number and the cells as release 0.1 read them, which is how its journals know the row."""
