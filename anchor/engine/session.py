"""One run on one page, a step at a time. `anchor.run`, the page API and the authoring tools all drive this."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from attrs import evolve
from playwright.sync_api import Error, Page

from anchor.automation.lock import Lock, StepKeys, merged, update_lock
from anchor.automation.params import bind_step, fill_address, placeholders, step_placeholders
from anchor.automation.steps import Automation, Step
from anchor.browser.failures import NOTHING_TO_SEE, Stale, Stop
from anchor.browser.tab import Tab
from anchor.core.errors import AnchorError
from anchor.core.redaction import Redactor
from anchor.engine import closing
from anchor.engine.expectations import unmet
from anchor.engine.guard import Guard
from anchor.engine.learning import learned_from
from anchor.engine.options import Options
from anchor.engine.reporting import report
from anchor.engine.result import Result
from anchor.engine.state import Run, StepRun
from anchor.engine.stepping import carry_out, go_to
from anchor.grounding.control import Snapshot
from anchor.writes.addresses import origin

_DO_NOT_ACT = frozenset({"fill", "hover", "expect", "extract", "goto"})
_NEVER_SURVEYED = frozenset({"fill", "hover", "goto"})
"""Whatever else touches the page tells the guard when it does, in `entries.survey`."""


class Session:
    """Call `open`, then `do` for each step while it answers True, then `finish`; and `close` in any case."""

    def __init__(
        self, page: Page, automation: Automation, params: Mapping[str, str], options: Options, lock: Lock
    ) -> None:
        self.automation = automation
        self.lock = lock
        self.stop: Stop | None = None
        self.skipped = False
        self._keys = StepKeys()
        self._began = time.monotonic()
        self._calls_before = options.model.calls if options.model else 0
        redactor = Redactor(params[name] for name in automation.secrets if name in params)
        tab = Tab(page, options.timeout)
        shapes = [shape for learned in lock.values() for shape in learned.writes if not shape.optional]
        effects = [learned.effect for learned in lock.values() if learned.effect]
        self.run = Run(
            tab=tab,
            guard=Guard(tab.traffic, options, redactor),
            options=options,
            params=dict(params),
            secrets=frozenset(automation.secrets),
            redactor=redactor,
            targets=tuple(step.target for step in automation.steps if step.target),
            known_labels=frozenset(
                other.label for learned in lock.values() if learned.memory for other in learned.memory.neighbours
            ),
            checked_values=frozenset(
                slot.values[0] for s in shapes for slot in (s.fields or {}).values() if slot.kind == "typed"
            ),
            writes_are_known=bool(shapes),
            works_by_requests=bool(shapes or any(each.reads for each in effects))
            and not any(each.storage for each in effects),
        )

    def open(self, *, navigate: bool = True) -> bool:
        """Open the automation's address, or start from the page as it is."""
        run, url = self.run, self.automation.url
        run.tab.start = fill_address(url, run.params) if url else run.tab.page.url
        run.origins = {origin(fill_address(each, run.params)) for each in self.automation.origins}
        if url or not run.origins:
            run.origins.add(origin(run.tab.start))
        leading = placeholders(url or "")[: (url or "").startswith("{")]
        self._use(name for name in placeholders(url or "") if name not in leading)
        run.guard.begin(0, (), acts=False, at_once=False)
        with self._stopping():
            if url and navigate:
                go_to(run, run.tab.start)
        return self.stop is None

    def observe(self, within: Sequence[str] = ()) -> Snapshot:
        self.run.tab.settle()
        return self.run.tab.observe(within)

    def do(self, step: Step, following: Step | None = None) -> bool:
        """Carry out one step. False if the run cannot go on: `stop` says why, or `skipped` is set."""
        run = self.run
        current = self._prepare(step, self._keys.next(step))
        run.steps.append(current)
        self.stop = None
        with self._stopping():
            current = self._bind(current)
            if self._has_nothing_to_do(current):
                current.status = "skipped"
                return not self.skipped
            run.guard.begin(
                current.number,
                current.learned.writes if current.learned else None,
                acts=step.action not in _DO_NOT_ACT,
                at_once=step.action in _NEVER_SURVEYED,
            )
            run.tab.accepts_dialogs = step.dialog == "accept"
            ahead = None
            if following and current.learned and current.learned.only_opens:
                with suppress(AnchorError):
                    ahead = self._bind(self._prepare(following, self._keys.peek(following)), use=False)
            try:
                carry_out(run, current, ahead)
            finally:
                run.tab.accepts_dialogs = False
            current.may_have_happened = False
            current.status = "skipped" if current.status == "skipped" else "done"
        return self.stop is None

    def finish(self) -> Result:
        """Wait for what is still on its way, and say how the run ended."""
        if self.stop is None:
            with self._stopping():
                closing.conclude(self.run)
        else:
            with suppress(Stop, Stale, Error, TimeoutError):
                closing.drain(self.run, self.stop)
        return self.result()

    def result(self) -> Result:
        model = self.run.options.model
        result = report(self.run, self.stop)
        calls = model.calls - self._calls_before if model else 0
        return evolve(result, skipped=self.skipped, model_calls=calls, seconds=round(time.monotonic() - self._began, 3))

    def learned(self) -> Lock:
        """The lock entries of the steps that were carried out."""
        run = self.run
        done = [each for each in run.steps if each.status == "done"]
        return {each.key: learned_from(run, each, self.lock.get(each.key)) for each in done}

    def save(self, path: Path, keys: Sequence[str] | None = None) -> None:
        """Write what this run learned. `keys` are all of the automation's steps; entries of others are dropped."""
        keys = keys or [each.key for each in self.run.steps]
        changed = {key: learned for key, learned in self.learned().items() if learned != self.lock.get(key)}
        if changed or set(self.lock) - set(keys):
            update_lock(path, lambda saved: merged(saved, changed, keys))

    def close(self) -> None:
        """Leave the page with no route or listener of ours."""
        self.run.tab.close()

    def asks_password(self) -> bool:
        """Whether the page is a login form."""
        tab = self.run.tab
        if (self.stop and self.stop.code in NOTHING_TO_SEE) or tab.traffic.navigating:
            return False
        with suppress(Stop, Stale, Error, TimeoutError):
            return bool(tab.ask("effects")["asks_password"])
        return False

    def when_interrupted(self, interrupted: Callable[[], bool]) -> None:
        self.run.tab.interrupted = interrupted

    def _prepare(self, step: Step, key: str) -> StepRun:
        return StepRun(len(self.run.steps) + 1, key, step, step, self.lock.get(key))

    def _bind(self, current: StepRun, *, use: bool = True) -> StepRun:
        run, step = self.run, current.written
        current.step = bind_step(step, run.params)
        uses = list(step_placeholders(step))
        current.data = tuple(run.params[name] for key, name in uses if key in ("target", "within"))
        if use:
            leading = (
                placeholders(str(step.value))[:1] if step.action == "goto" and str(step.value).startswith("{") else []
            )
            self._use(name for key, name in uses if key not in ("expect", "skip_if") and name not in leading)
            for selector in filter(None, (current.step.selector, *(each.selector for each in current.step.expect))):
                if not run.tab.ask("isSelector", selector):
                    raise Stop("action_error", f"{selector!r} is not a CSS selector")
        return current

    def _use(self, names: Iterator[str]) -> None:
        self.run.used_params |= {name: self.run.params[name] for name in names if name not in self.run.secrets}

    def _has_nothing_to_do(self, current: StepRun) -> bool:
        step, tab = current.step, self.run.tab
        if step.skip_if:
            if not tab.settle():
                raise Stop(
                    "verify_failed", f"the page was still busy after {tab.timeout:g} s, so skip_if cannot be decided"
                )
            self.skipped = unmet(tab, step.skip_if, step) is None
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
        except AnchorError as error:
            self.stop = Stop("action_error", str(error))
        except TimeoutError:
            self.stop = Stop("page_unresponsive", "the page does not answer")
        except Stale:
            self.stop = Stop("action_error", "the page went away in the middle of the step")
        except Error as error:
            closed = self.run.tab.page.is_closed() or "closed" in error.message or "crash" in error.message
            self.stop = Stop("browser_closed" if closed else "action_error", error.message.splitlines()[0])
