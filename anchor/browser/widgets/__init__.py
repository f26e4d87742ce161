"""One module per kind of widget. `enter` works out which kind a control is, whatever the step called it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from anchor.browser.failures import Stop
from anchor.browser.tab import Tab
from anchor.browser.widgets import date_picker, drop_down, native_select, text
from anchor.browser.widgets.reading import Entry
from anchor.grounding.control import Control
from anchor.language.dates import dates


async def enter(
    tab: Tab, control: Control, values: Sequence[str], *, choosing: bool, learned: Mapping[str, str]
) -> Entry:
    """Put `values` into a control and read them back. `learned` has the `value` once seen behind each option."""
    value = values[0]
    is_date = len(values) == 1 and bool(dates(value))
    if control.role == "textbox" and not choosing and not is_date:
        return await text.fill(tab, control, value)
    kind = await tab.on(control.key, "kindOf")
    if kind["native"]:
        return await native_select.choose(tab, control, values, learned)
    if is_date and control.role != "group" and (entry := await date_picker.enter(tab, control, value, kind)):
        return entry
    if kind["suggestions"] is not None and choosing and value not in kind["suggestions"]:
        raise Stop("option_not_found", f'{control} has no option "{value}"')
    if kind["typeable"] and len(values) == 1 and (not choosing or not value or kind["suggestions"] is not None):
        entry = await text.fill(tab, control, value)
        if value and kind["suggests"]:
            return await drop_down.take_suggestion(tab, control, value) or entry
        if value or not choosing:
            return entry
    return await drop_down.choose(tab, control, [each for each in values if each], learned)
