"""What the report says about each suite."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import frozen

from anchor.core.record import Row
from anchor_site import charts, grid
from anchor_site.facets import link_to, part
from anchor_site.names import ABLATIONS, ANCHOR, FIRST_CONTACT, LEVELS, SUITES, Meaning
from anchor_site.stats import Contender, Score, by_contender, by_name, by_suite, headline, is_headline, score
from anchor_site.traps import KINDS, Kind

Figure = charts.Chart | grid.Grid

_FIGURES: dict[str, Sequence[Callable[[Sequence[Row]], Sequence[Figure]]]] = {
    FIRST_CONTACT: (charts.by_family, grid.by_release),
    "resilience": (charts.by_level, charts.by_language),
    "apps": (charts.by_family, grid.by_release),
    "traps": (charts.traps_and_twins,),
    "recovery": (charts.recovery_by_category, charts.adversarial_attempts, charts.mechanisms),
}


@frozen
class Line:
    """One executor's figures, and the address of the runs behind them."""

    who: Contender
    score: Score
    link: str
    rows: Sequence[Row]


@frozen
class Ablation:
    """How ANCHOR did without one of its parts."""

    line: Line
    lost: int
    """The tasks that pass with the part and fail without it."""
    lost_in: str | None
    """Their category, if they all have one."""


@frozen
class Table:
    name: str
    lines: Sequence[Line]
    tasks: int
    commits: Sequence[str]

    def first_run(self, executor: str) -> Line | None:
        """The executor's plainest line. Lines are in order, so it has a model only if all of them do."""
        return next((line for line in self.lines if (line.who.executor, line.who.run) == (executor, 1)), None)

    @property
    def ablations(self) -> list[Ablation]:
        full = self.first_run(ANCHOR)
        found = []
        for line in filter(None, map(self.first_run, ABLATIONS)):
            if full and full.who.model == line.who.model:
                lost = charts.lost_without(full.rows, line.rows)
                categories = {row.category for row in lost}
                only = categories.pop() if len(categories) == 1 else None
                found.append(Ablation(line, len({row.task for row in lost}), only))
        return found


@frozen
class Section:
    id: str
    suite: str
    meaning: Meaning | None
    counted: Sequence[Table]
    """One table, or one for each round with the latest first."""
    set_aside: Sequence[Table]
    levels: dict[str, Meaning]
    traps: dict[str, tuple[Kind, str]]
    """Each kind of trap, with the address of its runs."""
    figures: Sequence[Figure]

    @property
    def is_tuned(self) -> bool:
        return self.suite in SUITES and self.suite != FIRST_CONTACT


def sections(rows: Sequence[Row]) -> list[Section]:
    return [_section(number, suite, runs) for number, (suite, runs) in enumerate(by_suite(rows).items(), 1)]


def _section(number: int, suite: str, rows: Sequence[Row]) -> Section:
    levels = {row.level for row in rows}
    categories = by_name(rows, lambda row: row.category) if suite == "traps" else {}
    return Section(
        id=suite if suite in SUITES else f"suite-{number}",
        suite=suite,
        meaning=SUITES.get(suite),
        counted=_tables(headline(rows))[::-1],
        set_aside=_tables([row for row in rows if not is_headline(row)]),
        levels={level: meaning for level, meaning in LEVELS.items() if level in levels},
        traps={name: (KINDS[name], link_to(runs)) for name, runs in categories.items() if name in KINDS},
        figures=[figure for draw in _FIGURES.get(suite, _FIGURES["resilience"]) for figure in draw(rows)],
    )


def _tables(rows: Sequence[Row]) -> list[Table]:
    return [
        Table(
            name,
            [Line(who, score(runs), link_to(runs), runs) for who, runs in by_contender(group).items()],
            tasks=len({row.task for row in group}),
            commits=sorted({row.commit for row in group if row.commit}),
        )
        for name, group in by_name(rows, part).items()
    ]
