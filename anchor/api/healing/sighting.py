"""Describes the element that a locator has found, in the terms by which the engine can find it again."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from attrs import frozen

from anchor.api.healing.calls import Call, outcome
from anchor.browser.probe import observing_script
from anchor.browser.tab import Tab
from anchor.grounding.control import Control, Snapshot
from anchor.grounding.description import family
from anchor.grounding.exact import ground_exactly
from anchor.grounding.memory import names_a_record, remember
from anchor.grounding.outcome import Choice, Wanted
from anchor.grounding.scoping import scoped_controls
from anchor.language.lexicon import has_words

_SECONDS = 5.0


@frozen
class Sighting:
    choice: Choice
    snapshot: Snapshot


async def sight(tab: Tab, call: Call) -> Sighting | None:
    """None for an element that is no control and has no text."""
    element = await outcome(call.element.element_handle(timeout=_SECONDS * 1000))
    try:
        probe = await tab.probe(await tab.call(element, "owner_frame"))
        seen = await probe.call("locate", await probe.node_of(element, _SECONDS), call.action, seconds=_SECONDS)
    finally:
        await tab.call(element, "dispose")
    if not seen:
        return None
    data = [text for text in call.chain.data if text]
    snapshot = await tab.observe(list(dict.fromkeys([*data, *seen["marks"]])), [seen["text"]] if seen["text"] else [])
    control = next((each for each in snapshot.controls if each.key == (probe.serial, seen["node"])), None)
    if control is None:
        return None
    marks = [*seen["marks"]]
    if len(data) == 1 and control.label and data[0] != control.label and has_words(data[0], control.label):
        # Codegen names a row by all of its text, that of its buttons too, which may be reworded.
        data = [*(mark for mark in marks if has_words(data[0], mark)), *data]
    # A button in a table's row is about that row, even while the table has no other.
    is_of_its_row = seen["is_in_a_row"] and not names_a_record(control, snapshot.controls)
    ways = [*data, *marks, None] if is_of_its_row else [*data, None, *marks]
    for choice in _scoped(snapshot, control, ways):
        if _leads_back(call, snapshot, choice):
            return Sighting(choice, snapshot)
    return None


def _scoped(snapshot: Snapshot, control: Control, texts: Sequence[str | None]) -> Iterator[Choice]:
    for text in texts:
        # A field's own label is wording, although `label:has-text("Name") + input` puts it where data would be.
        if text and family(control.role) == "entered" and text.casefold() in control.label.casefold():
            continue
        for group in scoped_controls(snapshot, text):
            records = {scope.node for _, scope in group if scope and scope.record}
            if len(records) < 2 and control in (scopes := dict(group)):
                yield Choice(control=control, scope=scopes[control], rivals=tuple(scopes))
                break


def _leads_back(call: Call, snapshot: Snapshot, choice: Choice) -> bool:
    control = choice.control
    wanted = Wanted(
        action=call.action,
        target=control.label,
        role=control.role,
        within=choice.scope.text if choice.scope else None,
        memory=remember(snapshot, control, choice.scope, list(choice.rivals)),
    )
    found = ground_exactly(wanted, snapshot)
    # Of two copies of one link or one submit button, the engine takes the first.
    return isinstance(found, Choice) and (found.control == control or bool(control.href or control.submit))


@cache
def _glimpse_script() -> str:
    return f"(elements) => {{\n{observing_script()}\nreturn toJson(glimpse(elements[0]));\n}}"


async def glimpse(call: Call) -> dict[str, Any]:
    """The row that an element is in, which a later write must be about. It leaves nothing in the page."""
    return dict(json.loads(await outcome(call.element.evaluate_all(_glimpse_script()))))
