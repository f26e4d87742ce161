"""Drags an item, and looks where it is afterwards: a page changes during any drag, so that proves nothing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from anchor.browser import dragging
from anchor.browser.failures import Stale
from anchor.engine.destinations import Drop
from anchor.engine.state import Acted, Clearance, Turn
from anchor.grounding.control import Control


async def drag(turn: Turn, control: Control, clearance: Clearance) -> Acted:
    tab, drop = turn.tab, turn.search.drop
    if drop is None or clearance.is_needless:
        return Acted(read_back="it is there already")
    frame = tab.probe_of(control.frame).frame
    before = await tab.ask("placing", drop.item, drop.name, frame=frame)
    await dragging.drag(tab, control.key, drop.node, is_item=drop.is_item)

    async def problem() -> str | None:
        has_written = any(each.role == "work" and each.left for each in turn.guard.entries(turn.number))
        try:
            now = await tab.ask("placing", drop.item, drop.name, frame=frame)
        except Stale:
            return None if has_written else "the frame went away during the drag"
        return _problem(drop, before, now, has_written=has_written, has_expect=bool(turn.step.expect))

    return Acted(read_back="the drop was taken", problem=problem)


def _problem(
    drop: Drop, before: Mapping[str, Any], now: Mapping[str, Any], *, has_written: bool, has_expect: bool
) -> str | None:
    """A bin or a folder takes the item off the page, and a person that it is assigned to leaves it where it is."""
    if not now["is_shown"] or now["inside"] > before.get("inside", 0):
        return None
    if drop.is_item and abs(now["side"]) == 1 and now["side"] != before.get("side"):
        return None
    has_moved = (now["after"], now["side"]) != (before.get("after"), before.get("side"))
    if drop.is_list or drop.is_item:
        is_taken = not has_moved and (has_expect or (drop.is_item and now["content"] != before.get("content")))
    else:
        is_taken = has_expect or now["content"] != before.get("content") or (has_written and not has_moved)
    if is_taken:
        return None
    where = f'it is now after "{now["after"]}"' if has_moved else "it stayed where it was"
    return f'"{drop.item}" was dropped on "{drop.name}", but {where}'
