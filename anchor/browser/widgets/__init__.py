"""One module per kind of widget. `enter` works out which kind a control is, whatever the step called it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from anchor.browser.failures import Stop
from anchor.browser.tab import Tab
from anchor.browser.widgets import drop_down, native_select, text
from anchor.browser.widgets.reading import Entry
from anchor.grounding.control import Control


def enter(tab: Tab, control: Control, values: Sequence[str], *, choosing: bool, learned: Mapping[str, str]) -> Entry:
    """Put `values` into a control and read them back. `learned` has the `value` once seen behind each option."""
    if control.role == "textbox" and not choosing:
        return text.fill(tab, control, values[0])
    if tab.on(control.key, "listOptions")["native"]:
        return native_select.choose(tab, control, values, learned)
    if control.role == "combobox" and not choosing and tab.on(control.key, "readValue")["tag"] in ("input", "textarea"):
        return text.fill(tab, control, values[0])
    if not all(values):
        raise Stop("action_error", f"{control} has no empty option to choose")
    return drop_down.choose(tab, control, values, learned)
