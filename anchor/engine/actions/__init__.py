"""The act stage. Each action takes the step, its control and its clearance, and says what it has done."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from anchor.automation.steps import ON_TABS
from anchor.engine.actions import dragging, entering, extract, files, navigating, patterns, pointing, tabs
from anchor.engine.looking import wanted_now
from anchor.engine.state import Acted, Clearance, Turn
from anchor.grounding.control import Control
from anchor.grounding.last_resorts import option_named

_ON_A_CONTROL: dict[str, Callable[[Turn, Control, Clearance], Awaitable[Acted]]] = {
    "click": pointing.click,
    "double_click": pointing.click,
    "right_click": pointing.click,
    "drag": dragging.drag,
    "hover": pointing.hover,
    "fill": entering.enter,
    "select": entering.enter,
    "check": entering.tick,
    "uncheck": entering.tick,
    "upload": files.upload,
    "download": files.download,
    "extract": extract.extract,
}


async def act(turn: Turn, control: Control | None, clearance: Clearance) -> Acted:
    action = turn.step.action
    if action == "goto":
        await navigating.go_to(turn.tab, str(turn.step.value))
        return Acted(read_back="the page opened")
    if action in ON_TABS:
        return await tabs.change_tab(turn)
    if turn.step.read == "url":
        return patterns.narrowed(turn, await patterns.read_address(turn))
    if turn.keystroke is not None:
        return await pointing.press(turn, control, clearance)
    if control is None:
        return Acted()
    if control.options and (option := option_named(wanted_now(turn), control)):
        return await navigating.follow_option(turn, control, clearance, option)
    return patterns.narrowed(turn, await _ON_A_CONTROL[action](turn, control, clearance))
