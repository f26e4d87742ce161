"""A page in the words that ANCHOR's own questions to a model use, for an executor that puts a model in control."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from attrs import frozen
from playwright.sync_api import ElementHandle, Error, Page

from anchor.browser.driver import complete
from anchor.browser.failures import Stale, Stop
from anchor.browser.tab import Node, Tab
from anchor.core.errors import AnchorError
from anchor.grounding.control import Control
from anchor.models.describing import describe

_SECONDS = 10.0
_ROW_CHARACTERS = 50
_VALUE_CHARACTERS = 100


@frozen
class DescribedControl:
    role: str
    label: str
    options: Sequence[str]
    state: str
    """Its value, `checked`, `disabled` or nothing. A password shows as stars."""
    _tab: Tab
    _node: Node

    def element(self) -> ElementHandle:
        try:
            element: ElementHandle = complete(self._tab.probe_of(self._node[0]).element(self._node[1], _SECONDS))
        except Stale:
            raise Error("the element is gone") from None
        return element


@frozen
class PageDescription:
    controls: Mapping[str, DescribedControl]
    """Those that are shown and not behind a modal, each by a description that no other has."""
    lines: Sequence[str]
    """The text that is shown, less the lines that a control's description holds."""


@contextmanager
def describe_page(page: Page) -> Iterator[PageDescription]:
    """Describe a sync page as it is now. Its controls give their elements until the block ends."""
    tab = Tab(page, _SECONDS)
    tab.start = page.url
    try:
        try:
            description = complete(_describe(tab))
        except Stop as stop:
            raise AnchorError(f"the page cannot be described: {stop}") from None
        yield description
    finally:
        complete(tab.close())


async def _describe(tab: Tab) -> PageDescription:
    everything = (await tab.observe()).controls
    shown = [each for each in everything if not (each.hidden or each.covered)]
    # A label that every row has, unlike that of a row's own link, says nothing of the row.
    repeated = [label for label, count in Counter(each.label for each in shown if each.record).items() if count > 1]
    told = {text for each in everything if not each.hidden for text in (each.label, *each.options)}
    namesakes = Counter(describe(each) for each in shown)
    neighbours = Counter((describe(each), each.section) for each in shown)
    controls: dict[str, DescribedControl] = {}
    for control in shown:
        with suppress(Stale):
            title = describe(control)
            if namesakes[title] > 1:
                is_by_row = control.record and neighbours[title, control.section] > 1
                place = await _row_text(tab, control, repeated) if is_by_row else control.section
                told.add(place)
                title += f" ({place})" if place else ""
            copies = (title, *(f"{title} #{copy}" for copy in range(2, namesakes[describe(control)] + 2)))
            controls[next(each for each in copies if each not in controls)] = DescribedControl(
                control.role, control.label, control.options, await _state(tab, control), tab, control.key
            )
    return PageDescription(controls, [line for line in await _lines(tab) if line and line not in told])


async def _row_text(tab: Tab, control: Control, repeated: Sequence[str]) -> str:
    text = (await tab.on((control.frame, control.record), "readElement", {}))["value"] or ""
    for label in repeated:
        text = text.replace(label, "")
    return " ".join(text.split())[:_ROW_CHARACTERS]


async def _state(tab: Tab, control: Control) -> str:
    if control.disabled:
        return "disabled"
    if control.role not in ("textbox", "combobox"):
        return "checked" if control.checked else ""
    value = str((await tab.on(control.key, "readValue")).get("value") or "")
    return "***" if value and control.type == "password" else " ".join(value.split())[:_VALUE_CHARACTERS]


async def _lines(tab: Tab) -> list[str]:
    lines = []
    for frame in tab.page.frames:
        with suppress(Error):  # A frame may be navigating.
            lines += (await tab.call(frame, "evaluate", "document.body?.innerText ?? ''")).splitlines()
    return [" ".join(line.split()) for line in lines]
