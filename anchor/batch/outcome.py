"""What became of one row."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from attrs import field, frozen

Status = Literal["done", "skipped", "failed", "unknown", "invalid", "pending"]
"""`invalid` rows were not run because of their own values; `pending` rows have not been run yet."""


@frozen
class Outcome:
    status: Status
    error: str | None = None
    outputs: Mapping[str, Any] = field(factory=dict)
    wrote: bool = False
    """The application accepted a write, or may have."""
    repairs: int = 0


def unknown(cause: str) -> Outcome:
    return Outcome("unknown", f"{cause}; it may have been entered", wrote=True)
