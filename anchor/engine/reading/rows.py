"""Reads a whole table or list: through scrolling, "show more" and pages, or not at all."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.browser.watch import watch
from anchor.engine.recovery import obstacles
from anchor.engine.state import Turn
from anchor.grounding.control import Control
from anchor.grounding.openers import next_page
from anchor.language import lexicon
from anchor.language.likeness import consequences
from anchor.verdict.evidence import PATIENCE_SECONDS

MOST_PAGES = 200
MOST_SCREENS = 2_000

Node = tuple[int, int]
View = dict[str, Any]


async def collect(turn: Turn, node: Node, find_again: Callable[[], Awaitable[Node]]) -> tuple[list[str], list[Any]]:
    """The headers and every row. `find_again` gives the collection after the page has drawn it anew."""
    return await _Collector(turn, node, find_again).collect()


class _Collector:
    def __init__(self, turn: Turn, node: Node, find_again: Callable[[], Awaitable[Node]]) -> None:
        self.turn, self.tab = turn, turn.tab
        self.node, self.find_again = node, find_again
        self.kind = turn.step.read

    async def collect(self) -> tuple[list[str], list[Any]]:
        earlier: list[Any] = []
        rows, view = await self._sweep()
        headers, declared = view["headers"], _declared(view)
        if any(each.selected and each.label.isdigit() and int(each.label) > 1 for each in view["buttons"]):
            raise self._partial(rows, "the pager is not on its first page")
        if _forward(view) is None and {"1", "2"} <= {each.label for each in view["buttons"]}:
            raise self._partial(rows, "its pager shows no way to the next page")
        for _ in range(MOST_PAGES):
            forward = _forward(view)
            if forward is None or not await self._press(forward, view, earlier + rows):
                break
            before, (rows, view) = rows, await self._sweep()
            if view["headers"] != headers or not rows:
                raise self._partial(earlier + before, f"{forward} led to something else")
            # "Show more" keeps what was there; a pager replaces it.
            if Counter(map(str, before)) - Counter(map(str, rows)):
                earlier += before
        else:
            raise self._partial(earlier + rows, f"it has more than {MOST_PAGES} pages")
        if (declared := max(declared, _declared(view))) > len(earlier + rows):
            raise self._partial(earlier + rows, f"the page says that there are {declared}")
        return headers, earlier + rows

    def _partial(self, rows: list[Any], why: str) -> Stop:
        return Stop("extract_failed", f"the {self.kind} could not be read whole: after {len(rows)} rows, {why}")

    async def _ask(self, call: str, *args: Any) -> Any:
        try:
            return await self.tab.on(self.node, call, self.kind, *args)
        except Stale:
            self.node = await self.find_again()
            return await self.tab.on(self.node, call, self.kind, *args)

    async def _view(self) -> View:
        view: View = await self._ask("readCollection", self.turn.step.attribute)
        view["buttons"] = self.tab.controls(self.node[0], view["buttons"])
        if view["last_row_button"] and _says_more(view["buttons"][0]):
            del view["rows"][-1], view["tops"][-1]
        elif view["last_row_button"]:
            del view["buttons"][0]
        return view

    async def _settle(self, rows: list[Any]) -> None:
        self.tab.mark_action()
        if not await self.tab.settle():
            raise self._partial(rows, f"the page was still busy after {self.tab.timeout:g} s")

    async def _sweep(self) -> tuple[list[Any], View]:
        """The rows of one page. Scrolling brings the rest of a virtualised or endless list."""
        await self._ask("scrollCollection", True)
        view = await self._view()
        rows = list(view["rows"])
        for _ in range(MOST_SCREENS):
            if not rows:
                return rows, view
            last_top = view["tops"][-1]
            await self._ask("scrollCollection", False)
            if not (fresh := _after(rows[-1], last_top, view := await self._view())):
                await self._settle(rows)
                fresh = _after(rows[-1], last_top, view := await self._view())
            if fresh is None:
                raise self._partial(rows, "its rows changed while they were being read")
            if not fresh:
                if view["undrawn"]:
                    raise self._partial(rows, "it has room for rows that did not appear")
                return rows, view
            rows += fresh
        raise self._partial(rows, "it still goes on")

    async def _press(self, forward: Control, view: View, rows: list[Any]) -> bool:
        """False if it did nothing at all, as the "Next" of a last page may."""
        tab, guard = self.tab, self.turn.guard
        if forward.href and not forward.href.startswith("#") and self.turn.progress.pending:
            raise self._partial(rows, f"{forward} would leave the page and lose what was entered")
        watched = await watch(tab, forward.key)

        async def has_other_rows() -> bool:
            return bool((await self._view())["rows"] != view["rows"])

        with guard.no_writes(self.turn.number):
            try:
                await pointer.click(tab, forward.key)
            except Unreachable as unreachable:
                if unreachable.overlay is None:
                    raise self._partial(rows, f"{forward} is {unreachable.problem}") from None
                await obstacles.dismiss(self.turn, forward, unreachable.overlay)
                await pointer.click(tab, forward.key)
            await self._settle(rows)
            if await tab.until(has_other_rows, PATIENCE_SECONDS):
                await self._settle(rows)
                return True
        if (
            _says_more(forward)
            or (await watched.change()).signalled
            or any(each.by_action for each in guard.entries(self.turn.number))
        ):
            raise self._partial(rows, f"{forward} brought no more")
        return False


def _after(last: Any, last_top: float, view: View) -> list[Any] | None:
    """The rows below the last one read. Rows may repeat, so it is known by its place as well."""
    same = [index for index, row in enumerate(view["rows"]) if row == last]
    index = min(same, key=lambda index: abs(view["tops"][index] - last_top), default=None)
    return None if index is None else list(view["rows"][index + 1 :])


def _says_more(control: Control) -> bool:
    words = re.sub(r"\d+", " ", control.label)
    return lexicon.is_one_of(words, "more") or lexicon.begins_with(words, "more_rows")


def _forward(view: View) -> Control | None:
    usable = [each for each in view["buttons"] if not (each.disabled or each.submit or consequences(each.label))]
    more = (each for each in usable if _says_more(each) or (view["hidden"] and each.collapsed))
    return next((each for each in more if not each.selected), None) or next_page(usable)


def _declared(view: View) -> int:
    showing, up_to, out_of = map(lexicon.any_of, ("showing", "up_to", "out_of"))
    total = rf"(?:\d\s*(?:[-–—]|{up_to})\s*[\d.,]+|{showing}\s+\d+)\s+{out_of}\s+(\d+(?:[.,]\d{{3}})*)"
    counts = [int(re.sub(r"\D", "", count)) for count in re.findall(total, view["margin"], re.IGNORECASE)]
    return max([view["declared"], *counts])
