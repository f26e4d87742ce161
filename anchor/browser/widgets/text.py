"""Text fields, masked inputs, native date inputs and rich-text editors."""

from __future__ import annotations

import re
from typing import Any

from anchor.browser import pointer
from anchor.browser.failures import Stop
from anchor.browser.tab import Tab
from anchor.browser.widgets.reading import Entry
from anchor.grounding.control import Control
from anchor.language.dates import dates, moment
from anchor.language.values import same_value

_SET_DIRECTLY = frozenset({"date", "time", "datetime-local", "month", "week", "color", "range"})
_ISO_TIME = re.compile(r"([\d-]{10}T)?\d\d:\d\d(:\d\d)?")
_LONGEST_MASK = 34
"""An IBAN. Masks are for short values made mostly of digits, and listen to keys rather than to input."""


async def fill(tab: Tab, control: Control, value: str) -> Entry:
    field = await pointer.reachable(tab, control.key, "beginTyping")
    if field["readonly"]:
        raise Stop("action_error", f"{control} is read-only")
    is_password = field["type"] == "password"
    if field["type"] in _SET_DIRECTLY:
        value = value if field["type"] == "date" else _iso_time(value)
        await tab.on(control.key, "setValue", _iso_date(control, value) if field["type"] == "date" else value)
        state = await tab.on(control.key, "readValue")
    else:
        # A password has no layout for a mask to keep, but a PIN's field may take its digits key by key.
        is_a_number = value.isdigit() if is_password else 2 * sum(map(str.isdigit, value)) >= len(value)
        by_keys = len(value) <= _LONGEST_MASK and (field["masked"] or is_a_number)
        await type_text(tab, control, field, value, by_keys=by_keys)
        state = await tab.on(control.key, "readValue")
        if not by_keys and not same_value(value, state["value"]):
            await type_text(tab, control, await pointer.reachable(tab, control.key, "beginTyping"), value, by_keys=True)
            state = await tab.on(control.key, "readValue")
    if not (state["value"] == value if is_password else same_value(value, state["value"], state["language"])):
        seen = "something else" if is_password else f'"{state["value"]}"'
        raise Stop("verify_failed", f'{control} was given "{value}" and holds {seen}')
    return Entry(control, state["value"], (value, state["value"], *state.get("sent", ())), language=state["language"])


async def type_text(tab: Tab, control: Control, field: dict[str, Any], value: str, *, by_keys: bool) -> None:
    if not field["focused"]:
        raise Stop("action_error", f"{control} would not take the keyboard's focus")
    keyboard = tab.page.keyboard
    if not field["empty"] and (by_keys or not value):
        await tab.drive(keyboard, "press", "Backspace")
    # A typed line break or tab would submit the form or leave the field.
    if by_keys and value.isprintable():
        await tab.drive(keyboard, "type", value)
    elif value:
        await tab.drive(keyboard, "insert_text", value)
        # Some pages read a field only when a key comes up.
        await tab.drive(keyboard, "up", "Shift")


def _iso_time(value: str) -> str:
    """A time such as "2:30 PM" as a native input takes it. Anything else stays as it is."""
    given = moment(value)
    if "hour" not in given or _ISO_TIME.fullmatch(value):
        return value
    day = "{year:04}-{month:02}-{day:02}T" if "day" in given else ""
    return (day + "{hour:02}:{minute:02}" + (":{second:02}" if given["second"] else "")).format_map(given)


def _iso_date(control: Control, value: str) -> str:
    days = dates(value)
    if value and len(days) != 1:
        raise Stop("action_error", f'"{value}" is not one clear date for {control}; write it as YYYY-MM-DD')
    return days.pop().isoformat() if days else ""
