"""Runs executors on benchmark suites, and writes runs.jsonl and a report."""

from __future__ import annotations

import argparse
import math
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from tqdm import tqdm

import anchor
import anchor_site
from anchor.models.profiles import load_profiles
from anchor.models.spec import parse_spec
from benchmark.runner.cluster import cluster_lanes
from benchmark.runner.jobs import Outcome, SuiteSource
from benchmark.runner.planning import Selection, Trial, plan
from benchmark.runner.processes import LocalLane
from benchmark.runner.provenance import publishable
from benchmark.runner.results import Results, new_folder, open_results
from benchmark.runner.scheduling import Lane, Schedule
from benchmark.runner.summary import summary_table
from benchmark.suite import DEFAULT_SEED

DEFAULT_SUITES = ("resilience", "recovery")
DEFAULT_TIMEOUT = 120
# A small model on a processor takes minutes for one task.
MODEL_TIMEOUT = 1200
# Each worker has a browser and may have an application, so memory runs out before cores do.
_MOST_DEFAULT_WORKERS = 4
EXIT_INCOMPLETE, EXIT_BAD_INPUT, EXIT_INTERRUPTED = 1, 2, 130


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmark.run", description=__doc__, allow_abbrev=False)

    def several(*flags: str, help: str, metavar: str = "NAME") -> None:
        parser.add_argument(*flags, nargs="+", action="extend", default=[], metavar=metavar, help=help)

    parser.add_argument("--out", type=Path, metavar="DIR", help="for the rows and the report (default: new, in out/)")
    several(
        "--suite",
        help="resilience, recovery, traps, apps, first-contact, or a module of your own (default: the first two)",
    )
    parser.add_argument("--dataset", type=Path, metavar="DIR", help="a suite in the layout of ANCHOR-Bench")
    several("--executors", help="default: each suite's own choice")
    several("--task", metavar="ID", help="only these tasks; * matches any text")
    several("--level", help="only these levels or releases")
    several("--language", metavar="CODE", help="only these languages")
    several("--model", help="models, or names in --profiles, for the executors that take one")
    parser.add_argument("--profiles", type=Path, metavar="FILE", help="named models; all run unless --model chooses")
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED, metavar="N", help="builds another set of pages")
    parser.add_argument("--repeat", type=_count, default=1, metavar="N", help="measure every row N times")
    parser.add_argument("--resume", action="store_true", help="add the rows that runs.jsonl does not have yet")
    parser.add_argument("--workers", type=_count, metavar="N", help="default: one for each core, up to four")
    parser.add_argument("--cluster", metavar="ADDRESS", help="run on the workers of this Dask scheduler")
    parser.add_argument(
        "--timeout",
        type=_seconds,
        metavar="SECONDS",
        help=f"an executor's time for one run (default: {DEFAULT_TIMEOUT}, or {MODEL_TIMEOUT} with a model)",
    )
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
    return float(text)


def main(arguments: Sequence[str] | None = None, rows: Sequence[tuple[str, str]] = ()) -> int:
    options = build_parser().parse_args(arguments, argparse.Namespace(rows=rows))
    try:
        return _run(options)
    except anchor.AnchorError as error:
        _notify(f"error: {error}")
        return EXIT_BAD_INPUT
    except KeyboardInterrupt:
        _notify("interrupted; the finished rows are saved, and the same command with --resume does the rest")
        return EXIT_INTERRUPTED


def _run(options: argparse.Namespace) -> int:
    if options.resume and not options.out:
        raise anchor.AnchorError("--resume needs --out, with the folder of the run to continue")
    registry = anchor.load_executors()
    for problem in registry.problems.values():
        _notify(f"warning: {problem}")
    selection = _selection(options)
    trials = plan(selection, registry, _notify)
    timeout = options.timeout or (MODEL_TIMEOUT if selection.models else DEFAULT_TIMEOUT)
    if not options.out:
        options.out = new_folder()
        _notify(f"writing to {options.out}")
    with open_results(options.out, resume=options.resume) as results, _lanes(options) as lanes:
        _measure(trials, lanes, results, timeout)
        if results.rows:
            print(summary_table(results.rows))
        if missing := sum(len(results.missing_runs(trial)) for trial in trials):
            _notify(f"{missing} rows could not be measured; once the cause is gone, add --resume")
        if results.rows:
            anchor_site.build([results.path], options.out)
            print(f"\nReport: {(options.out / 'index.html').resolve()}")
    return EXIT_INCOMPLETE if missing else 0


def _selection(options: argparse.Namespace) -> Selection:
    names = _split(options.suite) or (() if options.dataset else DEFAULT_SUITES)
    sources = [SuiteSource(name, options.seed) for name in dict.fromkeys(names)]
    if options.dataset:
        sources.append(SuiteSource("dataset", options.seed, options.dataset.resolve()))
    return Selection(
        sources=sources,
        executors=_split(options.executors),
        tasks=_split(options.task),
        levels=[f"L{level}" if level.isdecimal() else level for level in _split(options.level)],
        languages=_split(options.language),
        rows=options.rows,
        models=_models(options.model, options.profiles),
        profiles=publishable(options.profiles) if options.profiles else None,
        repeat=options.repeat,
    )


def _split(words: Sequence[str]) -> list[str]:
    return [part for word in words for part in word.split(",") if part]


def _models(named: Sequence[str], profiles_file: Path | None) -> dict[str, str]:
    if not profiles_file:
        for model in named:
            parse_spec(model)
        return {model: model for model in named}
    profiles = load_profiles(profiles_file)
    if unknown := [name for name in named if name not in profiles]:
        raise anchor.AnchorError(f"{profiles_file} has no profile {unknown[0]!r}; it has: {', '.join(profiles)}")
    return {name: profiles[name] for name in named or profiles}


def _lanes(options: argparse.Namespace) -> AbstractContextManager[Sequence[Lane]]:
    if options.cluster:
        return cluster_lanes(options.cluster, options.workers)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return nullcontext([LocalLane() for _ in range(options.workers or min(cores, _MOST_DEFAULT_WORKERS))])


def _measure(trials: Sequence[Trial], lanes: Sequence[Lane], results: Results, timeout: float) -> None:
    total = sum(trial.runs for trial in trials)
    missing = sum(len(results.missing_runs(trial)) for trial in trials)
    causes = set()
    # A log file gets a line now and then, not an animation.
    interval = 0.2 if sys.stderr.isatty() else 15
    with tqdm(total=total, initial=total - missing, unit="row", smoothing=0.05, mininterval=interval) as progress:

        def report(trial: Trial, run: int, outcome: Outcome) -> None:
            # Run 1 is repeated to give a missing run 2 its start, but not written twice.
            if run not in results.missing_runs(trial):
                return
            if outcome.row:
                results.add(trial, outcome.row, outcome.screenshot)
            elif outcome.error not in causes:
                causes.add(outcome.error)
                _notify(f"not measured: {trial.suite} {trial.case.task} {trial.case.level or ''}: {outcome.error}")
            progress.update()

        Schedule([trial for trial in trials if results.missing_runs(trial)], timeout, report).run(lanes)


def _notify(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main())
