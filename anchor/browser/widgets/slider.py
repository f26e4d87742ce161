"""Sliders, and spinners that have no text field."""

from __future__ import annotations

from collections.abc import Mapping
from math import isclose
from typing import Any

from anchor.browser import pointer
from anchor.browser.failures import Stop
from anchor.browser.tab import Tab
from anchor.browser.widgets.reading import Entry, Request
from anchor.grounding.control import Control
from anchor.language.numbers import one_number

_CHANGE_SECONDS = 0.5
_MOST_MOVES = 24
"""Enough to halve any track down to one pixel."""
_MOST_KEYS = 1000
_WIDE_STEP_PIXELS = 8
"""A thumb that jumps this far has skipped no value that a key could reach."""


async def enter(tab: Tab, control: Control, request: Request) -> Entry | None:
    if request.widget != "slider":
        return None
    await pointer.reachable(tab, control.key)
    facts = await tab.on(control.key, "readSlider")
    if (number := one_number(request.value, request.kind["language"])) is None:
        raise Stop("action_error", f'{control} takes a number, and "{request.value}" is not one')
    slider = _Slider(tab, control, float(number))
    if facts["readonly"] or facts["now"] is None:
        raise Stop("action_error", f"{control} {'is read-only' if facts['readonly'] else 'does not say its value'}")
    least, most = facts["least"], facts["most"]
    if (least is not None and slider.wanted < least) or (most is not None and slider.wanted > most):
        raise Stop("verify_failed", f"{control} goes from {least} to {most}, and cannot hold {request.value}")
    if not slider.is_at(facts["now"]):
        if facts["native"]:
            await slider.set_input(str(number))
        elif facts["length"] and None not in (least, most):
            await slider.drag(facts)
        await slider.step()
    state = await tab.on(control.key, "readValue")
    if not slider.is_at(float(state["value"])):
        raise Stop("verify_failed", f"{control} was moved to {request.value} and holds {state['value']}")
    return Entry(control, state["value"], (request.value, state["value"], *state["sent"]), language="en")


class _Slider:
    def __init__(self, tab: Tab, control: Control, wanted: float) -> None:
        self.tab, self.control, self.wanted = tab, control, wanted

    def is_at(self, position: float) -> bool:
        return isclose(position, self.wanted, abs_tol=1e-9)

    async def position(self) -> float:
        return float((await self.tab.on(self.control.key, "drawnPosition"))["now"])

    def _between_steps(self) -> Stop:
        return Stop("verify_failed", f"{self.control} has no step at {self.wanted:g}")

    async def set_input(self, value: str) -> None:
        if not self.is_at((await self.tab.on(self.control.key, "roundedBy", value))["now"]):
            raise self._between_steps()
        await self.tab.on(self.control.key, "focus")
        await self.tab.on(self.control.key, "setValue", value)

    async def drag(self, facts: Mapping[str, Any]) -> None:
        """A page may save after each key, and after a drag only once. So the thumb is held until it is right."""
        tab, mouse = self.tab, self.tab.page.mouse
        thumb = await tab.probe_of(self.control.frame).element(self.control.node, tab.timeout)
        box = await tab.call(thumb, "bounding_box")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        per_unit, way = facts["length"] / (facts["most"] - facts["least"]), -1 if facts["reversed"] else 1

        async def move(offset: float) -> float:
            await tab.drive(mouse, "move", *((x, y - way * offset) if facts["upright"] else (x + way * offset, y)))
            return await self.position()

        await move(0)
        await tab.drive(mouse, "down")
        try:
            low, high, offset = -facts["length"], facts["length"], (self.wanted - facts["now"]) * per_unit
            nearest: dict[bool, float] = {}
            for _ in range(_MOST_MOVES):
                if self.is_at(now := await move(offset)):
                    break
                low, high = (offset, high) if now < self.wanted else (low, offset)
                nearest[now < self.wanted] = now
                if high - low < 1:
                    if len(nearest) == 2 and (nearest[False] - nearest[True]) * per_unit > _WIDE_STEP_PIXELS:
                        await move(0)  # Letting go here would choose a neighbour of the value.
                        raise self._between_steps()
                    break
                guess = offset + (self.wanted - now) * per_unit
                offset = guess if low < guess < high and abs(guess - offset) >= 0.5 else (low + high) / 2
        finally:
            await tab.drive(mouse, "up")

    async def step(self) -> None:
        """Keys reach the values that lie between two pixels."""
        now = await self.position()
        if self.is_at(now):
            return
        await self.tab.on(self.control.key, "focus")
        is_rising, pairs = now < self.wanted, [("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft")]
        for _ in range(_MOST_KEYS):
            await pointer.press(self.tab, pairs[0][not is_rising])
            before, now = now, await self._position_other_than(now)
            if self.is_at(now):
                return
            if (now < self.wanted) != is_rising:
                raise self._between_steps()
            if abs(now - self.wanted) >= abs(before - self.wanted) and not (pairs := pairs[1:]):
                return

    async def _position_other_than(self, before: float) -> float:
        async def has_moved() -> bool:
            return bool((await self.tab.on(self.control.key, "readSlider"))["now"] != before)

        await self.tab.until(has_moved, _CHANGE_SECONDS)
        return float((await self.tab.on(self.control.key, "readSlider"))["now"])
