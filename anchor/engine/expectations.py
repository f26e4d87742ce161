"""Postconditions. They are never healed: a check that fails says so."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import unquote_plus

from attrs import evolve

from anchor.automation.steps import Expect, Step
from anchor.browser.failures import Stale
from anchor.browser.tab import Tab
from anchor.engine.looking import look
from anchor.engine.state import Turn
from anchor.grounding.control import Control
from anchor.grounding.outcome import Choice, Wanted
from anchor.language.likeness import same_label
from anchor.language.values import as_words, same_value
from anchor.verdict.evidence import Expectation

_MOST_NOTICES_QUOTED = 3
_PLAIN_ROLES = frozenset(
    {"heading", "dialog", "alert", "status", "row", "listitem", "table", "list", "img", "cell", "article", "form"}
)


async def unmet(tab: Tab, expects: Sequence[Expect], step: Step, acted_on: Control | None = None) -> str | None:
    """The first condition that does not hold now, with what was seen instead."""
    try:
        for expect in expects:
            if problem := await _problem(tab, expect, step, acted_on):
                return problem
    except Stale:
        return "the page changed while it was being checked"
    return None


async def held_before(turn: Turn, control: Control | None) -> bool:
    """Whether what the step expects to be shown is there already, so that it will prove nothing."""
    shown = _shown(turn.step.expect)
    return bool(shown) and await unmet(turn.tab, shown, turn.step, control) is None


async def expectation_of(turn: Turn, control: Control | None, held: bool, *, is_busy: bool) -> Expectation | None:
    tab, step, expects = turn.tab, turn.step, turn.step.expect
    if not expects:
        return None
    if is_busy and denies_something(expects):
        return Expectation(
            problem=f"the page was still busy after {tab.timeout:g} s, so nothing can be said to be absent"
        )
    problem, was_fleeting = await unmet(tab, expects, step, control), False
    if problem is not None:
        rest = [evolve(each, text=None) if await _was_shown(tab, each) else each for each in expects]
        was_fleeting = rest != list(expects) and await unmet(tab, rest, step, control) is None
    return Expectation(
        problem=None if was_fleeting else problem,
        is_new=bool(_shown(expects)) and not held and step.action != "expect",
        was_fleeting=was_fleeting,
        texts=tuple(each.text for each in expects if each.text),
    )


def _shown(expects: Sequence[Expect]) -> list[Expect]:
    return [each for each in expects if each.text or each.url or each.visible or each.cell]


async def _was_shown(tab: Tab, expect: Expect) -> bool:
    return bool(expect.text) and not expect.within and any(s for _, s in await tab.ask_frames("wasShown", expect.text))


def denies_something(expects: Sequence[Expect]) -> bool:
    """Such a check is also true of a page that has not finished loading."""
    return any(expect.no_text or expect.absent or expect.count is not None for expect in expects)


async def _problem(tab: Tab, expect: Expect, step: Step, acted_on: Control | None) -> str | None:
    where = f' within "{expect.within}"' if expect.within else ""
    if expect.url is not None and not _has_address(tab.page.url, expect.url):
        return f'the address should hold "{expect.url}", and is {tab.page.url}'
    if expect.text is not None and not await _shows(tab, expect.text, expect.within):
        return f'the text "{expect.text}" is not shown{where}{await _what_the_page_says(tab)}'
    if expect.no_text is not None and await _shows(tab, expect.no_text, expect.within):
        return f'the text "{expect.no_text}" is still shown{where}'
    if expect.visible is not None and not await _count(tab, evolve(expect, target=expect.visible)):
        return f'"{expect.visible}" is not shown{where}'
    if expect.absent is not None and await _count(tab, evolve(expect, target=expect.absent)):
        return f'"{expect.absent}" is still shown{where}'
    if expect.cell is not None and (problem := await _cell_problem(tab, expect)):
        return problem
    if not (expect.target or expect.selector or expect.role):
        expect = evolve(
            expect, target=step.target, role=step.role, selector=step.selector, within=expect.within or step.within
        )
    else:
        acted_on = None
    if expect.count is not None and (count := await _count(tab, expect)) != expect.count:
        name = expect.target or expect.role or expect.selector
        return f'there should be {expect.count} of "{name}"{where}, and there are {count}'
    if expect.value is not None or expect.checked is not None:
        return await _state_problem(tab, expect, acted_on)
    return None


async def _what_the_page_says(tab: Tab) -> str:
    said = [notice["text"] for notice in await tab.ask("notices")][:_MOST_NOTICES_QUOTED]
    return f'; the page says "{" / ".join(said)}"' if said else ""


def _has_words(text: str, part: str) -> bool:
    """Order 12 is not in Order 120."""
    return re.search(as_words(part), text) is not None


def _has_address(url: str, part: str) -> bool:
    return _has_words(url, part) or _has_words(unquote_plus(url), part)


async def _shows(tab: Tab, text: str, within: str | None) -> bool:
    alerts = [dialog.text for dialog in tab.dialogs if dialog.kind == "alert" and within is None]
    in_alert = any(_has_words(alert.casefold(), text.casefold()) for alert in alerts)
    return in_alert or any(shown for _, shown in await tab.ask_frames("showsText", text, within))


async def _controls(tab: Tab, expect: Expect) -> list[Control]:
    selector = None if expect.target else expect.selector
    wanted = Wanted(
        action="expect", target=expect.target or "", within=expect.within, role=expect.role, selector=selector
    )
    found, _ = await look(tab, wanted)
    choices = [found] if isinstance(found, Choice) else found.tied
    return [choice.control for choice in choices if not choice.control.hidden]


async def _count(tab: Tab, expect: Expect) -> int:
    if expect.selector or (expect.role and (expect.role in _PLAIN_ROLES or not expect.target)):
        query = {"selector": expect.selector, "role": expect.role, "text": expect.target, "within": expect.within}
        return sum(count for _, count in await tab.ask_frames("countShown", query))
    controls = await _controls(tab, expect)
    if expect.count is not None and len(controls) == 1 and controls[0].role != "text" and controls[0].name:
        # Grounding takes two copies of one link as one; a count does not.
        copies = {"role": controls[0].role, "text": controls[0].name, "within": expect.within, "whole": True}
        return max(1, sum(count for _, count in await tab.ask_frames("countShown", copies)))
    return len(controls)


async def _state_problem(tab: Tab, expect: Expect, acted_on: Control | None) -> str | None:
    name = expect.target or expect.selector or expect.role
    state = None
    if acted_on is not None:
        with suppress(Stale):
            state = await tab.on(acted_on.key, "readValue")
    if state is None:
        controls = await _controls(tab, expect)
        if len(controls) != 1:
            return f'"{name}" should be one element, and {len(controls)} fit'
        state = await tab.on(controls[0].key, "readValue")
        if controls[0].role == "text" and not controls[0].picked:
            state["value"] = (await tab.on(controls[0].key, "readElement", {"kind": "text", "is_label": True}))[
                "value"
            ] or ""
    held = (state["value"], *state.get("labels", ()))
    if expect.value is not None and not any(same_value(expect.value, each) for each in held):
        seen = "something else" if state["type"] == "password" else f'"{state["value"]}"'
        return f'"{name}" should hold "{expect.value}", and holds {seen}'
    if expect.checked is not None and state.get("checked") != expect.checked:
        return f'"{name}" should be {"checked" if expect.checked else "unchecked"}, and is not'
    return None


async def _cell_problem(tab: Tab, expect: Expect) -> str | None:
    tables: list[dict[str, Any]] = [
        table for _, found in await tab.ask_frames("readTables", expect.within) for table in found
    ]
    cells = []
    for table in tables:
        column = next((n for n, header in enumerate(table["headers"]) if same_label(header, expect.column or "")), None)
        if isinstance(expect.row, int):
            rows = table["rows"][expect.row - 1 : expect.row]
        else:
            rows = [row for row in table["rows"] if any(same_value(expect.row or "", cell) for cell in row)]
        cells += [row[column] for row in rows if column is not None and column < len(row)]
    place = f'row "{expect.row}", column "{expect.column}"'
    if len(cells) != 1:
        return f"{len(cells)} table cells are at {place}"
    if not same_value(expect.cell or "", cells[0]):
        return f'the cell at {place} should read "{expect.cell}", and reads "{cells[0]}"'
    return None
