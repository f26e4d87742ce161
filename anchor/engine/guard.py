"""The write guard: every write is held, filed in the ledger, and let go only if the step's permit allows it."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from attrs import evolve

from anchor.automation.outline import Position
from anchor.browser.exchange import ANSWER_SECONDS, Exchange, Passage
from anchor.browser.tab import Tab
from anchor.core.redaction import Redactor
from anchor.engine.options import Options
from anchor.language.likeness import consequences
from anchor.writes import policy
from anchor.writes.answer import Reply, refusal
from anchor.writes.ledger import Entry
from anchor.writes.policy import Permit
from anchor.writes.request import Sent
from anchor.writes.surroundings import Surroundings


class Guard:
    def __init__(self, tab: Tab, options: Options, redactor: Redactor) -> None:
        self.permit = Permit(step=0, around=Surroundings())
        self.in_doubt = options.guard == "always"
        self._has_guessed = False
        self.approval_errors: list[str] = []
        self.positions: dict[int, Position] = {}
        self._tab, self._options, self._redactor = tab, options, redactor
        self._last_click: Permit | None = None
        self._forbidding: int | None = None
        self._is_opening = False
        self._filed: dict[Exchange, tuple[Entry, Permit]] = {}
        self._judged: set[int] = set()

    def open(self, permit: Permit) -> None:
        """It holds until the next action, since a page may thank first and send later."""
        if self.permit.has_acted and not self.permit.only_types and self.permit.step != permit.step:
            self._last_click = self.permit
        self.permit = permit

    def step_back(self) -> None:
        """Someone else has used the page, so what it sends now does not follow from our last action."""
        self.permit, self._last_click = evolve(self.permit, has_acted=False), None

    def disown(self, after: int) -> None:
        """The steps after this one are taken back, so their writes belong to no step, and are not judged again."""
        self.step_back()
        self._judged |= {entry.serial for entry, _ in self._filed.values() if entry.step > after}
        self._filed = {
            exchange: (evolve(entry, step=0) if entry.step > after else entry, permit)
            for exchange, (entry, permit) in self._filed.items()
        }
        self.permit = evolve(self.permit, step=0)

    def doubt(self, *, is_a_guess: bool = True) -> None:
        """From now to the end of the run, a write must agree with the learned one.

        A guess may have set off another deed, so the next write must also be like the learned one in all else.
        """
        self.in_doubt = True
        self._has_guessed |= is_a_guess

    @contextmanager
    def no_writes(self, step: int, *, opens_a_page: bool = False) -> Iterator[None]:
        """A click made to dismiss or to reveal never writes. The page of a link or a tab may still load its data."""
        self.doubt(is_a_guess=False)
        before = self._forbidding, self._is_opening
        self._forbidding, self._is_opening = step, opens_a_page
        try:
            yield
        finally:
            self._forbidding, self._is_opening = before

    async def approves(self, question: str) -> bool:
        """Ask the caller's `approve`."""
        approve = self._options.approve
        # The ledger counts the steps that were made, and a person counts those in the file.
        if (step := re.match(r"Step (\d+)", question)) and (at := self.positions.get(int(step[1]))):
            question = "S" + str(at)[1:] + question[step.end() :]
        try:
            return bool(approve and await self._tab.driver.consult(approve, self._redactor.text(question)))
        except Exception as error:  # It would lose the result, or surface in some unrelated call of Playwright's.
            self.approval_errors.append(f"`approve` raised {error!r}, which counts as a no")
            return False

    def entries(self, step: int | None = None) -> list[Entry]:
        """The ledger, or one step's part of it, with the answers that have come."""
        for exchange, (filed, permit) in self._filed.items():
            entry = _answered(filed, exchange) if filed.is_pending and step in (None, filed.step) else filed
            if entry.serial not in self._judged and entry.state == "accepted":
                entry = _with_sequel(entry, self._tab.waiter.sockets.sequel(exchange)[0])
            self._filed[exchange] = entry, permit
        return [entry for entry, _ in self._filed.values() if step is None or entry.step == step]

    def unjudged(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries() if entry.serial not in self._judged)

    def awaits_an_outcome(self) -> bool:
        """A write has had only a receipt, and the stream or socket that will bring its outcome is still open."""
        return any(
            entry.matters and entry.state == "accepted" and self._tab.waiter.sockets.sequel(exchange)[1]
            for exchange, (entry, _) in self._filed.items()
            if entry.serial not in self._judged
        )

    def record(self, judged: Iterable[Entry]) -> None:
        """Keep what a verdict has made of these writes."""
        by_serial = {entry.serial: entry for entry in judged}
        self._judged |= by_serial.keys()
        if any(each.role == "work" and each.matched and each.left and each.carries_data for each in by_serial.values()):
            self._has_guessed = False
        self._filed = {
            exchange: (by_serial.get(entry.serial, entry), permit) for exchange, (entry, permit) in self._filed.items()
        }

    def marked(self, sent: Sent) -> Sent:
        return policy.with_deed_marked(sent, self.permit)

    def seen(self, exchange: Exchange) -> None:
        self._file(exchange, len(self._filed), self._permit_now())

    async def decide(self, exchange: Exchange) -> Passage:
        if exchange not in self._filed:
            return "send"  # It began while the page was the caller's.
        entry, permit = self._filed[exchange]
        entry = self._file(exchange, entry.serial, permit)
        if not entry.sent.is_write:
            self._judged.add(entry.serial)
            self._filed[exchange] = evolve(entry, role="read"), permit
            return "send"
        # Asking the page costs a round trip, which a learned write does not need.
        if permit.has_acted and not exchange.cause and (entry.matched is None or entry.matched.optional):
            exchange.cause = await self._tab.cause_of(exchange.sent)
            permit = self._still_to_write() or permit if exchange.cause == "earlier" else permit
            entry = self._file(exchange, entry.serial, permit, is_late=permit is self._last_click)
        objection, may_be_approved = policy.objection(entry, permit, self._before(entry.serial))
        if self._options.bounds and (outside := self._options.bounds.objection(entry.sent)):
            objection, may_be_approved = outside, False
        if may_be_approved and await self.approves(f"Step {entry.step} wants to send another write: {objection}"):
            replaced = next(iter(policy.unsent(permit.learned, self.entries(entry.step))), None)
            entry, objection = evolve(entry, approved=True, matched=replaced), None
        if permit.forbids_writes:
            self._judged.add(entry.serial)
        self._filed[exchange] = evolve(entry, objection=objection), permit
        return "withhold" if objection else "send_once" if entry.role == "work" and not permit.downloads else "send"

    def _permit_now(self) -> Permit:
        is_as_named = self.in_doubt and not (self._has_guessed or self._options.guard == "always")
        permit = evolve(self.permit, is_strict=self.in_doubt, is_off=not self._options.uses("guard"))
        permit = evolve(permit, around=evolve(permit.around, is_as_named=is_as_named))
        if self._forbidding is None:
            return permit
        permit = evolve(permit, around=evolve(permit.around, opens_a_page=self._is_opening))
        return evolve(permit, step=self._forbidding, has_acted=True, only_types=False, forbids_writes=True)

    def _still_to_write(self) -> Permit | None:
        """The last click, if it was to save something and has sent nothing yet."""
        earlier = self._last_click
        if earlier is None or not consequences(earlier.around.label):
            return None
        return None if any(each.role == "work" for each in self.entries(earlier.step)) else earlier

    def _before(self, serial: int) -> list[Entry]:
        return [entry for entry in self.entries() if entry.serial < serial]

    def _file(self, exchange: Exchange, serial: int, permit: Permit, *, is_late: bool = False) -> Entry:
        cause = exchange.cause
        if cause == "earlier":
            cause = "action" if is_late or permit.forbids_writes else "background"
        entry = policy.filed(serial, exchange.sent, permit, self._before(serial), cause)
        self._filed[exchange] = entry, permit
        return entry


def _with_sequel(entry: Entry, messages: Iterable[str]) -> Entry:
    """Work that fails after it has been taken on may have been done in part."""
    refusals = (refusal(Reply(status=200, body=each), entry.sent.fields) for each in messages)
    if reason := next(filter(None, refusals), None):
        return evolve(entry, refused_by_page=f"it ended with {reason.removeprefix('HTTP 200 with ')}", is_in_doubt=True)
    return entry


def _answered(entry: Entry, exchange: Exchange) -> Entry:
    if exchange.withheld:
        return evolve(entry, objection="the guard could not decide on it")
    if exchange.is_being_read:
        return entry
    is_overdue = time.monotonic() - exchange.began > ANSWER_SECONDS + 1 and entry.sent.kind != "socket"
    lost = exchange.lost or (f"no answer came within {ANSWER_SECONDS:.0f} s" if is_overdue else None)
    if exchange.reply is not None:
        return evolve(entry, reply=exchange.reply)
    return evolve(entry, lost=lost) if lost and not exchange.is_being_decided else entry
