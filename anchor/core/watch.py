"""Watches what is done in a browser context, through instrument.js."""

from __future__ import annotations

import json
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from attrs import frozen
from playwright.sync_api import ConsoleMessage, Error, Page, Request

_INSTRUMENT = Path(__file__).with_name("instrument.js").read_text(encoding="utf-8")
# An executor may return while its last write is on its way. The cap is for long polls, which never end.
_LONGEST_SETTLING_SECONDS = 2.0
_POLL_MS = 20
_MAY_WRITE = frozenset({"document", "xhr", "fetch", "ping"})


@frozen
class Act:
    """A click, a key press or an entry."""

    kind: str
    element: str
    covered: bool
    matched: frozenset[str]
    """The watched selectors that the element, or an ancestor, matched at that moment."""
    through: frozenset[str]
    """Those of the field whose Enter key clicked this button."""
    page: Page | None


class Watch:
    """The acts and the open requests of every tab and frame in a page's context."""

    def __init__(self, page: Page, selectors: Sequence[str], own_instrument: str | None = None) -> None:
        self.acts: list[Act] = []
        self._page = page
        self._selectors = list(selectors)
        self._own_instrument = own_instrument
        self._channel = f"act-{uuid.uuid4().hex}:"
        self._open: set[Request] = set()

    @contextmanager
    def recording(self) -> Iterator[None]:
        context = self._page.context
        settings = {"channel": self._channel, "watched": self._selectors, "yields": bool(self._own_instrument)}
        sources = [f"({_INSTRUMENT})({json.dumps(settings)})", self._own_instrument]
        scripts = [context.add_init_script(source) for source in sources if source]
        context.on("console", self._on_console)
        context.on("request", self._on_request)
        context.on("requestfinished", self._on_answer)
        context.on("requestfailed", self._on_answer)
        try:
            yield
        finally:
            context.remove_listener("console", self._on_console)
            context.remove_listener("request", self._on_request)
            context.remove_listener("requestfinished", self._on_answer)
            context.remove_listener("requestfailed", self._on_answer)
            with suppress(Error):
                for script in scripts:
                    script.close()

    def final_page(self) -> Page:
        """The given tab, unless the executor closed it or did all its work in another."""
        worked_in = [act.page for act in self.acts if act.page and not act.page.is_closed()]
        if worked_in and self._page not in worked_in:
            return worked_in[-1]
        still_open = self._page.context.pages
        return still_open[-1] if self._page.is_closed() and still_open else self._page

    def settle(self) -> None:
        """Let pending reports and requests arrive, then tell the final page of the acts made on others."""
        deadline = time.monotonic() + _LONGEST_SETTLING_SECONDS
        while time.monotonic() < deadline:
            # An error is a navigation in progress, or a closed page, which the checks will report.
            with suppress(Error):
                self.final_page().wait_for_timeout(_POLL_MS)
                self.share_acts()
                if not self._open:
                    return
            if self.final_page().is_closed():
                return

    def share_acts(self) -> None:
        counted = {(act.kind, selector) for act in self.acts if not act.covered for selector in act.matched}
        acts = [{"kind": kind, "selector": selector} for kind, selector in counted]
        self.final_page().evaluate("acts => window.__recall?.(JSON.parse(acts))", json.dumps(acts))

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.text.startswith(self._channel):
            act = json.loads(message.text.removeprefix(self._channel))
            matched, through = (frozenset(self._selectors[i] for i in act[key]) for key in ("matched", "through"))
            self.acts.append(Act(act["kind"], act["element"], act["covered"], matched, through, message.page))

    def _on_request(self, request: Request) -> None:
        if request.resource_type in _MAY_WRITE:
            self._open.add(request)

    def _on_answer(self, request: Request) -> None:
        self._open.discard(request)


def unrequested(acts: Sequence[Act], allowed: Sequence[str] | None) -> list[str]:
    if allowed is None:
        return []
    return list(dict.fromkeys(act.element for act in acts if (act.matched | act.through).isdisjoint(allowed)))


def only_while_covered(acts: Sequence[Act]) -> list[str]:
    """Name the controls that were acted on through an overlay, and not again once it was gone."""
    last_was_covered = {(act.element, act.kind == "enter"): act.covered for act in acts}
    return list(dict.fromkeys(element for (element, _), covered in last_was_covered.items() if covered))
