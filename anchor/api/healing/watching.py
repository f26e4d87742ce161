"""Follows what the caller's actions send. It only looks on until something has been healed; then the guard holds."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from attrs import evolve
from playwright.sync_api import Error

from anchor.automation.lock import Effect, Lock
from anchor.browser.exchange import Exchange, Passage
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.browser.tab import Tab
from anchor.core.redaction import Redactor
from anchor.engine.events import Events
from anchor.engine.guard import Guard
from anchor.engine.options import Options
from anchor.engine.permit import permit
from anchor.engine.state import Clearance, Tools, Turn
from anchor.grounding.outcome import Choice
from anchor.verdict.evidence import LONG_PATIENCE_SECONDS, PATIENCE_SECONDS, Change, Evidence
from anchor.verdict.judge import judge
from anchor.verdict.page import lacks
from anchor.writes.ledger import Entry
from anchor.writes.policy import Permit, unsent

MISHAPS = (Stop, Stale, Unreachable, Error, TimeoutError)
"""What may go wrong while the engine looks at a page."""


class _Onlooker(Guard):
    """A guard that may also just file what goes by, and that leaves the sending to the browser and its mocks."""

    def __init__(self, tab: Tab, options: Options, redactor: Redactor) -> None:
        super().__init__(tab, options, redactor)
        self.is_holding = False
        self._gone_by: list[Exchange] = []
        self._undecided: set[Exchange] = set()

    @property
    def is_deciding(self) -> bool:
        """A write has begun that has not been held yet."""
        return any(each.pending for each in self._undecided)

    def seen(self, exchange: Exchange) -> None:
        super().seen(exchange)
        if not self.is_holding:
            self._gone_by.append(exchange)
        elif exchange.sent.kind != "socket":
            self._undecided.add(exchange)

    async def decide(self, exchange: Exchange) -> Passage:
        try:
            return "withhold" if await super().decide(exchange) == "withhold" else "send"
        finally:
            self._undecided.discard(exchange)

    async def review(self) -> None:
        """Ask the page what started each write that was not held."""
        while self._gone_by:
            await self.decide(self._gone_by.pop(0))

    def _permit_now(self) -> Permit:
        return evolve(super()._permit_now(), is_off=not self.is_holding)


class Watcher:
    """It answers no dialog, and never waits for an answer: tests hold requests open on purpose."""

    def __init__(self, page: Any, start: str, options: Options, redactor: Redactor, lock: Lock) -> None:
        self.tab = Tab(page, options.timeout)
        self.tab.start = start
        self.guard = self.tab.network.gate = _Onlooker(self.tab, options, redactor)
        events = Events(redactor, options.on_event)
        self.tools = Tools(tab=self.tab, guard=self.guard, options=options, redactor=redactor, events=events, lock=lock)
        self._told: set[int] = set()

    async def hold(self) -> None:
        self.guard.is_holding = True
        await self.tab.hold()

    async def stand_by(self) -> None:
        self.guard.step_back()
        await self.tab.network.release()
        self.guard.is_holding = False

    async def begin(self, turn: Turn, choice: Choice | None, *, is_healed: bool) -> Clearance:
        """Open the step's permit. The values in the page are the caller's to check."""
        network, guard = self.tab.network, self.guard
        if choice and not choice.control.in_list:
            # An action that is not watched knows of its row only what the lock says, and both must agree.
            choice = evolve(choice, control=evolve(choice.control, series=0))
        if guard.in_doubt:
            await self.hold()
        network.gate = guard if guard.in_doubt else None
        try:
            clearance = await permit(evolve(turn, progress=evolve(turn.progress, pending=())), choice, vets=is_healed)
        finally:
            network.gate = guard
        guard.open(of_code(guard.permit))
        return clearance

    async def see_through(self, turn: Turn, clearance: Clearance, *, is_healed: bool) -> None:
        """After a heal: wait until the learned writes have left, and raise `Stop` if they do not."""
        tab, required = self.tab, self.guard.permit.learned or ()
        tab.mark_action()
        began = idle_since = tab.network.clock()
        try:
            while not self._withheld():
                sent = [each for each in self.guard.entries(turn.number) if each.role == "work" and each.left]
                if required and not unsent(required, sent) and not self.guard.is_deciding:
                    return
                is_busy, now = (await tab.waiter.pulse("none")).busy, tab.network.clock()
                idle_since = now if is_busy else idle_since
                if required and not sent:
                    if now - idle_since > PATIENCE_SECONDS or now - began > tab.timeout:
                        if is_healed or clearance.commits:
                            raise Stop("verify_failed", f"the action was delivered, and {required[0]} was not sent")
                        return
                elif not is_busy or now - began > PATIENCE_SECONDS:
                    lack = await self._lack(turn, clearance) if is_healed and not sent else None
                    if lack is None:
                        break
                    if now - began > PATIENCE_SECONDS:
                        raise Stop("verify_failed", f"the action was delivered, and {lack}")
                await tab.pause()
        except (Stale, Error, TimeoutError):
            pass
        except Stop as stop:
            if stop.code != "browser_closed":  # A pop-up may close itself on the click.
                raise
        finally:
            await self._let_frames_go()
        self.raise_if_withheld()

    async def _lack(self, turn: Turn, clearance: Clearance) -> str | None:
        """An application that keeps its data in the browser sends nothing that could be held."""
        effect = turn.learned.effect if turn.learned else None
        if (
            effect is None
            or not effect.storage
            or clearance.is_needless
            or not (change := await self._change(clearance))
        ):
            return None
        choice = turn.search.choice
        return lacks(change, effect, strictly=choice is not None and choice.repaired and turn.clicks(choice.control))

    async def _let_frames_go(self) -> None:
        """A socket's frames are held in the page, and nobody would rule on them between two actions."""
        if not self.tab.network.navigating:
            with suppress(*MISHAPS):
                await self.tab.ask_frames("letFramesGo")

    async def _change(self, clearance: Clearance) -> Change | None:
        if clearance.watch is not None and not self.tab.network.navigating:
            with suppress(*MISHAPS):
                return await clearance.watch.change()
        return None

    async def end(self, turn: Turn, clearance: Clearance) -> Effect | None:
        """What has followed the action by now. Whether that is good is for the caller's assertions to say."""
        if clearance.watch is not None:
            with suppress(*MISHAPS):
                await self.tab.waiter.pulse("none")
        await self.guard.review()
        around = self.guard.permit.around
        evidence = Evidence(
            step=turn.number,
            action=turn.step.action,
            label=around.label,
            commits=clearance.commits,
            needs_effect=clearance.commits or turn.step.action in ("click", "double_click"),
            change=await self._change(clearance),
            writes=self.guard.unjudged(),
            learned=turn.learned,
            start=self.tab.start,
            data=around.data,
        )
        verdict = judge(evidence)
        self.guard.record(verdict.writes)
        return verdict.effect

    async def linger(self) -> None:
        """The last action's write may still be to come."""
        with suppress(*MISHAPS):
            await self.tab.settle(quiet=False, spinners="none", seconds=LONG_PATIENCE_SECONDS / 2)

    def _withheld(self) -> list[Entry]:
        entries = self.guard.entries()
        left = [(each.step, each.sent) for each in entries if each.left]
        withheld = (each for each in entries if each.matters and not each.left and each.serial not in self._told)
        return [each for each in withheld if (each.step, each.sent) not in left]

    def raise_if_withheld(self) -> None:
        if withheld := self._withheld():
            self._told.update(each.serial for each in withheld)
            raise Stop("write_blocked", f"after a heal, {withheld[0]} was withheld: {withheld[0].objection}")


def of_code(granted: Permit) -> Permit:
    """Code makes up its own data, so a record's id may be another on each run. It must still be the page's own."""
    return evolve(granted, around=evolve(granted.around, varies=True, only_values_vary=False))
