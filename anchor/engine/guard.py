"""The write guard: from the first doubt on, a write leaves the browser only if it is one that was learned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import Factory, define

from anchor.automation.secrets import Redactor
from anchor.browser.traffic import Exchange, Traffic
from anchor.engine.options import Options
from anchor.engine.result import Write, WriteState
from anchor.grounding.lexicon import identifier_words
from anchor.grounding.likeness import likeness
from anchor.writes.answer import is_silence, refusal
from anchor.writes.compare import difference
from anchor.writes.shape import Shape, Surroundings, shape_of


@define(eq=False)
class Watched:
    """A write, the step that it belongs to, and what was made of it."""

    exchange: Exchange
    step: int
    around: Surroundings
    incidental: bool
    """Telemetry, a preview or an autosave: its fate does not decide the step's."""
    matched: Shape | None = None
    objection: str | None = None
    """Why it was withheld."""
    refused: str | None = None
    """A refusal that only the page showed."""
    approved: bool = False
    judged: bool = False

    @property
    def shape(self) -> Shape:
        return shape_of(self.exchange.sent, self.around)

    @property
    def fate(self) -> tuple[WriteState, str | None]:
        reply = self.exchange.reply
        if self.exchange.withheld:
            return "withheld", self.objection
        if reply is None or is_silence(reply):
            return (
                "unanswered",
                f"HTTP {reply.status} from a gateway" if reply else self.exchange.lost or "no answer came",
            )
        reason = refusal(reply) or self.refused
        return ("refused", reason) if reason else ("accepted", None)

    @property
    def left(self) -> bool:
        return not self.exchange.withheld

    def __str__(self) -> str:
        return f"{self.exchange.sent.method} {self.exchange.sent.path}"

    def report(self) -> Write:
        state, reason = self.fate
        sent, reply = self.exchange.sent, self.exchange.reply
        return Write(
            step=self.step,
            method=sent.method,
            path=sent.path,
            state=state,
            status=reply and reply.status,
            reason=reason,
        )


@define
class Guard:
    traffic: Traffic
    options: Options
    redactor: Redactor
    watched: list[Watched] = Factory(list)
    in_doubt: bool = False
    around: Surroundings = Factory(Surroundings)
    _step: int = 0
    _expected: Sequence[Shape] | None = None
    """None when the step has learned nothing to compare with."""
    _acts: bool = False
    _optional: list[Shape] = Factory(list)
    _nothing_may_leave: bool = False

    def __attrs_post_init__(self) -> None:
        self.traffic.on_write = self._note
        self.traffic.gate = self._decide
        if self.options.guard == "always":
            self.doubt()

    def begin(self, step: int, expected: Sequence[Shape] | None, *, acts: bool) -> None:
        """`acts` is false for a step that only enters a value, whose writes the page makes on its own account."""
        self._step, self._expected, self._acts = step, expected, acts
        self._optional += [shape for shape in expected or () if shape.optional]
        if expected is None:
            # Only a held request shows its whole body, files included.
            self.traffic.hold()

    def doubt(self) -> None:
        if self.options.uses("guard"):
            self.in_doubt = True
            self.traffic.hold()

    @contextmanager
    def no_writes(self) -> Iterator[None]:
        """A click made to dismiss or to reveal never writes."""
        self.doubt()
        self._nothing_may_leave = self.options.uses("guard")
        try:
            yield
        finally:
            self._nothing_may_leave = False

    def of_step(self, step: int) -> list[Watched]:
        return [each for each in self.watched if each.step == step]

    def missing(self) -> list[Shape]:
        """The step's learned writes that have not left yet."""
        sent = [each.matched for each in self.of_step(self._step) if each.left]
        return [
            shape for shape in self._expected or () if not shape.optional and not any(shape is other for other in sent)
        ]

    def _note(self, exchange: Exchange) -> None:
        sent, around = exchange.sent, self.around
        matched = next((s for s in [*self.missing(), *self._optional] if difference(s, sent, around) is None), None)
        asked_for = likeness(around.label, identifier_words(sent.path.rstrip("/").rpartition("/")[2])) > 0
        by_itself = sent.is_aside or sent.is_telemetry(has_typed_value=around.has_typed_value(sent))
        incidental = (
            matched.optional
            if matched
            else (by_itself and not asked_for) or (not self._acts and sent.kind != "document")
        )
        self.watched.append(Watched(exchange, self._step, around, incidental or self._nothing_may_leave, matched))

    def _decide(self, exchange: Exchange) -> bool:
        watched = next(each for each in reversed(self.watched) if each.exchange is exchange)
        watched.objection = self._objection(watched)
        return watched.objection is None

    def _objection(self, watched: Watched) -> str | None:
        sent = watched.exchange.sent
        if self._nothing_may_leave:
            return "a click made to dismiss or reveal may not write"
        if not self.in_doubt or watched.matched:
            return None
        earlier = [each for each in self.of_step(self._step) if each is not watched and each.left]
        if any(each.exchange.sent == sent for each in earlier) and not watched.incidental:
            watched.incidental = True
            return "the same write has left already"
        if self._expected is None:
            return None
        learned = [shape for shape in self._expected if not shape.optional]
        closest = next(
            (shape for shape in learned if shape.path == watched.shape.path), learned[0] if learned else None
        )
        how = closest and (difference(closest, sent, watched.around) or "the learned write has left already")
        objection = f"{how or 'the step has never written'}. Learned: {closest or 'no write'}. Tried: {watched.shape}"
        question = self.redactor.text(f"Step {self._step} wants to send another write: {objection}")
        if self.options.approve and not watched.incidental and self.options.approve(question):
            watched.matched, watched.approved = next(iter(self.missing()), None), True
            return None
        return objection
