"""The values that the stages of a step hand to each other."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from attrs import Factory, define, field, fields, frozen

from anchor.automation.lock import Destination, Effect, Extracted, Learned, Place
from anchor.automation.outline import Position
from anchor.automation.steps import Step
from anchor.browser.failures import Stop
from anchor.browser.tab import Node, Tab
from anchor.browser.watch import Watch
from anchor.browser.widgets.reading import Entry
from anchor.core.redaction import Redactor
from anchor.engine.events import Events
from anchor.engine.guard import Guard
from anchor.engine.options import Options
from anchor.grounding.control import Clues, Control, Snapshot
from anchor.grounding.description import family
from anchor.grounding.outcome import Choice
from anchor.language.likeness import SAME_MEANING, likeness
from anchor.writes.policy import Permit
from anchor.writes.surroundings import Entered

if TYPE_CHECKING:
    from anchor.engine.destinations import Drop
    from anchor.engine.reading.sources import Source

MOST_RETRIES = 2


@frozen(kw_only=True, slots=False)
class Tools:
    """What a run works with."""

    tab: Tab
    guard: Guard
    options: Options
    redactor: Redactor
    events: Events
    lock: Mapping[str, Learned]


@frozen
class Planned:
    """A step as written, with its lock key and its place in the file."""

    step: Step
    key: str
    position: Position | None = None
    in_loop: bool = False


@frozen(kw_only=True, slots=False)
class Bound:
    """A step with its values."""

    number: int
    key: str
    written: Step
    step: Step
    """With its parameters filled in."""
    learned: Learned | None = None
    data: tuple[str, ...] = ()
    """The parameter values in its target."""
    position: Position | None = None
    """Where it is in the file. `number` counts the steps that were made, with each round of a loop."""
    in_loop: bool = False

    @property
    def at(self) -> Position:
        return self.position or Position(self.number)

    @property
    def reference(self) -> str:
        """What the lock calls the value that this step enters."""
        target = self.written.target or self.written.selector or self.written.role or ""
        return f"{target} of {self.written.within}" if self.written.within else target

    @property
    def has_learned_writes(self) -> bool:
        return self.learned is not None and any(not shape.optional for shape in self.learned.writes)

    def is_sure_of(self, field: Choice | None) -> bool:
        """Whether it is the step's own field by its label, so that its value may travel under another name."""
        if field is None or not field.repaired:
            return True
        memory = self.learned.memory if self.learned else None
        return memory is not None and likeness(memory.target.label, field.control.label) >= SAME_MEANING

    def clicks(self, control: Control) -> bool:
        """Enter or Space on a button is a click too."""
        is_the_key = self.step.action == "press" and str(self.step.value).casefold().endswith(("enter", "space", " "))
        return self.step.action in ("click", "double_click") or (is_the_key and family(control.role) == "pressed")


@frozen(kw_only=True)
class Record:
    """A step that has ended."""

    bound: Bound
    status: Literal["done", "skipped", "failed", "unknown"]
    proof: str | None = None
    retries: tuple[Mapping[str, str], ...] = ()
    choice: Choice | None = None
    snapshot: Snapshot | None = None
    seen: Mapping[str, Any] = field(factory=dict, repr=False)
    """What the page said was around the control."""
    effect: Effect | None = None
    entry: Entry | None = None
    opener: Clues | None = None
    place: Place | None = None
    late: bool = False
    was_needless: bool = False
    """The page was in the wanted state already, so this run shows nothing of what the step sends."""
    extracted: Extracted | None = None
    destination: Destination | None = None
    values: tuple[Mapping[str, str], Mapping[str, str]] = ({}, {})
    """`params` and `used_params` at the time, which the next round of a loop replaces."""
    polls: tuple[str, ...] = ()
    open_question: str | None = None
    was_cut_short: bool = False
    """A consequential action was delivered and never judged."""
    acted_unseen: bool = False
    """A consequential action may have done its work with no write: in the browser's storage, or by GET."""


@frozen(kw_only=True)
class Progress:
    """The state of a run between two steps. Only `advance` makes the next one."""

    params: Mapping[str, str] = field(factory=dict)
    """Parameters, and the texts extracted so far."""
    secrets: frozenset[str] = frozenset()
    origins: frozenset[str] = frozenset()
    """Where a secret may be typed."""
    targets: tuple[str, ...] = ()
    steps: tuple[Record, ...] = ()
    pending: tuple[Record, ...] = ()
    """Steps whose values are in the page and not yet submitted."""
    entered: tuple[Entered, ...] = ()
    used_params: Mapping[str, str] = field(factory=dict)
    past_items: frozenset[str] = frozenset()
    """The values of the rounds of loops that have ended."""
    read_items: frozenset[str] = frozenset()
    """The names of the items of loops over what was read from a page."""
    written_at: int = 0
    """The number of the last step that wrote."""
    row: frozenset[str] = frozenset()
    row_only: frozenset[str] = frozenset()
    row_is_spent: bool = False
    """The chosen rows have had their write, so the next choice replaces them."""
    pressed_early: Mapping[str, frozenset[Node]] = field(factory=dict)
    """The label of each button that a search has pressed to unlock a form, with the controls that came up then."""
    outputs: Mapping[str, Any] = field(factory=dict)
    warnings: tuple[str, ...] = ()


@define
class Search:
    """What one step has tried and seen so far. It is the step's own, and ends with it."""

    retries: list[dict[str, str]] = Factory(list)
    """What each retry did, by mechanism."""
    retry_is_open: bool = False
    excluded: set[Node] = Factory(set)
    choice: Choice | None = None
    snapshot: Snapshot | None = None
    """The whole page at the time of the choice; None if a narrow look was enough."""
    opener: Clues | None = None
    place: Place | None = None
    late: bool = False
    source: Source | None = None
    extracted: Extracted | None = None
    drop: Drop | None = None
    pressed_early: dict[str, frozenset[Node]] = Factory(dict)
    warnings: list[str] = Factory(list)
    is_in_mid_action: bool = False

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


@frozen(kw_only=True, slots=False)
class Turn(Tools, Bound):
    """A step that is being carried out, with all that its stages may read."""

    progress: Progress
    following: Bound | None = None
    search: Search = Factory(Search)

    @property
    def bound(self) -> Bound:
        return Bound(**{each.name: getattr(self, each.name) for each in fields(Bound)})

    @property
    def keystroke(self) -> str | None:
        """The key that the step presses, if it does."""
        if self.step.action == "press":
            return str(self.step.value)
        choice = self.search.choice
        return "Enter" if self.step.action == "click" and choice and choice.is_in_place else None

    def may_recover(self, mechanism: str) -> bool:
        return self.options.uses(mechanism) and self.search.can_recover(mechanism)


@frozen
class Skipped:
    """What `find` gives for a step that is no longer needed."""

    why: str


@frozen(kw_only=True)
class Clearance:
    """What `permit` gives: the action may go ahead, on these terms."""

    permit: Permit | None = None
    """None for a step that only looks, which leaves the previous step's permit in force."""
    watch: Watch | None = None
    seen: Mapping[str, Any] = field(factory=dict, repr=False)
    commits: bool = False
    """The action submits or saves."""
    is_needless: bool = False
    expect_held_before: bool = False
    failed_reads: int = 0


@frozen(kw_only=True)
class Acted:
    """What `act` gives."""

    needs_effect: bool = False
    entry: Entry | None = None
    read_back: str | None = None
    problem: Callable[[], Awaitable[str | None]] | None = None
    """Asked once the page has settled: why the action has not had its result."""
    outputs: Mapping[str, Any] = field(factory=dict)
