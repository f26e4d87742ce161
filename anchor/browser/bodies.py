"""Reads the answers to writes before the page gets them: the browser drops a body as soon as its page moves on."""

from __future__ import annotations

import base64
from contextlib import suppress
from typing import Any

from playwright.sync_api import CDPSession, Error, Page

from anchor.browser.bounded import bounded
from anchor.writes.request import READING_METHODS

BODY_SECONDS = 3.0
LONGEST_BODY = 1_000_000
_PATTERNS = [{"resourceType": kind, "requestStage": "Response"} for kind in ("XHR", "Fetch")]
_PARTING_SECONDS = 1.0


class Bodies:
    """Covers the page and its same-site frames, in Chromium. Elsewhere a body is read while it lasts."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._session: CDPSession | None = None
        self._kept: dict[tuple[str, str], list[bytes]] = {}

    def keep(self) -> None:
        if self._session is None:
            with suppress(Error, TimeoutError):
                self._session = session = self._page.context.new_cdp_session(self._page)
                session.on("Fetch.requestPaused", lambda answer: self._read(session, answer))
                bounded(session, "send", "Fetch.enable", {"patterns": _PATTERNS}, seconds=BODY_SECONDS)

    def take(self, method: str, url: str) -> bytes | None:
        kept = self._kept.get((method, url))
        return kept.pop(0) if kept else None

    def release(self) -> None:
        session, self._session = self._session, None
        self._kept.clear()
        if session is not None:
            with suppress(Error, TimeoutError):
                bounded(session, "detach", seconds=_PARTING_SECONDS)

    def _read(self, session: CDPSession, answer: dict[str, Any]) -> None:
        request, which = answer["request"], {"requestId": answer["requestId"]}
        headers = {header["name"].casefold(): header["value"] for header in answer.get("responseHeaders", ())}
        kind = headers.get("content-type", "")
        # A stream would be kept from the page until its end.
        length = headers.get("content-length", "")
        is_whole = int(length) <= LONGEST_BODY if length.isdecimal() else kind.startswith("application/json")
        if (
            request["method"] not in READING_METHODS
            and is_whole
            and answer.get("responseStatusCode") in range(200, 300)
        ):
            with suppress(Error, TimeoutError):
                read = bounded(session, "send", "Fetch.getResponseBody", which, seconds=BODY_SECONDS)
                body = base64.b64decode(read["body"]) if read["base64Encoded"] else read["body"].encode()
                self._kept.setdefault((request["method"], request["url"]), []).append(body)
        with suppress(Error):
            session.send("Fetch.continueRequest", which)
