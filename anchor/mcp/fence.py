"""Keeps a whole browser from loading a document of another origin: by link, redirect, script, pop-up or frame."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from attrs import frozen
from playwright.sync_api import Browser, Error

from anchor.writes.addresses import origin


@frozen
class Blocked:
    origin: str
    is_a_tab: bool
    """False for a frame."""


class Fence:
    """It sits on the browser's own DevTools session. A route would miss redirects, and turn the cache off."""

    def __init__(self, browser: Browser, allows: Callable[[str], bool]) -> None:
        self._allows = allows
        self._blocked: list[Blocked] = []
        self._session = browser.new_browser_cdp_session()
        self._session.on("Fetch.requestPaused", self._decide)
        self._session.send("Fetch.enable", {"patterns": [{"resourceType": "Document"}]})

    def take_blocked(self) -> list[Blocked]:
        """What was kept out since the last call."""
        blocked, self._blocked = self._blocked, []
        return list(dict.fromkeys(blocked))

    def _decide(self, event: dict[str, Any]) -> None:
        address, request = event["request"]["url"], {"requestId": event["requestId"]}
        with suppress(Error):  # The tab may have closed meanwhile.
            if self._allows(address):
                self._session.send("Fetch.continueRequest", request)
                return
            # A tab's id is that of its main frame.
            targets = self._session.send("Target.getTargets")["targetInfos"]
            is_a_tab = any(each["type"] == "page" and each["targetId"] == event["frameId"] for each in targets)
            self._blocked.append(Blocked(origin(address), is_a_tab))
            # With this reason the page stays as it is. Any other shows an error page.
            self._session.send("Fetch.failRequest", {**request, "errorReason": "Aborted"})
