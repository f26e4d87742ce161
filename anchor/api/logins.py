"""Runs an automation's `setup` once for each browser context, and again when the login has expired."""

from __future__ import annotations

import threading
from pathlib import Path
from weakref import WeakKeyDictionary

from attrs import evolve, frozen

from anchor.api.job import Ending, Job, run_once
from anchor.automation.params import fill_address, parameters
from anchor.browser.driver import AnyPage
from anchor.engine.options import Options
from anchor.engine.result import Result
from anchor.writes.addresses import origin


@frozen(repr=False)
class _Login:
    who: tuple[str | None, ...]
    """The parameters that it was made with."""
    secrets: tuple[str, ...]


_logins: WeakKeyDictionary[object, dict[tuple[Path | None, str], _Login]] = WeakKeyDictionary()


async def run_logged_in(page: AnyPage, job: Job, login: Job, options: Options, interrupt: threading.Event) -> Result:
    """A login that was in place may have expired. It is renewed once, and only while nothing has been written."""
    logins = _logins.setdefault(page.context, {})
    place = login.automation.path, origin(fill_address(login.automation.url or "", login.params))
    who = tuple(login.params.get(name) for name in sorted(parameters(login.automation)))
    for is_renewal in (False, True):
        present = logins.get(place)
        is_someone_else = present is not None and present.who != who
        if present is None or is_someone_else or is_renewal:
            ending = await run_once(page, login, evolve(options, is_a_login=True), interrupt)
            if not ending.result and (is_someone_else or not ending.found_no_login_form):
                return _setup_failure(login, ending, is_someone_else=is_someone_else)
            present = logins[place] = _Login(who, ending.secrets)
        ending = await run_once(page, job, options, interrupt, present.secrets)
        # Changing a password ends on the login page too, so even a write that seems refused is not sent again.
        has_written = any(each.state != "withheld" and each.role == "work" for each in ending.result.writes)
        if ending.result.status != "failed" or not ending.asks_password or has_written or ending.result.stored != "no":
            break
    if ending.asks_password:
        del logins[place]
    return ending.result


def _setup_failure(login: Job, ending: Ending, *, is_someone_else: bool) -> Result:
    name = login.automation.path.name if login.automation.path else "setup"
    error = f"step 0: setup_failed: {name}: {ending.result.error}"
    if is_someone_else and ending.found_no_login_form:
        error += ". This browser is logged in with other parameters; log out first, or use another browser context"
    return evolve(
        ending.result, status="failed", code="setup_failed", step=0, writes=(), stored="no", repairs=(), error=error
    )
