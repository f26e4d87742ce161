"""Clicks and hovers that land on the observed node or not at all."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from playwright.sync_api import Error
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from anchor.browser.failures import Stale, Unreachable
from anchor.browser.tab import Node, Tab

_FRAME_MILLISECONDS = 3_000


async def reachable(tab: Tab, node: Node, call: str = "reach") -> Any:
    """Run a script call that begins with a hit test. In a frame, the frame itself must not be covered either."""
    frame = tab.probe_of(node[0]).frame
    if frame.parent_frame is not None:
        outer = await tab.probe(frame.parent_frame)
        await reachable(tab, (outer.serial, await outer.node_of(await tab.call(frame, "frame_element"), tab.timeout)))
    answer = await tab.on(node, call)
    if answer.get("problem") == "changed":
        raise Stale
    if "problem" in answer:
        raise Unreachable(answer["problem"], (node[0], answer["overlay"]) if "overlay" in answer else None)
    return answer


async def click(tab: Tab, node: Node, count: int = 1, *, button: str = "left", modifiers: Sequence[str] = ()) -> None:
    point = await reachable(tab, node, "takeAim")
    probe = tab.probe_of(node[0])
    page = probe.frame.page
    navigations = tab.network.navigations
    if probe.frame.parent_frame is None:
        try:
            for key in modifiers:
                await tab.drive(page.keyboard, "down", key)
            await tab.drive(page.mouse, "click", point["x"], point["y"], click_count=count, button=button)
        finally:
            for key in modifiers:
                with suppress(Error, TimeoutError):
                    await tab.call(page.keyboard, "up", key)
    else:
        # Only the script knows whether a click that timed out had been sent.
        with suppress(PlaywrightTimeout):
            try:
                element = await probe.element(node[1], tab.timeout)
                how: dict[str, Any] = {"click_count": count, "button": button, "modifiers": list(modifiers)}
                await tab.call(element, "click", **how, timeout=_FRAME_MILLISECONDS, no_wait_after=True)
            except Error:
                if not probe.frame.is_detached():
                    raise
    tab.mark_action()
    if tab.network.navigations != navigations or page.is_closed():
        return
    try:
        delivered = await probe.call("releaseAim", seconds=tab.timeout)
    except (Stale, TimeoutError):
        return  # The document is gone or going, which the click brought about.
    if not delivered:
        raise Stale


async def hover(tab: Tab, node: Node) -> None:
    point = await reachable(tab, node)
    probe = tab.probe_of(node[0])
    if probe.frame.parent_frame is None:
        await tab.drive(probe.frame.page.mouse, "move", point["x"], point["y"])
    else:
        await tab.call(await probe.element(node[1], tab.timeout), "hover", timeout=_FRAME_MILLISECONDS)


async def press(tab: Tab, key: str) -> None:
    await tab.drive(tab.page.keyboard, "press", key)
