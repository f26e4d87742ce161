"""Reads the rows of one page of a table or list, by scrolling it down once for each screen of columns."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from attrs import Factory, define, frozen

from anchor.browser.failures import Stale
from anchor.browser.tab import Node, Tab
from anchor.grounding.control import Control
from anchor.language import lexicon

MOST_LOADS = 2_000
MOST_SCROLLED_ROWS = 200_000
_FEW_ELEMENTS = 200
"""Up to this many, every drawn row is read each time. Beyond it, a list that only grows is read from its last row."""
_THE_END = 1e9
_MOST_NUDGES = 2
"""A busy grid may miss a scroll, and rows that were loaded at its end are drawn only by the next one."""


@frozen
class Column:
    key: str
    path: Sequence[str]
    """Its headers, from the widest group down."""
    number: int


@frozen
class Row:
    cells: dict[str | int, str | None]
    """By the column's key, or by position where there is no header. A cell that is not drawn is left out."""
    number: int
    position: int
    """Among the elements of the list."""
    top: float
    height: float
    is_loading: bool

    @property
    def is_pending(self) -> bool:
        """It may stand in for a row that has not arrived."""
        return self.is_loading or not any(letter.isalnum() for text in self.cells.values() for letter in text or "")

    def agrees_with(self, other: Row) -> bool:
        return all(other.cells.get(key, text) == text for key, text in self.cells.items())


@frozen
class View:
    """What is drawn at one moment."""

    columns: list[Column]
    rows: list[Row]
    elements: int
    more: list[Control]
    """A "show more" that is drawn as the last row."""
    is_wide: bool
    lacks_columns: bool
    keeps_room: bool
    lags: bool
    """Rows at the top, or columns in view, have not been drawn."""


@define
class Sheet:
    """What has been read of one page."""

    view: View
    columns: list[Column] = Factory(list)
    rows: list[Row] = Factory(list)
    is_virtual: bool = False

    def add(self, view: View, rows: list[Row]) -> None:
        self.view = view
        self.rows += rows
        self.is_virtual |= view.keeps_room
        self.add_columns(view.columns)

    def add_columns(self, drawn: list[Column]) -> None:
        """A new column goes before the next known one, which may be pinned to the right."""
        at = len(self.columns)
        for column in reversed(drawn):
            known = next((index for index, each in enumerate(self.columns) if each.key == column.key), None)
            if known is None:
                self.columns.insert(at, column)
            else:
                at = known
                self.columns[at] = max(self.columns[at], column, key=lambda each: len(each.path))
        self.columns.sort(key=lambda column: column.number)

    @property
    def skip(self) -> int:
        """How many elements need not be read again."""
        position = self.rows[-1].position if self.rows and not (self.is_virtual or self.view.is_wide) else 0
        return position if position > _FEW_ELEMENTS else 0

    def values(self) -> list[list[str | None]]:
        keys: list[str | int] = [column.key for column in self.columns]
        table = []
        for row in self.rows:
            unheaded = max((key + 1 for key in row.cells if isinstance(key, int)), default=0)
            cells = [*keys, *range(len(keys), unheaded)]
            while cells and cells[-1] not in row.cells:
                cells.pop()
            table.append([row.cells.get(key, "") for key in cells])
        return table


class PartialError(Exception):
    """Says why the rows that were read are not all."""

    def __init__(self, why: str, count: int = 0) -> None:
        super().__init__(why)
        self.count = count


class _ChangedError(PartialError):
    def __init__(self, count: int) -> None:
        super().__init__("its rows changed while they were being read", count)


class Sweeper:
    """`what` holds the kind of collection, the attribute to read, and a selector for each item."""

    def __init__(self, tab: Tab, node: Node, what: dict[str, Any], find_again: Callable[[], Awaitable[Node]]) -> None:
        self.tab, self.node, self.what, self.find_again = tab, node, what, find_again
        self._is_careful = False

    async def ask(self, call: str, *args: Any) -> Any:
        try:
            return await self.tab.on(self.node, call, self.what, *args)
        except Stale:
            self.node = await self.find_again()
            return await self.tab.on(self.node, call, self.what, *args)

    async def settle(self, count: int = 0) -> None:
        self.tab.mark_action()
        if not await self.tab.settle():
            raise PartialError(f"the page was still busy after {self.tab.timeout:g} s", count)

    async def view(self, skip: int = 0) -> View:
        seen = await self.ask("readCollection", skip)
        columns = [Column(**each) for each in seen.pop("columns")]
        more = [each for each in self.tab.controls(self.node[0], seen.pop("last_row_button")) if says_more(each)]
        rows = []
        for each in seen.pop("rows")[: -1 if more else None]:
            cells = {
                columns[at].key if at < len(columns) else at: text
                for at, text in enumerate(each.pop("values"))
                if text is not None or self.what["kind"] == "list"
            }
            rows.append(Row(cells=cells, **each))
        return View(columns=columns, rows=rows, more=more, **seen)

    async def sweep(self) -> Sheet:
        """Every row and column of the page that is shown."""
        try:
            return await self._across()
        except _ChangedError:
            if self._is_careful:
                raise
        # Rows that are drawn during a fast scroll may be stand-ins.
        self._is_careful = True
        return await self._across()

    async def resume(self, sheet: Sheet) -> bool:
        """Read the rows that "show more" has put after those of the sheet. False if it has done anything else."""
        if not sheet.skip:
            return False
        view = await self.view(sheet.skip)
        if view.elements <= sheet.view.elements or not view.rows or view.rows[0].cells != sheet.rows[-1].cells:
            return False
        await self._down(sheet, 0)
        return True

    async def _across(self) -> Sheet:
        sheet = await self._from_the_top(0)
        screen = 1
        while sheet.view.is_wide and await self.ask("scrollCollection", None, screen):
            further = await self._from_the_top(screen)
            if len(further.rows) != len(sheet.rows) or not all(map(Row.agrees_with, sheet.rows, further.rows)):
                raise _ChangedError(len(sheet.rows))
            for row, rest in zip(sheet.rows, further.rows, strict=True):
                row.cells.update(rest.cells)
            sheet.add_columns(further.columns)
            screen += 1
        named = {column.key for column in sheet.columns if column.path}
        has_gaps = screen > 1 and any(not named <= row.cells.keys() for row in sheet.rows)
        if sheet.view.lacks_columns or has_gaps:
            raise PartialError("some of its columns did not appear", len(sheet.rows))
        if sheet.is_virtual or screen > 1:
            await self.ask("scrollCollection", 0, 0)
        return sheet

    async def _from_the_top(self, screen: int) -> Sheet:
        for _ in range(_MOST_NUDGES + 1):
            if await self.ask("scrollCollection", 0, screen):
                await self.settle()
            sheet = Sheet(await self.view())
            if not sheet.view.lags:
                break
            await self.ask("nudgeCollection")
        sheet.add(sheet.view, _arrived(sheet.view.rows))
        await self._down(sheet, screen)
        return sheet

    async def _down(self, sheet: Sheet, screen: int) -> None:
        loads = nudges = 0
        while loads < MOST_LOADS and (len(sheet.rows) < MOST_SCROLLED_ROWS or not sheet.is_virtual):
            began = time.monotonic()
            if sheet.rows:
                await self.ask("scrollCollection", sheet.rows[-1].top + sheet.rows[-1].height, screen)
            view, fresh = await self._fresh(sheet)
            fresh = _arrived(fresh or [])
            if not fresh or self._is_careful or self.tab.network.last_activity > began:
                loads += 1
                view, fresh = await self._await_rows(sheet, screen)
            sheet.add(view, fresh)
            if not (fresh or view.keeps_room):
                return
            nudges = 0 if fresh else nudges + 1
            if nudges > _MOST_NUDGES:
                raise PartialError("it has room for rows that did not appear", len(sheet.rows))
            if nudges:
                await self.ask("nudgeCollection")
        raise PartialError("it still goes on", len(sheet.rows))

    async def _await_rows(self, sheet: Sheet, screen: int) -> tuple[View, list[Row]]:
        """The next rows once the page has loaded them. None are left only when nothing says that it is loading."""
        count = len(sheet.rows)
        deadline = self.tab.network.clock() + self.tab.timeout
        while True:
            await self.settle(count)
            view, fresh = await self._fresh(sheet)
            if fresh is None:
                raise _ChangedError(count)
            if ready := _loaded(fresh, is_virtual=sheet.is_virtual):
                return view, ready
            # Some pages load more only when their very end is reached, which a tall footer puts far below the rows.
            if count and not (fresh or sheet.is_virtual) and await self.ask("scrollCollection", _THE_END, screen):
                is_waiting = self.tab.network.clock() < deadline
            else:
                is_waiting = bool(fresh) or (await self.ask("readMargins"))["is_loading"]
                if is_waiting and self.tab.network.clock() > deadline:
                    raise PartialError(f"it was still loading after {self.tab.timeout:g} s", count)
            if not is_waiting:
                return view, []

    async def _fresh(self, sheet: Sheet) -> tuple[View, list[Row] | None]:
        """The rows below the last one that was read; None if that one is gone."""
        view = await self.view(sheet.skip)
        if not sheet.rows:
            return view, view.rows
        last = sheet.rows[-1]
        if sheet.skip:
            if view.rows and view.rows[0].cells == last.cells and not view.keeps_room:
                return view, view.rows[1:]
            view = await self.view()
        # Rows may repeat, so it is known by its place as well.
        same = [at for at, row in enumerate(view.rows) if _is_same(row, last)]
        at = min(same, key=lambda at: abs(view.rows[at].top - last.top), default=None)
        if at is None:
            return view, None
        return view, _unbroken(view.rows[at:])[1:] if sheet.is_virtual else view.rows[at + 1 :]


def _is_same(row: Row, last: Row) -> bool:
    is_numbered_alike = row.number == last.number or not (row.number and last.number)
    return is_numbered_alike and row.agrees_with(last) and bool(row.cells.keys() & last.cells.keys() or not last.cells)


def _unbroken(rows: list[Row]) -> list[Row]:
    """A grid keeps the row that has the focus drawn, however far it is from those in view."""
    for at in range(1, len(rows)):
        above, row = rows[at - 1], rows[at]
        if row.number > above.number + 1 and row.top > above.top + 1.5 * above.height:
            return rows[:at]
    return rows


def _arrived(rows: list[Row]) -> list[Row]:
    """The rows above the first that may be a stand-in, or drawn only in part."""
    fullest = max((len(row.cells) for row in rows), default=0)
    return rows[: next((at for at, row in enumerate(rows) if row.is_pending or len(row.cells) < fullest), None)]


def _loaded(rows: list[Row], *, is_virtual: bool) -> list[Row]:
    """On a settled page a blank row is data. So is "Loading" in the middle of a list that is all drawn."""
    if is_virtual:
        return rows[: next((at for at, row in enumerate(rows) if row.is_loading), None)]
    return rows[: max((at + 1 for at, row in enumerate(rows) if not row.is_loading), default=0)]


def says_more(control: Control) -> bool:
    words = "".join(" " if letter.isdigit() else letter for letter in control.label)
    return lexicon.is_one_of(words, "more") or lexicon.begins_with(words, "more_rows")
