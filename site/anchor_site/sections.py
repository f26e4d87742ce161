"""What the report says about each suite."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from attrs import frozen

from anchor.core.record import Row
from anchor_site import charts, grid
from anchor_site.names import SUITES
from anchor_site.stats import Contender, Score, by_name, by_suite, headline, is_headline, natural_order, scores

Figure = charts.Chart | grid.Grid

_FIGURES: dict[str, Sequence[Callable[[Sequence[Row]], Sequence[Figure]]]] = {
    "resilience": (charts.by_level, charts.by_language),
    "apps": (charts.by_family, grid.by_release),
    "traps": (charts.traps_and_twins,),
    "recovery": (charts.recovery_by_category, charts.adversarial_attempts, charts.mechanisms),
}
# A run on less than this share of the largest one's rows is a sample, and may have drawn the easy ones.
_RANKED_SHARE = 0.5
_LEVELS_NAMED = 5


@frozen
class Standing:
    """The executors that share the best or the worst figure."""

    contenders: Sequence[Contender]
    score: Score


@frozen
class Answer:
    best: Standing
    worst: Standing | None
    most_false: Standing | None
    leaves_out_samples: bool


@frozen
class Section:
    id: str
    suite: str
    title: str
    about: str
    scope: str
    scores: dict[Contender, Score]
    set_aside: dict[str, dict[Contender, Score]]
    figures: Sequence[Figure]


def sections(rows: Sequence[Row]) -> list[Section]:
    return [_section(number, suite, runs) for number, (suite, runs) in enumerate(by_suite(rows).items(), 1)]


def _section(number: int, suite: str, rows: Sequence[Row]) -> Section:
    title, about = SUITES.get(suite, (suite, ""))
    counted = headline(rows)
    aside = by_name((row for row in rows if not is_headline(row)), _why_set_aside)
    return Section(
        id=suite if suite in SUITES else f"suite-{number}",
        suite=suite,
        title=title,
        about=about,
        scope=_scope(counted),
        scores=scores(counted),
        set_aside={name: scores(runs) for name, runs in aside.items()},
        figures=[figure for draw in _FIGURES.get(suite, _FIGURES["resilience"]) for figure in draw(rows)],
    )


def _why_set_aside(row: Row) -> str:
    return "L6, all changes at once" if row.level == "L6" else "Original pages"


def _scope(rows: Sequence[Row]) -> str:
    tasks = len({row.task for row in rows})
    levels = sorted({row.level for row in rows if row.level}, key=natural_order)
    where = ", ".join(levels) if len(levels) <= _LEVELS_NAMED else f"{len(levels):,} versions"
    return f"{tasks:,} task{'s' * (tasks != 1)}" + (f" · {where}" if levels else "")


def answer(scored: Mapping[Contender, Score]) -> Answer | None:
    """Who does the task most and least often, and who most often claims to have when it has not."""
    if not scored:
        return None
    most_runs = max(score.success.runs for score in scored.values())
    ranked = {who: score for who, score in scored.items() if score.success.runs >= most_runs * _RANKED_SHARE}
    best = _standing(ranked, lambda score: (score.success.share, -score.false_share, score.success.runs))
    worst = _standing(ranked, lambda score: (-score.success.share, score.false_share, score.success.runs))
    most_false = _standing(scored, lambda score: (score.false_share, score.success.runs))
    return Answer(
        best,
        worst if worst.score.success.share < best.score.success.share else None,
        most_false if most_false.score.false_successes else None,
        leaves_out_samples=len(ranked) < len(scored),
    )


def _standing(scored: Mapping[Contender, Score], merit: Callable[[Score], tuple[float, ...]]) -> Standing:
    top = max(scored.values(), key=merit)
    return Standing([who for who, score in scored.items() if merit(score) == merit(top)], top)
