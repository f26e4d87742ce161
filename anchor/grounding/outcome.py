"""What grounding is asked, and what it answers."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from anchor.grounding.control import Control, Scope
from anchor.grounding.memory import Memory

_TELLING = frozenset(
    {"name", "hint", "identifier", "id", "test_id", "field", "href", "has the option", "submits the form"}
)


@frozen(kw_only=True)
class Wanted:
    """A step's target, with its parameters filled in, and what the run knows so far."""

    action: str
    target: str = ""
    within: str | None = None
    role: str | None = None
    value: str = ""
    data: tuple[str, ...] = ()
    """The parameter values in `target` and `within`: these are never healed."""
    selector: str | None = None
    nth: int | None = None
    memory: Memory | None = None
    entered: tuple[Control, ...] = ()
    """The fields that earlier steps filled on this page."""
    other_targets: tuple[str, ...] = ()
    excluded: frozenset[tuple[int, int]] = frozenset()
    eliminate: bool = True
    can_be_caught: bool = False
    """A wrong click would show: the step has an `expect`, or has learned what it writes or stores."""
    guard_decides: bool = False
    """Nothing else was found, and the guard would withhold what a mere lookalike sends."""
    writes_nothing: bool = False
    """The step has been seen neither to write nor to store anything."""
    only_navigates: bool = False
    """The step has been seen to lead to another page, and to write nothing."""
    only_opens: bool = False
    """The step has been seen to do no more than show the next one's target."""
    follows_a_click: bool = False
    """An overlay on the page may be one that an earlier step opened."""
    has_opened_a_dialog: bool = False
    """The last step was a click that stayed on a page with no modal, so one that is there now is its doing."""

    def __str__(self) -> str:
        what = f'"{self.target}"' if self.target else f"the {self.role or self.selector}"
        what += f" (nth = {self.nth})" if self.nth else ""
        return f'{what} within "{self.within}"' if self.within else what


@frozen(kw_only=True)
class Choice:
    control: Control
    scope: Scope | None = None
    rivals: tuple[Control, ...] = ()
    """The controls that it was chosen from."""
    repaired: bool = False
    doubtful: bool = False
    approved: bool = False
    """A person chose it."""
    weak: bool = False
    """Worth taking only once waiting and revealing have found nothing better."""
    sole: bool = True
    """No other candidate was left unexplained."""
    is_in_place: bool = False
    """It is an editor that stands in for a whole dialog. Enter in it stands in for the dialog's button."""
    trial: Literal["opens", "leads"] | None = None
    """It is a guess: the click may not write, and must open the next field, or lead to a page of the target's name."""
    evidence: tuple[str, ...] = ()

    @property
    def has_a_clue(self) -> bool:
        """Something speaks for this control, and not only for any control in its place."""
        return not _TELLING.isdisjoint(self.evidence)


@frozen
class Candidate:
    """A control that was considered, and why it was not taken."""

    control: str
    reason: str


@frozen(kw_only=True)
class Miss:
    tied: tuple[Choice, ...] = ()
    """Controls that fit equally well."""
    candidates: tuple[Candidate, ...] = ()
    shortlist: tuple[Choice, ...] = ()
    """Controls that nothing rules out, though too little speaks for them."""
    note: str = ""
