"""One action of the caller's, as it was called."""

from __future__ import annotations

import inspect
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import timedelta
from pathlib import PurePath
from typing import Any

from playwright.sync_api import Error
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from anchor.api.healing.chains import chain_of
from anchor.automation.steps import Action
from anchor.browser import internals

__tracebackhide__ = True

ACTIONS: dict[str, Action] = {
    "click": "click", "tap": "click", "dblclick": "double_click", "hover": "hover", "focus": "hover",
    "fill": "fill", "clear": "fill", "type": "fill", "press_sequentially": "fill", "press": "press",
    "select_option": "select", "check": "check", "uncheck": "uncheck", "set_checked": "check",
    "set_input_files": "upload",
}  # fmt: skip
"""Playwright's methods that are healed, with the engine's action for each."""
_ON_AN_ELEMENT = {"clear": "fill", "press_sequentially": "type"}
_TAKES_A_HIDDEN_ELEMENT = frozenset({"set_input_files", "focus", "press", "type", "press_sequentially"})
_NEGLIGIBLE_SECONDS = 0.1
_LEAST_SECONDS = 1.0
"""An element that came at the last moment still gets this long to be acted on."""
_LAST_LOOK_SECONDS = 0.1


async def outcome(answer: Any) -> Any:
    """The result of a call on a sync or an async page."""
    return await answer if inspect.isawaitable(answer) else answer


def is_missing(error: Error) -> bool:
    """Whether a locator found nothing to act on in time, or found several elements."""
    return isinstance(error, PlaywrightTimeout) or "strict mode violation" in error.message


class Call:
    """`owner` is a locator, a page, a frame or a keyboard; `original` is Playwright's own method."""

    def __init__(
        self, page: Any, owner: Any, original: Callable[..., Any], args: tuple[Any, ...], options: Mapping[str, Any]
    ) -> None:
        self.page, self.method = page, original.__name__
        self._owner, self._original, self._args, self._options = owner, original, args, dict(options)
        self._own_options = {name: value for name, value in options.items() if name not in ("selector", "strict")}
        self._own_args, self.locator = args, None
        self.is_strict = True
        if hasattr(owner, "nth"):
            self.locator = owner
        elif hasattr(owner, "locator"):
            self._own_args, self.is_strict = args[1:], bool(options.get("strict"))
            self.locator = owner.locator(args[0] if args else options["selector"])
        self.chain = chain_of(internals.selector_of(self.locator) if self.locator else "")
        self.spent = 0.0
        """The part of its time limit that has been used."""
        given = options.get("timeout")
        given = given.total_seconds() * 1000 if isinstance(given, timedelta) else given
        self.has_own_limit = given is not None
        self.seconds: float = internals.time_limit(page, given) / 1000 or float("inf")

    @property
    def action(self) -> Action:
        return "uncheck" if self.method == "set_checked" and not self._given("checked") else ACTIONS[self.method]

    @property
    def values(self) -> tuple[str, ...]:
        """The text, the key, the options or the files' names."""
        if self.action not in ("fill", "press", "select", "upload"):
            return ()
        given = self._given("value", "text", "key", "label", "files")
        listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
        texts = (each.get("name") if isinstance(each, Mapping) else each for each in listed)
        return tuple(str(each) for each in texts if isinstance(each, str | PurePath))

    @property
    def is_repeatable(self) -> bool:
        """Doing it twice comes to the same as doing it once."""
        return self.method in ("fill", "clear", "select_option")

    @property
    def element(self) -> Any:
        """A locator of the element that Playwright would act on."""
        assert self.locator is not None
        return self.locator if self.is_strict else self.locator.first

    def _given(self, *names: str) -> Any:
        named = (self._options[name] for name in names if self._options.get(name) is not None)
        return self._own_args[0] if self._own_args else next(named, None)

    @property
    def _takes_hidden(self) -> bool:
        return self.method in _TAKES_A_HIDDEN_ELEMENT or bool(self._options.get("force"))

    async def is_there(self) -> bool:
        """One look. On a busy machine, a short wait may end before Playwright has looked at all."""
        with suppress(Error):
            element = self.element
            return bool(
                await outcome(element.count()) == 1 if self._takes_hidden else await outcome(element.is_visible())
            )
        return False

    async def appears(self, seconds: float = float("inf")) -> bool:
        """Wait for its one element, for at most `seconds` of what is left of the time limit."""
        if self.locator is None:
            return True
        state = "attached" if self._takes_hidden else "visible"
        began, seconds = time.monotonic(), max(min(seconds, self.seconds - self.spent), _LAST_LOOK_SECONDS)
        # Playwright's own call will raise the same error, under its own name.
        with suppress(Error):
            try:
                await outcome(self.element.wait_for(state=state, timeout=_milliseconds(seconds)))
                return True
            finally:
                self.spent += time.monotonic() - began
        return False

    async def attempt(self, seconds: float) -> Any:
        """Playwright's own call, under a shorter time limit."""
        began = time.monotonic()
        try:
            return await self._with(timeout=_milliseconds(min(seconds, self.seconds)))
        finally:
            self.spent += time.monotonic() - began

    async def perform(self, *, is_there: bool = True) -> Any:
        """Playwright's own call, with the time that is left. Its error names the whole time limit."""
        if self.spent < _NEGLIGIBLE_SECONDS or self.seconds == float("inf"):
            return await self._with()
        least = min(self.seconds, _LEAST_SECONDS if is_there else _LAST_LOOK_SECONDS)
        left = _milliseconds(max(self.seconds - self.spent, least))
        try:
            return await self._with(timeout=left)
        except PlaywrightTimeout as error:
            whole = f"Timeout {_milliseconds(self.seconds)}ms"
            internals.reword(error, error.message.replace(f"Timeout {left}ms", whole, 1))
            raise

    async def perform_on(self, element: Any) -> Any:
        """The same action with the same options, on an `ElementHandle`."""
        args = ("",) if self.method == "clear" else self._own_args
        options = {} if self.method == "focus" else self._own_options
        return await outcome(getattr(element, _ON_AN_ELEMENT.get(self.method, self.method))(*args, **options))

    async def _with(self, **options: Any) -> Any:
        return await outcome(self._original(self._owner, *self._args, **self._options | options))


def _milliseconds(seconds: float) -> int:
    """To Playwright, 0 means no limit."""
    return 0 if seconds == float("inf") else max(1, round(seconds * 1000))
