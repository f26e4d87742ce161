"""Drags with the mouse, which serves the browser's own drag and drop and libraries that follow the pointer alike."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from playwright.sync_api import Error

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop
from anchor.browser.tab import Node, Tab

_PICK_UP_PIXELS = (4, 12)
"""Libraries start a drag only once the pointer has moved, most of them by 1 to 10 pixels."""
_MOST_AIMS = 3
_SECONDS_TO_REACT = 1.0


async def drag(tab: Tab, source: Node, place: Node, *, is_item: bool) -> None:
    """The pointer jumps to the place, so that nothing on the way is hovered over, sorted or opened."""
    grip = await pointer.reachable(tab, source, "takeHold")
    mouse = tab.probe_of(source[0]).frame.page.mouse
    left, top = await _corner_of_frame(tab, source[0])

    async def move(point: dict[str, Any], down: float = 0) -> None:
        await tab.drive(mouse, "move", left + point["x"], top + point["y"] + down)

    async def let_it_react() -> None:
        await tab.settle(spinners="none", seconds=_SECONDS_TO_REACT)

    await move(grip)
    await tab.drive(mouse, "down")
    try:
        # Some lists want the button held for a moment.
        await tab.settle(quiet=False, spinners="none", seconds=_SECONDS_TO_REACT)
        for pixels in _PICK_UP_PIXELS:
            await move(grip, pixels)
        await let_it_react()
        point = None
        # A list that sorts itself under the pointer would sort back if the other item were followed.
        for _ in range(1 if is_item else _MOST_AIMS):
            earlier, point = point, await tab.on(place, "dropPoint", point)
            if "problem" in point:
                raise Stop("action_error", "the place to drop it on cannot be brought into view")
            if point == earlier:
                break
            # The first move enters the place, and only the next is over it.
            for spot, pixels in ((point["from"], 0), (point["from"], 1), (point, 0)):
                await move(spot, pixels)
                await let_it_react()
    except (Stop, Stale):
        with suppress(Error, Stop, TimeoutError):
            await tab.call(tab.page.keyboard, "press", "Escape")
            await tab.call(mouse, "move", left + grip["x"], top + grip["y"])
            await tab.call(mouse, "up")
        raise
    await tab.drive(mouse, "up")


async def _corner_of_frame(tab: Tab, serial: int) -> tuple[float, float]:
    """The mouse counts from the corner of the page, and the script from that of its frame."""
    frame = tab.probe_of(serial).frame
    if frame.parent_frame is None:
        return 0, 0
    element = await tab.call(frame, "frame_element")
    box = await tab.call(element, "bounding_box")
    border = await tab.call(element, "evaluate", "(frame) => [frame.clientLeft, frame.clientTop]")
    return box["x"] + border[0], box["y"] + border[1]
