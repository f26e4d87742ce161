"""`anchor.run`: a whole automation, with its login, its lock and its browser."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen
from playwright.sync_api import Page

from anchor.api.interrupts import Interrupted, deferred_interrupts, note_page
from anchor.api.job import Job, job_for, run_once
from anchor.api.logins import run_logged_in
from anchor.api.screenshots import tracing
from anchor.automation.file import load_automation, load_setup
from anchor.automation.params import check_spelling, source_of
from anchor.automation.steps import Automation
from anchor.browser.driver import AnyPage, complete
from anchor.browser.launch import BrowserOptions, given_or_new_page, require_sync_page
from anchor.core.errors import AnchorError
from anchor.engine.events import Event
from anchor.engine.options import DEFAULT_TIMEOUT, Approve, Choose, Options, options_from
from anchor.engine.result import Result

if TYPE_CHECKING:
    from anchor.models.model import Model


def run(
    automation: str | Path | Automation,
    *,
    page: Page | None = None,
    params: Mapping[str, object] | None = None,
    heal: bool = True,
    model: str | Model | None = None,
    lock: str | Path | None = None,
    frozen: bool = False,
    guard: str | None = None,
    approve: Approve | None = None,
    choose: Choose | None = None,
    browser: BrowserOptions | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    screenshots: str | Path | None = None,
    trace: str | Path | None = None,
    without: Iterable[str] = (),
    on_event: Callable[[Event], object] | None = None,
) -> Result:
    """Carry out an automation, on `page` or in a browser of its own.

    A task that does not get done is a `Result`. Bad input raises `AnchorError` before the browser acts.
    """
    order = checked(
        automation, has_page=page is not None, params=params, heal=heal, model=model, lock=lock, frozen=frozen,
        guard=guard, approve=approve, choose=choose, timeout=timeout, screenshots=screenshots, trace=trace,
        without=without, on_event=on_event,
    )  # fmt: skip
    with deferred_interrupts() as interrupt, given_or_new_page(page, browser) as page:
        require_sync_page(page)
        note_page(page, in_own_browser=not (browser and browser.connect))
        result = complete(order.carry_out(page, interrupt))
    if interrupt.is_set():
        raise Interrupted(result)
    return result


@frozen
class Order:
    """A call's arguments, checked."""

    job: Job
    login: Job | None
    options: Options
    trace: Path | None

    async def carry_out(self, page: AnyPage, interrupt: threading.Event) -> Result:
        late_warnings: list[str] = []
        async with tracing(page, self.trace, late_warnings):
            if self.login is None:
                result = (await run_once(page, self.job, self.options, interrupt)).result
            else:
                result = await run_logged_in(page, self.job, self.login, self.options, interrupt)
        return evolve(result, warnings=(*result.warnings, *late_warnings))


def checked(
    automation: str | Path | Automation,
    *,
    has_page: bool,
    params: Mapping[str, object] | None = None,
    lock: str | Path | None = None,
    frozen: bool = False,
    guard: str | None = None,
    trace: str | Path | None = None,
    **rest: Any,
) -> Order:
    if not isinstance(automation, Automation):
        automation = load_automation(automation)
    options = options_from(guard=guard or automation.guard, **rest)
    job = job_for(automation, params, lock, frozen=frozen)
    setup = load_setup(automation)
    check_spelling(params or {}, automation, setup)
    shared = {name: value for name, value in (params or {}).items() if name not in job.lists}
    login = job_for(setup, {**shared, **job.params}, None, frozen=frozen) if setup else None
    if not has_page and automation.url is None and not (login or automation.begins_with_goto):
        raise AnchorError(f"{source_of(automation)}: there is no `url` to open; add one, or pass a page")
    return Order(job, login, options, Path(trace) if trace else None)
