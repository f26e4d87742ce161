"""One run on one page, a step at a time. `anchor.run`, `Steps` and the authoring tools all drive this."""

from __future__ import annotations

import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from attrs import asdict, evolve
from playwright.sync_api import Error

from anchor.automation.lock import Learned, Lock, StepKeys, merged, update_lock, with_routes
from anchor.automation.outline import Position, actions
from anchor.automation.params import bind_step, fill_address
from anchor.automation.steps import Automation, Step
from anchor.browser.chromium import UNSUPPORTED, other_browser
from anchor.browser.driver import AnyPage
from anchor.browser.failures import NOTHING_TO_SEE, Stale, Stop, Unreachable
from anchor.browser.tab import Tab
from anchor.core.errors import AnchorError
from anchor.core.redaction import Redactor, address_passwords
from anchor.engine import closing, conditions, rounds
from anchor.engine.actions.navigating import go_to
from anchor.engine.advance import with_record
from anchor.engine.bind import bind, using
from anchor.engine.events import Events
from anchor.engine.guard import Guard
from anchor.engine.learning import Lesson, lesson_of, upgraded
from anchor.engine.one_time import with_code
from anchor.engine.options import Options
from anchor.engine.recovery.follow_through import is_plain
from anchor.engine.reporting import report
from anchor.engine.result import Result
from anchor.engine.state import Bound, Planned, Progress, Record, Tools, Turn
from anchor.engine.step import carry_out
from anchor.grounding.control import Snapshot
from anchor.writes.addresses import origin
from anchor.writes.request import FRAME


class Session:
    """Call `open`, then `do` for each step while it answers True, then `finish`; and `close` in any case."""

    def __init__(
        self, page: AnyPage, automation: Automation, params: Mapping[str, str], options: Options, lock: Lock
    ) -> None:
        self.automation, self.options, self.lock = automation, options, lock
        secrets = [params[name] for name in automation.secrets if name in params]
        self.redactor = Redactor([*secrets, *address_passwords([automation.url or "", *params.values()])])
        self.tab = Tab(page, options.timeout)
        self.tab.waiter.polls.update(path for learned in lock.values() for path in learned.polls)
        self.guard = Guard(self.tab, options, self.redactor)
        self.tools = Tools(
            tab=self.tab,
            guard=self.guard,
            options=options,
            redactor=self.redactor,
            events=Events(self.redactor, options.on_event, self.guard.positions),
            lock=lock,
        )
        targets = tuple(step.target for step in actions(automation.steps) if step.target)
        self.progress = Progress(params=dict(params), secrets=frozenset(automation.secrets), targets=targets)
        self.stop: Stop | None = None
        self.skipped = False
        self._keys = StepKeys()
        self._repaired: Lock = {}
        self._began = time.monotonic()
        self._calls_before = options.model.calls if options.model else 0
        if browser := other_browser(page):
            self.warn(UNSUPPORTED.format(browser))
            warnings.warn(UNSUPPORTED.format(browser), RuntimeWarning, stacklevel=2)

    async def open(self, *, navigate: bool = True) -> bool:
        """Open the automation's address, or start from the page as it is."""
        tab, url, params = self.tab, self.automation.url, self.progress.params
        tab.start = fill_address(url, params) if url else tab.page.url
        origins = {origin(fill_address(each, params)) for each in self.automation.origins}
        if url or not origins:
            origins.add(origin(tab.start))
        self.progress = evolve(using(self.progress, Step(action="goto", value=url or "")), origins=frozenset(origins))
        with self._stopping():
            if url and navigate:
                await tab.take_over(self.guard)
                await go_to(tab, tab.start)
            elif self.automation.begins_with_goto:
                await tab.take_over(self.guard)
            else:
                await tab.driver.together(tab.take_over(self.guard), tab.waiter.catch_up())
                if not self.lock or any(s.method == FRAME for each in self.lock.values() for s in each.writes):
                    await tab.network.adopt_sockets()
        return self.stop is None

    async def observe(self, within: Sequence[str] = ()) -> Snapshot:
        await self.tab.settle()
        return await self.tab.observe(within)

    async def do(self, step: Step, following: Step | None = None) -> bool:
        """Carry out one step. False if the run cannot go on: `stop` says why, or `skipped` is set."""
        planned = Planned(step, self._keys.next(step))
        return await self.take(planned, Planned(following, self._keys.peek(following)) if following else None)

    async def take(self, planned: Planned, following: Planned | None = None) -> bool:
        """Like `do`, for a step that knows its key and its place."""
        self.stop, step, key, before = None, planned.step, planned.key, self.progress
        turn = self._turn(self._unbound(planned))
        self.guard.positions[turn.number] = turn.at
        with self._stopping():
            bound = bind(step, key, self._repaired.get(key) or self._learned(key, step), before)
            bound = evolve(bound, position=planned.position, in_loop=planned.in_loop)
            bound = await with_code(self.tools, bound, before) if step.totp else bound
            self.progress = using(before, step)
            turn = self._turn(bound, self._ahead(following))
            turn.events.emit(turn.number, "bind", _in_words(turn.step))
            if await self._has_nothing_to_do(turn):
                self.progress = with_record(turn, status="skipped")
            else:
                self.tab.accepts = _dialog_policy(turn)
                self.progress, self.stop = await carry_out(turn)
        self.tab.accepts = None
        if len(self.progress.steps) == len(before.steps):
            self.progress = with_record(turn)
        record = self.progress.steps[-1]
        ending = f"{self.stop.code}" if self.stop else f"{record.status}: {record.proof or 'there is nothing to do'}"
        turn.events.emit(turn.number, "judge", f"stopped: {ending}" if self.stop else ending)
        if planned.in_loop and turn.learned and record.status == "done" and self._teaching(record).repairs():
            # The later rounds need not search for it again.
            self._repaired[key] = self._lesson(record)
        return self.stop is None and not self.skipped

    async def decide(self, question: Step, position: Position) -> bool | None:
        """Whether the conditions of a branch hold. None if that cannot be told: `stop` says why."""
        with self._stopping():
            bound = evolve(
                self._unbound(Planned(question, "", position)), step=bind_step(question, self.progress.params)
            )
            answer = await conditions.holds(self._turn(bound), "if", question.expect, bound.step.expect)
            self.tools.events.emit(position, "judge", f"the condition {'holds' if answer else 'does not hold'}")
            return answer
        self.halt(Position(position.number, (*position.inner, "if")), self.stop)
        return None

    def halt(self, position: Position, stop: Stop | None) -> None:
        """End the run at a branch or a loop."""
        self.stop = stop
        self.progress = with_record(self._turn(self._unbound(Planned(Step(action="expect"), "", position))))

    async def finish(self) -> Result:
        """Wait for what is still on its way, and say how the run ended."""
        if self.stop is None:
            with self._stopping():
                await closing.conclude(self.tools, self.progress)
                closing.refuse_open_question(self.progress)
        else:
            with suppress(Stop, Stale, Error, TimeoutError):
                await closing.drain(self.tools, self.stop)
        return self.result()

    def result(self) -> Result:
        model = self.options.model
        run = evolve(self.progress, warnings=(*self.progress.warnings, *self.guard.approval_errors))
        return evolve(
            report(run, self.guard.entries(), self.stop, self.redactor),
            skipped=self.skipped,
            model_calls=model.calls - self._calls_before if model else 0,
            seconds=round(time.monotonic() - self._began, 3),
        )

    def warn(self, warning: str) -> None:
        self.progress = evolve(self.progress, warnings=(*self.progress.warnings, warning))

    def learned(self) -> Lock:
        """The lock entries of the steps that were carried out."""
        return rounds.lessons((each for each in self.progress.steps if each.status == "done"), self._lesson)

    def save(self, path: Path, keys: Sequence[str] | None = None) -> None:
        """Write what this run learned. `keys` are all of the automation's steps; entries of others are dropped."""
        keys = keys or [each.bound.key for each in self.progress.steps]
        changed = {key: learned for key, learned in self.learned().items() if learned != self.lock.get(key)}
        if changed or set(self.lock) - set(with_routes(keys, self.lock)):
            update_lock(path, lambda saved: merged(saved, changed, keys))

    async def close(self) -> None:
        """Leave the page with no route or listener of ours."""
        await self.tab.close(is_at_rest=self.stop is None)

    async def asks_password(self) -> bool:
        """Whether the page is a login form."""
        if (self.stop and self.stop.code in NOTHING_TO_SEE) or self.tab.network.navigating:
            return False
        with suppress(Stop, Stale, Error, TimeoutError):
            return bool(await self.tab.ask("asksPassword"))
        return False

    def when_interrupted(self, interrupted: Callable[[], bool]) -> None:
        self.tab.interrupted = interrupted

    def _lesson(self, record: Record) -> Learned:
        return self._teaching(record).learned()

    def _teaching(self, record: Record) -> Lesson:
        return lesson_of(self.progress, record, self.guard.entries(record.bound.number), self.redactor)

    def _unbound(self, planned: Planned) -> Bound:
        step, number = planned.step, len(self.progress.steps) + 1
        return Bound(number=number, key=planned.key, written=step, step=step, position=planned.position)

    def _learned(self, key: str, step: Step) -> Learned | None:
        return upgraded(self.lock[key]) if key in self.lock else None

    def _turn(self, bound: Bound, following: Bound | None = None) -> Turn:
        parts = asdict(self.tools, recurse=False) | asdict(bound, recurse=False)
        return Turn(**parts, progress=self.progress, following=following)

    def _ahead(self, planned: Planned | None) -> Bound | None:
        if planned is not None and (planned.step.target or planned.step.selector):
            with suppress(AnchorError, KeyError):  # It may need what this step extracts.
                return bind(planned.step, planned.key, self.lock.get(planned.key), self.progress)
        return None

    async def _has_nothing_to_do(self, turn: Turn) -> bool:
        step, tab = turn.step, self.tab
        for selector in filter(None, (step.selector, *(each.selector for each in step.expect))):
            if not await tab.ask("isSelector", selector):
                raise Stop("action_error", f"{selector!r} is not a CSS selector")
        if step.skip_if:
            self.skipped = await conditions.holds(turn, "skip_if", turn.written.skip_if, step.skip_if)
        is_empty = step.value is not None and not "".join(step.value).strip()
        if is_empty and step.if_empty == "fail" and not self.skipped:
            raise Stop("action_error", "the value is empty")
        return self.skipped or (is_empty and step.if_empty == "skip")

    @contextmanager
    def _stopping(self) -> Iterator[None]:
        """Whatever goes wrong in the browser ends as a `Stop`, so that the run can say what is known."""
        try:
            yield
        except Stop as stop:
            self.stop = stop
        except (AnchorError, Unreachable) as error:
            self.stop = Stop("action_error", str(error))
        except TimeoutError:
            self.stop = Stop("page_unresponsive", "the page does not answer")
        except Stale:
            self.stop = Stop("action_error", "the page went away in the middle of the step")
        except Error as error:
            closed = self.tab.page.is_closed() or "closed" in error.message or "crash" in error.message
            self.stop = Stop("browser_closed" if closed else "action_error", error.message.splitlines()[0])


def _in_words(step: Step) -> str:
    target = step.target or step.selector or step.role
    return step.action + f' "{target}"' * bool(target) + f' within "{step.within}"' * bool(step.within)


def _dialog_policy(turn: Turn) -> Callable[[str], bool] | None:
    """A native question is accepted if the step says so, or if it is new, plain, and the learned write must follow."""
    if turn.step.dialog is not None or not (turn.has_learned_writes and turn.options.uses("guard")):
        return (lambda _: True) if turn.step.dialog == "accept" else None

    def accepts(question: str) -> bool:
        has_written = any(each.role == "work" for each in turn.guard.entries(turn.number))
        if (
            has_written
            or not turn.may_recover("reveal")
            or not is_plain(turn, question, turn.guard.permit.around.label)
        ):
            return False
        turn.search.recover("reveal", "accepted a new question that warns of nothing")
        turn.guard.doubt()
        return True

    return accepts
