"""Watches a page's requests, and holds its writes until a gate has decided on them."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from urllib.parse import urljoin

from attrs import define, evolve, field
from playwright.sync_api import Error, Page, Request, Response, Route, WebSocket

from anchor.browser.bodies import BODY_SECONDS, LONGEST_BODY, Bodies
from anchor.browser.bounded import bounded, pump
from anchor.writes.answer import Reply
from anchor.writes.request import READING_METHODS, Sent

_WORK = frozenset({"document", "xhr", "fetch", "script", "stylesheet"})
_LONG_POLL_SECONDS = 5.0
"""A read that is open for longer than this is taken to be a long poll, which never ends."""
_DRAIN_SECONDS = 0.05
"""Removing a route releases whatever it has not yet decided on, so Playwright first gets this long to ask."""
_UNROUTE_SECONDS = 1.0
_EVERYTHING = "**/*"


@define(eq=False)
class Exchange:
    """One write and its fate."""

    sent: Sent
    began: float = field(factory=time.monotonic)
    held: bool = False
    withheld: bool = False
    reply: Reply | None = None
    lost: str | None = None
    """Why no answer will come."""
    reading: bool = False

    @property
    def pending(self) -> bool:
        return self.reading or not (self.withheld or self.reply or self.lost)


class Traffic:
    """`on_write` hears of each write as it starts. While holding, `gate` says whether it may leave."""

    def __init__(self, page: Page) -> None:
        self.on_write: Callable[[Exchange], None] = lambda _: None
        self.gate: Callable[[Exchange], bool] = lambda _: True
        self.reads = 0
        self.socket_frames = 0
        self.navigations = 0
        self.last_activity = 0.0
        self.document_status = 200
        self.holding = False
        self.bodies = Bodies(page)
        self._deciding_seconds = 0.0
        self._hears_writes = True
        self._withholds_reads = False
        self._pages = [page]
        self._strangers = [other for other in page.context.pages if other is not page]
        self._open: dict[Request, float] = {}
        self._exchanges: dict[Request, Exchange] = {}
        self._cleanup = ExitStack()
        self._routes = ExitStack()
        self.listen(page.context, "request", self._began)
        self.listen(page.context, "response", self._answered)
        self.listen(page.context, "requestfinished", self._ended)
        self.listen(page.context, "requestfailed", self._ended)
        self.listen(page, "websocket", self._watch_socket)

    def listen(self, emitter: Any, event: str, handler: Callable[[Any], None]) -> None:
        emitter.on(event, handler)
        self._cleanup.callback(emitter.remove_listener, event, handler)

    def clock(self) -> float:
        """Seconds that stand still while the gate decides, since it may be waiting for a person."""
        return time.monotonic() - self._deciding_seconds

    @property
    def navigating(self) -> bool:
        """While a document is on its way, the page cannot be asked anything."""
        return any(request.resource_type == "document" and self._is_top(request) for request in self._open)

    @property
    def busy(self) -> bool:
        now = time.monotonic()
        return self.navigating or any(now - began < _LONG_POLL_SECONDS for began in self._open.values())

    def hold(self) -> None:
        """Pop-ups need a route on the context, and a caller's route on the page would bypass that, so both get one."""
        if not self.holding:
            self.holding = True
            for owner in (self._pages[0].context, self._pages[0]):
                owner.route(_EVERYTHING, self._decide)
                self._routes.callback(self._unroute, owner)

    @contextmanager
    def no_reads(self) -> Iterator[None]:
        """While holding, also withhold what is fetched with GET, which may do the work too."""
        self._withholds_reads = True
        try:
            yield
        finally:
            self._withholds_reads = False

    def release(self) -> None:
        self.bodies.release()
        if self.holding:
            with suppress(Error):
                pump(self._pages[0], _DRAIN_SECONDS)
            self._routes.close()
            self.holding = False

    def step_aside(self) -> None:
        """Writes from now on are the caller's: neither held nor judged. Their requests still make the page busy."""
        self.release()
        self._hears_writes = False

    def take_over(self, pages: list[Page]) -> None:
        self._strangers = [other for other in self._pages[0].context.pages if other not in pages]
        self._hears_writes = True

    def close(self) -> None:
        self.release()
        self._cleanup.close()

    def forget_closed_pages(self) -> None:
        for request in list(self._open):
            with suppress(Error):
                if request.frame.page.is_closed() or request.frame.is_detached():
                    self._ended(request)

    def _unroute(self, owner: Any) -> None:
        # The handler is off at once; the browser's confirmation waits for any navigation that hangs.
        with suppress(Error, TimeoutError):
            bounded(owner, "unroute", _EVERYTHING, self._decide, seconds=_UNROUTE_SECONDS)

    def _is_ours(self, request: Request) -> bool:
        try:
            return request.frame.page not in self._strangers
        except Error:  # A pop-up's first request and a worker's have no frame.
            return True

    @staticmethod
    def _is_top(request: Request) -> bool:
        try:
            return request.frame.parent_frame is None
        except Error:
            return True

    def _watch_socket(self, socket: WebSocket) -> None:
        def count(_: object) -> None:
            self.socket_frames += 1

        self.listen(socket, "framesent", count)

    def _began(self, request: Request) -> None:
        if not self._is_ours(request):
            return
        if request.resource_type == "document" and self._is_top(request):
            # The requests of the document that is left behind are never reported as ended.
            self._open = {other: began for other, began in self._open.items() if other in self._exchanges}
            self.navigations += 1
        if request.resource_type in _WORK:
            self._open[request] = self.last_activity = time.monotonic()
        if self._exchange(request) is None and request.resource_type in ("xhr", "fetch"):
            self.reads += 1

    def _exchange(self, request: Request) -> Exchange | None:
        if request.method in READING_METHODS or not self._is_ours(request):
            return None
        if request not in self._exchanges:
            if (first_hop := request.redirected_from) in self._exchanges:
                self._exchanges[request] = self._exchanges[first_hop]
            elif self._hears_writes and (sent := _sent(request)).is_write:
                self._exchanges[request] = Exchange(sent)
                self.on_write(self._exchanges[request])
        return self._exchanges.get(request)

    def _decide(self, route: Route) -> None:
        allowed = False
        try:
            exchange = self._exchange(route.request)
            if exchange and not exchange.held:
                exchange.held = exchange.withheld = True
                asked = time.monotonic()
                exchange.withheld = not self.gate(exchange)
                exchange.began = time.monotonic()
                self._deciding_seconds += exchange.began - asked
            is_barred = self._withholds_reads and route.request.resource_type in ("document", "xhr", "fetch")
            allowed = not (exchange.withheld if exchange else is_barred)
        finally:
            # `fallback` keeps a caller's mocks. Any reason but "aborted" would replace the page with an error.
            with suppress(Error):
                route.fallback() if allowed else route.abort("aborted")

    def _answered(self, response: Response) -> None:
        request, status = response.request, response.status
        if request.resource_type == "document" and self._is_ours(request) and self._is_top(request):
            self.document_status = status
        exchange, kept = self._exchanges.get(request), self.bodies.take(request.method, request.url)
        if exchange is None or status in (307, 308):
            if "event-stream" in response.headers.get("content-type", ""):
                self._open.pop(request, None)
            return
        location = response.headers.get("location") if 300 <= status < 400 else None
        content_type = response.headers.get("content-type", "")
        exchange.reply = Reply(
            status=status, location=location and urljoin(request.url, location), content_type=content_type
        )
        is_a_page_to_look_at = request.resource_type == "document" and status < 400 and "json" not in content_type
        if location is None and status != 204 and not is_a_page_to_look_at:
            self._read_body(response, exchange, exchange.reply, kept)

    def _read_body(self, response: Response, exchange: Exchange, reply: Reply, kept: bytes | None) -> None:
        """At once: the body is gone as soon as the page moves on."""
        exchange.reading = True
        with suppress(Error, TimeoutError):
            body = bounded(response, "body", seconds=BODY_SECONDS) if kept is None else kept
            exchange.reply = evolve(reply, body=body[:LONGEST_BODY].decode(errors="replace"))
        exchange.reading = False
        self._open.pop(response.request, None)

    def _ended(self, request: Request) -> None:
        if self._open.pop(request, None) is not None:
            self.last_activity = time.monotonic()
        exchange = self._exchanges.get(request)
        if exchange is None or exchange.reply is not None or exchange.withheld:
            return
        if request.failure or not _is_redirected(request):
            exchange.lost = request.failure or "the page was closed"


def _is_redirected(request: Request) -> bool:
    """A 307 ends one request before the next begins."""
    with suppress(Error):
        return not request.frame.page.is_closed() and not request.frame.is_detached()
    return True


def _sent(request: Request) -> Sent:
    content_type = request.headers.get("content-type", "")
    body = request.post_data_buffer
    unreadable = body is None and content_type.startswith("multipart/")
    return Sent(request.method, request.url, content_type, None if unreadable else body or b"", request.resource_type)
