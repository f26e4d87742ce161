"""The ledger: each write with all that is known of it. It alone says whether something was stored."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from attrs import frozen

from anchor.writes.answer import Reply, is_partly_refused, is_silence, refusal
from anchor.writes.request import Sent
from anchor.writes.shape import Shape, shape_of
from anchor.writes.surroundings import Surroundings

State = Literal["accepted", "refused", "unanswered", "withheld"]
Stored = Literal["yes", "no", "maybe"]
Role = Literal["work", "companion", "draft", "read", "background"]
"""
work        does what the step is for
companion   follows the step's action beside the work, and must not fail either
draft       keeps what is being typed, ahead of a submit
read        fetches something, although it is a POST
background  is sent without us, or only reports on us
"""


@frozen(kw_only=True, slots=False)
class Entry:
    serial: int
    step: int
    sent: Sent
    around: Surroundings
    role: Role
    by_action: bool = True
    """It came after the step's action, and the page does not say that something else started it."""
    matched: Shape | None = None
    """The learned write whose intent it has."""
    has_drifted: bool = False
    objection: str | None = None
    """Why it was withheld."""
    approved: bool = False
    reply: Reply | None = None
    lost: str | None = None
    refused_by_page: str | None = None
    """A refusal that the answer alone does not show."""
    is_in_doubt: bool = False
    """It was accepted, but the page or the answer gives reason to doubt that it was stored."""
    only_redrew: bool = False
    """The form was sent only to be drawn anew, as when a list depends on another."""
    is_repeated: bool = False
    """It was refused, and the page sent it again. The later one counts."""

    def __str__(self) -> str:
        return str(self.sent)

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self.sent, self.around)

    @property
    def left(self) -> bool:
        return self.objection is None

    @property
    def is_pending(self) -> bool:
        return self.left and self.reply is None and self.lost is None

    @property
    def matters(self) -> bool:
        """Whether its answer decides how the run ends."""
        return self.role in ("work", "companion") and not self.is_repeated

    @property
    def carries_data(self) -> bool:
        """False for a bare POST, which beside another write may be a counter or a log."""
        sent, around = self.sent, self.around
        is_bare = sent.method in ("POST", "SEND") and sent.kind != "document" and not sent.names_a_record
        return not is_bare or around.has_typed_value(sent) or around.names_the_chosen_row(sent)

    @cached_property
    def fate(self) -> tuple[State, str | None]:
        """Its state, and the reason for any but `accepted`."""
        if not self.left:
            return "withheld", self.objection
        if self.reply is None:
            return "unanswered", self.lost or "no answer came"
        if is_silence(self.reply):
            return "unanswered", f"a gateway answered HTTP {self.reply.status}"
        reason = refusal(self.reply, self.sent.fields) or self.refused_by_page
        if reason and self.sent.kind == "socket":
            reason = reason.removeprefix("HTTP 200 with ")
        return ("refused", reason) if reason else ("accepted", None)

    @property
    def state(self) -> State:
        return self.fate[0]

    @property
    def stored(self) -> Stored:
        """Only our withholding, or the application's own refusal, makes it "no". A crash is not a refusal."""
        if not self.left or self.role in ("read", "background") or self.only_redrew:
            return "no"
        if self.reply is not None and self.state == "refused":
            is_unclear = self.reply.status >= 500 or is_partly_refused(self.reply, self.sent.fields)
            return "maybe" if is_unclear or self.is_in_doubt else "no"
        return "yes" if self.state == "accepted" and self.role == "work" and not self.is_in_doubt else "maybe"


def stored_by(entries: Iterable[Entry], *, acted_unseen: bool = False) -> Stored:
    """Whether a run has stored anything. Only with "no" is it safe to run again.

    `acted_unseen` is for a consequential action that may have done its work without a write that we could see.
    """
    answers = {entry.stored for entry in entries}
    return "yes" if "yes" in answers else "maybe" if "maybe" in answers or acted_unseen else "no"
