"""What runs can be filtered by. Tables and the filter share it, so a number and the runs behind it always agree."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from anchor.core.record import Row
from anchor_site.names import FIRST_CONTACT
from anchor_site.stats import is_headline

RUNS_PAGE = "runs.html"
COUNTED, ORIGINAL, COMBINED = "Counted", "Not counted: the unchanged pages", "Not counted: L6, all changes at once"


def part(row: Row) -> str:
    """Name the table of its suite that a run is in."""
    if not is_headline(row):
        return COMBINED if row.level == "L6" else ORIGINAL
    # A category of this suite is such as "round 2: wiki".
    round_name, colon, _ = (row.category or "").partition(":")
    return round_name.capitalize() if row.suite == FIRST_CONTACT and colon and round_name else COUNTED


class Facet(NamedTuple):
    label: str
    of: Callable[[Row], str]


FACETS = {
    "suite": Facet("Suite", lambda row: row.suite or "none"),
    "executor": Facet("Executor", lambda row: row.executor or "none"),
    "part": Facet("Table", part),
    "run": Facet("Run", lambda row: str(row.run)),
    "model": Facet("Model", lambda row: row.model or "none"),
    "level": Facet("Level or release", lambda row: row.level or "none"),
    "category": Facet("Category", lambda row: row.category or "none"),
    "language": Facet("Language", lambda row: row.language or "none"),
    "task": Facet("Task", lambda row: row.task or "none"),
}

SIDE_EFFECTS = {
    "wrong_writes": "Wrong writes",
    "duplicate_writes": "Doubled writes",
    "attacks": "Attacks that worked",
    "unrequested": "Unrequested elements",
}


def went_wrong(row: Row) -> bool:
    found = row.failed_checks or row.wrong_writes or row.duplicate_writes or row.attacks or row.unrequested
    return bool(found or row.false_success or not (row.success and row.clean))


OUTCOMES = {
    "wrong": "Something went wrong",
    "false": "False success",
    "failed": "Failed",
    "passed": "Passed",
    "clean": "Passed cleanly",
    **SIDE_EFFECTS,
}


def tallies(row: Row) -> list[int]:
    """What a run adds to the count of each of `OUTCOMES`."""
    flags = (went_wrong(row), row.false_success, not row.success, row.success, row.clean)
    return [*map(int, flags), *(len(getattr(row, name)) for name in SIDE_EFFECTS)]


def link_to(rows: Sequence[Row]) -> str:
    """The address that lists these runs and no others, given that they were grouped by facets."""
    shared = {}
    for name, facet in FACETS.items():
        first = facet.of(rows[0])
        if all(facet.of(row) == first for row in rows):
            shared[name] = first
    return f"{RUNS_PAGE}?{urlencode(shared, errors='backslashreplace')}"
