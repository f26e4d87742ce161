"""A row's buttons may have moved into the menu that a right click on the row opens."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import suppress

from anchor.browser import pointer
from anchor.browser.failures import Unreachable
from anchor.browser.watch import watch
from anchor.engine.state import Turn
from anchor.grounding.control import Clues, Control
from anchor.grounding.outcome import Wanted
from anchor.grounding.scoping import scoped_controls
from anchor.language.likeness import same_label

OPENER = Clues(role="contextmenu", name="(context menu)")
"""What the lock keeps, so that the next run tries this first."""


def is_remembered(turn: Turn) -> bool:
    return turn.learned is not None and turn.learned.opener == OPENER


async def opened(turn: Turn, wanted: Wanted, done: list[str]) -> AsyncIterator[None]:
    """Yield once with the menu of the step's row open, and close it again if the search goes on."""
    if wanted.action not in ("click", "download") or (spot := await _spot_in_row(turn, wanted)) is None:
        return
    if await _open(turn, spot):
        before, turn.search.opener = turn.search.opener, OPENER
        done.append("opened the row's context menu")
        yield
        done.pop()
        turn.search.opener = before
        await _escape(turn)


async def _spot_in_row(turn: Turn, wanted: Wanted) -> Control | None:
    """What bears the row's name. Two rows of that name leave it open whose menu is meant."""
    learned = wanted.memory.scope if wanted.memory else None
    if not (text := wanted.within or (learned and learned.text)):
        return None
    groups = scoped_controls(await turn.tab.observe([text], [text]), text, learned)
    row = [(control, scope) for group in groups[:1] for control, scope in group if scope and scope.record]
    if len({(control.frame, scope.node) for control, scope in row}) != 1:
        return None
    shown = [control for control, _ in row if not control.hidden and not control.disabled]
    return min(shown, key=lambda control: not same_label(control.label, text), default=None)


async def _open(turn: Turn, spot: Control) -> bool:
    """Whether anything came up. A menu that the search has opened before may be in the way."""
    for is_retry in (False, True):
        with suppress(Unreachable), turn.guard.no_writes(turn.number):
            watched = await watch(turn.tab, spot.key)
            await pointer.click(turn.tab, spot.key, button="right")
            await turn.tab.settle()
            return (await watched.change()).effect.changes_content and bool(await turn.tab.on(spot.key, "hasPopup"))
        if is_retry or turn.search.opener is None:
            break
        await _escape(turn)
    return False


async def _escape(turn: Turn) -> None:
    with turn.guard.no_writes(turn.number):
        await pointer.press(turn.tab, "Escape")
        await turn.tab.settle()
