"""The only module that relies on Playwright's private names. Its versions are bounded, and tests cover each use."""

from __future__ import annotations

import asyncio
import copy
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any


def call_sync(owner: Any, method: str, limit: Callable[[Awaitable[Any]], Coroutine[Any, Any, Any]]) -> Any:
    """A method of a sync object, under a time limit. Every sync call waits in `_sync`, so the limit goes there."""
    impatient = copy.copy(owner)
    impatient._sync = lambda call: owner._sync(limit(call))
    return getattr(impatient, method)


def wait_for(owner: Any, waiting: Coroutine[Any, Any, None]) -> None:
    """Run a coroutine on sync Playwright's own event loop."""
    owner._sync(waiting)


def pump(owner: Any, seconds: float) -> None:
    """Let sync Playwright deliver events and run route handlers, which it cannot do during `time.sleep`."""
    wait_for(owner, asyncio.sleep(seconds))


def count_routes(page: Any, url: str | None = None) -> int:
    """How many routes the page and its context have, or how many of them match `url`."""
    routes = [*page._impl_obj._routes, *page.context._impl_obj._routes]
    return sum(url is None or route.matches(url) for route in routes)


def selector_of(locator: Any) -> str:
    return str(locator._impl_obj._selector)


def frame_of(locator: Any) -> Any:
    """The frame in which a locator's selector begins."""
    own = locator._impl_obj._frame
    return next((frame for frame in locator.page.frames if frame._impl_obj is own), locator.page.main_frame)


def is_on(element: Any, page: Any) -> bool:
    """Whether an `ElementHandle` is of this page. The public way to ask takes a round trip."""
    return getattr(element._impl_obj._parent, "_page", None) is page._impl_obj


def time_limit(page: Any, given: float | None) -> float:
    """The milliseconds that Playwright allows an action, with the page's and the context's defaults."""
    return float(page._impl_obj._timeout_settings.timeout(given))


def reword(error: Any, message: str) -> None:
    """Change the text of one of Playwright's errors, which keeps its class and its traceback."""
    error._message, error.args = message, (message,)
