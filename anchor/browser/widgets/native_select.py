"""A `<select>`, also one that a styled widget hides and keeps in step with."""

from __future__ import annotations

from anchor.browser import pointer
from anchor.browser.failures import Stop
from anchor.browser.tab import Tab
from anchor.browser.widgets import drop_down
from anchor.browser.widgets.reading import Entry, Request, pick_option
from anchor.grounding.control import Control
from anchor.language.lexicon import fold
from anchor.language.values import same_value

_OPTION_SECONDS = 2.0
"""A dependent list is filled some time after the field that it depends on."""


async def enter(tab: Tab, control: Control, request: Request) -> Entry | None:
    if not request.kind["native"]:
        return None
    wanted, learned = request.values, request.learned
    await pointer.reachable(tab, control.key)
    select = await tab.on(control.key, "listOptions")
    if select["multiple"]:
        wanted = [label for label in wanted if label]
    if select["dressed"]:
        return await drop_down.choose(tab, control, [label for label in wanted if label], learned)
    if len(wanted) > 1 and not select["multiple"]:
        raise Stop("action_error", f"{control} takes one option, not {len(wanted)}")

    def positions() -> list[int]:
        labels, values = ([option[key] for option in select["options"]] for key in ("label", "value"))
        return [pick_option(control, label, labels, values, learned.get(label)) for label in wanted]

    def is_offered() -> bool:
        try:
            return len(positions()) == len(wanted)
        except Stop as stop:
            return stop.code != "option_not_found"

    async def is_offered_now() -> bool:
        select.update(await tab.on(control.key, "listOptions"))
        return is_offered()

    if not is_offered():
        await tab.settle()
        await tab.until(is_offered_now, _OPTION_SECONDS)
    chosen = [select["options"][index] for index in positions()]
    if disabled := [option["label"] for option in chosen if option["disabled"]]:
        raise Stop("action_error", f'the option "{disabled[0]}" of {control} is disabled')
    state = await tab.on(control.key, "chooseOptions", positions())
    if sorted(state["sent"]) != sorted(option["value"] for option in chosen):
        raise Stop("verify_failed", f'{control} was set to "{", ".join(wanted)}" and holds "{state["value"]}"')
    options = {label: option["value"] for label, option in zip(wanted, chosen, strict=True)}
    followed = any(
        not same_value(label, o["label"]) and fold(label) != fold(o["label"]) and label != o["value"]
        for label, o in zip(wanted, chosen, strict=True)
    )
    return Entry(control, state["value"], (*state["sent"], *state["labels"]), options, followed)
