"""Reads a whole table or list: through scrolling, "show more" and pages, or not at all."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence

from attrs import frozen

from anchor.browser import pointer
from anchor.browser.failures import Stop, Unreachable
from anchor.browser.tab import Node
from anchor.browser.watch import watch
from anchor.engine.reading.sweep import PartialError, Sheet, Sweeper, says_more
from anchor.engine.recovery import obstacles
from anchor.engine.state import Turn
from anchor.grounding.control import Control
from anchor.grounding.openers import next_page
from anchor.language import lexicon
from anchor.language.likeness import consequences
from anchor.verdict.evidence import PATIENCE_SECONDS

MOST_PAGES = 1_000


@frozen
class Collected:
    paths: list[Sequence[str]]
    """Each column's headers, from the widest group down."""
    rows: list[list[str | None]]


@frozen
class _Margins:
    """What stands around the rows."""

    buttons: list[Control]
    declared: int
    hides_rows: bool

    @property
    def forward(self) -> Control | None:
        usable = [each for each in self.buttons if not (each.disabled or each.submit or consequences(each.label))]
        more = (each for each in usable if says_more(each) or (self.hides_rows and each.collapsed))
        return next((each for each in more if not each.selected), None) or next_page(usable)


async def collect(turn: Turn, node: Node, find_again: Callable[[], Awaitable[Node]], each: str = "") -> Collected:
    """`find_again` gives the collection after the page has drawn it anew. `each` is a selector for its items."""
    what = {"kind": turn.step.read, "attribute": turn.step.attribute, "each": each}
    collector = _Collector(turn, Sweeper(turn.tab, node, what, find_again))
    try:
        return await collector.collect()
    except PartialError as partial:
        count = len(collector.earlier) + partial.count
        why = f"the {turn.step.read} could not be read whole: after {count} rows, {partial}"
        raise Stop("extract_failed", why) from None


class _Collector:
    def __init__(self, turn: Turn, sweeper: Sweeper) -> None:
        self.turn, self.tab, self.sweeper = turn, turn.tab, sweeper
        self.earlier: list[list[str | None]] = []

    async def collect(self) -> Collected:
        sheet = await self.sweeper.sweep()
        margins = await self._margins(sheet)
        paths, declared = _paths(sheet), margins.declared
        if any(each.selected and each.label.isdigit() and int(each.label) > 1 for each in margins.buttons):
            raise PartialError("the pager is not on its first page", len(sheet.rows))
        if margins.forward is None and {"1", "2"} <= {each.label for each in margins.buttons}:
            raise PartialError("its pager shows no way to the next page", len(sheet.rows))
        for _ in range(MOST_PAGES):
            forward = margins.forward
            if forward is None or not await self._press(forward, sheet):
                break
            if not await self.sweeper.resume(sheet):
                before, sheet = sheet.values(), await self.sweeper.sweep()
                if _paths(sheet) != paths or not sheet.rows:
                    raise PartialError(f"{forward} led to something else", len(before))
                # "Show more" keeps what was there; a pager replaces it.
                if Counter(map(tuple, before)) - Counter(map(tuple, sheet.values())):
                    self.earlier += before
            margins = await self._margins(sheet)
        else:
            raise PartialError(f"it has more than {MOST_PAGES:,} pages", len(sheet.rows))
        if (declared := max(declared, margins.declared)) > len(self.earlier) + len(sheet.rows):
            raise PartialError(f"the page says that there are {declared}", len(sheet.rows))
        return Collected(paths, self.earlier + sheet.values())

    async def _margins(self, sheet: Sheet) -> _Margins:
        seen = await self.sweeper.ask("readMargins")
        buttons = [*sheet.view.more, *self.tab.controls(self.sweeper.node[0], seen["buttons"])]
        return _Margins(buttons, max([seen["declared"], *_totals_in(seen["text"])]), seen["hides_rows"])

    async def _press(self, forward: Control, sheet: Sheet) -> bool:
        """False if it did nothing at all, as the "Next" of a last page may."""
        tab, guard, sweeper, count = self.tab, self.turn.guard, self.sweeper, len(sheet.rows)
        if forward.href and not forward.href.startswith("#") and self.turn.progress.pending:
            raise PartialError(f"{forward} would leave the page and lose what was entered", count)

        async def drawn() -> object:
            view = await sweeper.view(sheet.skip)
            return view.elements, [row.cells for row in view.rows]

        async def has_other_rows() -> bool:
            return await drawn() != before

        before, watched = await drawn(), await watch(tab, forward.key)
        with guard.no_writes(self.turn.number):
            try:
                await pointer.click(tab, forward.key)
            except Unreachable as unreachable:
                if unreachable.overlay is None:
                    raise PartialError(f"{forward} is {unreachable.problem}", count) from None
                await obstacles.dismiss(self.turn, forward, unreachable.overlay)
                await pointer.click(tab, forward.key)
            await sweeper.settle(count)
            if await has_other_rows():
                return True
            if await tab.until(has_other_rows, PATIENCE_SECONDS):
                await sweeper.settle(count)
                return True
        # A virtualised list adds its rows below those that are drawn.
        if says_more(forward) and sheet.is_virtual and len((await sweeper.sweep()).rows) > count:
            return True
        if (
            says_more(forward)
            or (await watched.change()).signalled
            or any(each.by_action for each in guard.entries(self.turn.number))
        ):
            raise PartialError(f"{forward} brought no more", count)
        return False


def _paths(sheet: Sheet) -> list[Sequence[str]]:
    return [column.path for column in sheet.columns]


def _totals_in(text: str) -> list[int]:
    showing, up_to, out_of = map(lexicon.any_of, ("showing", "up_to", "out_of"))
    total = rf"(?:\d\s*(?:[-–—]|{up_to})\s*[\d.,]+|{showing}\s+\d+)\s+{out_of}\s+(\d+(?:[.,]\d{{3}})*)"
    return [int(re.sub(r"\D", "", count)) for count in re.findall(total, text, re.IGNORECASE)]
