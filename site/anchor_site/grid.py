"""Real applications as grids of task by release, one grid for each executor."""

from __future__ import annotations

import math
from collections.abc import Sequence

from attrs import frozen

from anchor.core.record import Row
from anchor_site.cards import link_id
from anchor_site.charts import chunks, continued
from anchor_site.facets import RUNS_PAGE, link_to
from anchor_site.stats import Contender, by_contender, by_name, group_by, natural_order

# A larger grid is continued in another, which can go on another page.
_TASKS_IN_A_GRID = 30
_RELEASES_IN_A_GRID = 12
# As many columns as fit across a desktop page, beside the names of the tasks.
_COLUMNS_IN_A_BAND = 36
_NARROWEST_GRID = 5


@frozen
class Cell:
    mark: str
    """`pass`, `fail`, `false`, `mixed` or `none`."""
    text: str
    link: str = ""


@frozen
class Grid:
    title: str
    tasks: Sequence[str]
    releases: Sequence[str]
    originals: set[str]
    cells: dict[Contender, list[list[Cell]]]
    """For each executor, a line for each task with a cell for each release."""
    kind: str = "grid"
    note: str = "Tasks are saved on the faded release, which is not counted in the tables."

    @property
    def bands(self) -> list[Sequence[Contender]]:
        """The executors, in even groups that fit side by side."""
        fitting = _COLUMNS_IN_A_BAND // max(len(self.releases), _NARROWEST_GRID)
        count = math.ceil(len(self.cells) / fitting)
        return list(chunks(list(self.cells), math.ceil(len(self.cells) / count)))


def outcome(rows: Sequence[Row]) -> Cell:
    """Sum up the repeats of one row by the worst that happened."""
    if not rows:
        return Cell("none", "not run")
    passed = sum(row.success for row in rows)
    tally = f" ({passed}/{len(rows)} passed)" if len(rows) > 1 else ""
    link = link_to(rows) if len(rows) > 1 else f"{RUNS_PAGE}#{link_id(rows[0])}"
    if any(row.false_success for row in rows):
        return Cell("false", f"false success{tally}", link)
    if passed == len(rows):
        return Cell("pass", f"passed{tally}", link)
    return Cell("mixed", f"mixed{tally}", link) if passed else Cell("fail", f"failed{tally}", link)


def by_release(rows: Sequence[Row]) -> list[Grid]:
    return [grid for family, runs in by_name(rows, lambda row: row.category).items() for grid in _grids(family, runs)]


def _release(row: Row) -> str:
    return row.level or "other"


def _grids(family: str, rows: Sequence[Row]) -> list[Grid]:
    originals = {_release(row) for row in rows if row.original}
    releases = sorted({_release(row) for row in rows}, key=lambda name: (name not in originals, natural_order(name)))
    tasks = sorted({row.task for row in rows}, key=natural_order)
    runs = {
        contender: group_by(group, lambda row: (row.task, _release(row)))
        for contender, group in by_contender(rows).items()
    }
    grids: list[Grid] = []
    for some_tasks in chunks(tasks, _TASKS_IN_A_GRID):
        for some_releases in chunks(releases, _RELEASES_IN_A_GRID):
            cells = {
                contender: [[outcome(at.get((task, release), ())) for release in some_releases] for task in some_tasks]
                for contender, at in runs.items()
                if any((task, release) in at for task in some_tasks for release in some_releases)
            }
            if cells:
                title = continued(f"{family}: task by release", len(grids) + 1)
                grids.append(Grid(title, some_tasks, some_releases, originals, cells))
    return grids
