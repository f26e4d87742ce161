"""Watches a page's requests, and holds its writes until a gate has decided on them."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from playwright.sync_api import Error

from anchor.browser.chromium import FetchHold, is_chromium
from anchor.browser.driver import AnyPage, Driver
from anchor.browser.exchange import LONGEST_BODY, Exchange, Gate, Held, Passage
from anchor.browser.internals import count_routes
from anchor.browser.relay import Relay
from anchor.browser.routes import RouteHold, sent_by
from anchor.writes.addresses import origin
from anchor.writes.answer import reply_of
from anchor.writes.request import READING_METHODS, Sent

_AWAITED = frozenset({"document", "xhr", "fetch", "script", "stylesheet"})
_BODY_SECONDS = 3.0
_DRAIN_SECONDS = 0.05
"""Ending a hold releases whatever has not been decided on, so Playwright first gets this long to report it."""
_MOST_PAIRED = 50
_MOST_CAUGHT_UP = 8


class Network:
    """`is_ours` tells the run's pages from the other tabs of the context."""

    def __init__(self, driver: Driver, page: AnyPage, is_ours: Callable[[Any], bool]) -> None:
        self.gate: Gate | None = None
        """None while the page is the caller's, whose writes are neither held nor judged."""
        self.relay = Relay(driver, page)
        self.open: dict[Any, float] = {}
        """The requests that the page may be waiting for, with the time at which each began."""
        self.arrival = asyncio.Event()
        self.navigations = 0
        self.failed_reads = 0
        self.last_activity = 0.0
        self.last_script = 0.0
        self.last_load = 0.0
        self.document_status = 200
        self._driver, self._page, self._is_our_page = driver, page, is_ours
        self._deciding_seconds = 0.0
        self._withholds_reads = False
        self._recent: list[Exchange] = []
        self._exchanges: dict[Any, Exchange] = {}
        self._fetch_hold = FetchHold(driver, page, self._decide)
        self._route_hold = RouteHold(driver, page, self._is_ours, self._decide)
        self._holds: list[FetchHold | RouteHold] = []
        self._listeners = ExitStack()
        self.listen(page.context, "request", self._began)
        self.listen(page.context, "response", driver.handler(self._answered))
        self.listen(page.context, "requestfinished", self._ended)
        self.listen(page.context, "requestfailed", self._ended)

    def listen(self, emitter: Any, event: str, handler: Callable[[Any], Any]) -> None:
        emitter.on(event, handler)
        self._listeners.callback(emitter.remove_listener, event, handler)

    def clock(self) -> float:
        """Seconds that stand still while the gate decides, since it may be waiting for a person."""
        return time.monotonic() - self._deciding_seconds

    @property
    def navigating(self) -> bool:
        """While a document is on its way, the page cannot be asked anything."""
        return any(_is_top_document(request) for request in self.open)

    async def catch_up(self, finished: Collection[str], head_start: float) -> None:
        """Find the requests that the page began before the run did, and that are still open."""
        requests = await self._driver.call(self._page, "requests")
        since = max((at for at, each in enumerate(requests) if _is_top_document(each)), default=-1) + 1
        unseen = [each for each in requests[since:] if each.resource_type in _AWAITED and each.url not in finished]
        for request in [each for each in unseen if each not in self.open and not each.failure][-_MOST_CAUGHT_UP:]:
            self.open[request] = time.monotonic() - head_start
            with suppress(TimeoutError):
                await self._driver.call(request, "response", seconds=_DRAIN_SECONDS)
                self.open.pop(request, None)

    async def adopt_sockets(self) -> None:
        if is_chromium(self._page):
            await self._fetch_hold.adopt_sockets()

    async def hold(self, *, everywhere: bool = False) -> None:
        """Start holding, or widen the hold. `everywhere` covers pop-ups too, at the cost of the HTTP cache."""
        if self._route_hold in self._holds:
            return
        if everywhere or self._needs_routes():
            await self._route_hold.start()
            self._holds.append(self._route_hold)
            self._fetch_hold.passes_all = True
        elif not self._holds:
            await self._fetch_hold.start()
            self._holds.append(self._fetch_hold)

    def _needs_routes(self) -> bool:
        page = self._page
        has_foreign_frames = len({origin(frame.url) for frame in page.frames if frame.url.startswith("http")}) > 1
        return bool(has_foreign_frames or page.context.service_workers or count_routes(page) or not is_chromium(page))

    @contextmanager
    def no_reads(self) -> Iterator[None]:
        """Also withhold what is fetched with GET, which may do the work too."""
        self._withholds_reads = True
        try:
            yield
        finally:
            self._withholds_reads = False

    async def release(self, *, is_at_rest: bool = False) -> None:
        if self._holds and not (is_at_rest and self._holds == [self._fetch_hold]):
            with suppress(Error):
                await self._driver.sleep(_DRAIN_SECONDS)
        await self.relay.abandon()
        while self._holds:
            await self._holds.pop().stop()

    async def close(self, *, is_at_rest: bool = False) -> None:
        if is_at_rest and self._holds == [self._fetch_hold]:
            self._holds = []  # Closing its session ends that hold.
        await self.release()
        await self._fetch_hold.close()
        self._listeners.close()

    def note_load(self) -> None:
        self.last_load = time.monotonic()
        self.arrival.set()

    def forget_closed_pages(self) -> None:
        for request in list(self.open):
            if _has_lost_its_frame(request):
                self._ended(request)

    async def ask_gate(self, exchange: Exchange) -> Passage:
        if self.gate is None:
            return "send"
        asked, exchange.is_being_decided = time.monotonic(), True
        try:
            passage = await self.gate.decide(exchange)
        except BaseException:
            exchange.withheld = True
            raise
        finally:
            exchange.is_being_decided = False
        exchange.withheld, exchange.began = passage == "withhold", time.monotonic()
        self._deciding_seconds += exchange.began - asked
        return passage

    async def _decide(self, held: Held) -> None:
        sent = self.gate.marked(held.sent) if self.gate else held.sent
        if self.gate is None or not (sent.is_write or self._was_seen_blind(sent)):
            is_barred = self._withholds_reads and sent.kind in ("document", "xhr", "fetch")
            await (held.fail("aborted") if is_barred else held.send())
            return
        exchange = next((each for each in self._recent if each.next_hop == sent.url), None)
        passage: Passage = "withhold"
        try:
            if exchange is not None:
                passage, exchange.next_hop = "send_once" if exchange.is_relayed else "send", None
            else:
                exchange = self._sighted(sent, "hold")
                # Only a held request shows its whole body. A worker's copy of a request does not show its kind.
                exchange.sent = sent if sent.kind != "other" else exchange.sent
                passage = await self.ask_gate(exchange)
        finally:
            if passage == "withhold":
                await held.fail("aborted")
        if passage == "send" or (passage == "send_once" and not await self.relay.send(held, exchange)):
            await held.send(keep_answer=exchange if passage == "send_once" and sent.kind != "document" else None)

    def _was_seen_blind(self, sent: Sent) -> bool:
        """A query in a Blob looks like a write until it is held."""
        blind = (each.sent for each in self._recent if each.pending and not each.sent.body)
        return any((each.method, each.url) == (sent.method, sent.url) for each in blind)

    def _sighted(self, sent: Sent, where: str) -> Exchange:
        """Reports of one request are paired in the order in which they come."""
        for each in self._recent:
            is_alike = (each.sent.method, each.sent.url) == (sent.method, sent.url)
            if is_alike and where not in each.sightings and (each.pending or where == "page"):
                each.sightings.add(where)
                return each
        exchange = Exchange(sent, sightings={where})
        self._recent = [*self._recent[-_MOST_PAIRED:], exchange]
        if self.gate is not None:
            self.gate.seen(exchange)
        return exchange

    def _is_ours(self, request: Any) -> bool:
        try:
            return self._is_our_page(request.frame.page)
        except Error:  # A pop-up's first request and a worker's have no frame.
            return True

    def _began(self, request: Any) -> None:
        if not self._is_ours(request):
            return
        if _is_top_document(request):
            # The requests of the document that is left behind are never reported as ended.
            self.open = {}
            self.navigations += 1
        if request.resource_type in _AWAITED and request.service_worker is None:
            self.open[request] = self.last_activity = time.monotonic()
        is_a_read = request.method in READING_METHODS
        if self.gate is None or (is_a_read and request.resource_type not in ("xhr", "fetch")):
            return
        if request.redirected_from in self._exchanges and not is_a_read:
            self._exchanges[request] = self._exchanges[request.redirected_from]
        elif (sent := self.gate.marked(sent_by(request))).is_write:
            self._exchanges[request] = self._sighted(sent, "worker" if request.service_worker else "page")

    async def _answered(self, response: Any) -> None:
        request, status, headers = response.request, response.status, response.headers
        exchange = self._exchanges.get(request)
        if _is_top_document(request) and self._is_ours(request):
            self.document_status = status
        if "event-stream" in headers.get("content-type", ""):
            self.open.pop(request, None)
        if exchange is None:
            self.failed_reads += status >= 400 and request.resource_type in ("xhr", "fetch") and request in self.open
            return
        reply = reply_of(request.url, status, headers, None)
        if status in (307, 308):
            if not exchange.is_relayed:
                exchange.next_hop = reply.location
            return
        if exchange.reply is not None:
            return
        exchange.reply = reply
        is_a_page = request.resource_type == "document" and status < 400 and "json" not in reply.content_type
        if reply.location is None and status != 204 and not is_a_page:
            # At once: the body is gone as soon as the page moves on.
            exchange.is_being_read = True
            with suppress(Error, TimeoutError):
                body = await self._driver.call(response, "body", seconds=_BODY_SECONDS)
                exchange.reply = reply_of(request.url, status, headers, body[:LONGEST_BODY])
            exchange.is_being_read = False

    def _ended(self, request: Any) -> None:
        if self.open.pop(request, None) is not None:
            self.last_activity = time.monotonic()
            if request.resource_type == "script":
                self.last_script = self.last_activity
            if not self.open or _is_top_document(request):
                self.arrival.set()
        exchange = self._exchanges.get(request)
        # A relayed write gets its answer even when the page no longer waits for it.
        if (
            exchange is None
            or not exchange.pending
            or exchange.reply
            or (exchange.is_relayed and not exchange.next_hop)
        ):
            return
        # A 307 ends one request before the next begins.
        if request.failure or _has_lost_its_frame(request):
            exchange.lost = request.failure or "the page was closed"


def _is_top_document(request: Any) -> bool:
    if request.resource_type != "document" or request.service_worker:
        return False
    try:
        return request.frame.parent_frame is None
    except Error:
        return True


def _has_lost_its_frame(request: Any) -> bool:
    with suppress(Error):
        return bool(request.frame.page.is_closed() or request.frame.is_detached())
    return False
