"""Scrolls grids that draw only the rows and columns in view, so that a row or a column comes to exist."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator, Sequence

from anchor.browser.tab import Tab

MOST_SCREENS = 2_000


async def views(tab: Tab, texts: Sequence[str], column: str = "") -> AsyncIterator[None]:
    """Shows each screen of columns of the row that one of `texts` names, in `column` if that is given.

    With no texts it shows the columns of every grid. On a page with no such grid it does nothing.
    """
    if not await _any(tab, "hasVirtualGrids"):
        return
    if texts and not await _any(tab, "showNamed", texts, column):
        if not await _seek_row(tab, texts, column):
            return
        yield
    screens = 0
    while await _scroll(tab, "scrollSideways", screens, None if screens else texts or None):
        screens += 1
        yield
    # The row may have been named only by a column to the right of the target. It is followed back step by step.
    for screen in reversed(range(screens - 1)):
        await _scroll(tab, "scrollSideways", screen, None)
        yield


async def _seek_row(tab: Tab, texts: Sequence[str], column: str) -> bool:
    """Looks among the rows in view first, and then down each screen of columns."""
    screens = 0
    while await _scroll(tab, "scrollSideways", screens, None):
        screens += 1
        if await _any(tab, "showNamed", texts, column):
            return True
    for screen in range(max(screens, 1)):
        await _scroll(tab, "scrollSideways", screen, None)
        for down in range(MOST_SCREENS):
            moved = await _scroll(tab, "scrollGrids", down == 0)
            if not moved:
                await tab.settle()
            if await _any(tab, "showNamed", texts, column):
                await tab.settle()
                return True
            if not moved and down and not await _scroll(tab, "scrollGrids", False):
                break
    await _scroll(tab, "scrollSideways", 0, None)
    await _scroll(tab, "scrollGrids", True)
    return False


async def _any(tab: Tab, call: str, *args: object) -> bool:
    return any(answer for _, answer in await tab.ask_frames(call, *args))


async def _scroll(tab: Tab, call: str, *args: object) -> bool:
    began = time.monotonic()
    moved = await _any(tab, call, *args)
    if tab.network.last_activity > began or await _any(tab, "hasPendingRows"):
        await tab.settle()
        # A busy grid may have missed the scroll.
        if await _any(tab, "hasPendingRows"):
            await _any(tab, "nudgeGrids")
            await tab.settle()
    return moved
