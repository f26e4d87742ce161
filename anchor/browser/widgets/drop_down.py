"""Custom drop-downs, autocompletes, multi-selects and groups of boxes: open, choose, read back."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.browser.tab import Tab
from anchor.browser.widgets import branches, text, toggle
from anchor.browser.widgets.reading import Entry, pick_option
from anchor.browser.widgets.scrolling import scroll_until
from anchor.grounding.control import Control
from anchor.language.likeness import same_label

_SUGGESTION_SECONDS = 3.0
_READ_BACK_SECONDS = 1.0


async def choose(tab: Tab, control: Control, wanted: Sequence[str], learned: Mapping[str, str]) -> Entry:
    """Afterwards the widget holds exactly `wanted`."""
    widget = await _drop_down(tab, control)
    widget.takes_several = len(wanted) > 1
    before = await widget.state()
    if not wanted and before["value"] and not (before["multiple"] or before["chips"]):
        raise Stop("action_error", f"{control} has no empty option to choose")
    chosen = {label: await widget.add(label, learned.get(label)) for label in wanted}
    names = [name for name, _ in chosen.values()]
    for extra in await widget.extras(names):
        await widget.remove(extra)
    await widget.confirm(names)
    await widget.close()
    state = await widget.state()
    options = {label: value for label, (_, value) in chosen.items() if value}
    followed = any(not same_label(label, name) and label != value for label, (name, value) in chosen.items())
    # What travels for an option is often a key, which the widget puts in a hidden field.
    keys = [
        pair[1]
        for pair in state["hidden_values"]
        if pair not in before["hidden_values"] or pair[0] == state["own_field"]
    ]
    steps = [step for path in widget.paths.values() for step in path]
    sent = (*state.get("sent", ()), *wanted, *steps, *options.values(), *keys)
    # What was typed to search for a chip may stay in the field until it is left.
    shown = "" if widget.is_searching(state) else state["value"]
    beside = () if shown else tuple(name for name in names if name in texts_beside(state))
    return Entry(control, shown, sent, options, followed, beside)


def texts_beside(state: Mapping[str, Any]) -> list[str]:
    return [*state["texts"], *(chip["label"] for chip in state["chips"])]


async def take_suggestion(tab: Tab, control: Control, typed: str) -> Entry | None:
    """An autocomplete may count its text only once the suggestion that reads the same has been taken."""
    widget = await _drop_down(tab, control)
    # Suggestions may wait for a pause in the typing, and then for a request.
    await tab.settle()
    option = await widget.offered(typed, None)
    if option is None or option[0].role != "option" or option[0].href:
        return None
    await widget.press(typed, None)
    await widget.confirm([option[1]])
    return Entry(control, (await widget.state())["value"], (typed,))


async def _drop_down(tab: Tab, control: Control) -> _DropDown:
    await tab.ask("beginList", frame=tab.probe_of(control.frame).frame)
    return _DropDown(tab, control)


class _DropDown:
    def __init__(self, tab: Tab, control: Control) -> None:
        self.tab, self.control = tab, control
        self.is_group = control.role == "group"
        self.has_opened = False
        self.takes_several = False
        self.added: list[str] = []
        self.searched: str | None = None
        self.aliases: dict[str, str] = {}
        """The whole text of each option that was found by its first piece."""
        self.paths: dict[str, branches.Path] = {}
        """Where each option lies, in a list of several levels."""

    async def state(self) -> dict[str, Any]:
        state: dict[str, Any] = await self.tab.on(self.control.key, "readChoice")
        self.takes_several |= state["multiple"]
        return state

    def is_searching(self, state: Mapping[str, Any]) -> bool:
        """Whether the text in its field is only what was typed to find an option."""
        has_chips = any(chip["label"] in self.added for chip in state["chips"])
        return state["value"] == self.searched and (self.takes_several or has_chips)

    async def held(self) -> list[str]:
        state = await self.state()
        labels: list[str] = state["labels"] if "labels" in state else [chip["label"] for chip in state["chips"]]
        if not self.takes_several or self.is_group or state["tag"] == "select":
            return labels
        # A searched or virtual list marks only the options that it draws. The rest are shown like the ones just chosen.
        known = {piece for label in (*labels, *self.added) for piece in (label, *label.split(", "))}
        lists = [[chip["label"] for chip in state["chips"]], *state["alike"]]
        lists += [each.split(", ") for each in state["texts"] if ", " in each and each not in known]
        shown = [each for texts in lists if set(texts) & set(self.added) for each in texts]
        return list(dict.fromkeys([*labels, *(each for each in shown if each in self.added or each not in known)]))

    async def add(self, label: str, learned: str | None) -> tuple[str, str]:
        """Choose an option, and give its name and its `value`."""

        # In a multi-select, a second press would take it away again.
        async def is_held(name: str) -> bool:
            state = await self.state()
            return (state["multiple"] or bool(state["chips"])) and any(
                self._is(name, held) for held in await self.held()
            )

        if await is_held(label):
            self.added.append(label)
            return label, await self._key_of_held(label, learned)
        await self._show(label, learned)
        option, name = await self.find(label, learned)
        was_held = await is_held(name)
        self.added.append(name)
        if not was_held:
            await self.press(label, learned)
            await self.tab.until(lambda: self._shows(name), _READ_BACK_SECONDS)
        elif label in self.paths and not option.selected:
            raise Stop("ambiguous_target", f'{self.control} holds another "{option.name}" already; empty it first')
        return name, option.value

    async def _key_of_held(self, label: str, learned: str | None) -> str:
        """An option that was there already travels by its key too, which only the list shows."""
        if self.is_group or (await self.state())["tag"] == "select":
            return ""
        await self._open(label, learned)
        await self.tab.settle(quiet=False, spinners="none")
        option = await self.offered(label, None)
        return option[0].value if option else ""

    async def extras(self, names: Sequence[str]) -> list[str]:
        held = await self.held()
        extras = [each for each in held if not any(self._is(name, each) for name in names)]
        # Something that only looks like a chip is left alone: real ones include what was just chosen.
        return extras if (await self.state())["multiple"] or len(extras) < len(held) or not names else []

    async def remove(self, label: str) -> None:
        async def is_gone() -> bool:
            return label not in await self.held()

        chip = next((chip for chip in (await self.state())["chips"] if same_label(chip["label"], label)), None)
        if chip:
            with suppress(Stale, Unreachable):
                await pointer.click(self.tab, (self.control.frame, chip["remover"]))
        if not (chip and await self.tab.until(is_gone, _READ_BACK_SECONDS)):
            await self._show(label, None)
            await self.press(label, None, on=False)
            await self.tab.until(is_gone, _READ_BACK_SECONDS)

    async def confirm(self, names: Sequence[str]) -> None:
        async def holds_them() -> bool:
            return all([await self._shows(name) for name in names]) and not await self.extras(names)

        if not await self.tab.until(holds_them, _READ_BACK_SECONDS):
            seen = ", ".join(await self.held()) or (await self.state())["value"]
            raise Stop("verify_failed", f'{self.control} was set to "{", ".join(names)}" and holds "{seen}"')

    async def close(self) -> None:
        """A multi-select stays open, over whatever comes next."""
        state = await self.state()
        if not (self.has_opened and state["multiple"] and state["expanded"]):
            return
        if self.control.dialog:
            # Escape might close the dialog too.
            with suppress(Unreachable):
                await self._press_handle()
        else:
            await pointer.press(self.tab, "Escape")

    async def find(self, label: str, learned: str | None) -> tuple[Control, str]:
        if label in self.paths:
            if (line := await branches.Branches(self.tab, self.control, label).line_at(self.paths[label])) is None:
                raise Stop("option_not_found", f'{self.control} no longer offers "{label}"')
            facts = {"name": line["path"][-1], "disabled": line["disabled"], "selected": line["chosen"]}
            return Control(role="option", frame=self.control.frame, node=line["words"], **facts), label
        choices = await self.tab.on(self.control.key, "listChoices")
        options = self.tab.controls(self.control.frame, [choice["control"] for choice in choices])
        names, values = [option.label for option in options], [option.value for option in options]
        leads = [choice["lead"] for choice in choices]
        if label in leads and not any(same_label(label, name) for name in names):
            index = pick_option(self.control, label, leads, values, None)
            self.aliases[label] = names[index]
            return options[index], label
        index = pick_option(self.control, label, names, values, learned)
        return options[index], names[index]

    async def offered(self, label: str, learned: str | None) -> tuple[Control, str] | None:
        try:
            return await self.find(label, learned)
        except Stop as stop:
            if stop.code != "option_not_found":
                raise
            return None

    async def press(self, label: str, learned: str | None, *, on: bool = True) -> None:
        async def try_once() -> bool:
            with suppress(Stale, Unreachable):
                if found := await self.offered(label, learned):
                    if found[0].disabled:
                        raise Stop("action_error", f'the option "{label}" of {self.control} is disabled')
                    if self.is_group:
                        await toggle.set_checked(self.tab, found[0], on)
                    else:
                        await pointer.click(self.tab, found[0].key)
                    return True
            # A list that chooses as the button goes down has moved on by the time that it comes up.
            return on and await self.offered(label, learned) is None and await self._shows(label)

        if not await self.tab.until(try_once, _SUGGESTION_SECONDS):
            option = (await self.find(label, learned))[0]
            await pointer.reachable(self.tab, option.key)
            raise Stop("action_error", f"{option} could not be clicked")

    def _is(self, name: str, shown: str) -> bool:
        if name in self.paths:
            return branches.shows(self.paths[name], shown)
        return same_label(name, shown) or same_label(self.aliases.get(name, ""), shown) or name == shown

    async def _shows(self, name: str) -> bool:
        state = await self.state()
        if "labels" in state or self.is_searching(state):
            return any(self._is(name, label) for label in await self.held())
        texts = [state["value"], *([] if state.get("typed") else state["texts"]), *await self.held()]
        # "Country: Guinea" and "Red, Blue" show their parts; "Guinea-Bissau" does not show "Guinea".
        return any(self._is(name, part) for each in texts for part in (each, *re.split(r"[,:;]\s", each)))

    async def _show(self, label: str, learned: str | None) -> None:
        """Bring an option into view: by opening the list, opening its branch, typing its label, or scrolling."""
        tab = self.tab

        async def offered() -> bool:
            return await self.offered(label, learned) is not None

        if self.is_group:
            return
        await self._open(label, learned)
        if await self._is_in_reach(label, learned) or (await tab.settle() and await self._is_in_reach(label, learned)):
            return
        if node := await tab.probe_of(self.control.frame).call("focusedField", seconds=tab.timeout):
            field = await pointer.reachable(tab, (self.control.frame, node), "beginTyping")
            await text.type_text(tab, self.control, field, label, by_keys=False)
            self.searched = label
            await tab.until(offered, _SUGGESTION_SECONDS)
            await tab.settle()
        await scroll_until(tab, self.control, offered)

    async def _open(self, label: str, learned: str | None) -> None:
        if self.has_opened:
            await self.tab.settle()
        is_open = (await self.state())["expanded"] and await self.tab.on(self.control.key, "listChoices")
        if not is_open and not (self.has_opened and await self.offered(label, learned)):
            await self._press_handle()
        self.has_opened = True

    async def _is_in_reach(self, label: str, learned: str | None) -> bool:
        way = branches.Branches(self.tab, self.control, label)
        if not await way.lines():
            return await self.offered(label, learned) is not None
        await self.tab.settle()
        self.paths[label] = await way.reveal()
        return True

    async def _press_handle(self) -> None:
        await pointer.click(self.tab, (self.control.frame, await self.tab.on(self.control.key, "handleOf")))
