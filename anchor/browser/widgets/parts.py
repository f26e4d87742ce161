"""One value in several small fields: the sections of a date or a time, or the boxes of a code."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any

from attrs import evolve

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop
from anchor.browser.tab import Tab
from anchor.browser.widgets.reading import Entry, Request
from anchor.grounding.control import Control
from anchor.language.dates import moment

Part = Mapping[str, Any]

_CHANGE_SECONDS = 1.0
_ORDER = ("year", "month", "day", "hour", "minute", "second", "half")
"""A field allows only the days of the month that it holds, so the month comes first."""


async def enter(tab: Tab, control: Control, request: Request) -> Entry | None:
    """None if the control is the first part, and the value is for that part alone."""
    if request.widget != "parts":
        return None
    found = await tab.on(control.key, "listParts")
    parts, value = found["parts"], request.value
    is_dated = "unit" in parts[0]
    if parts[0]["node"] == control.node:
        if not moment(value) if is_dated else len(value) <= parts[0]["size"]:
            return None
        control = evolve(control, node=found["box"])
    await pointer.reachable(tab, control.key)
    if any(part["readonly"] for part in parts):
        raise Stop("action_error", f"{control} is read-only")
    if not value:
        await _clear(tab, control)
        return Entry(control, (await tab.on(control.key, "readValue"))["value"])
    return await (_fill_sections if is_dated else _fill_boxes)(tab, control, parts, value)


async def _parts(tab: Tab, control: Control) -> list[Part]:
    return list((await tab.on(control.key, "listParts"))["parts"])


async def _focus(tab: Tab, control: Control, index: int) -> None:
    async def has_focus() -> bool:
        return bool(await tab.on((control.frame, (await _parts(tab, control))[index]["node"]), "focusPart"))

    if not await tab.until(has_focus, _CHANGE_SECONDS):
        raise Stop("action_error", f"part {index + 1} of {control} would not take the keyboard's focus")


async def _clear(tab: Tab, control: Control) -> None:
    def is_filled(part: Part) -> bool:
        return bool(part["text"]) if "size" in part else part["number"] is not None and part["unit"] != "half"

    for index, part in reversed(list(enumerate(await _parts(tab, control)))):
        # Some sections give up one digit for each key.
        for _ in part["text"]:
            if is_filled((await _parts(tab, control))[index]):
                await _focus(tab, control, index)
                await pointer.press(tab, "Backspace")
    if any(map(is_filled, await _parts(tab, control))):
        raise Stop("verify_failed", f"{control} could not be emptied")


async def _fill_boxes(tab: Tab, control: Control, boxes: Sequence[Part], value: str) -> Entry:
    """A full set of boxes may be sent at once, so it is never full of anything but the code."""
    ends = list(accumulate(box["size"] for box in boxes))
    code = value if len(value) == ends[-1] else re.sub(r"[\s()./-]", "", value)
    if len(code) != ends[-1] or not code.isprintable():
        raise Stop("action_error", f"{control} takes {ends[-1]} characters, and was given {len(code)}")
    pieces = [code[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    async def confirm(count: int) -> None:
        async def holds_them() -> bool:
            held = [box["text"].casefold() for box in await _parts(tab, control)]
            return held[:count] == [piece.casefold() for piece in pieces[:count]]

        if not await tab.until(holds_them, _CHANGE_SECONDS):
            raise Stop("verify_failed", f'{control} was given "{value}" and holds something else')

    await _clear(tab, control)
    for index, piece in enumerate(pieces):
        await confirm(index)
        await _focus(tab, control, index)
        await tab.drive(tab.page.keyboard, "type", piece)
    with suppress(Stale):  # The page has sent the code and moved on; that write is judged like any other.
        await confirm(len(pieces))
    return Entry(control, code, (value, code, *pieces))


async def _fill_sections(tab: Tab, control: Control, sections: Sequence[Part], value: str) -> Entry:
    units, given = [section["unit"] for section in sections], moment(value)
    wanted = _for_sections(given, units)
    if wanted is None:
        forms = [form for form, unit in (("YYYY-MM", "month"), ("-DD", "day"), (" HH:MM", "minute")) if unit in units]
        raise Stop(
            "action_error", f'"{value}" does not fit the sections of {control}; write it as {"".join(forms).strip()}'
        )
    # A field that is half filled may put a default of its own into a section, so there are two rounds.
    for unit in 2 * sorted(units, key=_ORDER.index):
        index = units.index(unit)
        if not _reads(section := (await _parts(tab, control))[index], wanted[unit]):
            await _focus(tab, control, index)
            keys = wanted[unit][-2:] if unit == "year" and section["short"] else wanted[unit]
            # A number input would take the 0 of "02" for an hour of its own.
            await tab.drive(tab.page.keyboard, "type", str(int(keys)) if section["numeric"] else keys)

    async def holds_it() -> bool:
        return all(_reads(section, wanted[section["unit"]]) for section in await _parts(tab, control))

    is_right = await tab.until(holds_it, _CHANGE_SECONDS)
    # A section may tidy its digits when it is left, and a later reading must find what is read now.
    await tab.on(control.key, "leave")
    state = await tab.on(control.key, "readValue")
    if not (is_right and await holds_it()):
        raise Stop("verify_failed", f'{control} was given "{value}" and holds "{state["value"]}"')
    day = ["{year:04}-{month:02}-{day:02}".format_map(given)] if "day" in given else []
    return Entry(control, state["value"], (value, *day, state["value"], *state["sent"]))


def _for_sections(given: Mapping[str, int], units: Sequence[str]) -> dict[str, str] | None:
    """The keys for each section. None if the value lacks one of them, or has more than they can hold."""
    numbers = {"second": 0, **given}
    if any(unit not in units and (unit != "second" or number) for unit, number in numbers.items()):
        return None
    keys = {unit: f"{number:02}" for unit, number in numbers.items()}
    if "half" in units and "hour" in numbers:
        keys |= {"hour": f"{numbers['hour'] % 12 or 12:02}", "half": "AP"[numbers["hour"] >= 12]}
    return keys if keys.keys() >= set(units) else None


def _reads(section: Part, keys: str) -> bool:
    if section["unit"] == "half":
        return bool(section["text"].upper().startswith(keys) and section["chosen"])
    return bool(section["number"] == int(keys[-2:] if section["short"] else keys))
