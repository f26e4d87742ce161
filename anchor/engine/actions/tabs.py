"""Bringing a tab to the front, and closing one."""

from __future__ import annotations

from anchor.browser.failures import Stop
from anchor.engine.state import Acted, Turn


async def change_tab(turn: Turn) -> Acted:
    tab, number = turn.tab, int(str(turn.step.value))
    if not await tab.until(lambda: len(tab.opened) >= number, tab.timeout):
        raise Stop("target_not_found", f"there is no tab {number}; the run has had {len(tab.opened)}")
    page = tab.opened[number - 1]
    if turn.step.action == "close_tab":
        # A pop-up often closes itself, and a recording cannot tell that from a person's closing it.
        await tab.call(page, "close")
        return Acted(read_back="the tab is closed")
    if page.is_closed():
        raise Stop("target_not_found", f"tab {number} has been closed")
    tab.return_to(page)
    await tab.call(page, "bring_to_front")
    return Acted(read_back="the tab is in front")
