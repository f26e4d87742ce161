"""Takes each of the caller's actions down one of three paths.

A locator that is known and works: Playwright acts, and nothing watches.
One that is new and works: the engine describes its element and notes what follows, but holds and awaits nothing.
One that is known and broken: the engine finds the control, and from then on the guard holds each action's writes.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from attrs import asdict, evolve, frozen
from playwright.sync_api import Error

from anchor.api.healing.calls import Call, is_missing
from anchor.api.healing.chains import RECORD, enters_a_frame
from anchor.api.healing.lessons import Lessons, Name, names_of
from anchor.api.healing.mending import Mend, act_on, mend
from anchor.api.healing.sighting import Sighting, glimpse, sight
from anchor.api.healing.watching import MISHAPS, Watcher, of_code
from anchor.automation.lock import Learned, Lock
from anchor.automation.params import placeholders
from anchor.automation.steps import Step
from anchor.browser import internals
from anchor.browser.failures import Stale, Stop
from anchor.browser.widgets.reading import Entry
from anchor.core.redaction import Redactor
from anchor.engine import entered
from anchor.engine.masking import recall
from anchor.engine.options import Options
from anchor.engine.permit import permit_for
from anchor.engine.state import Bound, Clearance, Progress, Record, Turn
from anchor.grounding.control import Control
from anchor.grounding.outcome import Choice
from anchor.language.lexicon import has_words
from anchor.verdict.evidence import LONG_PATIENCE_SECONDS
from anchor.writes.addresses import origin
from anchor.writes.surroundings import Entered, Surroundings

__tracebackhide__ = True

_GRACE_SECONDS = 1.0
"""How long a known locator has before the engine looks. The engine then waits for a page that is still busy."""
_LATE_SECONDS = 0.7
_GRACE_IF_HEALED_BEFORE = 0.2
_MOST_LOOKS = 3
_SHORTEST_VALUE = 3
_SECRET = "secret"


@frozen
class _Open:
    """A watched action, to which all that the page sends belongs until the caller does something else."""

    turn: Turn
    clearance: Clearance
    around: Surroundings
    record: Record


class Healer:
    def __init__(self, page: Any, options: Options, lock: Lock) -> None:
        self.is_busy = False
        self.pages = [page]
        self.redactor = Redactor()
        self.lessons = Lessons(lock, self.redactor)
        self.progress = Progress()
        self.watcher: Watcher | None = None
        self.stop: Stop | None = None
        """Why the latest action that could not be healed was not."""
        self._options, self._start = options, ""
        self._typed: dict[str, str] = {}
        self._rounds: Counter[str] = Counter()
        self._open: _Open | None = None

    def follow(self, popup: Any) -> None:
        self.pages.append(popup)
        popup.on("popup", self.follow)
        if self.watcher:
            self.watcher.tab.follow(popup)

    def page_of(self, owner: Any) -> Any:
        if hasattr(owner, "owner_frame"):
            return next((each for each in self.pages if internals.is_on(owner, each)), None)
        page = getattr(owner, "page", owner)
        return next((each for each in self.pages if page is each or owner in (each.keyboard, each.mouse)), None)

    async def stand_by(self) -> None:
        await self._end_step()
        if self.watcher:
            await self.watcher.stand_by()
        self.raise_if_withheld()

    async def finish(self) -> None:
        if self.watcher and self._open:
            await self.watcher.linger()
        await self.stand_by()

    async def close(self) -> None:
        for page in self.pages:
            page.remove_listener("popup", self.follow)
        if self.watcher:
            with suppress(*MISHAPS):
                await self.watcher.tab.close()

    def raise_if_withheld(self) -> None:
        try:
            if self.watcher:
                self.watcher.raise_if_withheld()
        except Stop as stop:
            raise self._error(stop) from None

    def _error(self, stop: Stop) -> Error:
        self.stop = stop
        return Error(f"ANCHOR: {self.redactor.text(stop.message)}")

    async def carry_out(self, call: Call) -> Any:
        self.raise_if_withheld()
        self._start = self._start or call.page.url
        names = names_of(call, self._rounds)
        name, learned = self.lessons.recall(names)
        is_guarded = self.watcher is not None and self.watcher.guard.in_doubt
        # An element that could not be described is tried again, unless what it sends is needed now.
        is_known = learned is not None and bool(learned.memory or ((is_guarded or not call.locator) and learned.effect))
        stand_in = learned if learned is not None else self.lessons.earlier_round(names)
        can_heal = stand_in is not None and stand_in.memory is not None
        grace = _grace(stand_in, is_guarded=is_guarded) if can_heal else float("inf")
        if is_known and call.is_repeatable and not (self.watcher or _is_of_a_row(learned) or call.seconds <= grace):
            # Asking first would take as long as the action itself.
            try:
                return self._note_unwatched(call, name, learned, {}, await call.attempt(grace))
            except Error as error:
                if not is_missing(error):
                    raise
            grace = 0
        is_there = await call.appears(grace)
        await self._end_step()
        refusal = None
        if not is_there and can_heal:
            name = name if learned is not None else names[-1]
            began = time.monotonic()
            try:
                turn, found = await self._search(call, name, stand_in)
            except Stop as stop:
                call.spent += time.monotonic() - began
                refusal, is_there = stop, await call.appears()
            else:
                if found.heal:
                    return await self._healed(call, turn, found)
                is_there = True
        if not is_there:
            return await self._fail(call, name, refusal)
        if is_known and not (self.watcher and self.watcher.guard.in_doubt):
            if self.watcher:
                await self.watcher.stand_by()
            seen = {}
            if _is_of_a_row(learned):
                with suppress(Error):
                    seen = await glimpse(call)
            return self._note_unwatched(call, name, learned, seen, await call.perform())
        return await self._watched(call, names, name, learned if is_known else None)

    async def _fail(self, call: Call, name: Name, refusal: Stop | None) -> Any:
        """Playwright raises its own error."""
        self.lessons.note_failure(name.key)
        record = Record(bound=self._bind(call, name, None), status="failed")
        self.progress = evolve(self.progress, steps=(*self.progress.steps, record))
        if self.watcher:
            self.watcher.guard.step_back()
        try:
            return await call.perform(is_there=False)
        except Error as error:
            if refusal is not None:
                self.stop = refusal
                ruled_out = "".join(f"\n  {each.control}: {each.reason}" for each in refusal.candidates)
                reason = self.redactor.text(f"ANCHOR did not heal it: {refusal.message}{ruled_out}")
                internals.reword(error, f"{error.message.rstrip()}\n{reason}")
            raise

    def _bind(self, call: Call, name: Name, learned: Learned | None, seen: Choice | None = None) -> Bound:
        """The call as a step. The run takes on its data: the record's text, or a value that was typed before."""
        progress, values = self.progress, call.values
        params = {**progress.params, **self._typed, **({RECORD: call.chain.data[0]} if name.has_record else {})}
        memory = recall(learned, params)
        target, scope = (
            (seen.control, seen.scope) if seen else (memory.target, memory.scope) if memory else (None, None)
        )
        within = scope.text if scope else None
        used = [RECORD] if name.has_record else [each for each, text in self._typed.items() if text == within][-1:]
        if learned and learned.memory and learned.memory.scope:
            used = [each for each in placeholders(learned.memory.scope.text) if each in params]
        secrets, written = progress.secrets, None
        if call.action == "fill" and values and target and target.type == "password":
            self.redactor.add(values[0])
            params[_SECRET], secrets, written = values[0], secrets | {_SECRET}, f"{{{_SECRET}}}"
        frames = call.page.frames if enters_a_frame(call.chain.links) else [call.page]
        own_frame = [internals.frame_of(call.locator)] if call.locator else []
        self.progress = evolve(
            progress,
            params=params,
            secrets=secrets,
            used_params={**progress.used_params, **{each: params[each] for each in used}},
            origins=frozenset(origin(each.url) if ":/" in each.url else "null" for each in [*frames, *own_frame]),
        )
        label, role = (target.label, target.role) if target else ("", None)
        # A link that bears a name which the code has typed is that record's.
        named = (text for text in self._typed.values() if role == "link" and has_words(label, text))
        value = values if len(values) > 1 else values[0] if values else None
        return Bound(
            number=len(progress.steps) + 1,
            key=name.key,
            written=Step(action=call.action, target=self.redactor.text(name.template), value=written),
            step=Step(action=call.action, target=label, role=role, within=within, value=value),
            learned=learned,
            data=(*(params[each] for each in used), *named),
        )

    def _turn(self, call: Call, bound: Bound) -> Turn:
        tools = self._watch(call).tools
        return Turn(**asdict(tools, recurse=False), **asdict(bound, recurse=False), progress=self.progress)

    def _watch(self, call: Call) -> Watcher:
        if self.watcher is None:
            self.watcher = Watcher(self.pages[0], self._start, self._options, self.redactor, self.lessons.lock)
            for popup in self.pages[1:]:
                self.watcher.tab.follow(popup)
        if self.watcher.tab.page is not call.page:
            self.watcher.tab.return_to(call.page)
        return self.watcher

    def _note_unwatched(
        self, call: Call, name: Name, learned: Learned | None, seen: Mapping[str, Any], answer: Any
    ) -> Any:
        """A later heal's write must carry what this action has entered or chosen."""
        bound, choice = self._bind(call, name, learned), None
        if memory := recall(learned, self.progress.params):
            clues = asdict(memory.target, recurse=False) | {"value": seen.get("value", memory.target.value)}
            control = Control(**clues, node=0, series=int(memory.target.in_list))
            choice = Choice(control=control, scope=memory.scope)
        values = _entered_by(bound.step, choice, call, answer)
        around = of_code(permit_for(bound, self.progress, choice, seen, values, self._start)).around
        self._advance(Record(bound=bound, status="done"), around, has_written=bound.has_learned_writes)
        self.lessons.keep(name.key)
        return answer

    async def _watched(self, call: Call, names: list[Name], name: Name, learned: Learned | None) -> Any:
        """The locator works. It is new, or something before it has been healed."""
        watcher, is_late = self._watch(call), call.spent > _LATE_SECONDS
        sighting: Sighting | None = None
        if call.locator is not None:
            with suppress(*MISHAPS):
                sighting = await sight(watcher.tab, call)
        choice = sighting.choice if sighting else None
        if learned is None:
            goes_by_its_text = (
                choice is not None and choice.scope is not None and (choice.scope.text,) == call.chain.data
            )
            name = names[-1] if goes_by_its_text else names[0]
        turn = self._turn(call, self._bind(call, name, learned, choice))
        try:
            clearance = await watcher.begin(turn, choice, is_healed=False)
        except MISHAPS:
            # The page has drawn the element anew, or is leaving. A learned write is still held to its shape.
            watcher.guard.open(of_code(permit_for(turn, self.progress, None, {}, None, self._start)))
            clearance = Clearance()
        turn.search.choice, turn.search.snapshot = choice, sighting.snapshot if sighting else None
        turn.search.late = is_late
        if learned is None:
            self.lessons.learn(name.key, turn.number)
        else:
            self.lessons.keep(name.key)
        return await self._act(call, turn, clearance, None)

    async def _search(self, call: Call, name: Name, learned: Learned | None) -> tuple[Turn, Mend]:
        is_first, watcher = self.watcher is None, self._watch(call)
        was_in_doubt, bound = watcher.guard.in_doubt, self._bind(call, name, learned)
        try:
            await watcher.hold()
            if is_first:
                await watcher.tab.waiter.catch_up()
            for _ in range(_MOST_LOOKS):
                with suppress(Stale):
                    turn = self._turn(call, bound)
                    found = await mend(turn, call)
                    watcher.guard.in_doubt = was_in_doubt or found.heal is not None
                    return turn, found
            raise Stop("action_error", "the page kept changing")
        except MISHAPS as mishap:
            watcher.guard.in_doubt = was_in_doubt
            if not was_in_doubt:
                await watcher.stand_by()
            raise mishap if isinstance(mishap, Stop) else Stop("action_error", repr(mishap)) from None

    async def _healed(self, call: Call, turn: Turn, found: Mend) -> Any:
        assert self.watcher is not None and found.heal is not None
        try:
            clearance = await self.watcher.begin(turn, found.choice, is_healed=True)
        except Stale:
            raise self._error(Stop("action_error", f"{found.choice.control} left the page as it was found")) from None
        except Stop as stop:
            raise self._error(_reworded(stop, f"{call.chain.code} was not healed: {stop.message}")) from None
        answer = await self._act(call, turn, clearance, found)
        self.lessons.learn(turn.key, turn.number, found.heal)
        turn.events.emit(turn.number, "find", f"healed {found.heal.old}: {found.heal.why}")
        return answer

    async def _act(self, call: Call, turn: Turn, clearance: Clearance, found: Mend | None) -> Any:
        watcher, search = self._watch(call), turn.search
        guard, choice = watcher.guard, search.choice
        try:
            answer = await (act_on(turn, call, found, clearance) if found and found.element else call.perform())
            watcher.tab.mark_action()
            if choice and call.action == "select":
                # Only now is it known which values stand behind the options.
                values = (*call.values, *answer)
                chosen = Entered(turn.reference, choice.control.field, values, turn.is_sure_of(choice))
                known = entered.with_entry(guard.permit.around.entered, chosen)
                guard.open(evolve(guard.permit, around=evolve(guard.permit.around, entered=known)))
            if guard.in_doubt:
                await watcher.see_through(turn, clearance, is_healed=found is not None)
        except BaseException as error:
            self.lessons.note_failure(turn.key)
            self._advance(Record(bound=turn.bound, status="failed"), guard.permit.around, has_written=False)
            if isinstance(error, Stop):
                what = f"{call.chain.code} was healed to {found.choice.control}: " if found else ""
                raise self._error(_reworded(error, what + error.message)) from None
            raise
        record = Record(
            bound=turn.bound,
            status="done",
            retries=tuple(search.retries),
            choice=choice,
            snapshot=search.snapshot,
            opener=search.opener,
            late=search.late,
            entry=Entry(choice.control, "") if choice and call.action in ("fill", "select") else None,
            was_needless=clearance.is_needless,
        )
        self._open = _Open(turn, clearance, guard.permit.around, record)
        return answer

    async def _end_step(self) -> None:
        step, self._open = self._open, None
        if step is not None and self.watcher is not None:
            effect = await self.watcher.end(step.turn, step.clearance)
            has_written = any(each.role == "work" for each in self.watcher.guard.entries(step.turn.number))
            self._advance(evolve(step.record, effect=effect), step.around, has_written=has_written)

    def _advance(self, record: Record, around: Surroundings, *, has_written: bool) -> None:
        progress, step = self.progress, record.bound.step
        is_pressed = step.action in ("click", "double_click", "press")
        self.progress = evolve(
            progress,
            steps=(*progress.steps, record),
            pending=(*progress.pending, record) if record.entry else () if is_pressed else progress.pending,
            entered=around.entered,
            row=around.row,
            row_only=around.row_only,
            row_is_spent=(progress.row_is_spent and around.row == progress.row) or (has_written and is_pressed),
        )
        self.lessons.note_state(self.progress)
        is_plain_text = step.action == "fill" and record.bound.written.value is None and isinstance(step.value, str)
        if is_plain_text:
            self._rounds["typed"] += 1
            if len(str(step.value)) >= _SHORTEST_VALUE:
                self._typed[f"typed_{self._rounds['typed']}"] = str(step.value)


def _reworded(stop: Stop, message: str) -> Stop:
    return Stop(stop.code, message, unknown=stop.unknown)


def _grace(learned: Learned | None, *, is_guarded: bool) -> float:
    if learned and learned.late:
        return LONG_PATIENCE_SECONDS
    # Only a page that has been watched tells the engine of its timers.
    return _GRACE_IF_HEALED_BEFORE if learned and learned.repairs and is_guarded else _GRACE_SECONDS


def _is_of_a_row(learned: Learned | None) -> bool:
    memory = learned.memory if learned else None
    return memory is not None and bool(memory.scope or (memory.target.in_list and memory.target.role != "link"))


def _entered_by(step: Step, choice: Choice | None, call: Call, answer: Any) -> tuple[str, ...] | None:
    if choice is None or step.action not in ("fill", "select", "check", "uncheck", "upload"):
        return None
    if (is_on := entered.wanted_state(step, choice.control)) is not None:
        return (choice.control.value or "on",) * is_on
    if step.action == "upload":
        return tuple(value.replace("\\", "/").rpartition("/")[2] for value in call.values)
    return (*call.values, *(answer or ()))
