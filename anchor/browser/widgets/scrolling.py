"""Goes through an open list, which may draw only the options in view."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from anchor.browser.tab import Tab
from anchor.grounding.control import Control

_MOST_SCREENS = 1000


async def scroll_until(tab: Tab, control: Control, is_found: Callable[[], Awaitable[bool]]) -> bool:
    """A list opens at the option that it holds, so the search starts again from its top."""
    if await is_found():
        return True
    await tab.on(control.key, "scrollChoices", True)
    for _ in range(_MOST_SCREENS):
        # Rows may be fetched as they come into view, and more of them at the end.
        await tab.settle(quiet=False, spinners="none")
        if await is_found():
            return True
        if not await tab.on(control.key, "scrollChoices", False):
            await tab.settle()
            if await is_found():
                return True
            if not await tab.on(control.key, "scrollChoices", False):
                break
        tab.mark_action()
    return False
