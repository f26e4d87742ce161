"""Turns Ctrl-C into an orderly stop: raised inside Playwright, it would leave the browser and the status unknown."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from attrs import Factory, define
from playwright.sync_api import Page

from anchor.engine.result import Result


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a run. `result` says what is known to have happened."""

    def __init__(self, result: Result) -> None:
        super().__init__(result.error)
        self.result = result


@define
class Cancellation:
    """Lets another thread stop a run as Ctrl-C would."""

    requested: threading.Event = Factory(threading.Event)
    has_begun: bool = False
    browser_pid: int | None = None
    """The run's own browser, which is ended if the run does not stop by itself."""


cancellation: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)


def note_page(page: Page, *, in_own_browser: bool) -> None:
    if request := cancellation.get():
        request.has_begun = True
        if in_own_browser and (browser := page.context.browser):
            processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
            request.browser_pid = next((each["id"] for each in processes if each["type"] == "browser"), None)


@contextmanager
def deferred_interrupts() -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event; a second one interrupts at once."""
    pressed = (cancellation.get() or Cancellation()).requested
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield pressed
        return

    def note(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
