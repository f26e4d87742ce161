"""`anchor.run`: a whole automation, with its login, its lock and its browser."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve
from playwright.sync_api import Page

from anchor.automation.file import load_automation, load_setup
from anchor.automation.params import check_spelling, source_of
from anchor.automation.steps import Automation
from anchor.browser.launch import BrowserOptions, given_or_new_page, require_sync_page
from anchor.core.errors import AnchorError
from anchor.engine import evidence
from anchor.engine.interrupts import Interrupted, deferred_interrupts, note_page
from anchor.engine.job import job_for, run_once
from anchor.engine.logins import run_logged_in
from anchor.engine.options import DEFAULT_TIMEOUT, Approve, Choose, options_from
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
) -> Result:
    """Carry out an automation, on `page` or in a browser of its own.

    A task that does not get done is a `Result`. Bad input raises `AnchorError` before the browser acts.
    """
    if not isinstance(automation, Automation):
        automation = load_automation(automation)
    options = options_from(
        heal=heal, model=model, guard=guard or automation.guard, approve=approve, choose=choose, timeout=timeout,
        screenshots=screenshots, without=without,
    )  # fmt: skip
    job = job_for(automation, params, lock, frozen=frozen)
    setup = load_setup(automation)
    check_spelling(params or {}, automation, setup)
    login = job_for(setup, {**(params or {}), **job.params}, None, frozen=frozen) if setup else None
    if page is None and automation.url is None and not (login or automation.steps[0].action == "goto"):
        raise AnchorError(f"{source_of(automation)}: there is no `url` to open; add one, or pass a page")
    late_warnings: list[str] = []
    with deferred_interrupts() as interrupt, ExitStack() as stack:
        page = stack.enter_context(given_or_new_page(page, browser))
        require_sync_page(page)
        note_page(page, in_own_browser=not (browser and browser.connect))
        stack.enter_context(evidence.tracing(page, Path(trace) if trace else None, late_warnings))
        if login is None:
            result = run_once(page, job, options, interrupt).result
        else:
            result = run_logged_in(page, job, login, options, interrupt)
    result = evolve(result, warnings=(*result.warnings, *late_warnings))
    if interrupt.is_set():
        raise Interrupted(result)
    return result
