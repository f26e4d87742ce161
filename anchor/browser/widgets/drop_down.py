"""Custom drop-downs, autocompletes, multi-selects and groups of boxes: open, choose, read back."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.browser.tab import Tab
from anchor.browser.widgets import text, toggle
from anchor.browser.widgets.reading import Entry, pick_option
from anchor.grounding.control import Control
from anchor.language.likeness import same_label

_SUGGESTION_SECONDS = 3.0
_DEBOUNCE_SECONDS = 0.6
"""How long typed text, which may stand by itself, waits for suggestions that a timer is holding back."""
_READ_BACK_SECONDS = 1.0
_MOST_SCREENS = 100


def choose(tab: Tab, control: Control, wanted: Sequence[str], learned: Mapping[str, str]) -> Entry:
    """Afterwards the widget holds exactly `wanted`."""
    widget = _DropDown(tab, control)
    before = widget.state()
    if not wanted and before["value"] and not (before["multiple"] or before["chips"]):
        raise Stop("action_error", f"{control} has no empty option to choose")
    chosen = {label: widget.add(label, learned.get(label)) for label in wanted}
    names = [name for name, _ in chosen.values()]
    for extra in widget.extras(names):
        widget.remove(extra)
    widget.confirm(names)
    widget.close()
    state = widget.state()
    options = {label: value for label, (_, value) in chosen.items() if value}
    followed = any(not same_label(label, name) and label != value for label, (name, value) in chosen.items())
    # What travels for an option is often a key, which the widget puts in a hidden field.
    keys = [
        pair[1]
        for pair in state["hidden_values"]
        if pair not in before["hidden_values"] or pair[0] == state["own_field"]
    ]
    sent = (*state.get("sent", ()), *wanted, *options.values(), *keys)
    beside = () if state["value"] else tuple(name for name in names if name in texts_beside(state))
    return Entry(control, state["value"], sent, options, followed, beside)


def texts_beside(state: Mapping[str, Any]) -> list[str]:
    return [*state["texts"], *(chip["label"] for chip in state["chips"])]


def take_suggestion(tab: Tab, control: Control, typed: str) -> Entry | None:
    """An autocomplete may count its text only once the suggestion that reads the same has been taken."""
    widget = _DropDown(tab, control)
    tab.until(lambda: tab.traffic.busy or widget.offered(typed, None), _DEBOUNCE_SECONDS)
    tab.settle()
    option = widget.offered(typed, None)
    if option is None or option[0].role != "option" or option[0].href:
        return None
    widget.press(typed, None)
    widget.confirm([option[1]])
    return Entry(control, widget.state()["value"], (typed,))


class _DropDown:
    def __init__(self, tab: Tab, control: Control) -> None:
        self.tab, self.control = tab, control
        self.is_group = control.role == "group"
        self.has_opened = False
        self.aliases: dict[str, str] = {}
        """The whole text of each option that was found by its first piece."""
        tab.ask("beginList", frame=tab.probe_of(control.frame).frame)

    def state(self) -> dict[str, Any]:
        state: dict[str, Any] = self.tab.on(self.control.key, "readChoice")
        return state

    def held(self) -> list[str]:
        state = self.state()
        labels: list[str] = state["labels"] if "labels" in state else [chip["label"] for chip in state["chips"]]
        return labels

    def add(self, label: str, learned: str | None) -> tuple[str, str]:
        """Choose an option, and give its name and its `value`."""

        # In a multi-select, a second press would take it away again.
        def is_held(name: str) -> bool:
            state = self.state()
            return (state["multiple"] or bool(state["chips"])) and any(self._is(name, held) for held in self.held())

        if is_held(label):
            return label, ""
        self._show(label, learned)
        option, name = self.find(label, learned)
        if not is_held(name):
            self.press(label, learned)
            self.tab.until(lambda: self._shows(name), _READ_BACK_SECONDS)
        return name, option.value

    def extras(self, names: Sequence[str]) -> list[str]:
        held = self.held()
        extras = [each for each in held if not any(self._is(name, each) for name in names)]
        # Something that only looks like a chip is left alone: real ones include what was just chosen.
        return extras if self.state()["multiple"] or len(extras) < len(held) or not names else []

    def remove(self, label: str) -> None:
        chip = next((chip for chip in self.state()["chips"] if same_label(chip["label"], label)), None)
        if chip:
            with suppress(Stale, Unreachable):
                pointer.click(self.tab, (self.control.frame, chip["remover"]))
        if not (chip and self.tab.until(lambda: label not in self.held(), _READ_BACK_SECONDS)):
            self._show(label, None)
            self.press(label, None, on=False)
            self.tab.until(lambda: label not in self.held(), _READ_BACK_SECONDS)

    def confirm(self, names: Sequence[str]) -> None:
        if not self.tab.until(lambda: all(map(self._shows, names)) and not self.extras(names), _READ_BACK_SECONDS):
            seen = ", ".join(self.held()) or self.state()["value"]
            raise Stop("verify_failed", f'{self.control} was set to "{", ".join(names)}" and holds "{seen}"')

    def close(self) -> None:
        """A multi-select stays open, over whatever comes next."""
        state = self.state()
        if not (self.has_opened and state["multiple"] and state["expanded"]):
            return
        if self.control.dialog:
            # Escape might close the dialog too.
            with suppress(Unreachable):
                self._press_handle()
        else:
            pointer.press(self.tab, "Escape")

    def find(self, label: str, learned: str | None) -> tuple[Control, str]:
        choices = self.tab.on(self.control.key, "listChoices")
        options = self.tab.controls(self.control.frame, [choice["control"] for choice in choices])
        names, values = [option.label for option in options], [option.value for option in options]
        leads = [choice["lead"] for choice in choices]
        if label in leads and not any(same_label(label, name) for name in names):
            index = pick_option(self.control, label, leads, values, None)
            self.aliases[label] = names[index]
            return options[index], label
        index = pick_option(self.control, label, names, values, learned)
        return options[index], names[index]

    def offered(self, label: str, learned: str | None) -> tuple[Control, str] | None:
        try:
            return self.find(label, learned)
        except Stop as stop:
            if stop.code != "option_not_found":
                raise
            return None

    def press(self, label: str, learned: str | None, *, on: bool = True) -> None:
        def try_once() -> bool:
            with suppress(Stale, Unreachable):
                if found := self.offered(label, learned):
                    if found[0].disabled:
                        raise Stop("action_error", f'the option "{label}" of {self.control} is disabled')
                    if self.is_group:
                        toggle.set_checked(self.tab, found[0], on)
                    else:
                        pointer.click(self.tab, found[0].key)
                    return True
            # A list that chooses as the button goes down has moved on by the time that it comes up.
            return on and self.offered(label, learned) is None and self._shows(label)

        if not self.tab.until(try_once, _SUGGESTION_SECONDS):
            option = self.find(label, learned)[0]
            pointer.reachable(self.tab, option.key)
            raise Stop("action_error", f"{option} could not be clicked")

    def _is(self, name: str, shown: str) -> bool:
        return same_label(name, shown) or same_label(self.aliases.get(name, ""), shown) or name == shown

    def _shows(self, name: str) -> bool:
        state = self.state()
        if "labels" in state:
            return any(self._is(name, label) for label in state["labels"])
        texts = [state["value"], *([] if state.get("typed") else state["texts"]), *self.held()]
        # "Country: Guinea" and "Red, Blue" show their parts; "Guinea-Bissau" does not show "Guinea".
        return any(self._is(name, part) for each in texts for part in (each, *re.split(r"[,:;]\s", each)))

    def _show(self, label: str, learned: str | None) -> None:
        """Bring an option into view: by opening the list, by typing its label, or by scrolling."""
        tab = self.tab

        def offered() -> bool:
            return self.offered(label, learned) is not None

        if self.is_group:
            return
        if self.has_opened:
            tab.settle()
        if not (self.state()["expanded"] and tab.on(self.control.key, "listChoices")) and not (
            self.has_opened and offered()
        ):
            self._press_handle()
        self.has_opened = True
        if offered() or (tab.settle() and offered()):
            return
        if node := tab.probe_of(self.control.frame).call("focusedField", seconds=tab.timeout):
            field = pointer.reachable(tab, (self.control.frame, node), "beginTyping")
            text.type_text(tab, self.control, field, label, by_keys=False)
            tab.until(offered, _SUGGESTION_SECONDS)
            tab.settle()
        for _ in range(_MOST_SCREENS):
            if offered() or not tab.on(self.control.key, "scrollChoices"):
                return
            tab.mark_action()
            tab.settle()

    def _press_handle(self) -> None:
        pointer.click(self.tab, (self.control.frame, self.tab.on(self.control.key, "handleOf")))
