"""A write, the step that it belongs to, and what was made of it."""

from __future__ import annotations

from attrs import define

from anchor.browser.traffic import Exchange
from anchor.engine.result import Write, WriteState
from anchor.writes.answer import is_silence, refusal
from anchor.writes.request import Sent
from anchor.writes.shape import Shape, Surroundings, shape_of


@define(eq=False)
class Watched:
    exchange: Exchange
    step: int
    around: Surroundings
    incidental: bool
    """It does not do the step's work: telemetry, a preview, an autosave, or what the page sends unasked."""
    matched: Shape | None = None
    accompanies: bool = False
    """It is incidental, but follows the step's action and may be part of the work, so it must not fail."""
    objection: str | None = None
    """Why it was withheld."""
    refused: str | None = None
    """A refusal that only the page showed."""
    approved: bool = False
    judged: bool = False

    @property
    def sent(self) -> Sent:
        return self.exchange.sent

    @property
    def shape(self) -> Shape:
        return shape_of(self.sent, self.around)

    @property
    def left(self) -> bool:
        return not self.exchange.withheld

    @property
    def matters(self) -> bool:
        """Whether its answer decides how the run ends."""
        return self.accompanies or not self.incidental

    @property
    def carries_the_work(self) -> bool:
        """False for a bare POST, which beside another write may be a counter or a log."""
        sent = self.sent
        is_bare_post = sent.method == "POST" and sent.kind != "document" and not sent.names_a_record
        return self.matched is not None or not is_bare_post or self.around.has_typed_value(sent)

    @property
    def is_telemetry(self) -> bool:
        return self.sent.is_telemetry(has_typed_value=self.around.has_typed_value(self.sent))

    @property
    def fate(self) -> tuple[WriteState, str | None]:
        """Its state, and the reason for any but `accepted`."""
        reply = self.exchange.reply
        if self.exchange.withheld:
            return "withheld", self.objection
        if reply is None:
            return "unanswered", self.exchange.lost or "no answer came"
        if is_silence(reply):
            return "unanswered", f"a gateway answered HTTP {reply.status}"
        reason = refusal(reply, self.sent.fields) or self.refused
        return ("refused", reason) if reason else ("accepted", None)

    @property
    def state(self) -> WriteState:
        return self.fate[0]

    def __str__(self) -> str:
        return f"{self.sent.method} {self.sent.path}"

    def report(self) -> Write:
        state, reason = self.fate
        status = self.exchange.reply.status if self.exchange.reply else None
        return Write(
            step=self.step, method=self.sent.method, path=self.sent.path, state=state, status=status, reason=reason
        )
