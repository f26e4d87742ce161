"""`anchor.run`: a whole automation, with its login, its lock and its browser."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from attrs import evolve, frozen
from playwright.sync_api import BrowserContext, Page

from anchor.automation.file import load_automation, load_setup
from anchor.automation.lock import lock_path, read_lock, step_keys
from anchor.automation.params import fill_address, parameters, resolve_params, source_of
from anchor.automation.steps import Automation
from anchor.browser.launch import BrowserOptions, open_page
from anchor.core.errors import AnchorError
from anchor.engine import evidence
from anchor.engine.interrupts import Interrupted, deferred_interrupts
from anchor.engine.options import DEFAULT_TIMEOUT, Approve, Choose, Options, options_from
from anchor.engine.result import Result
from anchor.engine.session import Session

if TYPE_CHECKING:
    from anchor.models.model import Model

_SCHEMES = ("http", "https", "file", "about", "data")
_logged_in: WeakKeyDictionary[BrowserContext, set[tuple[object, ...]]] = WeakKeyDictionary()


@frozen
class _Job:
    automation: Automation
    params: dict[str, str]
    lock: Path | None
    frozen: bool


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
    job = _job(automation, params, lock, frozen=frozen)
    setup = load_setup(automation)
    login = setup and _job(setup, {**(params or {}), **job.params}, None, frozen=frozen)
    if page is None and automation.url is None and not (login or automation.steps[0].action == "goto"):
        raise AnchorError(f"{source_of(automation)}: there is no `url` to open; add one, or pass a page")
    with deferred_interrupts() as interrupt, ExitStack() as stack:
        page = page or stack.enter_context(open_page(browser))
        stack.enter_context(evidence.tracing(page, Path(trace) if trace else None))
        result = _run_logged_in(page, job, login, options, interrupt)
    if interrupt.is_set():
        raise Interrupted(result)
    return result


def _job(automation: Automation, params: Mapping[str, object] | None, lock: str | Path | None, *, frozen: bool) -> _Job:
    values = resolve_params(automation, params)
    if automation.url and urlsplit(address := fill_address(automation.url, values)).scheme not in _SCHEMES:
        raise AnchorError(
            f"{source_of(automation)}: url: {address!r} is not an address; it should begin with http:// or https://"
        )
    path = Path(lock) if lock else automation.path and lock_path(automation.path)
    if path:
        read_lock(path)
    return _Job(automation, values, path, frozen)


def _run_logged_in(page: Page, job: _Job, login: _Job | None, options: Options, interrupt: threading.Event) -> Result:
    if login is None:
        return _run_once(page, job, options, interrupt)[0]
    done = _logged_in.setdefault(page.context, set())
    who = (login.automation.path, *(login.params.get(name) for name in sorted(parameters(login.automation))))
    # A login that was in place may have expired. It is renewed once, and only while nothing has been written.
    for is_renewal in (False, True):
        if who not in done or is_renewal:
            result, asks_password = _run_once(page, login, options, interrupt)
            was_logged_in = result.code == "target_not_found" and result.step == 1 and not asks_password
            if result.status != "done" and not was_logged_in:
                name = login.automation.path.name if login.automation.path else "setup"
                return evolve(
                    result,
                    status="failed",
                    code="setup_failed",
                    step=0,
                    writes=(),
                    error=f"step 0: setup_failed: {name}: {result.error}",
                )
            done.add(who)
        result, asks_password = _run_once(page, job, options, interrupt, secrets_of=login)
        if result.status != "failed" or not asks_password or any(write.state != "withheld" for write in result.writes):
            break
    if asks_password and result.status != "done":
        done.discard(who)
    return result


def _run_once(
    page: Page, job: _Job, options: Options, interrupt: threading.Event, secrets_of: _Job | None = None
) -> tuple[Result, bool]:
    """The result, and whether the run ended on a page that asks for a password."""
    automation, steps = job.automation, job.automation.steps
    session = Session(page, automation, job.params, options, read_lock(job.lock) if job.lock else {})
    session.when_interrupted(interrupt.is_set)
    for name in secrets_of.automation.secrets if secrets_of else ():
        session.run.redactor.add(secrets_of.params.get(name, "") if secrets_of else "")
    try:
        if session.open():
            all(session.do(step, following) for step, following in zip(steps, [*steps[1:], None], strict=True))
        result = session.finish()
        asks_password = result.status != "done" and session.asks_password()
        picture = None
        if (
            result.status != "done"
            and options.screenshots
            and result.code not in ("page_unresponsive", "browser_closed")
        ):
            picture = evidence.screenshot(
                session.run, options.screenshots, automation.path.stem if automation.path else "run"
            )
    finally:
        session.close()
    if result.status == "done" and job.lock and not job.frozen:
        try:
            session.save(job.lock, step_keys(steps))
        except (OSError, AnchorError) as error:
            session.run.warnings.append(f"the task is done, but {job.lock} could not be written: {error}")
    return evolve(
        result, screenshot=picture, warnings=tuple(map(session.run.redactor.text, session.run.warnings))
    ), asks_password
