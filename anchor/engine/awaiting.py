"""`anchor.run_async`: the one engine, on a thread of its own."""

from __future__ import annotations

import asyncio
import threading
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from anchor.automation.steps import Automation
from anchor.core.errors import AnchorError
from anchor.engine.interrupts import Cancellation, Interrupted, cancellation
from anchor.engine.result import Result
from anchor.engine.run import run

GRACE_SECONDS = 3.0
"""A cancelled run has this long to stop by itself, and as long again after each firmer measure."""


async def run_async(automation: str | Path | Automation, **options: Any) -> Result:
    """`anchor.run` for asyncio, with the same arguments but `page`.

    Cancelling stops the run and its browser. The `CancelledError` then has a `result`: what is known to have happened.
    """
    if options.get("page") is not None:
        raise AnchorError(
            "run_async takes no page, since a page belongs to the thread that made it; to use your browser or its "
            "logins, pass browser=BrowserOptions(connect=...) or BrowserOptions(storage_state=...)"
        )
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
        result = await _stop(request, ended)
        cancelled.result = result  # type: ignore[attr-defined]
        cancelled.add_note(f"The run's status is {result.status}" + (f": {result.error}" if result.error else ""))
        raise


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
    error = "the run was cancelled, and did not say how far it had come"
    return Result(status="unknown" if request.has_begun else "failed", code="interrupted", error=error)


async def _ends_in_time(ended: asyncio.Future[Result]) -> bool:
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
