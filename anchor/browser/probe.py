"""The observing script in one document."""

from __future__ import annotations

import json
import re
import time
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any

from playwright.sync_api import Error

from anchor.browser.driver import Driver
from anchor.browser.failures import Stale
from anchor.language import lexicon

_PARTS = (
    "sockets", "activity", "dom", "names", "aliases", "tables", "virtual", "scopes", "stand_ins", "observe", "reach",
    "notices", "effects", "surroundings", "read", "entry", "options", "code", "framed", "slider", "parts", "records",
    "hands", "calls",
)  # fmt: skip
_RARE_PARTS = (
    "long_lists", "calendar", "branches", "lists", "values", "collections", "scrolling", "grids", "dragging", "located",
    "rare_calls",
)  # fmt: skip
"""A document gets these when it is first asked for one. They may use the others' constants and functions."""
_WORD_LISTS: tuple[str, ...] = (
    "removes",
    "operation_fields",
    "error_classes",
    "loading",
    "loading_rows",
    "denial",
    "logout",
    "later",
    "drag_handles",
)
_WORD_LISTS += tuple(f"{unit}_section" for unit in ("year", "month", "day", "hour", "minute", "second"))
# One JSON string crosses the wire about ten times faster than the same objects.
_CALL = "(probe, request) => probe.call(request)"
_NAVIGATED = re.compile(
    r"context was destroyed|Cannot find context|detached|navigat|disposed|Could not find object", re.I
)
_FRESH_SECONDS = 0.02
_serials = count(1)

Call = tuple[Any, ...]
"""The name of one of the script's calls, and its arguments."""


def _source(*names: str) -> str:
    return "\n".join((Path(__file__).with_name("js") / f"{name}.js").read_text(encoding="utf-8") for name in names)


def _read(*names: str) -> str:
    # Each document has to be sent every byte, and a single letter beyond ASCII doubles the size of the whole string.
    script = re.sub(r"(?m)^\s*(//.*\n\s*)*", "", _source(*names))
    script = re.sub(r"[^\0-~]", lambda letter: json.dumps(letter[0])[1:-1], script)
    # A web component's own `matches`, or a form's field of that name, hides the method. Nobody takes its other name.
    return re.sub(r"\.matches(?=(\?\.)?\()", ".webkitMatchesSelector", script)


def _declarations() -> str:
    words = json.dumps({name: lexicon.any_of(name) for name in _WORD_LISTS})
    return f"const WORDS = {words};\n{_read(*_PARTS)}"


@cache
def observing_script() -> str:
    """The declarations of the whole script, for the body of a function."""
    return f"{_declarations()}\n{_read(*_RARE_PARTS)}"


@cache
def _probe_scripts() -> tuple[str, str]:
    """What makes a probe, and what adds the rare parts to one. A function in brackets is parsed once, not twice."""
    usual, rare = _declarations(), _read(*_RARE_PARTS)
    declared = ["WORDS", *re.findall(r"(?m)^(?:const|(?:async )?function) (\w+)", _source(*_PARTS))]
    shared = ", ".join(sorted(set(declared) & set(re.findall(r"\w+", rare))))
    return (
        f"(function () {{\n{usual}\nactivityMonitor();\nreturn {{ ...probe, shared: {{ {shared} }} }};\n}})()",
        f"(function ({{ shared: {{ {shared} }} }}) {{\n{rare}\n}})",
    )


@cache
def monitor_script() -> str:
    """Starts the activity monitor alone, before a new document's own scripts."""
    return f"(() => {{\n{_read('sockets', 'activity')}\nactivityMonitor();\n}})()"


class Probe:
    """Lives as long as its document. `serial` tells its nodes from those of any other."""

    def __init__(self, driver: Driver, frame: Any) -> None:
        self.frame = frame
        self.serial = next(_serials)
        self.alive = True
        self._driver = driver
        self._handle: Any = None
        self._ahead: dict[str, Any] = {}
        self._uses, self._answered_at = 0, 0.0

    async def start(self, seconds: float) -> Probe:
        self._handle = await self._guarded(self.frame, "evaluate_handle", _probe_scripts()[0], seconds=seconds)
        return self

    async def call(self, name: str, *args: Any, seconds: float) -> Any:
        """An answer that came along with the last one is used once, and only if nothing has been done since."""
        request = json.dumps([name, *args])
        is_fresh = self._driver.uses == self._uses and time.monotonic() - self._answered_at < _FRESH_SECONDS
        if is_fresh and request in self._ahead:
            return self._ahead.pop(request)
        evaluate = partial(self._guarded, self._handle, "evaluate", seconds=seconds)
        if not (text := await evaluate(_CALL, request)):
            await evaluate(_probe_scripts()[1])
            text = await evaluate(_CALL, request)
        answer, ahead = json.loads(text)
        self._ahead = {json.dumps(asked): given for asked, given in ahead}
        self._uses, self._answered_at = self._driver.uses, time.monotonic()
        return answer

    async def element(self, node: int, seconds: float) -> Any:
        """The node as Playwright's `ElementHandle`."""
        find = "(probe, node) => probe.element(node)"
        handle = await self._guarded(self._handle, "evaluate_handle", find, node, seconds=seconds)
        if (element := handle.as_element()) is None:
            raise Stale
        return element

    async def node_of(self, element: Any, seconds: float) -> int:
        name = "(probe, element) => probe.idOf(element)"
        return int(await self._guarded(self._handle, "evaluate", name, element, seconds=seconds))

    async def close(self, seconds: float) -> None:
        await self.call("stopWatching", seconds=seconds)
        await self._guarded(self._handle, "dispose", seconds=seconds)

    async def _guarded(self, owner: Any, method: str, *args: Any, seconds: float) -> Any:
        if not self.alive:
            raise Stale
        try:
            return await self._driver.call(owner, method, *args, seconds=seconds)
        except Error as error:
            if (_NAVIGATED.search(error.message) and not self.frame.page.is_closed()) or self._frame_is_gone():
                self.alive = False
                raise Stale from error
            raise

    def _frame_is_gone(self) -> bool:
        return bool(self.frame.is_detached() or self.frame.page.is_closed())
