"""Routes the actions on a page to its healer. Playwright's classes are changed only while some page has one.

Locators are made all the time and everywhere, also before the block, so it is the classes that have to be wrapped.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from functools import wraps
from typing import Any, Protocol

from playwright import async_api, sync_api

from anchor.api.healing.calls import ACTIONS, Call, outcome
from anchor.browser.driver import complete

__tracebackhide__ = True

_BY_SELECTOR = (*ACTIONS, "dispatch_event", "drag_and_drop", "goto", "set_content")
_WRAPPED = {
    "Locator": (*ACTIONS, "dispatch_event", "drag_to", "drop"),
    "Frame": _BY_SELECTOR,
    "Page": (*_BY_SELECTOR, "reload", "go_back", "go_forward", "close", "route", "route_from_har", "unroute_all"),
    "Keyboard": ("press", "type", "insert_text", "down"),
    "Mouse": ("click", "dblclick", "down"),
    "ElementHandle": (*ACTIONS, "dispatch_event"),
}
"""Those that are not healed are wrapped too: what the page sends after them is not the previous action's."""


class Listener(Protocol):
    is_busy: bool

    def page_of(self, owner: Any) -> Any:
        """The page that this locator, frame or device belongs to, if it is one of the listener's."""

    async def carry_out(self, call: Call) -> Any: ...

    async def stand_by(self) -> None:
        """The caller is about to use the page in a way that is not healed."""


_listeners: list[Listener] = []
_restore = ExitStack()
_changing = threading.Lock()


def attach(listener: Listener) -> None:
    with _changing:
        if not _listeners:
            for api in (sync_api, async_api):
                for kind, names in _WRAPPED.items():
                    for name in names:
                        _wrap(getattr(api, kind), name, is_sync=api is sync_api)
        _listeners.append(listener)


def detach(listener: Listener) -> None:
    with _changing:
        if listener in _listeners:
            _listeners.remove(listener)
        if not _listeners:
            _restore.close()


def _wrap(kind: type, name: str, *, is_sync: bool) -> None:
    if (original := vars(kind).get(name)) is None:
        return
    is_healed = name in ACTIONS and (
        kind.__name__ in ("Locator", "Frame", "Page") or (kind.__name__, name) == ("Keyboard", "press")
    )

    def routed(owner: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Coroutine[Any, Any, Any]:
        is_an_action = is_healed and not options.get("trial")
        return _route(owner, original, args, options, is_healed=is_an_action)

    @wraps(original)
    def on_a_sync_page(owner: Any, /, *args: Any, **options: Any) -> Any:
        return complete(routed(owner, args, options))

    @wraps(original)
    async def on_an_async_page(owner: Any, /, *args: Any, **options: Any) -> Any:
        return await routed(owner, args, options)

    setattr(kind, name, on_a_sync_page if is_sync else on_an_async_page)
    _restore.callback(setattr, kind, name, original)


async def _route(
    owner: Any, original: Callable[..., Any], args: tuple[Any, ...], options: dict[str, Any], *, is_healed: bool
) -> Any:
    # The innermost block has the page.
    listener, page = next(((each, own) for each in _listeners[::-1] if (own := each.page_of(owner))), (None, None))
    # An action in the middle of another comes from the engine, or from one of the caller's handlers or tasks.
    if listener is not None and not listener.is_busy:
        listener.is_busy = True
        try:
            if is_healed and (call := _call(page, owner, original, args, options)):
                return await listener.carry_out(call)
            await listener.stand_by()
        finally:
            listener.is_busy = False
    return await outcome(original(owner, *args, **options))


def _call(page: Any, owner: Any, original: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Call | None:
    """None for arguments that make no sense, which are Playwright's to complain of."""
    try:
        return Call(page, owner, original, args, options)
    except (KeyError, TypeError, ValueError, AttributeError):
        return None
