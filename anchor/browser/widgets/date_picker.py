"""Dates: typed as the field wants them, or picked from its calendar, and read back whole."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.browser.tab import Tab
from anchor.browser.widgets import drop_down, text
from anchor.browser.widgets.reading import Entry, Request
from anchor.grounding.control import Control
from anchor.language import lexicon
from anchor.language.dates import dates, moment, months_in
from anchor.language.values import same_value

MOST_TURNS = 600
"""Fifty years, in a calendar that moves only by months."""
_TURNS_BEFORE_TYPING = 24
_CHANGE_SECONDS = 1.0


async def enter(tab: Tab, control: Control, request: Request) -> Entry | None:
    """None also if the control has no calendar and takes no typing: it may be a list of dates."""
    value, kind = request.value, request.kind
    if len(request.values) > 1 or control.role == "group" or kind["widget"]:
        return None
    if not dates(value):
        has_time = kind["typeable"] and not request.choosing and "hour" in moment(value)
        return await _type_time(tab, control, value, kind) if has_time else None
    if control.type == "date":
        return await text.fill(tab, control, value)
    days = _days(value, control.hint)
    await tab.ask("beginList", frame=tab.probe_of(control.frame).frame)
    calendar = _Calendar(tab, control)
    if kind["typeable"]:
        if len(days) != 1:
            return await text.fill(tab, control, value)
        # A calendar knows the field's format, and closes once a day is picked.
        await pointer.reachable(tab, control.key, "beginTyping")
        hinted = _as_hinted(days[0], control.hint, "")
        if not await calendar.is_open() and (hinted or not await calendar.open_by(control)):
            return await text.fill(tab, control, hinted or value)
        if await calendar.turn_to(days[0], _TURNS_BEFORE_TYPING):
            return await calendar.pick(days[0], value)
        if entry := await _type_and_leave(tab, control, hinted or value):
            return entry
    if not await calendar.open():
        return await text.fill(tab, control, value) if kind["typeable"] else None
    if len(days) != 1:
        raise Stop("action_error", f'"{value}" is not one clear date for {control}; write it as YYYY-MM-DD')
    if not await calendar.turn_to(days[0], MOST_TURNS):
        raise Stop("action_error", f"the calendar of {control} could not be turned to {days[0]}")
    return await calendar.pick(days[0], value)


async def _type_and_leave(tab: Tab, control: Control, value: str) -> Entry | None:
    """None if the field drops the text when it is left, as it does with a format that is not its own."""
    entry = await text.fill(tab, control, value)
    await tab.on(control.key, "leave")
    await tab.settle()
    return entry if same_value(value, (await tab.on(control.key, "readValue"))["value"]) else None


async def _type_time(tab: Tab, control: Control, value: str, kind: Mapping[str, Any]) -> Entry:
    """A picker may keep a typed time only once its own OK has been pressed. Enter might submit the form."""
    frame = tab.probe_of(control.frame).frame
    await tab.ask("beginList", frame=frame)
    entry = await text.fill(tab, control, value)
    await tab.settle()
    buttons = tab.controls(control.frame, await tab.ask("buttonsOpened", frame=frame))
    for button in [each for each in buttons if lexicon.is_one_of(each.label, "take_date") and not each.disabled][:1]:
        await _Calendar(tab, control).press(button.node)
        await tab.settle(quiet=False, spinners="none")
        if not same_value(value, held := (await tab.on(control.key, "readValue"))["value"]):
            raise Stop("verify_failed", f'{control} was given "{value}" and holds "{held}"')
        return entry
    return (kind["suggests"] and await drop_down.take_suggestion(tab, control, value)) or entry


def _as_hinted(day: date, hint: str, otherwise: str) -> str:
    year = lexicon.any_of("year_letters")
    if not (pattern := re.search(rf"(dd|mm|{year})([./-])(dd|mm)\2(dd|{year})", hint, re.IGNORECASE)):
        return otherwise
    parts = {"dd": f"{day.day:02}", "mm": f"{day.month:02}"}
    return pattern[2].join(parts.get(pattern[group].lower(), f"{day.year:04}") for group in (1, 3, 4))


def _days(written: str, hint: str) -> list[date]:
    """A placeholder such as DD/MM/YYYY settles which of two days is meant."""
    days = sorted(dates(written, among_words=True))
    numbers = [int(number) for number in re.findall(r"\d+", written)]
    return [day for day in days if [int(n) for n in re.findall(r"\d+", _as_hinted(day, hint, ""))] == numbers] or days


def _count(year: int, month: int) -> int:
    return year * 12 + month


def _month_of(grid: Mapping[str, Any], position: int) -> int | None:
    """From what a day says of itself, or else from the caption, which several grids may share."""
    if len(days := dates(grid["said"], grid["language"], among_words=True)) == 1:
        day = days.pop()
        return _count(day.year, day.month)
    months = months_in(grid["caption"], grid["language"])
    years = re.findall(r"\b\d{4}\b", grid["caption"])
    if not (months and years):
        return None
    position = position if position < len(years) <= len(months) else 0
    return _count(int(years[position]), months[position])


class _Calendar:
    def __init__(self, tab: Tab, field: Control) -> None:
        self.tab, self.field = tab, field
        self.months: dict[int, list[int]] = {}
        """The nodes of the days of each month that is shown."""
        self.buttons: list[Control] = []
        self.years: list[Control] = []

    async def is_open(self) -> bool:
        seen = await self.tab.on(self.field.key, "readCalendar")
        months = ((_month_of(grid, position), grid["days"]) for position, grid in enumerate(seen["months"]))
        self.months = {month: days for month, days in months if month}
        self.buttons, self.years = (self.tab.controls(self.field.frame, seen[key]) for key in ("buttons", "years"))
        return bool(self.months)

    async def open(self) -> bool:
        if await self.is_open():
            return True
        beside = self.tab.controls(self.field.frame, await self.tab.on(self.field.key, "buttonsBeside"))
        for opener in [self.field, *(button for button in beside if _opens_calendar(button))]:
            if await self.open_by(opener):
                return True
        return False

    async def open_by(self, opener: Control) -> bool:
        await pointer.click(self.tab, opener.key)
        return await self.is_open() or (await self.tab.settle() and await self.is_open())

    async def turn_to(self, day: date, most_turns: int) -> bool:
        """Arrows seldom say how far they go, so each is pressed once to see."""
        wanted = _count(day.year, day.month)
        if abs(wanted - min(self.months)) > 6:
            await self._set_year(day.year)
        strides: dict[int, int] = {}
        for _ in range(most_turns):
            if wanted in self.months or not self.months:
                break
            distance = wanted - min(self.months)
            arrows = sorted(filter(_may_turn, self.buttons), key=lambda arrow: _way_of(arrow) * distance <= 0)
            useful = [index for index, stride in strides.items() if abs(distance - stride) < abs(distance)]
            best = min(useful, key=lambda index: abs(distance - strides[index]), default=None)
            untried = [index for index, arrow in enumerate(arrows) if self.buttons.index(arrow) not in strides]
            if untried and (best is None or (abs(distance) > 12 and _way_of(arrows[untried[0]]) * distance >= 0)):
                best = self.buttons.index(arrows[untried[0]])
            if best is None or best >= len(self.buttons):
                break
            strides[best] = await self._turn(self.buttons[best])
        return wanted in self.months

    async def _turn(self, arrow: Control) -> int:
        before = min(self.months)

        async def has_turned() -> bool:
            return await self.is_open() and min(self.months) != before

        if await self.press(arrow.node):
            await self.tab.until(has_turned, _CHANGE_SECONDS)
        else:
            await self.is_open()
        return min(self.months, default=before) - before

    async def _set_year(self, year: int) -> None:
        for box in self.years[:1]:
            if str(year) in box.options:
                await self.tab.on(box.key, "chooseOptions", [box.options.index(str(year))])
            elif not box.options:
                await self.tab.until(lambda box=box: self._is_still(box.node), _CHANGE_SECONDS)  # type: ignore[misc]
                field = await pointer.reachable(self.tab, box.key, "beginTyping")
                await text.type_text(self.tab, box, field, str(year), by_keys=False)
            await self.tab.settle()
            await self.is_open()

    async def _is_still(self, node: int) -> bool:
        with suppress(Unreachable):
            return bool(await pointer.reachable(self.tab, (self.field.frame, node)))
        return False

    async def press(self, node: int) -> bool:
        with suppress(Stale, Unreachable):
            await self.tab.until(lambda: self._is_still(node), _CHANGE_SECONDS)
            await pointer.click(self.tab, (self.field.frame, node))
            return True
        return False

    async def pick(self, day: date, value: str) -> Entry:
        async def read() -> dict[str, Any]:
            state: dict[str, Any] = await self.tab.on(self.field.key, "readValue")
            return state

        async def holds_day() -> bool:
            shown = re.sub(r"^(\d\d?[./-]\d\d?[./-])(\d\d)$", rf"\g<1>{day.year // 100}\2", (await read())["value"])
            return day in _days(shown, self.field.hint)

        days = self.months[_count(day.year, day.month)]
        if day.day > len(days) or not await self.press(days[day.day - 1]):
            raise Stop("action_error", f"{day} cannot be picked in the calendar of {self.field}")
        if not await holds_day() and await self.is_open():
            for button in [each for each in self.buttons if lexicon.is_one_of(each.label, "take_date")][:1]:
                await self.press(button.node)
        if not await self.tab.until(holds_day, _CHANGE_SECONDS):
            raise Stop("verify_failed", f'{self.field} was set to {day} and holds "{(await read())["value"]}"')
        state = await read()
        return Entry(self.field, state["value"], (value, day.isoformat(), state["value"], *state.get("sent", ())))


def _words(button: Control) -> str:
    """The text beside an arrow is the month's name, and none of the arrow's."""
    return f"{button.name or button.hint} {lexicon.identifier_words(f'{button.icon} {button.classes}')}"


def _opens_calendar(button: Control) -> bool:
    return lexicon.mentions(_words(button), "calendar") or not any(map(str.isalnum, _words(button)))


def _way_of(button: Control) -> int:
    """1 for an arrow that says it goes forward, -1 for back, and 0 if it does not say."""

    def says(way: str) -> bool:
        return lexicon.is_one_of(button.name, way) or lexicon.mentions(_words(button), way)

    return says("later") - says("earlier")


def _may_turn(button: Control) -> bool:
    is_bare = not (button.name or button.hint) and not lexicon.mentions(_words(button), "dismiss")
    return not button.disabled and not button.href.startswith(("/", "http")) and (_way_of(button) != 0 or is_bare)
