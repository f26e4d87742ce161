"""The engine is written once, as coroutines. A driver carries out its Playwright calls on a sync or an async page.

The sync driver never suspends, so `complete` runs the engine on the caller's thread with no event loop.
"""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any, Protocol, TypeVar

from greenlet import greenlet
from playwright import async_api, sync_api

from anchor.browser import internals

T = TypeVar("T")
AnyPage = sync_api.Page | async_api.Page
Handler = Callable[[Any], Coroutine[Any, Any, None]]

CALL_SECONDS = 30.0
_SLICES = 10


class Driver(Protocol):
    uses: int
    """How often it has called or waited."""

    async def call(self, owner: Any, method: str, /, *args: Any, seconds: float = CALL_SECONDS, **options: Any) -> Any:
        """Call a Playwright method, and raise the built-in TimeoutError after `seconds`.

        `evaluate` and the mouse have no time limit of their own, and never return while a page spins.
        """

    async def together(self, *works: Coroutine[Any, Any, None]) -> None:
        """Begin each in turn without waiting for its round trips. The first error is raised when all have ended."""

    async def sleep(self, seconds: float, alarm: asyncio.Event | None = None) -> None:
        """Wait while events are delivered, or until the alarm is set, which it may be already."""

    def handler(self, work: Handler) -> Callable[[Any], Any]:
        """A coroutine function as a listener or a route handler."""

    async def consult(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call something that may take long: a person's approval, or a model."""


def complete(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine that uses only the sync driver."""
    __tracebackhide__ = True
    try:
        work.send(None)
    except StopIteration as finished:
        return finished.value  # type: ignore[no-any-return]
    work.close()
    raise RuntimeError("a coroutine waited for an event loop on a sync page")


def driver_for(page: AnyPage) -> Driver:
    return SyncDriver(page) if isinstance(page, sync_api.Page) else AsyncDriver()


class SyncDriver:
    def __init__(self, page: sync_api.Page) -> None:
        self._page = page
        self.uses = 0

    async def call(self, owner: Any, method: str, /, *args: Any, seconds: float = CALL_SECONDS, **options: Any) -> Any:
        self.uses += 1
        return internals.call_sync(owner, method, lambda call: _within(call, seconds))(*args, **options)

    async def together(self, *works: Coroutine[Any, Any, None]) -> None:
        try:
            internals.wait_for(self._page, _all_of(map(_in_a_greenlet, works)))
        finally:
            for work in works:
                if inspect.getcoroutinestate(work) == inspect.CORO_CREATED:
                    work.close()

    async def sleep(self, seconds: float, alarm: asyncio.Event | None = None) -> None:
        self.uses += 1
        internals.wait_for(self._page, _sleep(seconds, alarm))

    def handler(self, work: Handler) -> Callable[[Any], Any]:
        return lambda event: complete(work(event))

    async def consult(self, function: Callable[..., Any], *args: Any) -> Any:
        return function(*args)


class AsyncDriver:
    def __init__(self) -> None:
        self._consulting = 0
        self.uses = 0

    async def call(self, owner: Any, method: str, /, *args: Any, seconds: float = CALL_SECONDS, **options: Any) -> Any:
        self.uses += 1
        return await _within(getattr(owner, method)(*args, **options), seconds, lambda: self._consulting > 0)

    async def together(self, *works: Coroutine[Any, Any, None]) -> None:
        await _all_of(works)

    async def sleep(self, seconds: float, alarm: asyncio.Event | None = None) -> None:
        self.uses += 1
        await _sleep(seconds, alarm)

    def handler(self, work: Handler) -> Callable[[Any], Any]:
        return lambda event: work(event)

    async def consult(self, function: Callable[..., Any], *args: Any) -> Any:
        self._consulting += 1
        try:
            answer = await asyncio.to_thread(function, *args)
            return await answer if inspect.isawaitable(answer) else answer
        finally:
            self._consulting -= 1


async def _all_of(works: Iterable[Awaitable[None]]) -> None:
    for outcome in await asyncio.gather(*works, return_exceptions=True):
        if outcome is not None:
            raise outcome


async def _in_a_greenlet(work: Coroutine[Any, Any, None]) -> None:
    """As sync Playwright runs a listener: while a call of it waits, the event loop goes on."""
    ended: asyncio.Future[None] = asyncio.Future()

    def run() -> None:
        try:
            ended.set_result(complete(work))
        except Exception as error:
            ended.set_exception(error)

    greenlet(run).switch()
    await ended


async def _sleep(seconds: float, alarm: asyncio.Event | None) -> None:
    alarm = alarm or asyncio.Event()
    timer = asyncio.get_running_loop().call_later(seconds, alarm.set)
    try:
        await alarm.wait()
    finally:
        timer.cancel()
        alarm.clear()


async def _within(call: Awaitable[Any], seconds: float, is_paused: Callable[[], bool] = lambda: False) -> Any:
    """Time is counted in slices, so that waiting for a person's answer uses up only one of them."""
    task = asyncio.ensure_future(call)
    slices = 1
    while slices < _SLICES:
        if (await asyncio.wait([task], timeout=seconds / _SLICES))[0]:
            return task.result()
        slices += not is_paused()
    return await asyncio.wait_for(task, seconds / _SLICES)
