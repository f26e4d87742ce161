"""Finds a target in a row or a column that its grid has not drawn."""

from __future__ import annotations

from collections.abc import AsyncIterator

from attrs import evolve

from anchor.browser import grids
from anchor.engine.looking import is_usable, look_again
from anchor.engine.state import Turn
from anchor.grounding.exact import scope_texts
from anchor.grounding.outcome import Choice, Miss, Wanted


def views(turn: Turn, wanted: Wanted) -> AsyncIterator[None]:
    """Shows each part of a grid in which the target may be."""
    learned = wanted.memory and wanted.memory.scope
    # Without a learned row, an item that was read out of the description has proved to be none.
    texts = scope_texts(wanted) if wanted.within or learned or not wanted.memory else []
    return grids.views(turn.tab, texts, learned.column if learned else "")


async def attempt(turn: Turn, wanted: Wanted, found: Choice | Miss) -> Choice | None:
    """It comes before any repair, which might take a control in view for the one that is not drawn."""
    if (isinstance(found, Miss) and found.tied) or not turn.may_recover("reveal"):
        return None
    shown = [each for each in turn.search.snapshot.controls if not each.hidden] if turn.search.snapshot else []
    if wanted.follows_a_click and any(each.role == "menuitem" or each.dialog for each in shown):
        return None  # Scrolling would close the menu or the editor that the last step opened.
    async for _ in views(turn, wanted):
        found = await look_again(turn, wanted)
        if is_usable(found):
            turn.search.recover("reveal", "scrolled the grid")
            return evolve(found, doubtful=True)
        if isinstance(found, Miss) and found.tied:
            break
    return None
