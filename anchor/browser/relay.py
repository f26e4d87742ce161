"""Sends a held write through Playwright's own HTTP client, and hands the answer to the page.

When a connection closes with no answer, Chromium sends the request again by itself, and nothing shows that it did.
Playwright's client sends it once. It shares the context's cookies, logins, proxy and client certificates.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies
from weakref import WeakKeyDictionary

from playwright.sync_api import Error

from anchor.browser.chromium import own_process
from anchor.browser.driver import AnyPage, Driver
from anchor.browser.exchange import ANSWER_SECONDS, LONGEST_BODY, Exchange, Held
from anchor.writes.addresses import origin
from anchor.writes.answer import reply_of
from anchor.writes.request import Sent

OFF_SETTING = "ANCHOR_WRITES_FROM_BROWSER"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_OWN_NETWORK = ("--proxy-", "--host-resolver-rules", "--host-rules")
_NEVER_CONNECTED = re.compile(
    r"ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|certificate|handshake|before secure"
)
_BROWSER_LOGIN = re.compile(r"\b(basic|digest|ntlm|negotiate)\b", re.IGNORECASE)
_NOT_FOR_THE_PAGE = frozenset({"content-encoding", "content-length", "transfer-encoding", "connection"})
_flags_by_browser: WeakKeyDictionary[Any, list[str] | None] = WeakKeyDictionary()


class Relay:
    def __init__(self, driver: Driver, page: AnyPage) -> None:
        self._driver, self._page = driver, page
        self._under_way: set[Held] = set()
        self.is_online = True
        self.languages = ""

    async def send(self, held: Held, exchange: Exchange) -> bool:
        """False if the request has not reached the application, and the browser is to send it."""
        if not (held.can_be_relayed and await self._reaches(held.sent)):
            return False
        self._under_way.add(held)
        exchange.is_relayed = True
        try:
            exchange.is_relayed = await self._fetch(held, exchange)
        except (Error, TimeoutError) as error:
            # Only the first line: the rest lists the request's headers.
            cause = str(error).partition("\n")[0].rpartition("fetch: ")[2]
            if _NEVER_CONNECTED.search(cause):
                exchange.is_relayed = False
            else:
                is_late = not cause or "Timeout" in cause
                exchange.lost = (
                    f"no answer came within {ANSWER_SECONDS:.0f} s" if is_late else f"no answer came ({cause})"
                )
                await held.fail("connectionclosed")
        finally:
            self._under_way.discard(held)
        return exchange.is_relayed

    async def abandon(self) -> None:
        """Once the hold ends, the browser would send what is still under way a second time."""
        for held in list(self._under_way):
            await held.fail("aborted")

    async def _fetch(self, held: Held, exchange: Exchange) -> bool:
        sent, call, own = held.sent, self._driver.call, await held.headers()
        if (source := self._source(own)) is None:
            return False
        response = await call(
            self._page.context.request, "fetch", sent.url, method=sent.method, data=sent.body or None,
            headers=self._as_the_browser_would(sent, own, source), max_redirects=0, max_retries=0,
            timeout=ANSWER_SECONDS * 1000, seconds=ANSWER_SECONDS + 1,
        )  # fmt: skip
        status, headers = response.status, response.headers
        if status == 407 or (status == 401 and _BROWSER_LOGIN.search(headers.get("www-authenticate", ""))):
            return False
        has_body = headers.get("content-length") != "0" and status not in (204, 301, 302, 303)
        body = await call(response, "body") if has_body else b""
        reply = reply_of(sent.url, status, headers, body[:LONGEST_BODY])
        if status in (307, 308):
            exchange.next_hop = reply.location
        else:
            exchange.reply = reply
        # The step goes on only once the page has its answer.
        exchange.is_being_read = True
        pairs = [(each["name"].casefold(), each["value"]) for each in response.headers_array]
        await held.answer(status, [pair for pair in pairs if pair[0] not in _NOT_FOR_THE_PAGE], body)
        exchange.is_being_read = False
        with suppress(Error, TimeoutError):
            await call(response, "dispose")
        return True

    async def _reaches(self, sent: Sent) -> bool:
        """Whether Playwright's client gets to the same server, by the same way, as the browser would."""
        browser = self._page.context.browser
        is_a_stream = "event-stream" in sent.headers.get("accept", "")
        if os.environ.get(OFF_SETTING) or browser is None or is_a_stream or not self.is_online:
            return False
        if browser not in _flags_by_browser:
            process = await own_process(self._driver, self._page)
            _flags_by_browser[browser] = " ".join(process.cmdline()).split() if process else None
        if (flags := _flags_by_browser[browser]) is None:
            return False
        has_own_network = any(flag.startswith(_OWN_NETWORK) for flag in flags)
        return urlsplit(sent.url).hostname in _LOOPBACK or not (has_own_network or getproxies().keys() - {"no"})

    def _source(self, headers: Mapping[str, str]) -> str | None:
        """The origin that sends a request, or None if only the browser knows. A referrer policy may make it "null"."""
        if (stated := headers.get("origin", "")) != "null":
            return stated
        is_alone = len(self._page.frames) == len(self._page.context.pages) == 1
        return origin(self._page.url) if is_alone and self._page.url.startswith("http") else None

    def _as_the_browser_would(self, sent: Sent, headers: Mapping[str, str], source: str) -> dict[str, str]:
        """The browser adds some headers only as a request leaves. With no `cookie`, Playwright would add its own."""
        added = {"cookie": "", "accept-language": self.languages or "*"}
        address = urlsplit(sent.url)
        if address.scheme == "https" or address.hostname in _LOOPBACK:
            is_a_page = sent.kind == "document"
            sites = {tuple((urlsplit(url).hostname or "").split(".")[-2:]) for url in (sent.url, source)}
            site = "same-site" if len(sites) == 1 else "cross-site"
            added["sec-fetch-site"] = "same-origin" if source in ("", origin(sent.url)) else site
            added["sec-fetch-mode"] = "navigate" if is_a_page else "cors"
            added["sec-fetch-dest"] = "document" if is_a_page else "empty"
        # A kept connection may have been closed by the server meanwhile, which would look like a lost answer.
        return {**added, **headers, "connection": "close"}
