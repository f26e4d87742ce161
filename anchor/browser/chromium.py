"""All that goes through the DevTools protocol: holding requests with the cache on, and the browser's process."""

from __future__ import annotations

import base64
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from playwright.sync_api import Error

from anchor.browser.driver import AnyPage, Driver
from anchor.browser.exchange import LONGEST_BODY, Exchange, Headers, Held
from anchor.writes.answer import reply_of
from anchor.writes.request import Sent

if TYPE_CHECKING:
    import psutil

UNSUPPORTED = (
    "{} is not supported: the write guard is built and tested for Chromium, Chrome and Edge. Here it holds requests "
    "with Playwright's routes alone, so a redirected write is not held, and one whose answer is lost may be sent twice"
)
_PATTERNS = [{"resourceType": kind} for kind in ("Document", "XHR", "Fetch", "Ping")]
_REASONS = {"aborted": "Aborted", "connectionclosed": "ConnectionClosed"}
_SECONDS = 3.0
_PARTING_SECONDS = 1.0
_GROUP = "anchor-sockets"
_ADOPT = "function () { this.forEach((each) => window[Symbol.for('anchor.activity')]?.sockets.adopt(each)) }"


def other_browser(page: AnyPage) -> str | None:
    """The name of the page's browser, unless it is built on Chromium."""
    name = page.context.browser.browser_type.name if page.context.browser else "chromium"
    return None if name == "chromium" else {"firefox": "Firefox", "webkit": "WebKit"}.get(name, name)


def is_chromium(page: AnyPage) -> bool:
    return other_browser(page) is None


async def own_process(driver: Driver, page: AnyPage) -> psutil.Process | None:
    """The browser's process, if this program started it."""
    import psutil

    if page.context.browser is None or not is_chromium(page):
        return None
    with suppress(Error, TimeoutError, psutil.Error, StopIteration):
        session = await driver.call(page.context.browser, "new_browser_cdp_session")
        processes = (await driver.call(session, "send", "SystemInfo.getProcessInfo"))["processInfo"]
        await driver.call(session, "detach")
        process = psutil.Process(next(each["id"] for each in processes if each["type"] == "browser"))
        # A remote or sandboxed browser counts its processes apart, so the number may be a stranger's.
        return process if psutil.Process() in process.parents() else None
    return None


class FetchHold:
    """Stops documents and scripts' requests of one page and its same-site frames. Images and scripts pass by."""

    def __init__(self, driver: Driver, page: AnyPage, decide: Callable[[Held], Awaitable[None]]) -> None:
        self._driver, self._page, self._decide = driver, page, decide
        self._session: Any = None
        self.wants_answers: dict[str, Exchange] = {}
        self.passes_all = False

    async def _connect(self) -> None:
        if self._session is None:
            self._session = await self._driver.call(self._page.context, "new_cdp_session", self._page)
            self._session.on("Fetch.requestPaused", self._driver.handler(self._on_paused))

    async def start(self) -> None:
        await self._connect()
        self.passes_all = False
        await self._driver.call(self._session, "send", "Fetch.enable", {"patterns": _PATTERNS})

    async def stop(self) -> None:
        await self.command("Fetch.disable", seconds=_PARTING_SECONDS)

    async def close(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            with suppress(Error, TimeoutError):
                await self._driver.call(session, "detach", seconds=_PARTING_SECONDS)

    async def command(self, name: str, *, seconds: float = _SECONDS, **params: Any) -> Any:
        if self._session is not None:
            with suppress(Error, TimeoutError):
                return await self._driver.call(self._session, "send", name, params, seconds=seconds)
        return None

    async def adopt_sockets(self) -> None:
        """Hand the monitor the sockets that were opened before it came. Finding them takes a garbage collection."""
        await self._connect()
        kind = await self.command("Runtime.evaluate", expression="WebSocket.prototype", objectGroup=_GROUP)
        if prototype := kind and kind["result"].get("objectId"):
            if found := await self.command("Runtime.queryObjects", prototypeObjectId=prototype, objectGroup=_GROUP):
                await self.command(
                    "Runtime.callFunctionOn", objectId=found["objects"]["objectId"], functionDeclaration=_ADOPT
                )
            await self.command("Runtime.releaseObjectGroup", objectGroup=_GROUP)

    async def _on_paused(self, event: dict[str, Any]) -> None:
        if "responseStatusCode" in event or "responseErrorReason" in event:
            await self._keep_answer(event)
        elif not self.passes_all:
            await self._decide(_Paused(self, event))
            return
        await self.command("Fetch.continueRequest", requestId=event["requestId"])

    async def _keep_answer(self, event: dict[str, Any]) -> None:
        """Read it before the page gets it: the browser drops a body as soon as its page moves on."""
        exchange, status = self.wants_answers.pop(event["requestId"], None), event.get("responseStatusCode", 0)
        headers = {header["name"].casefold(): header["value"] for header in event.get("responseHeaders", ())}
        length = headers.get("content-length", "")
        # A stream would be kept from the page until its end.
        is_whole = int(length) <= LONGEST_BODY if length.isdecimal() else "json" in headers.get("content-type", "")
        if exchange is None or not is_whole or status not in range(200, 300):
            return
        if read := await self.command("Fetch.getResponseBody", requestId=event["requestId"]):
            body = base64.b64decode(read["body"]) if read["base64Encoded"] else read["body"].encode()
            exchange.reply = reply_of(event["request"]["url"], status, headers, body[:LONGEST_BODY])


class _Paused:
    def __init__(self, hold: FetchHold, event: dict[str, Any]) -> None:
        self._hold, self._id = hold, event["requestId"]
        request = event["request"]
        self._headers = {name.casefold(): value for name, value in request["headers"].items()}
        # A file on the disk is an entry without bytes, and a stream has no entries.
        entries = request.get("postDataEntries", [])
        is_stream = request.get("hasPostData") and not any("bytes" in entry for entry in entries)
        body = None if is_stream else b"".join(base64.b64decode(entry.get("bytes", "")) for entry in entries)
        kind, content_type = event["resourceType"].casefold(), self._headers.get("content-type", "")
        self.sent = Sent(request["method"], request["url"], content_type, body, kind, self._headers)
        self.can_be_relayed = not is_stream and all("bytes" in entry for entry in entries)

    async def headers(self) -> Mapping[str, str]:
        return self._headers

    async def send(self, *, keep_answer: Exchange | None = None) -> None:
        if keep_answer is not None:
            self._hold.wants_answers[self._id] = keep_answer
        await self._hold.command("Fetch.continueRequest", requestId=self._id, interceptResponse=bool(keep_answer))

    async def fail(self, reason: str) -> None:
        await self._hold.command("Fetch.failRequest", requestId=self._id, errorReason=_REASONS[reason])

    async def answer(self, status: int, headers: Headers, body: bytes) -> None:
        await self._hold.command(
            "Fetch.fulfillRequest",
            requestId=self._id,
            responseCode=status,
            responsePhrase=next((known.phrase for known in HTTPStatus if known == status), "Unknown"),
            responseHeaders=[{"name": name, "value": value} for name, value in headers],
            body=base64.b64encode(body).decode(),
        )
