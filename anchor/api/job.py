"""One automation with its parameters and its lock, carried out once on a page."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import urlsplit

from attrs import evolve, field, frozen

from anchor.api.screenshots import screenshot
from anchor.automation.items import Lists, resolve_lists
from anchor.automation.lock import lock_path, read_lock, realigned, step_keys
from anchor.automation.params import fill_address, resolve_params, source_of
from anchor.automation.steps import Automation
from anchor.browser.driver import AnyPage
from anchor.core.errors import AnchorError
from anchor.engine.flow import follow
from anchor.engine.options import Options
from anchor.engine.paths import check_paths
from anchor.engine.result import Result
from anchor.engine.session import Session

_SCHEMES = ("http", "https", "file", "about", "data")


@frozen
class Job:
    automation: Automation
    params: dict[str, str]
    lock: Path | None
    frozen: bool
    lists: Lists = field(factory=dict)


@frozen
class Ending:
    result: Result
    asks_password: bool
    """It did not get done, and ended on a page that asks for a password."""
    secrets: tuple[str, ...] = field(repr=False)

    @property
    def found_no_login_form(self) -> bool:
        """For a `setup`, this means that the browser was logged in already."""
        return (self.result.code, self.result.step) == ("target_not_found", 1) and not self.asks_password


def job_for(
    automation: Automation, params: Mapping[str, object] | None, lock: str | Path | None, *, frozen: bool
) -> Job:
    values = resolve_params(automation, params)
    lists = resolve_lists(automation, params or {})
    check_paths(automation, values, lists)
    if automation.url and urlsplit(address := fill_address(automation.url, values)).scheme not in _SCHEMES:
        raise AnchorError(
            f"{source_of(automation)}: url: {address!r} is not an address; it should begin with http:// or https://"
        )
    path = Path(lock) if lock else automation.path and lock_path(automation.path)
    if path:
        read_lock(path)
    return Job(automation, values, path, frozen, lists)


async def run_once(
    page: AnyPage, job: Job, options: Options, interrupt: threading.Event, secrets: Iterable[str] = ()
) -> Ending:
    automation, steps = job.automation, job.automation.steps
    keys = step_keys(steps)
    session = Session(page, automation, job.params, options, realigned(read_lock(job.lock), keys) if job.lock else {})
    session.when_interrupted(interrupt.is_set)
    for secret in secrets:
        session.redactor.add(secret)
    try:
        if await session.open():
            await follow(session, job.lists)
        result = await session.finish()
        asks_password = not result and await session.asks_password()
        picture = await screenshot(session, automation.path.stem if automation.path else "run")
    finally:
        await session.close()
    if result and job.lock and not job.frozen:
        try:
            session.save(job.lock, keys)
        except (OSError, AnchorError) as error:
            session.warn(f"the task is done, but {job.lock} could not be written: {error}")
    warnings = dict.fromkeys([*result.warnings, *map(session.redactor.text, session.progress.warnings)])
    result = evolve(result, screenshot=picture, warnings=tuple(warnings))
    return Ending(result, asks_password=asks_password, secrets=tuple(session.redactor.values))
