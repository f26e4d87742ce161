"""`anchor.run_async`: the same engine for asyncio."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

from anchor.api.interrupts import Cancellation, Interrupted, cancellation
from anchor.api.run import checked, run
from anchor.automation.steps import Automation
from anchor.browser.launch import require_async_page
from anchor.core.errors import AnchorError
from anchor.engine.result import Result, Status

T = TypeVar("T")

GRACE_SECONDS = 3.0
"""A cancelled run has this long to stop by itself, and as long again after each firmer measure."""


async def run_async(automation: str | Path | Automation, **options: Any) -> Result:
    """`anchor.run` for asyncio, with the same arguments. `page` is one of Playwright's async pages.

    Cancelling stops the run, and a browser of its own. The `CancelledError` then has a `result`: what is known to
    have happened.
    """
    if (page := options.pop("page", None)) is None:
        return await _in_own_browser(automation, options)
    require_async_page(page)
    if options.pop("browser", None) is not None:
        raise AnchorError("give a page or `browser`, not both: a page has its browser already")
    order, interrupt = checked(automation, has_page=True, **options), threading.Event()
    return await uncut(order.carry_out(page, interrupt), interrupt, lambda result: result)


async def uncut(work: Coroutine[Any, Any, T], interrupt: threading.Event, result_of: Callable[[T], Result]) -> T:
    """Cancelling asks the work to stop, and waits for it: cut off, it would leave writes held."""
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError as cancelled:
        interrupt.set()
        if await _ends_in_time(task) or await _ends_in_time(task):
            raise _with_result(cancelled, result_of(task.result())) from None
        task.cancel()
        raise _with_result(cancelled, _never_said("unknown")) from None


def _with_result(cancelled: asyncio.CancelledError, result: Result) -> asyncio.CancelledError:
    cancelled.result = result  # type: ignore[attr-defined]
    cancelled.add_note(f"The run's status is {result.status}" + (f": {result.error}" if result.error else ""))
    return cancelled


def _never_said(status: Status) -> Result:
    error = "the run was cancelled, and did not say how far it had come"
    return Result(status=status, code="interrupted", error=error, stored="maybe" if status == "unknown" else "no")


async def _in_own_browser(automation: str | Path | Automation, options: dict[str, Any]) -> Result:
    """On a thread of its own, so that it can be ended even if a callback never returns."""
    request = Cancellation()
    outcome: Future[Result] = Future()

    def work() -> None:
        cancellation.set(request)
        try:
            outcome.set_result(run(automation, **options))
        except Interrupted as interrupted:
            outcome.set_result(interrupted.result)
        except BaseException as error:
            outcome.set_exception(error)

    # A daemon, so that a callback or a model that never answers does not keep the program from ending.
    threading.Thread(target=work, name="anchor-run", daemon=True).start()
    ended = asyncio.wrap_future(outcome)
    try:
        return await asyncio.shield(ended)
    except asyncio.CancelledError as cancelled:
        raise _with_result(cancelled, await _stop(request, ended)) from None


async def _stop(request: Cancellation, ended: asyncio.Future[Result]) -> Result:
    request.requested.set()
    for measure in (psutil.Process.terminate, psutil.Process.kill):
        if await _ends_in_time(ended):
            break
        for process in _browser_processes(request):
            with suppress(psutil.Error):
                measure(process)
    await _ends_in_time(ended)
    if ended.done() and ended.exception() is None:
        return ended.result()
    return _never_said("unknown" if request.has_begun else "failed")


async def _ends_in_time(ended: asyncio.Future[Any]) -> bool:
    # Being cancelled again only brings the next measure sooner.
    with suppress(asyncio.CancelledError):
        await asyncio.wait([ended], timeout=GRACE_SECONDS)
    return ended.done()


def _browser_processes(request: Cancellation) -> list[psutil.Process]:
    with suppress(psutil.Error):
        # A sandboxed browser counts its processes apart, so the number may be a stranger's.
        for process in psutil.Process().children(recursive=True):
            if process.pid == request.browser_pid:
                return [process, *process.children(recursive=True)]
    return []
