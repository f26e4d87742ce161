"""Fields that take free text, with or without suggestions."""

from __future__ import annotations

from anchor.browser.failures import Stop
from anchor.browser.tab import Tab
from anchor.browser.widgets import drop_down, text
from anchor.browser.widgets.reading import Entry, Request
from anchor.grounding.control import Control


async def enter(tab: Tab, control: Control, request: Request) -> Entry | None:
    value, kind, choosing = request.value, request.kind, request.choosing
    if control.role == "textbox" and not choosing and (kind["typeable"] or not kind["opens"]):
        return await text.fill(tab, control, value)
    if kind["suggestions"] is not None and choosing and value not in kind["suggestions"]:
        raise Stop("option_not_found", f'{control} has no option "{value}"')
    if kind["typeable"] and len(request.values) == 1 and (not choosing or not value or kind["suggestions"] is not None):
        entry = await text.fill(tab, control, value)
        if value and kind["suggests"]:
            return await drop_down.take_suggestion(tab, control, value) or entry
        if value or not choosing:
            return entry
    return None
