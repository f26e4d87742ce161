"""What `look` says of a page."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from playwright.sync_api import Error

from anchor.browser.failures import Stale, Stop
from anchor.browser.tab import Tab
from anchor.core.redaction import Redactor
from anchor.engine.entered import note_passwords
from anchor.grounding.control import Control

# An answer goes into a model's context, so each part of it has a limit.
MOST_CONTROLS = 200
_MOST_OPTIONS = 50
_LONGEST_TEXT = 4_000
_LONGEST_PART = 160
_HOLDS_A_VALUE = ("textbox", "searchbox", "spinbutton", "slider", "combobox", "listbox")


async def view(tab: Tab, redactor: Redactor, within: str | None, skip: int) -> dict[str, Any]:
    is_settled = await tab.settle()
    await note_passwords(tab, redactor)
    snapshot = await tab.observe([within] if within else [])
    shown = [each for each in snapshot.controls if not (each.hidden or each.covered)]
    if within:
        shown = [c for c in shown if any(snapshot.scopes[index].reach <= 0 for index in c.scopes)]
    rows: dict[tuple[int, int], str] = {}
    controls = [await _described(tab, each, rows, redactor) for each in shown[skip : skip + MOST_CONTROLS]]
    answer = {
        "url": tab.page.url,
        "title": _cut(await tab.call(tab.page, "title"), _LONGEST_PART, redactor),
        "text": _cut(await _text(tab), _LONGEST_TEXT, redactor),
        "controls": controls,
    }
    remarks = {"more_controls": max(0, len(shown) - skip - MOST_CONTROLS), "busy": not is_settled}
    return answer | {key: value for key, value in remarks.items() if value}


def _cut(text: str, length: int, redactor: Redactor) -> str:
    """Secrets are masked first, since the cut could leave too little of one to recognise."""
    text = redactor.text(text[: 2 * length])
    return text if len(text) <= length else text[:length] + "…"


async def _text(tab: Tab) -> str:
    lines = []
    for frame in tab.page.frames:
        with suppress(Error):
            if frame.parent_frame is None or await tab.call(await tab.call(frame, "frame_element"), "is_visible"):
                lines += (await tab.call(frame, "evaluate", "document.body?.innerText ?? ''")).splitlines()
    return "\n".join(filter(str.strip, lines))


async def _described(tab: Tab, control: Control, rows: dict[tuple[int, int], str], redactor: Redactor) -> Any:
    facts: dict[str, Any] = {
        "section": control.section,
        "href": control.href,
        "options": list(control.options[:_MOST_OPTIONS]),
        "more_options": max(0, len(control.options) - _MOST_OPTIONS),
        "required": control.required,
        "disabled": control.disabled,
        "selected": control.selected,
        "password": control.type == "password",
        # A selector is all that a step can call a nameless control by.
        **({} if control.label else {"id": control.id, "field": control.field, "icon": control.icon}),
    }
    with suppress(Stale, Stop):
        if control.role in _HOLDS_A_VALUE and control.type != "password":
            facts["value"] = (await tab.on(control.key, "readValue"))["value"]
        if control.series:
            if (row := (control.frame, control.record)) not in rows:
                rows[row] = (await tab.on(row, "readElement", {}))["value"] or ""
            facts["row"] = rows[row] * (rows[row] != control.label)
    said = {"role": control.role, "name": control.label} | {key: value for key, value in facts.items() if value}
    said |= {} if control.checked is None else {"checked": control.checked}
    return {
        key: _cut(value, _LONGEST_PART, redactor) if isinstance(value, str) else value for key, value in said.items()
    }
