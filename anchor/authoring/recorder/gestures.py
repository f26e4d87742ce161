"""One thing that a person did, with the page before it and what followed."""

from __future__ import annotations

from typing import Any

from attrs import Factory, define, frozen

from anchor.automation.lock import Effect
from anchor.automation.steps import Action
from anchor.browser.exchange import Exchange
from anchor.grounding.control import Control, Snapshot
from anchor.writes.answer import is_silence, refusal


@frozen(kw_only=True)
class Look:
    """The page at the moment before a gesture."""

    control: Control
    snapshot: Snapshot
    selector: str
    selector_in_row: str
    """It picks the control among those of its row."""
    origin: str
    row_texts: tuple[str, ...]
    section_texts: tuple[str, ...]
    in_row: bool
    is_leaf: bool
    """It holds a text of its own, unlike a page's background."""
    answers: dict[str, Any]
    """What the observing script would have told the engine about the control, by the name of the call."""


@define(eq=False, kw_only=True)
class Gesture:
    action: Action
    began: float
    """On the clock of `time.monotonic`."""
    url: str = ""
    look: Look | None = None
    values: tuple[str, ...] = ()
    """The text, labels, file names, key, address or place to drop on."""
    modifiers: tuple[str, ...] = ()
    sent: tuple[str, ...] = ()
    """The forms in which those may travel in a write."""
    options: dict[str, str] = Factory(dict)
    is_password: bool = False
    is_retried: bool = False
    """Its form was refused, and then sent again."""
    opens_chooser: bool = False
    dialog: bool | None = None
    """Whether a native dialog was accepted."""
    effect: Effect = Factory(Effect)
    restyled: bool = False
    invalid: bool = False
    """The browser's own validation held the form back."""
    shows_error: bool = False
    writes: list[Exchange] = Factory(list)
    notes: list[str] = Factory(list)

    @property
    def role(self) -> str:
        return self.look.control.role if self.look else ""

    @property
    def work(self) -> list[Exchange]:
        """Its writes, less searches, autosaves and telemetry."""
        hints = ("sounds_like_a_read", "sounds_like_a_draft", "sounds_like_telemetry", "may_be_telemetry")
        return [write for write in self.writes if not any(getattr(write.sent, hint) for hint in hints)]

    @property
    def has_effect(self) -> bool:
        effect = self.effect
        shows = effect.navigates or effect.opens_tab or effect.changes_content or self.dialog is not None
        return bool(shows or effect.storage or self.work)

    @property
    def was_refused(self) -> bool:
        replies = [(write.sent, write.reply) for write in self.work if write.reply and not is_silence(write.reply)]
        return any(refusal(reply) or (self.shows_error and reply.location is None) for _, reply in replies) or (
            self.invalid and not self.work
        )

    def same_control(self, other: Gesture) -> bool:
        """The very node, or its successor in a form that came back."""
        if self.look is None or other.look is None:
            return False
        a, b = self.look.control, other.look.control
        if a.frame == b.frame:
            return a.node == b.node
        is_alike = (a.role, a.label, a.field, a.id, a.form) == (b.role, b.label, b.field, b.id, b.form)
        return is_alike and bool(a.field or a.id or a.submit)
