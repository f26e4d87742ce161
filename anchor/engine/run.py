"""`anchor.run`: a whole automation, with its login, its lock and its browser."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from attrs import evolve, field, frozen
from playwright.sync_api import BrowserContext, Page

from anchor.automation.file import load_automation, load_setup
from anchor.automation.lock import lock_path, read_lock, realigned, step_keys
from anchor.automation.params import check_spelling, fill_address, parameters, resolve_params, source_of
from anchor.automation.steps import Automation
from anchor.browser.launch import BrowserOptions, open_page, require_sync_page
from anchor.core.errors import AnchorError
from anchor.engine import evidence
from anchor.engine.interrupts import Interrupted, deferred_interrupts, note_page
from anchor.engine.options import DEFAULT_TIMEOUT, Approve, Choose, Options, options_from
from anchor.engine.paths import check_paths
from anchor.engine.result import Result
from anchor.engine.session import Session
from anchor.engine.watched import Watched
from anchor.writes.addresses import origin

if TYPE_CHECKING:
    from anchor.models.model import Model

_SCHEMES = ("http", "https", "file", "about", "data")
_NOTHING_TO_SEE = ("page_unresponsive", "browser_closed")


@frozen
class _Job:
    automation: Automation
    params: dict[str, str]
    lock: Path | None
    frozen: bool


@frozen
class _Ending:
    result: Result
    asks_password: bool
    """It did not get done, and ended on a page that asks for a password."""
    has_written: bool
    secrets: tuple[str, ...] = field(repr=False)

    @property
    def found_no_login_form(self) -> bool:
        """For a `setup`, this means that the browser was logged in already."""
        return (self.result.code, self.result.step) == ("target_not_found", 1) and not self.asks_password


@frozen(repr=False)
class _Login:
    who: tuple[str | None, ...]
    """The parameters that it was made with."""
    secrets: tuple[str, ...]


_logins: WeakKeyDictionary[BrowserContext, dict[tuple[Path | None, str], _Login]] = WeakKeyDictionary()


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
    check_spelling(params or {}, automation, setup)
    login = _job(setup, {**(params or {}), **job.params}, None, frozen=frozen) if setup else None
    if page is None and automation.url is None and not (login or automation.steps[0].action == "goto"):
        raise AnchorError(f"{source_of(automation)}: there is no `url` to open; add one, or pass a page")
    late_warnings: list[str] = []
    with deferred_interrupts() as interrupt, ExitStack() as stack:
        page = page or stack.enter_context(open_page(browser))
        require_sync_page(page)
        note_page(page, in_own_browser=not (browser and browser.connect))
        stack.enter_context(evidence.tracing(page, Path(trace) if trace else None, late_warnings))
        if login is None:
            result = _run_once(page, job, options, interrupt).result
        else:
            result = _run_logged_in(page, job, login, options, interrupt)
    result = evolve(result, warnings=(*result.warnings, *late_warnings))
    if interrupt.is_set():
        raise Interrupted(result)
    return result


def _job(automation: Automation, params: Mapping[str, object] | None, lock: str | Path | None, *, frozen: bool) -> _Job:
    values = resolve_params(automation, params)
    check_paths(automation, values)
    if automation.url and urlsplit(address := fill_address(automation.url, values)).scheme not in _SCHEMES:
        raise AnchorError(
            f"{source_of(automation)}: url: {address!r} is not an address; it should begin with http:// or https://"
        )
    path = Path(lock) if lock else automation.path and lock_path(automation.path)
    if path:
        read_lock(path)
    return _Job(automation, values, path, frozen)


def _run_logged_in(page: Page, job: _Job, login: _Job, options: Options, interrupt: threading.Event) -> Result:
    """A login that was in place may have expired. It is renewed once, and only while nothing has been written."""
    logins = _logins.setdefault(page.context, {})
    place = login.automation.path, origin(fill_address(login.automation.url or "", login.params))
    who = tuple(login.params.get(name) for name in sorted(parameters(login.automation)))
    for is_renewal in (False, True):
        present = logins.get(place)
        is_someone_else = present is not None and present.who != who
        if present is None or is_someone_else or is_renewal:
            ending = _run_once(page, login, options, interrupt)
            if not ending.result and (is_someone_else or not ending.found_no_login_form):
                return _setup_failure(login, ending, is_someone_else=is_someone_else)
            present = logins[place] = _Login(who, ending.secrets)
        ending = _run_once(page, job, options, interrupt, present.secrets)
        if ending.result.status != "failed" or not ending.asks_password or ending.has_written:
            break
    if ending.asks_password:
        del logins[place]
    return ending.result


def _setup_failure(login: _Job, ending: _Ending, *, is_someone_else: bool) -> Result:
    name = login.automation.path.name if login.automation.path else "setup"
    error = f"step 0: setup_failed: {name}: {ending.result.error}"
    if is_someone_else and ending.found_no_login_form:
        error += ". This browser is logged in with other parameters; log out first, or use another browser context"
    return evolve(ending.result, status="failed", code="setup_failed", step=0, writes=(), repairs=(), error=error)


def _run_once(
    page: Page, job: _Job, options: Options, interrupt: threading.Event, secrets: Iterable[str] = ()
) -> _Ending:
    automation, steps = job.automation, job.automation.steps
    keys = step_keys(steps)
    session = Session(page, automation, job.params, options, realigned(read_lock(job.lock), keys) if job.lock else {})
    session.when_interrupted(interrupt.is_set)
    redactor, picture = session.run.redactor, None
    for secret in secrets:
        redactor.add(secret)
    try:
        if session.open():
            all(session.do(step, following) for step, following in zip(steps, [*steps[1:], None], strict=True))
        result = session.finish()
        asks_password = not result and session.asks_password()
        if not result and options.screenshots and result.code not in _NOTHING_TO_SEE:
            name = automation.path.stem if automation.path else "run"
            picture = evidence.screenshot(session.run, options.screenshots, name)
    finally:
        session.close()
    if result and job.lock and not job.frozen:
        try:
            session.save(job.lock, keys)
        except (OSError, AnchorError) as error:
            session.run.warnings.append(f"the task is done, but {job.lock} could not be written: {error}")
    warnings = dict.fromkeys([*result.warnings, *map(redactor.text, session.run.warnings)])
    return _Ending(
        evolve(result, screenshot=picture, warnings=tuple(warnings)),
        asks_password=asks_password,
        has_written=any(map(_may_have_changed_something, session.run.guard.watched)),
        secrets=tuple(redactor.values),
    )


def _may_have_changed_something(write: Watched) -> bool:
    is_harmless = write.incidental and (write.step == 0 or write.is_telemetry or write.sent.only_asks)
    return write.left and not is_harmless
