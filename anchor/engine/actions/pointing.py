"""Clicks, hovers and keys."""

from __future__ import annotations

from playwright.sync_api import Error

from anchor.browser import pointer
from anchor.browser.failures import Stop
from anchor.engine.state import Acted, Clearance, Turn
from anchor.grounding.control import Control


async def click(turn: Turn, control: Control, _: Clearance) -> Acted:
    step = turn.step
    count, button = 2 if step.action == "double_click" else 1, "right" if step.action == "right_click" else "left"
    await pointer.click(turn.tab, control.key, count, button=button, modifiers=step.modifiers)
    return Acted(needs_effect=True)


async def hover(turn: Turn, control: Control, _: Clearance) -> Acted:
    await pointer.hover(turn.tab, control.key)
    return Acted(read_back="the pointer is over it")


async def press(turn: Turn, control: Control | None, clearance: Clearance) -> Acted:
    key = "+".join(part if len(part) == 1 else part[:1].upper() + part[1:] for part in str(turn.keystroke).split("+"))
    if control is not None:
        await pointer.reachable(turn.tab, control.key)
        await turn.tab.on(control.key, "focus")
    try:
        await pointer.press(turn.tab, key)
    except Error as error:
        if "Unknown key" not in error.message:
            raise
        raise Stop(
            "action_error", f'there is no key "{key}"; keys are named like Enter, Tab, ArrowDown or Control+A'
        ) from None
    return Acted(needs_effect=clearance.commits)
