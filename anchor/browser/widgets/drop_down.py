"""Custom drop-downs, autocompletes and groups of boxes: open, choose, read back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.browser.tab import Tab
from anchor.browser.widgets import text, toggle
from anchor.browser.widgets.reading import Entry, pick_option
from anchor.grounding.control import Control
from anchor.grounding.lexicon import fold

_SUGGESTION_SECONDS = 3.0
_READ_BACK_SECONDS = 1.0


def choose(tab: Tab, control: Control, wanted: Sequence[str], learned: Mapping[str, str]) -> Entry:
    chosen = [_choose_one(tab, control, label, learned.get(label)) for label in wanted]

    def shows_all() -> bool:
        state = tab.on(control.key, "readValue")
        held = [fold(label) for label in state.get("labels", ())]
        return all(
            fold(o.label) in held if held else f" {fold(o.label)} " in f" {fold(state['value'])} " for o in chosen
        )

    if not tab.until(shows_all, _READ_BACK_SECONDS):
        seen = tab.on(control.key, "readValue")["value"]
        raise Stop("verify_failed", f'{control} was set to "{", ".join(wanted)}" and holds "{seen}"')
    state = tab.on(control.key, "readValue")
    options = {label: option.value for label, option in zip(wanted, chosen, strict=True) if option.value}
    return Entry(control, state["value"], (*state.get("sent", ()), *wanted), options)


def _choose_one(tab: Tab, control: Control, label: str, learned: str | None) -> Control:
    def find() -> Control:
        choices = tab.controls(control.frame, tab.on(control.key, "listChoices"))
        return choices[pick_option(control, label, [c.label for c in choices], [c.value for c in choices], learned)]

    def offered() -> Control | None:
        try:
            return find()
        except Stop as stop:
            if stop.code != "option_not_found":
                raise
            return None

    if control.role != "group" and not (control.selected and offered()):
        tab.on(control.key, "beginList")
        pointer.click(tab, control.key)
        if not offered():
            tab.settle()
        if not offered():
            _search(tab, control, label)
            tab.until(offered, _SUGGESTION_SECONDS)
            tab.settle()
    return _take(tab, find)


def _search(tab: Tab, control: Control, label: str) -> None:
    """A long list shows an option only once it has been typed, in the field or in a search box that opened."""
    if node := tab.probe_of(control.frame).call("focusedField", seconds=tab.timeout):
        field = pointer.reachable(tab, (control.frame, node), "beginTyping")
        text.type_text(tab, control, field, label, by_keys=False)


def _take(tab: Tab, find: Callable[[], Control]) -> Control:
    def try_once() -> Control | None:
        option = find()
        with suppress(Stale, Unreachable):
            toggle.set_checked(tab, option, True) if option.checked is not None else pointer.click(tab, option.key)
            return option
        return None

    if taken := tab.until(try_once, _SUGGESTION_SECONDS):
        return taken
    pointer.reachable(tab, find().key)
    raise Stop("action_error", f"{find()} could not be clicked")
