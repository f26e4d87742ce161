"""Clicks and hovers that land on the observed node or not at all."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from playwright.sync_api import Error
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from anchor.browser.failures import Stale, Unreachable
from anchor.browser.tab import Tab

Node = tuple[int, int]
_FRAME_MILLISECONDS = 3_000


def reachable(tab: Tab, node: Node, call: str = "reach") -> Any:
    """Run a script call that begins with a hit test. In a frame, the frame itself must not be covered either."""
    frame = tab.probe_of(node[0]).frame
    if frame.parent_frame is not None:
        outer = tab.probe(frame.parent_frame)
        reachable(tab, (outer.serial, outer.node_of(frame.frame_element(), tab.timeout)))
    answer = tab.on(node, call)
    if answer.get("problem") == "changed":
        raise Stale
    if "problem" in answer:
        raise Unreachable(answer["problem"], (node[0], answer["overlay"]) if "overlay" in answer else None)
    return answer


def click(tab: Tab, node: Node, count: int = 1) -> None:
    point = reachable(tab, node, "takeAim")
    probe = tab.probe_of(node[0])
    page = probe.frame.page
    events = tab.traffic.navigations
    if probe.frame.parent_frame is None:
        tab.drive(page.mouse, "click", point["x"], point["y"], click_count=count)
    else:
        # Only the script knows whether a click that timed out had been sent.
        with suppress(PlaywrightTimeout):
            try:
                probe.element(node[1], tab.timeout).click(
                    click_count=count, timeout=_FRAME_MILLISECONDS, no_wait_after=True
                )
            except Error:
                if not probe.frame.is_detached():
                    raise
    tab.mark_action()
    if tab.traffic.navigations != events or page.is_closed():
        return
    try:
        delivered = probe.call("releaseAim", seconds=tab.timeout)
    except (Stale, TimeoutError):
        return  # The document is gone or going, which the click brought about.
    if not delivered:
        raise Stale


def hover(tab: Tab, node: Node) -> None:
    point = reachable(tab, node)
    probe = tab.probe_of(node[0])
    if probe.frame.parent_frame is None:
        tab.drive(probe.frame.page.mouse, "move", point["x"], point["y"])
    else:
        probe.element(node[1], tab.timeout).hover(timeout=_FRAME_MILLISECONDS)


def press(tab: Tab, key: str) -> None:
    tab.drive(tab.page.keyboard, "press", key)
