"""Postconditions. They are never healed: a check that fails says so."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import unquote_plus

from attrs import evolve

from anchor.automation.steps import Expect, Step
from anchor.browser.failures import Stale
from anchor.browser.tab import Tab
from anchor.engine.looking import look
from anchor.grounding.control import Control
from anchor.grounding.outcome import Choice, Wanted
from anchor.language.likeness import same_label
from anchor.language.values import same_value

_MOST_NOTICES_QUOTED = 3
_PLAIN_ROLES = frozenset(
    {"heading", "dialog", "alert", "status", "row", "listitem", "table", "list", "img", "cell", "article", "form"}
)


def unmet(tab: Tab, expects: Sequence[Expect], step: Step, acted_on: Control | None = None) -> str | None:
    """The first condition that does not hold now, with what was seen instead."""
    try:
        return next((problem for expect in expects for problem in _problems(tab, expect, step, acted_on)), None)
    except Stale:
        return "the page changed while it was being checked"


def denies_something(expects: Sequence[Expect]) -> bool:
    """Such a check is also true of a page that has not finished loading."""
    return any(expect.no_text or expect.absent or expect.count is not None for expect in expects)


def _problems(tab: Tab, expect: Expect, step: Step, acted_on: Control | None) -> Iterator[str]:
    where = f' within "{expect.within}"' if expect.within else ""
    if expect.url is not None and not _has_address(tab.page.url, expect.url):
        yield f'the address should hold "{expect.url}", and is {tab.page.url}'
    if expect.text is not None and not _shows(tab, expect.text, expect.within):
        yield f'the text "{expect.text}" is not shown{where}{_what_the_page_says(tab)}'
    if expect.no_text is not None and _shows(tab, expect.no_text, expect.within):
        yield f'the text "{expect.no_text}" is still shown{where}'
    if expect.visible is not None and not _count(tab, evolve(expect, target=expect.visible)):
        yield f'"{expect.visible}" is not shown{where}'
    if expect.absent is not None and _count(tab, evolve(expect, target=expect.absent)):
        yield f'"{expect.absent}" is still shown{where}'
    if expect.cell is not None:
        yield from _cell_problems(tab, expect)
    if not (expect.target or expect.selector or expect.role):
        expect = evolve(
            expect, target=step.target, role=step.role, selector=step.selector, within=expect.within or step.within
        )
    else:
        acted_on = None
    if expect.count is not None and (count := _count(tab, expect)) != expect.count:
        name = expect.target or expect.role or expect.selector
        yield f'there should be {expect.count} of "{name}"{where}, and there are {count}'
    if expect.value is not None or expect.checked is not None:
        yield from _state_problems(tab, expect, acted_on)


def _what_the_page_says(tab: Tab) -> str:
    said = [notice["text"] for notice in tab.ask("effects")["notices"]][:_MOST_NOTICES_QUOTED]
    return f'; the page says "{" / ".join(said)}"' if said else ""


def _has_words(text: str, part: str) -> bool:
    """Order 12 is not in Order 120."""
    start, end = r"(?<!\w)" * part[:1].isalnum(), r"(?!\w)" * part[-1:].isalnum()
    return re.search(start + re.escape(part) + end, text) is not None


def _has_address(url: str, part: str) -> bool:
    return _has_words(url, part) or _has_words(unquote_plus(url), part)


def _shows(tab: Tab, text: str, within: str | None) -> bool:
    alerts = [dialog.text for dialog in tab.dialogs if dialog.kind == "alert" and within is None]
    in_alert = any(_has_words(alert.casefold(), text.casefold()) for alert in alerts)
    return in_alert or any(shown for _, shown in tab.ask_frames("showsText", text, within))


def _controls(tab: Tab, expect: Expect) -> list[Control]:
    selector = None if expect.target else expect.selector
    wanted = Wanted(
        action="expect", target=expect.target or "", within=expect.within, role=expect.role, selector=selector
    )
    found, _ = look(tab, wanted)
    choices = [found] if isinstance(found, Choice) else found.tied
    return [choice.control for choice in choices if not choice.control.hidden]


def _count(tab: Tab, expect: Expect) -> int:
    if expect.selector or (expect.role and (expect.role in _PLAIN_ROLES or not expect.target)):
        query = {"selector": expect.selector, "role": expect.role, "text": expect.target, "within": expect.within}
        return sum(count for _, count in tab.ask_frames("countShown", query))
    controls = _controls(tab, expect)
    if expect.count is not None and len(controls) == 1 and controls[0].role != "text" and controls[0].name:
        # Grounding takes two copies of one link as one; a count does not.
        copies = {"role": controls[0].role, "text": controls[0].name, "within": expect.within, "whole": True}
        return max(1, sum(count for _, count in tab.ask_frames("countShown", copies)))
    return len(controls)


def _state_problems(tab: Tab, expect: Expect, acted_on: Control | None) -> Iterator[str]:
    name = expect.target or expect.selector or expect.role
    state = None
    if acted_on is not None:
        with suppress(Stale):
            state = tab.on(acted_on.key, "readValue")
    if state is None:
        controls = _controls(tab, expect)
        if len(controls) != 1:
            yield f'"{name}" should be one element, and {len(controls)} fit'
            return
        state = tab.on(controls[0].key, "readValue")
        if controls[0].role == "text" and not controls[0].picked:
            state["value"] = tab.on(controls[0].key, "readElement", {"kind": "text", "is_label": True})["value"] or ""
    held = (state["value"], *state.get("labels", ()))
    if expect.value is not None and not any(same_value(expect.value, each) for each in held):
        seen = "something else" if state["type"] == "password" else f'"{state["value"]}"'
        yield f'"{name}" should hold "{expect.value}", and holds {seen}'
    if expect.checked is not None and state.get("checked") != expect.checked:
        yield f'"{name}" should be {"checked" if expect.checked else "unchecked"}, and is not'


def _cell_problems(tab: Tab, expect: Expect) -> Iterator[str]:
    tables: list[dict[str, Any]] = [
        table for _, found in tab.ask_frames("readTables", expect.within) for table in found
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
        yield f"{len(cells)} table cells are at {place}"
    elif not same_value(expect.cell or "", cells[0]):
        yield f'the cell at {place} should read "{expect.cell}", and reads "{cells[0]}"'
