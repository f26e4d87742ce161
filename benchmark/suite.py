"""What the runner needs from a suite."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from attrs import frozen

import anchor

DEFAULT_SEED = 1

_PACKAGED_PAGES = Path(__file__).parent / "pages"
_CHECKOUT_PAGES = Path(__file__).parent.parent / "pages"
PAGES = _PACKAGED_PAGES if _PACKAGED_PAGES.is_dir() else _CHECKOUT_PAGES


@frozen
class Case:
    """Names one task on one version of its page. It is cheap to list and to send to a worker."""

    task: str
    level: str | None
    language: str
    category: str | None = None


class Suite(Protocol):
    """Each worker process builds its own, from `benchmark.suites.NAME.create(seed)`."""

    name: str
    executors: tuple[str, ...]
    """The executors to run when none are named."""

    def cases(self) -> Sequence[Case]:
        """List the rows to measure, without starting anything."""

    def original(self, case: Case) -> Case | None:
        """Name the page that executors learn this task on, if there is one."""

    def prepare(self, case: Case) -> anchor.Task:
        """Start what the case needs, reset its state, and return the task with a live address."""

    def close(self) -> None:
        """Stop all that `prepare` started."""
