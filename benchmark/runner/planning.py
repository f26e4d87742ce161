"""Turns what was asked for into the list of trials to run."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import product

from attrs import frozen

import anchor
from anchor.core.registry import Registry
from benchmark.runner.jobs import SuiteSource
from benchmark.runner.provenance import publishable
from benchmark.suite import Case

RowKey = tuple[str, str, str | None, str, str | None, str, int, int, int | None]


@frozen(kw_only=True)
class Selection:
    sources: Sequence[SuiteSource]
    executors: Sequence[str] = ()
    """Empty for each suite's own choice."""
    tasks: Sequence[str] = ()
    levels: Sequence[str] = ()
    languages: Sequence[str] = ()
    rows: Sequence[tuple[str, str]] = ()
    """If any, only these pairs of a task and a level."""
    models: Mapping[str, str]
    """Model strings, by the name that rows carry."""
    profiles: str | None = None
    """The name of the file that the models came from."""
    repeat: int = 1


@frozen(kw_only=True)
class Trial:
    """One executor on one case: a row for each of its runs."""

    source: SuiteSource
    suite: str
    case: Case
    original: Case | None
    executor: str
    learns: bool
    runs: int
    model_name: str | None
    model: str | None
    profiles: str | None
    repeat: int

    def key(self, run: int) -> RowKey:
        place = (self.case.task, self.case.level, self.case.language)
        return (self.suite, self.executor, self.model_name, *place, run, self.repeat, self.source.seed)

    @property
    def rerun(self) -> str:
        source = self.source
        words = ["--dataset", publishable(source.dataset)] if source.dataset else ["--suite", source.name]
        words += ["--executors", self.executor, "--task", self.case.task]
        words += ["--level", self.case.level] if self.case.level else []
        words += ["--language", self.case.language, "--seed", str(source.seed)]
        words += ["--model", self.model_name] if self.model_name else []
        words += ["--profiles", self.profiles] if self.model_name and self.profiles else []
        return shlex.join(["python", "-m", "benchmark.run", *words])


def key_of(row: anchor.Row) -> RowKey:
    return (row.suite, row.executor, row.model, row.task, row.level, row.language, row.run, row.repeat, row.seed)


def plan(selection: Selection, registry: Registry, notify: Callable[[str], None]) -> list[Trial]:
    """List the trials. A filter that matches nothing is an error; an executor that cannot run is a notice."""
    suites = {source: source.create() for source in selection.sources}
    try:
        listed = {source: list(suite.cases()) for source, suite in suites.items()}
        _check_filters(selection, [case for cases in listed.values() for case in cases])
        wanted = {
            source: list(dict.fromkeys(selection.executors or suite.executors)) for source, suite in suites.items()
        }
        names = dict.fromkeys(name for names in wanted.values() for name in names)
        usable = dict(_usable(list(names), selection, registry, notify))
        trials = [
            Trial(
                source=source,
                suite=suite.name,
                case=case,
                original=suite.original(case),
                executor=name,
                learns=callable(getattr(usable[name], "learn", None)),
                runs=getattr(usable[name], "runs", 1),
                model_name=model,
                model=selection.models[model] if model else None,
                profiles=selection.profiles,
                repeat=repeat,
            )
            for source, suite in suites.items()
            for repeat, case, name in product(range(1, selection.repeat + 1), listed[source], wanted[source])
            if name in usable and _is_selected(case, selection)
            for model in _models_for(usable[name], selection)
        ]
    finally:
        for suite in suites.values():
            suite.close()
    if not trials:
        raise anchor.AnchorError("there is nothing to run: no task fits all the filters, or every executor was skipped")
    return trials


def _usable(
    names: Sequence[str], selection: Selection, registry: Registry, notify: Callable[[str], None]
) -> Iterator[tuple[str, anchor.Executor]]:
    for name in names:
        if name not in registry.executors and (name in registry.problems or not selection.executors):
            notify(f"skipping {name}: its plugin did not load")
            continue
        executor = registry.get(name)
        if reason := getattr(executor, "unavailable", None):
            notify(f"skipping {name}: {reason}")
        elif getattr(executor, "needs_model", False) and not selection.models:
            notify(f"skipping {name}: it needs a model; give --model or --profiles")
        else:
            yield name, executor


def _models_for(executor: anchor.Executor, selection: Selection) -> Sequence[str | None]:
    takes_one = getattr(executor, "needs_model", False) or getattr(executor, "uses_model", False)
    return list(selection.models) if takes_one and selection.models else [None]


def _fits(value: str | None, pattern: str) -> bool:
    return value is not None and (value == pattern or fnmatchcase(value.lower(), pattern.lower()))


def _filters(selection: Selection) -> dict[str, Sequence[str]]:
    return {"task": selection.tasks, "level": selection.levels, "language": selection.languages}


def _is_selected(case: Case, selection: Selection) -> bool:
    is_listed = not selection.rows or (case.task, case.level) in selection.rows
    return is_listed and all(
        not patterns or any(_fits(getattr(case, name), pattern) for pattern in patterns)
        for name, patterns in _filters(selection).items()
    )


def _check_filters(selection: Selection, cases: Sequence[Case]) -> None:
    for name, patterns in _filters(selection).items():
        known = list(dict.fromkeys(filter(None, (getattr(case, name) for case in cases))))
        for pattern in patterns:
            if not any(_fits(value, pattern) for value in known):
                raise anchor.AnchorError(f"--{name} {pattern} matches nothing; there are: {', '.join(known) or 'none'}")
