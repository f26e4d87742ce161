"""The ways in which an action on a page does not go ahead."""

from __future__ import annotations

from collections.abc import Sequence

from anchor.grounding.outcome import Candidate

NOTHING_TO_SEE = ("page_unresponsive", "browser_closed")
"""After a stop with one of these codes, the page cannot be looked at."""


class Stop(Exception):
    """The run ends here. `unknown` means that the step may have happened."""

    def __init__(self, code: str, message: str, *, unknown: bool = False, candidates: Sequence[Candidate] = ()) -> None:
        super().__init__(message)
        self.code, self.message, self.unknown, self.candidates = code, message, unknown, tuple(candidates)


class Stale(Exception):
    """The observed node has left the page, and nothing was done to it."""


class Unreachable(Exception):
    """The node is there, but is covered, hidden, disabled or moving. Nothing was done to it."""

    def __init__(self, problem: str, overlay: tuple[int, int] | None = None) -> None:
        super().__init__(problem)
        self.problem, self.overlay = problem, overlay
