"""One module per kind of widget. `enter` works out which kind a control is, whatever the step called it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from anchor.browser.failures import Stop
from anchor.browser.tab import Tab
from anchor.browser.widgets import code_editor, date_picker, drop_down, native_select, parts, slider, typed
from anchor.browser.widgets.reading import Entry, Request
from anchor.grounding.control import Control

_KINDS = (native_select.enter, code_editor.enter, slider.enter, parts.enter, date_picker.enter, typed.enter)
"""Each gives None for a control that is not of its kind. What is left is a drop-down."""


async def enter(
    tab: Tab, control: Control, values: Sequence[str], *, choosing: bool, learned: Mapping[str, str]
) -> Entry:
    """Put `values` into a control and read them back. `learned` has the `value` once seen behind each option."""
    request = Request(values, choosing, learned, await tab.on(control.key, "kindOf"))
    try:
        return await _enter(tab, control, request)
    except Stop:
        # A field may turn into an editor only once it has the focus.
        now = Request(values, choosing, learned, await tab.on(control.key, "kindOf"))
        if now.widget == request.widget:
            raise
        return await _enter(tab, control, now)


async def _enter(tab: Tab, control: Control, request: Request) -> Entry:
    for attempt in _KINDS:
        if entry := await attempt(tab, control, request):
            return entry
    return await drop_down.choose(tab, control, [each for each in request.values if each], request.learned)
