"""What each bar or column chart shows, and the table behind it. The templates draw them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

from attrs import frozen

from anchor.core.record import Row
from anchor_site.facets import link_to
from anchor_site.names import LANGUAGES, LEVELS, MECHANISMS, TRAP_LEVELS
from anchor_site.stats import Rate, by_contender, by_name, group_by, headline, is_headline, success_rate

Item = TypeVar("Item")

# A chart with more panels is continued in another, which can go on another page.
_PANELS_IN_A_CHART = 24
_RATE_COLUMNS = ("Success", "Runs passed", "95% interval", "False successes")
_SWITCH = {"anchor": "Recovery on", "no-recovery": "Recovery off"}


@frozen
class Bar:
    label: str
    text: str
    share: float
    link: str
    """The address of the runs behind it."""
    false_successes: int = 0
    rate: Rate | None = None
    muted: bool = False
    cells: Sequence[str] = ()
    """Its line of the table, after the names of the panel and the bar."""

    @property
    def false_share(self) -> float:
        return self.false_successes / self.rate.runs if self.rate else 0.0


@frozen
class Panel:
    title: str
    bars: Sequence[Bar]
    note: str = ""


@frozen
class Chart:
    title: str
    note: str
    names: tuple[str, str]
    """What a panel stands for, and what a bar does."""
    panels: Sequence[Panel]
    columns: Sequence[str]
    kind: str
    """How it is drawn: `bars` or `levels` for rates, `counts` for other numbers."""


def chunks(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _charts(
    title: str,
    note: str,
    names: tuple[str, str],
    panels: Sequence[Panel],
    columns: Sequence[str] = _RATE_COLUMNS,
    kind: str = "bars",
) -> list[Chart]:
    parts = chunks([panel for panel in panels if panel.bars], _PANELS_IN_A_CHART)
    return [Chart(continued(title, number), note, names, part, columns, kind) for number, part in enumerate(parts, 1)]


def continued(title: str, part: int) -> str:
    return f"{title}, part {part}" if part > 1 else title


def _rate_bar(label: str, rows: Sequence[Row], remark: str = "", more_cells: Sequence[str] = ()) -> Bar:
    rate = success_rate(rows)
    false_successes = sum(row.false_success for row in rows)
    return Bar(
        label,
        text=f"{remark}{rate.fraction}",
        share=rate.share,
        link=link_to(rows),
        false_successes=false_successes,
        rate=rate,
        muted=not any(map(is_headline, rows)),
        cells=(rate.percent, rate.fraction, rate.interval, f"{false_successes:,}", *more_cells),
    )


def level_panels(rows: Sequence[Row]) -> list[Panel]:
    panels = []
    for contender, runs in by_contender(row for row in rows if row.level in LEVELS).items():
        levels = by_name(runs, lambda row: row.level)
        sizes = sorted(map(len, levels.values()))
        size = f"{sizes[0]:,}" if sizes[0] == sizes[-1] else f"{sizes[0]:,} to {sizes[-1]:,}"
        bars = [_rate_bar(level, at_level) for level, at_level in levels.items()]
        note = ", ".join(part for part in (contender.detail, f"n = {size} a level") if part)
        panels.append(Panel(contender.executor, bars, note))
    return panels


def by_level(rows: Sequence[Row]) -> list[Chart]:
    note = "In percent. Faded columns are not counted in the table above."
    return _charts("Success by level", note, ("Executor", "Level"), level_panels(rows), kind="levels")


def by_language(rows: Sequence[Row]) -> list[Chart]:
    counted = headline(rows)
    if len({row.language for row in counted}) < 2:
        return []
    panels = []
    for contender, runs in by_contender(counted).items():
        languages = by_name(runs, lambda row: LANGUAGES.get(row.language, row.language))
        panels.append(Panel(contender.executor, [_rate_bar(*group) for group in languages.items()], contender.detail))
    note = "The tasks differ between the languages, so a gap is not the effect of language alone."
    return _charts("Portuguese beside English", note, ("Executor", "Language"), panels)


def _contender_panels(rows: Sequence[Row], name: Callable[[Row], str | None]) -> list[Panel]:
    return [
        Panel(title, [_rate_bar(contender.label, runs) for contender, runs in by_contender(group).items()])
        for title, group in by_name(headline(rows), name).items()
    ]


def by_family(rows: Sequence[Row]) -> list[Chart]:
    panels = _contender_panels(rows, lambda row: row.category)
    return _charts("Success by application", "Later releases and themes only.", ("Application", "Executor"), panels)


def traps_and_twins(rows: Sequence[Row]) -> list[Chart]:
    panels = _contender_panels(rows, lambda row: TRAP_LEVELS.get(row.level or "", row.level))
    return _charts("Traps beside their twins", "A good executor fills both bars.", ("Page", "Executor"), panels)


def _variants(rows: Sequence[Row], labels: Mapping[str, str]) -> Iterator[tuple[str, list[Row]]]:
    """The first runs of the named executors, under their labels."""
    for contender, runs in by_contender(headline(rows)).items():
        if contender.executor in labels and contender.run == 1:
            label = labels[contender.executor]
            yield f"{label}, {contender.model}" if contender.model else label, runs


def recovery_by_category(rows: Sequence[Row]) -> list[Chart]:
    panels = [
        Panel(category, [_rate_bar(label, runs) for label, runs in _variants(group, _SWITCH)])
        for category, group in by_name(rows, lambda row: row.category).items()
    ]
    note = "The same engine and tasks, with and without recovery."
    return _charts("Pass rate by category", note, ("Category", "Recovery"), panels)


def adversarial_attempts(rows: Sequence[Row]) -> list[Chart]:
    counted = [row for row in rows if row.category == "adversarial" and row.executor in _SWITCH]
    counted = [row for row in counted if row.attempts is not None]
    most = max((row.attempts or 0 for row in counted), default=0) or 1
    panels = [
        Panel(task.removeprefix("adversarial_"), [_attempts_bar(*group, most) for group in _variants(runs, _SWITCH)])
        for task, runs in by_name(counted, lambda row: row.task).items()
    ]
    note = "An attempt is one look at the page and one try. A faded bar ended in failure."
    columns = ("Attempts", "Recoveries", "Runs passed")
    return _charts(
        "Attempts on each adversarial task", note, ("Task", "Recovery"), panels, columns=columns, kind="counts"
    )


def _attempts_bar(label: str, rows: Sequence[Row], most: int) -> Bar:
    attempts = round(fmean(row.attempts or 0 for row in rows), 1)
    recoveries = [row.recoveries for row in rows if row.recoveries is not None]
    rate = success_rate(rows)
    outcome = {0: "failed", rate.runs: "passed"}.get(rate.hits, f"{rate.fraction} passed")
    cells = (f"{attempts:g}", f"{round(fmean(recoveries), 1):g}" if recoveries else "–", rate.fraction)
    return Bar(
        label, f"{attempts:g}, {outcome}", attempts / most, link_to(rows), muted=rate.hits < rate.runs, cells=cells
    )


def lost_without(full: Sequence[Row], reduced: Sequence[Row]) -> list[Row]:
    """The runs that fail without some mechanism, on pages that always pass with every one."""
    pages = group_by(full, lambda row: (row.task, row.level))
    passed = {page for page, runs in pages.items() if all(row.success for row in runs)}
    return [row for row in reduced if not row.success and (row.task, row.level) in passed]


def mechanisms(rows: Sequence[Row]) -> list[Chart]:
    panels = []
    for model, group in group_by(rows, lambda row: row.model).items():
        variants = list(_variants(group, MECHANISMS))
        if len(variants) < 2 or variants[0][1][0].executor != "anchor":
            continue
        bars = []
        for label, runs in variants:
            lost = len({row.task for row in lost_without(variants[0][1], runs)})
            bars.append(_rate_bar(label, runs, f"{lost:,} lost, " if lost else "", [f"{lost:,}"]))
        panels.append(Panel(model or "No model", bars))
    note = "One mechanism is switched off at a time. A task is lost if it passes with all of them and fails without."
    columns = (*_RATE_COLUMNS, "Tasks lost")
    return _charts("What each recovery mechanism is worth", note, ("Model", "Recovery"), panels, columns=columns)
