"""The thread that owns the browser. It takes one call at a time, however many the client sends at once."""

from __future__ import annotations

import logging
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import Any

from attrs import Factory, frozen
from playwright.sync_api import Error

from anchor.browser.internals import pump
from anchor.browser.launch import BrowserOptions, open_page
from anchor.core.errors import AnchorError
from anchor.core.redaction import Redactor
from anchor.mcp.bounds import CODE, Bounds, OutOfBounds
from anchor.mcp.tools import Answer, Tools, secrets_in_environment

_IDLE_SECONDS = 0.03
_FIXED_WORDS = ("status", "code", "stored")
_log = logging.getLogger("anchor")


@frozen
class Call:
    tool: str
    arguments: Mapping[str, Any]
    answer: Future[Answer] = Factory(Future)
    interrupt: threading.Event = Factory(threading.Event)


def refusal(message: str, code: str | None = None) -> Answer:
    """The answer to a call that did nothing."""
    return {"status": "bad_input", "error": message, "code": code, "stored": "no", "writes": []}


class Worker:
    """The browser starts with the first call, and again if it was closed."""

    def __init__(self, bounds: Bounds, browser: BrowserOptions, timeout: float) -> None:
        self._bounds, self._browser, self._timeout = bounds, browser, timeout
        self._redactor = Redactor(secrets_in_environment().values())
        self._calls: SimpleQueue[Call | None] = SimpleQueue()
        self._opened = ExitStack()
        self._tools: Tools | None = None
        self._thread = threading.Thread(target=self._serve, name="anchor-browser", daemon=True)
        self._thread.start()

    def submit(self, call: Call) -> None:
        self._calls.put(call)

    def close(self) -> None:
        self._calls.put(None)
        self._thread.join()

    def _serve(self) -> None:
        with self._opened:
            while call := self._next():
                if call.answer.set_running_or_notify_cancel():
                    answer = self._answer(call)
                    fixed = {key: answer[key] for key in _FIXED_WORDS if key in answer}
                    call.answer.set_result(self._redactor.data(answer, keys=False) | fixed)

    def _next(self) -> Call | None:
        """Between calls the page lives on, and the fence must answer for each document that it asks for."""
        while self._tools is not None and not self._tools.page.is_closed():
            with suppress(Empty):
                return self._calls.get_nowait()
            with suppress(Error):
                pump(self._tools.page, _IDLE_SECONDS)
        return self._calls.get()

    def _answer(self, call: Call) -> Answer:
        try:
            if self._tools is None or self._tools.page.is_closed():
                self._tools = None
                self._opened.close()
                page = self._opened.enter_context(open_page(self._browser))
                self._tools = Tools(page, self._bounds, self._timeout, self._redactor)
            self._tools.interrupt = call.interrupt
            return self._tools.call(call.tool, call.arguments)
        except AnchorError as error:
            return refusal(str(error), CODE if isinstance(error, OutOfBounds) else None)
        except Exception as error:  # The client is owed an answer, and nothing is known of how far the call came.
            message = f"{call.tool} broke off: {type(error).__name__}: {error}"
            _log.error("%s", self._redactor.text(message))
            return {"status": "unknown", "error": message, "code": "action_error", "stored": "maybe", "writes": []}
