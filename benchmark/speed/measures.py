"""Each measure and its target."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import partial

from attrs import evolve

import anchor
from anchor_executors.engine import LearningAnchor
from benchmark.speed.courier import DEBOUNCE_MS, SCRIPTS, Courier, WrittenScript, book_pickup, dispatch
from benchmark.speed.figure import Figure
from benchmark.speed.roster import BUTTON, RENAMED_BUTTON, Roster
from benchmark.speed.script import PlainScript
from benchmark.speed.timing import Bench, Contender, WrongRun, peak_megabytes
from benchmark.suite import DEFAULT_SEED, Suite
from benchmark.suites import apps, resilience

USUAL_CONTROLS, MANY_CONTROLS = 90, 9_000
DJANGO_RELEASE = "5.2"
REPLAY_RATIO = 1.0
GUARDED_RATIO = 1.15
"""For the two pages that are built to cost an engine time."""
CROWDED_RATIO = 0.4
REPAIR_RATIO = 1.5
SAME_RATIO = 1.1
"""Two runs that do the same work differ by up to this much."""
TENFOLD_RATIO = 12.0
STOP_SECONDS = 3.0
IMPORT_SECONDS = 0.15

_ANCHOR, _SCRIPT = LearningAnchor("anchor"), PlainScript()
_DJANGO_RENAMED = {"#id_groups_add_link": "#id_groups_add"}
"""The suite's scripts are for the oldest release, and a script has to work to be timed."""
_IMPORT = """
import sys, time
began = time.perf_counter()
import anchor
print(time.perf_counter() - began, "playwright" in sys.modules)
"""


def _replays(
    bench: Bench,
    title: str,
    limit: float,
    tasks: Mapping[str, Callable[[], anchor.Task]],
    script: anchor.Executor = _SCRIPT,
) -> Iterator[Figure]:
    ours, theirs = {}, {}
    for name, prepare in tasks.items():
        try:
            samples = bench.rounds({each.name: _replay(bench, each, prepare) for each in (_ANCHOR, script)})
        except WrongRun as wrong:
            bench.failures.append(str(wrong))
        else:
            ours[name], theirs[name] = samples[_ANCHOR.name], samples[script.name]
    if ours:
        counted = f"{title}, {len(ours)} tasks" if len(tasks) > 1 else title
        yield Figure(title=counted, samples=ours, reference=theirs, reference_name="the script", limit=limit)


def _replay(bench: Bench, executor: anchor.Executor, prepare: Callable[[], anchor.Task]) -> Contender:
    saved = bench.learn(executor, prepare())
    return lambda: bench.seconds(executor, prepare(), saved)


def _tasks(suite: Suite, level: str, category: str | None = None) -> dict[str, Callable[[], anchor.Task]]:
    cases = [case for case in suite.cases() if case.level == level and category in (None, case.category)]
    return {case.task: partial(suite.prepare, case) for case in cases}


def fixtures(bench: Bench) -> Iterator[Figure]:
    with closing(resilience.create(DEFAULT_SEED)) as suite:
        yield from _replays(bench, "Replay of the unchanged fixtures", REPLAY_RATIO, _tasks(suite, "L0"))


def _with_script_updated(prepare: Callable[[], anchor.Task]) -> anchor.Task:
    task = prepare()
    script = [(action, _DJANGO_RENAMED.get(selector, selector), value) for action, selector, value in task.script]
    return evolve(task, script=tuple(script))


def django(bench: Bench) -> Iterator[Figure]:
    with closing(apps.create(DEFAULT_SEED)) as suite:
        tasks = {
            name: partial(_with_script_updated, it) for name, it in _tasks(suite, DJANGO_RELEASE, "django").items()
        }
        yield from _replays(bench, f"Replay on Django {DJANGO_RELEASE}", REPLAY_RATIO, tasks)


def crowded(bench: Bench) -> Iterator[Figure]:
    with closing(Roster()) as roster:
        tasks = {"roster": partial(roster.prepare, MANY_CONTROLS)}
        yield from _replays(bench, f"Replay with {MANY_CONTROLS:,} controls", CROWDED_RATIO, tasks)


def debounced(bench: Bench) -> Iterator[Figure]:
    with closing(Courier()) as courier:
        title, tasks = f"Replay with a {DEBOUNCE_MS} ms debounce", {"parcels": courier.prepare_dispatch}
        yield from _replays(bench, title, GUARDED_RATIO, tasks, WrittenScript(dispatch))


def cached(bench: Bench) -> Iterator[Figure]:
    with closing(Courier()) as courier:
        title, tasks = f"Replay with {SCRIPTS} cached scripts", {"pickups": courier.prepare_pickup}
        yield from _replays(bench, title, GUARDED_RATIO, tasks, WrittenScript(book_pickup))


def _on_roster(title: str, ours: list[float], name: str, theirs: list[float], limit: float, unit: str = "s") -> Figure:
    return Figure(
        title=title, samples={"roster": ours}, reference={"roster": theirs}, reference_name=name, limit=limit, unit=unit
    )


def repair(bench: Bench) -> Iterator[Figure]:
    with closing(Roster()) as roster:
        original, renamed = (partial(roster.prepare, USUAL_CONTROLS, button) for button in (BUTTON, RENAMED_BUTTON))
        saved = bench.learn(_ANCHOR, original())
        repaired = bench.copy(saved)
        bench.seconds(_ANCHOR, renamed(), repaired, recoveries=True)
        samples = bench.rounds(
            {
                "unchanged": lambda: bench.seconds(_ANCHOR, original(), saved),
                "renamed": lambda: bench.seconds(_ANCHOR, renamed(), bench.copy(saved), recoveries=True),
                "after": lambda: bench.seconds(_ANCHOR, renamed(), repaired),
            }
        )
    yield _on_roster(
        "A run with one renamed target", samples["renamed"], "unchanged", samples["unchanged"], REPAIR_RATIO
    )
    yield _on_roster("The run after that repair", samples["after"], "unchanged", samples["unchanged"], SAME_RATIO)


def scale(bench: Bench) -> Iterator[Figure]:
    """A replay looks only for its target, so the repair, which reads the whole page, is measured too."""
    many, fewer = MANY_CONTROLS, MANY_CONTROLS // 10
    with closing(Roster()) as roster:
        saved = {size: bench.learn(_ANCHOR, roster.prepare(size)) for size in (many, fewer)}

        def replay(size: int) -> float:
            return bench.seconds(_ANCHOR, roster.prepare(size), saved[size])

        def repairing(size: int) -> Contender:
            task = roster.prepare(size, RENAMED_BUTTON)
            return lambda: bench.seconds(_ANCHOR, task, bench.copy(saved[size]), recoveries=True)

        kinds: dict[tuple[str, str], Callable[[int], float]] = {
            ("Time of a replay", "s"): replay,
            ("Time of a repair", "s"): lambda size: repairing(size)(),
            ("Python's peak memory in a repair", "MB"): lambda size: peak_megabytes(repairing(size)),
        }
        for (what, unit), measure in kinds.items():
            samples = bench.rounds({"many": partial(measure, many), "fewer": partial(measure, fewer)})
            title = f"{what} at {many:,} controls"
            yield _on_roster(title, samples["many"], f"at {fewer:,}", samples["fewer"], TENFOLD_RATIO, unit)


def stopping(bench: Bench) -> Iterator[Figure]:
    with closing(Roster()) as roster:
        saved = bench.learn(_ANCHOR, roster.prepare(USUAL_CONTROLS))
        samples = bench.rounds({"roster": lambda: bench.seconds(_ANCHOR, roster.prepare(USUAL_CONTROLS, None), saved)})
    yield Figure(title="A run that stops because its last target is gone", samples=samples, limit=STOP_SECONDS)


def importing(bench: Bench) -> Iterator[Figure]:
    def once() -> float:
        seconds, has_playwright = subprocess.check_output([sys.executable, "-c", _IMPORT], text=True).split()
        if has_playwright == "True":
            raise WrongRun("import anchor imports Playwright")
        return float(seconds)

    yield Figure(
        title="import anchor, without Playwright", samples=bench.rounds({"import": once}), limit=IMPORT_SECONDS
    )


MEASURES: Mapping[str, Callable[[Bench], Iterator[Figure]]] = {
    "fixtures": fixtures,
    "django": django,
    "crowded": crowded,
    "debounced": debounced,
    "cached": cached,
    "repair": repair,
    "scale": scale,
    "stopping": stopping,
    "import": importing,
}
