"""Opening an address, and choosing an option in place of following a link."""

from __future__ import annotations

from urllib.parse import urljoin

from playwright.sync_api import Error

from anchor.browser import pointer, widgets
from anchor.browser.exchange import ANSWER_SECONDS
from anchor.browser.failures import Stale, Stop
from anchor.browser.tab import Tab
from anchor.engine.state import Acted, Clearance, Turn
from anchor.grounding.control import Control
from anchor.language.likeness import consequences


async def go_to(tab: Tab, address: str) -> None:
    page, seconds = tab.page, max(tab.timeout, ANSWER_SECONDS)
    address = urljoin(page.url, address) if page.url.startswith(("http", "file")) else address
    try:
        response = await tab.call(
            page, "goto", address, wait_until="domcontentloaded", timeout=seconds * 1000, seconds=seconds + 5
        )
    except Error as error:
        tab.check_alive()
        raise Stop("navigation_failed", f"{address} could not be opened: {error.message.splitlines()[0]}") from None
    if response is not None and response.status >= 400 and response.status not in (401, 403):
        raise Stop("navigation_failed", f"{address} answered HTTP {response.status}")
    tab.mark_action()


async def follow_option(turn: Turn, control: Control, clearance: Clearance, option: str) -> Acted:
    """Do through a drop-down list what a link used to do. It must lead somewhere, as the link did."""
    tab = turn.tab

    async def has_moved() -> bool:
        return clearance.watch is not None and (await clearance.watch.change()).effect.navigates

    with turn.guard.no_writes(turn.number):
        try:
            await widgets.enter(tab, control, (option,), choosing=True, learned={})
        except Stale:
            if not await has_moved():
                raise
        await tab.settle()
        if not await has_moved():
            own = (control.frame, control.form_node)
            in_its_form = (c for c in (await tab.observe()).controls if c.form_node and (c.frame, c.form_node) == own)
            buttons = [c for c in in_its_form if c.submit and not c.hidden and not consequences(c.label) - {"confirm"}]
            if len(buttons) == 1:
                await pointer.click(tab, buttons[0].key)
                await tab.settle()
    if not await has_moved():
        raise Stop("verify_failed", f'"{option}" was chosen in {control}, and it led nowhere')
    return Acted(needs_effect=True)
