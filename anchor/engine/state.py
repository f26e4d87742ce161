"""What the parts of the engine share during a run, and during one step."""

from __future__ import annotations

from typing import Any

from attrs import Factory, define

from anchor.automation.lock import Effect, Extracted, Learned
from anchor.automation.steps import Step
from anchor.browser.failures import Stop
from anchor.browser.tab import Tab
from anchor.browser.widgets.reading import Entry
from anchor.core.redaction import Redactor
from anchor.engine.guard import Guard
from anchor.engine.options import Options
from anchor.grounding.control import Clues, Control, Snapshot
from anchor.grounding.description import family
from anchor.grounding.memory import Memory
from anchor.grounding.outcome import Choice
from anchor.writes.shape import Entered

MOST_RETRIES = 2
PATIENCE_SECONDS = 1.5
"""How long a settled page gets to come up with something that a timer may still bring."""
LONG_PATIENCE_SECONDS = 5.0
"""The same for what a person or an earlier run has said will come: an `expect`, a learned write, a late target."""


@define(eq=False)
class StepRun:
    number: int
    key: str
    written: Step
    step: Step
    """With its parameters filled in."""
    learned: Learned | None
    data: tuple[str, ...] = ()
    """The parameter values in its target."""
    retries: list[dict[str, str]] = Factory(list)
    """What each retry did, by mechanism."""
    retry_is_open: bool = False
    excluded: set[tuple[int, int]] = Factory(set)
    status: str = "failed"
    choice: Choice | None = None
    snapshot: Snapshot | None = None
    """The whole page at the time of the choice; None if a narrow look was enough."""
    memory: Memory | None = None
    effect: Effect | None = None
    entry: Entry | None = None
    opener: Clues | None = None
    late: bool = False
    was_needless: bool = False
    """The page was in the wanted state already, so this run shows nothing of what the step sends."""
    extracted: Extracted | None = None
    may_have_happened: bool = False
    """A consequential action has been delivered and not yet verified."""
    saved_without_request: bool = False
    """A consequential action was followed by a socket frame or a change of storage."""

    @property
    def reference(self) -> str:
        """What the lock calls the value that this step enters."""
        target = self.written.target or self.written.selector or self.written.role or ""
        return f"{target} of {self.written.within}" if self.written.within else target

    def clicks(self, control: Control) -> bool:
        """Enter or Space on a button is a click too."""
        is_the_key = self.step.action == "press" and str(self.step.value).casefold().endswith(("enter", "space", " "))
        return self.step.action in ("click", "double_click") or (is_the_key and family(control.role) == "pressed")

    def can_recover(self, mechanism: str) -> bool:
        return len(self.retries) < MOST_RETRIES or (self.retry_is_open and self._combines(mechanism))

    def recover(self, mechanism: str, note: str) -> None:
        """Count a recovery. One retry may combine different mechanisms."""
        if not self.can_recover(mechanism):
            raise Stop(
                "action_error", f"still not done after {MOST_RETRIES} retries; the next would be to {mechanism}: {note}"
            )
        if not (self.retry_is_open and self._combines(mechanism)):
            self.retries.append({})
        self.retries[-1][mechanism] = note
        self.retry_is_open = True

    def _combines(self, mechanism: str) -> bool:
        return mechanism not in self.retries[-1] or mechanism == "reground"


@define
class Run:
    tab: Tab
    guard: Guard
    options: Options
    params: dict[str, str]
    """Parameters, and the texts extracted so far."""
    secrets: frozenset[str]
    redactor: Redactor
    origins: set[str] = Factory(set)
    """Where a secret may be typed."""
    targets: tuple[str, ...] = ()
    known_labels: frozenset[str] = frozenset()
    """The controls that verified runs have seen around any target."""
    checked_values: frozenset[str] = frozenset()
    """The steps whose values a learned write must carry."""
    writes_are_known: bool = False
    """The application is known to keep its state through writes, which the guard can hold."""
    works_by_requests: bool = False
    """Its steps are known to write or fetch, and to store nothing in the browser."""
    unlocked: dict[str, frozenset[tuple[int, int]]] = Factory(dict)
    """The label of each button that has unlocked a form, with the controls that came up then."""
    steps: list[StepRun] = Factory(list)
    pending: list[StepRun] = Factory(list)
    """Steps whose values are in the page and not yet submitted."""
    entered: list[Entered] = Factory(list)
    used_params: dict[str, str] = Factory(dict)
    row: frozenset[str] = frozenset()
    row_only: frozenset[str] = frozenset()
    outputs: dict[str, Any] = Factory(dict)
    warnings: list[str] = Factory(list)
