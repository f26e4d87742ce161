"""Holds requests with Playwright's routes. They reach pop-ups, workers and any browser, but turn the cache off."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from playwright.sync_api import Error

from anchor.browser.driver import AnyPage, Driver
from anchor.browser.exchange import Exchange, Headers, Held
from anchor.browser.internals import count_routes
from anchor.writes.request import Sent

_EVERYTHING = "**/*"
_OWN_ROUTES = 2
_UNROUTE_SECONDS = 1.0


def sent_by(request: Any) -> Sent:
    content_type, body = request.headers.get("content-type", ""), request.post_data_buffer
    is_unreadable = body is None and content_type.startswith("multipart/")
    body = None if is_unreadable else body or b""
    return Sent(request.method, request.url, content_type, body, request.resource_type, request.headers)


class RouteHold:
    """Pop-ups need a route on the context, and a caller's route on the page would bypass that, so both get one."""

    def __init__(
        self, driver: Driver, page: AnyPage, is_ours: Callable[[Any], bool], decide: Callable[[Held], Awaitable[None]]
    ) -> None:
        self._driver, self._page = driver, page
        decided: set[Any] = set()

        async def on_route(route: Any) -> None:
            held = _Routed(driver, page, route)
            if route.request in decided or not is_ours(route.request):
                await held.send()
            else:
                decided.add(route.request)
                await decide(held)

        self._handler = driver.handler(on_route)

    async def start(self) -> None:
        for owner in (self._page.context, self._page):
            await self._driver.call(owner, "route", _EVERYTHING, self._handler)

    async def stop(self) -> None:
        for owner in (self._page, self._page.context):
            # The handler is off at once; the browser's confirmation waits for any navigation that hangs.
            with suppress(Error, TimeoutError):
                await self._driver.call(owner, "unroute", _EVERYTHING, self._handler, seconds=_UNROUTE_SECONDS)


class _Routed:
    def __init__(self, driver: Driver, page: AnyPage, route: Any) -> None:
        self._driver, self._route = driver, route
        self.sent = sent_by(route.request)
        # A route shows a form's files without their content, and a stream as no body at all.
        is_whole = bool(self.sent.body) or self.sent.kind == "document" or not self.sent.content_type
        is_whole &= not self.sent.content_type.startswith("multipart/")
        self.can_be_relayed = is_whole and count_routes(page, self.sent.url) <= _OWN_ROUTES

    async def headers(self) -> Mapping[str, str]:
        return dict(await self._driver.call(self._route.request, "all_headers"))

    async def send(self, *, keep_answer: Exchange | None = None) -> None:
        await self._settle("fallback")  # This keeps the caller's mocks working.

    async def fail(self, reason: str) -> None:
        await self._settle("abort", reason)

    async def answer(self, status: int, headers: Headers, body: bytes) -> None:
        joined: dict[str, str] = {}
        for name, value in headers:
            mark = "\n" if name == "set-cookie" else ", "
            joined[name] = joined[name] + mark + value if name in joined else value
        await self._settle("fulfill", status=status, headers=joined, body=body)

    async def _settle(self, method: str, *args: Any, **options: Any) -> None:
        with suppress(Error, TimeoutError):
            await self._driver.call(self._route, method, *args, **options)
