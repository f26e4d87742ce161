"""The write guard: from the first doubt on, a write leaves the browser only if it is one that was learned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import Factory, define

from anchor.browser.traffic import Exchange, Traffic
from anchor.core.redaction import Redactor
from anchor.engine.options import Options
from anchor.engine.watched import Watched
from anchor.language.lexicon import identifier_words
from anchor.language.likeness import consequences, likeness
from anchor.writes.compare import difference
from anchor.writes.shape import Shape, Surroundings


@define
class _Turn:
    """One step, as the guard sees it."""

    step: int
    expected: Sequence[Shape] | None
    """None when the step has learned nothing to compare with."""
    acts: bool
    has_begun: bool
    navigations: int = 0
    """How many there had been when it acted."""

    @property
    def required(self) -> list[Shape]:
        return [shape for shape in self.expected or () if not shape.optional]


@define
class Guard:
    traffic: Traffic
    options: Options
    redactor: Redactor
    watched: list[Watched] = Factory(list)
    in_doubt: bool = False
    around: Surroundings = Factory(Surroundings)
    approval_errors: list[str] = Factory(list)
    _turn: _Turn = Factory(lambda: _Turn(0, (), acts=False, has_begun=False))
    _earlier: _Turn | None = None
    """The latest step before this one that did something to the page."""
    _optional: list[Shape] = Factory(list)
    _nothing_may_leave: bool = False

    def __attrs_post_init__(self) -> None:
        self.traffic.on_write = self._note
        self.traffic.gate = self._decide
        if self.options.guard == "always":
            self.doubt()

    def begin(self, step: int, expected: Sequence[Shape] | None, *, acts: bool, at_once: bool = True) -> None:
        """Start a step.

        `acts` is false for one that only enters a value, whose writes the page makes on its own account.
        Unless `at_once`, no write is the step's doing before `acting` has been called.
        """
        if self._turn.has_begun:
            self._earlier = self._turn
        self._turn = _Turn(step, expected, acts, at_once, self.traffic.navigations)
        self._optional += [shape for shape in expected or () if shape.optional]
        if expected is None:
            # Only a held request shows its whole body, files included.
            self.traffic.hold()
        if acts and (expected is None or any(shape.answer and not shape.answer.redirect for shape in expected)):
            self.traffic.bodies.keep()

    def acting(self) -> None:
        self._turn.has_begun, self._turn.navigations = True, self.traffic.navigations

    def doubt(self) -> None:
        if self.options.uses("guard"):
            self.in_doubt = True
            self.traffic.hold()

    @contextmanager
    def no_writes(self) -> Iterator[None]:
        """A click made to dismiss or to reveal never writes."""
        self.doubt()
        before, self._nothing_may_leave = self._nothing_may_leave, self.options.uses("guard")
        try:
            yield
        finally:
            self._nothing_may_leave = before

    def approves(self, question: str) -> bool:
        """Ask the caller's `approve`."""
        try:
            return bool(self.options.approve and self.options.approve(self.redactor.text(question)))
        except Exception as error:  # It would lose the result, or surface in some unrelated call of Playwright's.
            self.approval_errors.append(f"`approve` raised {error!r}, which counts as a no")
            return False

    def of_step(self, step: int) -> list[Watched]:
        return [each for each in self.watched if each.step == step]

    def has_written(self, step: int) -> bool:
        """Whether the step has sent, or tried to send, a write of its own."""
        return any(not each.incidental for each in self.of_step(step))

    def missing(self) -> list[Shape]:
        """The step's learned writes that have not left yet."""
        sent = [each.matched for each in self.of_step(self._turn.step) if each.left]
        return [shape for shape in self._turn.required if not any(shape is other for other in sent)]

    def owed(self) -> list[Shape]:
        """The missing writes that nothing accounts for.

        Unheld, another write in their place is a change of API, and breaks nothing. Held, it would not have left.
        """
        if self.in_doubt:
            return self.missing()
        own = [each for each in self.of_step(self._turn.step) if each.left and not each.incidental]
        sent = [each.matched for each in [each for each in own if each.carries_the_work] or own]
        # How many times one write is sent may follow the data.
        return [] if None in sent else [shape for shape in self.missing() if shape not in sent]

    def _note(self, exchange: Exchange) -> None:
        turn = self._still_to_write() or self._turn
        watched = Watched(exchange, turn.step, self.around, incidental=True)
        by_itself = self._is_by_itself(watched)
        follows_the_action = turn.has_begun and (turn.acts or exchange.sent.kind == "document")
        is_the_work = follows_the_action and not by_itself
        watched.matched = self._match(watched, by_itself=by_itself)
        if not self._nothing_may_leave:
            watched.incidental = watched.matched.optional if watched.matched else not is_the_work
            watched.accompanies = is_the_work and any(watched.matched is shape for shape in turn.expected or ())
        self.watched.append(watched)

    def _still_to_write(self) -> _Turn | None:
        """A page may thank first and send later, when the run has gone on to look for the next target."""
        earlier = self._earlier
        if self._turn.has_begun or earlier is None or not earlier.acts or earlier.expected is not None:
            return None
        is_same_page = earlier.navigations == self.traffic.navigations
        owes_a_write = consequences(self.around.label) and not self.has_written(earlier.step)
        return earlier if is_same_page and owes_a_write else None

    def _is_by_itself(self, watched: Watched) -> bool:
        """Telemetry, a preview or an autosave, unless the control's own label asks for it."""
        last_word = identifier_words(watched.sent.path.rstrip("/").rpartition("/")[2])
        return (watched.sent.is_aside or watched.is_telemetry) and not likeness(self.around.label, last_word)

    def _match(self, watched: Watched, *, by_itself: bool) -> Shape | None:
        # Telemetry is remembered by its address alone, which must not vouch for a real write to that address.
        any_body_will_do = by_itself or watched.sent.body is None
        optional = [shape for shape in self._optional if shape.fields is not None or any_body_will_do]
        fitting = (s for s in [*self.missing(), *optional] if difference(s, watched.sent, self.around) is None)
        return next(fitting, None)

    def _decide(self, exchange: Exchange) -> bool:
        watched = next(each for each in reversed(self.watched) if each.exchange is exchange)
        watched.objection = self._objection(watched)
        return watched.objection is None

    def _objection(self, watched: Watched) -> str | None:
        if self._nothing_may_leave:
            return "a click made to dismiss or reveal may not write"
        page_is_as_opened = self._earlier is None and not self._turn.has_begun
        if not self.in_doubt or watched.matched or page_is_as_opened:
            return None
        if not watched.incidental and self._has_left_before(watched):
            watched.incidental = True
            return "the same write has left already"
        is_late = watched.step != self._turn.step
        if self._turn.expected is None or is_late:
            return None
        objection = self._comparison(watched)
        return None if not watched.incidental and self._is_approved(watched, objection) else objection

    def _has_left_before(self, watched: Watched) -> bool:
        others = (each for each in self.of_step(watched.step) if each is not watched and each.left)
        return any(each.sent == watched.sent for each in others)

    def _comparison(self, watched: Watched) -> str:
        tried, learned = watched.shape, self._turn.required
        if not learned:
            return f"the step has never written. Learned: no write. Tried: {tried}"
        closest = next((shape for shape in learned if shape.path == tried.path), learned[0])
        how = difference(closest, watched.sent, watched.around) or "the learned write has left already"
        return f"{how}. Learned: {closest}. Tried: {tried}"

    def _is_approved(self, watched: Watched, objection: str) -> bool:
        watched.approved = self.approves(f"Step {watched.step} wants to send another write: {objection}")
        if watched.approved:
            watched.matched = next(iter(self.missing()), None)
        return watched.approved
