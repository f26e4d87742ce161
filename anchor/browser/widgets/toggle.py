"""Checkboxes, radio buttons and switches."""

from __future__ import annotations

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop
from anchor.browser.tab import Tab
from anchor.browser.widgets.reading import Entry
from anchor.grounding.control import Control

_CHANGE_SECONDS = 2.0


async def set_checked(tab: Tab, control: Control, wanted: bool) -> Entry:
    """Click only if the state is not the wanted one already."""
    before = (await tab.on(control.key, "readValue")).get("checked")
    if before is None:
        raise Stop("action_error", f"{control} does not say whether it is on or off; use click with an expect")
    if before != wanted:
        await pointer.click(tab, control.key)

        async def changed() -> bool:
            try:
                return bool((await tab.on(control.key, "readValue")).get("checked") == wanted)
            except Stale:
                return True  # The page drew it anew; the step's verification looks at its successor.

        if not await tab.until(changed, _CHANGE_SECONDS):
            raise Stop("verify_failed", f"{control} is still {'off' if wanted else 'on'} after a click")
    return Entry(control, "yes" if wanted else "no", (control.value or "on",) if wanted else ())
