"""The observing script in one document."""

from __future__ import annotations

import json
import re
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from playwright.sync_api import ElementHandle, Error, Frame, JSHandle

from anchor.browser.bounded import bounded
from anchor.browser.failures import Stale
from anchor.language import lexicon

_PARTS = (
    "dom",
    "names",
    "scopes",
    "observe",
    "reach",
    "effects",
    "read",
    "entry",
    "options",
    "calendar",
    "collections",
    "records",
    "hands",
    "calls",
)
_WORD_LISTS = ("removes", "operation_fields", "error_classes", "loading")
# One JSON string crosses the wire about ten times faster than the same objects.
_CALL = "(probe, request) => probe.call(request)"
_NAVIGATED = re.compile(
    r"context was destroyed|Cannot find context|detached|navigat|disposed|Could not find object", re.I
)
_serials = count(1)


@cache
def observing_script() -> str:
    """The declarations of the script, for the body of a function."""
    folder = Path(__file__).with_name("js")
    words = json.dumps({name: lexicon.any_of(name) for name in _WORD_LISTS})
    parts = ((folder / f"{name}.js").read_text(encoding="utf-8") for name in _PARTS)
    return "\n".join([f"const WORDS = {words};", *parts])


def _source() -> str:
    return f"() => {{\n{observing_script()}\nreturn probe;\n}}"


class Probe:
    """Lives as long as its document. `serial` tells its nodes from those of any other."""

    def __init__(self, frame: Frame, seconds: float) -> None:
        self.frame = frame
        self.serial = next(_serials)
        self.alive = True
        self._handle: JSHandle = self._guarded(frame, "evaluate_handle", _source(), seconds=seconds)

    def call(self, name: str, *args: Any, seconds: float) -> Any:
        return json.loads(self._guarded(self._handle, "evaluate", _CALL, json.dumps([name, *args]), seconds=seconds))

    def element(self, node: int, seconds: float) -> ElementHandle:
        handle = self._guarded(
            self._handle, "evaluate_handle", "(probe, node) => probe.element(node)", node, seconds=seconds
        )
        if (element := handle.as_element()) is None:
            raise Stale
        return element  # type: ignore[no-any-return]

    def node_of(self, element: ElementHandle, seconds: float) -> int:
        return int(
            self._guarded(self._handle, "evaluate", "(probe, element) => probe.idOf(element)", element, seconds=seconds)
        )

    def close(self, seconds: float) -> None:
        self.call("stopWatching", seconds=seconds)
        self._guarded(self._handle, "dispose", seconds=seconds)

    def _guarded(self, owner: Any, method: str, *args: Any, seconds: float) -> Any:
        if not self.alive:
            raise Stale
        try:
            return bounded(owner, method, *args, seconds=seconds)
        except Error as error:
            if (_NAVIGATED.search(error.message) and not self.frame.page.is_closed()) or self._frame_is_gone():
                self.alive = False
                raise Stale from error
            raise

    def _frame_is_gone(self) -> bool:
        return self.frame.is_detached() or self.frame.page.is_closed()
