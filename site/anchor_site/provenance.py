"""Where the rows say that they were measured."""

from __future__ import annotations

from collections.abc import Sequence

from anchor.core.record import Row
from anchor_site.stats import natural_order

_FIELDS = ("version", "commit", "browser", "seed", "machine", "model")


def provenance(rows: Sequence[Row]) -> dict[str, list[str]]:
    """Every value that the rows give for each fact about a run."""
    return {
        name.capitalize(): sorted(map(str, {getattr(row, name) for row in rows} - {None, ""}), key=natural_order)
        for name in _FIELDS
    }
