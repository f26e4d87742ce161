"""One automation with its parameters and its lock, carried out once on a page."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import urlsplit

from attrs import evolve, field, frozen
from playwright.sync_api import Page

from anchor.automation.lock import lock_path, read_lock, realigned, step_keys
from anchor.automation.params import fill_address, resolve_params, source_of
from anchor.automation.steps import Automation
from anchor.browser.failures import NOTHING_TO_SEE
from anchor.core.errors import AnchorError
from anchor.engine import evidence
from anchor.engine.options import Options
from anchor.engine.paths import check_paths
from anchor.engine.result import Result
from anchor.engine.session import Session
from anchor.engine.watched import Watched

_SCHEMES = ("http", "https", "file", "about", "data")


@frozen
class Job:
    automation: Automation
    params: dict[str, str]
    lock: Path | None
    frozen: bool


@frozen
class Ending:
    result: Result
    asks_password: bool
    """It did not get done, and ended on a page that asks for a password."""
    has_written: bool
    secrets: tuple[str, ...] = field(repr=False)

    @property
    def found_no_login_form(self) -> bool:
        """For a `setup`, this means that the browser was logged in already."""
        return (self.result.code, self.result.step) == ("target_not_found", 1) and not self.asks_password


def job_for(
    automation: Automation, params: Mapping[str, object] | None, lock: str | Path | None, *, frozen: bool
) -> Job:
    values = resolve_params(automation, params)
    check_paths(automation, values)
    if automation.url and urlsplit(address := fill_address(automation.url, values)).scheme not in _SCHEMES:
        raise AnchorError(
            f"{source_of(automation)}: url: {address!r} is not an address; it should begin with http:// or https://"
        )
    path = Path(lock) if lock else automation.path and lock_path(automation.path)
    if path:
        read_lock(path)
    return Job(automation, values, path, frozen)


def run_once(page: Page, job: Job, options: Options, interrupt: threading.Event, secrets: Iterable[str] = ()) -> Ending:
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
        if not result and options.screenshots and result.code not in NOTHING_TO_SEE:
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
    return Ending(
        evolve(result, screenshot=picture, warnings=tuple(warnings)),
        asks_password=asks_password,
        has_written=any(map(_may_have_changed_something, session.run.guard.watched))
        or any(step.saved_without_request for step in session.run.steps),
        secrets=tuple(redactor.values),
    )


def _may_have_changed_something(write: Watched) -> bool:
    is_harmless = write.incidental and (write.step == 0 or write.is_telemetry or write.sent.only_asks)
    return write.left and not is_harmless
