"""Code editors. Typing would be indented and its brackets closed, so the text is pasted, and copied back."""

from __future__ import annotations

from anchor.browser import pointer
from anchor.browser.failures import Stop
from anchor.browser.tab import Tab
from anchor.browser.widgets.reading import Entry, Request
from anchor.grounding.control import Control

_CHANGE_SECONDS = 1.0
_LONGEST_QUOTE = 200


async def enter(tab: Tab, control: Control, request: Request) -> Entry | None:
    if request.widget != "code":
        return None
    wanted = request.value.replace("\r\n", "\n")

    async def read() -> str:
        return str((await tab.on(control.key, "readValue"))["value"])

    async def holds_it() -> bool:
        return await read() == wanted

    field = await pointer.reachable(tab, control.key, "beginCode")
    if field["readonly"]:
        raise Stop("action_error", f"{control} is read-only")
    if not field["focused"]:
        raise Stop("action_error", f"{control} would not take the keyboard's focus")
    await pointer.press(tab, "ControlOrMeta+a")
    if not wanted:
        await pointer.press(tab, "Backspace")
    elif not await tab.on(control.key, "pasteCode", wanted):
        await tab.drive(tab.page.keyboard, "insert_text", wanted)
    # Reading moves the cursor, which would cancel a paste that the editor is still working on.
    await tab.settle(quiet=False, spinners="none")
    if not await tab.until(holds_it, _CHANGE_SECONDS):
        raise Stop("verify_failed", f'{control} did not take the text; it holds "{(await read())[:_LONGEST_QUOTE]}"')
    return Entry(control, wanted, (request.value, wanted), is_exact=True)
