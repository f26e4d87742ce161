"""The top of the report: the headline, and every suite in one table."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from anchor.core.record import Row
from anchor_site.facets import link_to
from anchor_site.names import ABLATIONS, ANCHOR, EXECUTORS, FIRST_CONTACT, PLAYWRIGHT
from anchor_site.sections import Line, Section, Table
from anchor_site.stats import by_contender, group_by

_MOST_CARDS = 6


@frozen
class Headline:
    """The latest round of first contact, which is the only figure that ANCHOR was not fitted to."""

    round: Table
    cards: Sequence[Line]
    applications: Sequence[str]

    @property
    def intervals_overlap(self) -> bool:
        rates = [line.score.success for line in self.cards]
        return len(rates) > 1 and max(rate.low for rate in rates) <= min(rate.high for rate in rates)


@frozen
class Overview:
    """One executor's first runs in each suite, and its false successes anywhere."""

    executor: str
    model: str | None
    cells: Sequence[Line | None]
    false_successes: int
    runs: int
    link: str


def headline_of(sections: Sequence[Section]) -> Headline | None:
    latest = next(
        (section.counted[0] for section in sections if section.suite == FIRST_CONTACT and section.counted), None
    )
    if not latest:
        return None
    # Whoever plugs in an executor has come to see it beside these two.
    guests = dict.fromkeys(line.who.executor for line in latest.lines if line.who.executor not in EXECUTORS)
    cards = list(filter(None, map(latest.first_run, (ANCHOR, PLAYWRIGHT, *guests)))) or latest.lines
    categories = {row.category for line in latest.lines for row in line.rows if row.category}
    return Headline(latest, cards[:_MOST_CARDS], sorted(name.rpartition(":")[2].strip() for name in categories))


def overview(sections: Sequence[Section], rows: Sequence[Row]) -> list[Overview]:
    """A line for each executor. One that was only ever run with models gets a line for each."""
    by_executor = group_by(rows, lambda row: row.executor)
    lines = []
    for who in by_contender(rows):
        runs = by_executor[who.executor]
        if who.run != 1 or who.executor in ABLATIONS or (who.model and not all(row.model for row in runs)):
            continue
        runs = [row for row in runs if row.model == who.model] if who.model else runs
        cells = [_cell(section, who.executor, who.model) for section in sections]
        false_successes = sum(row.false_success for row in runs)
        lines.append(Overview(who.executor, who.model, cells, false_successes, len(runs), link_to(runs)))
    return lines


def _cell(section: Section, executor: str, model: str | None) -> Line | None:
    lines = section.counted[0].lines if section.counted else ()
    return next((it for it in lines if (it.who.executor, it.who.model, it.who.run) == (executor, model, 1)), None)
