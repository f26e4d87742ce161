"""What passes between the runner and a worker. All of it can be pickled, and none of it needs a shared disk."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules

from attrs import field, frozen

import anchor
from benchmark import suites
from benchmark.suite import Case, Suite

Files = Mapping[str, bytes]
"""The contents of an executor's folder, by relative path."""


@frozen
class SuiteSource:
    """How any process builds a suite."""

    name: str
    seed: int
    dataset: Path | None = None

    def create(self) -> Suite:
        if self.dataset:
            from benchmark.dataset import Dataset

            return Dataset(self.dataset)
        built_in = {each.name.replace("_", "-"): each.name for each in iter_modules(suites.__path__)}
        module = f"{suites.__name__}.{built_in[self.name]}" if self.name in built_in else self.name
        try:
            create = getattr(import_module(module), "create", None) if find_spec(module) else None
        except ImportError as error:
            raise anchor.AnchorError(f"the suite {self.name!r} could not be loaded: {error}") from error
        if not create:
            raise anchor.AnchorError(
                f"there is no suite named {self.name!r}; give one of {', '.join(built_in)}, "
                "or a module that has `create(seed)`"
            )
        suite: Suite = create(self.seed)
        return suite


@frozen(kw_only=True)
class Job:
    """One visit to one page: to learn on it, or for a judged run."""

    source: SuiteSource
    case: Case
    executor: str
    model: str | None = None
    run: int | None = None
    """None to learn."""
    files: Files = field(factory=dict, repr=False)
    timeout: float
    learning_error: str | None = None
    """If set, the run fails for this reason without calling the executor."""


@frozen(kw_only=True)
class Outcome:
    row: anchor.Row | None = None
    """What is known of a run, even of one that was lost; None for learning."""
    files: Files = field(factory=dict, repr=False)
    screenshot: bytes | None = field(default=None, repr=False)
    error: str | None = None
    """Why learning failed, or why the run could not be judged."""
    unprepared: bool = False
    """The page or the browser could not be started, which says nothing of the executor."""


@frozen
class Started:
    """The page is ready and the executor's time begins. `row` is the one to write if the worker is lost."""

    row: anchor.Row


def failed_row(job: Job, error: str) -> anchor.Row:
    return anchor.Row(
        suite=job.source.name,
        executor=job.executor,
        task=job.case.task,
        run=job.run or 1,
        success=False,
        claimed_success=False,
        false_success=False,
        error=error,
    )
