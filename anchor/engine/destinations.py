"""Finds what a `drag` is to drop on, also after it has been renamed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from anchor.automation.lock import Destination
from anchor.automation.params import placeholders
from anchor.browser.failures import Stop
from anchor.browser.tab import Node
from anchor.engine.state import Turn
from anchor.grounding.control import Control
from anchor.language.lexicon import fold
from anchor.language.likeness import SAME_MEANING, are_opposed, consequences, likeness, numbers_differ
from anchor.verdict.evidence import PATIENCE_SECONDS
from anchor.verdict.page import digest
from anchor.writes.contradiction import HARMS

_MOST_NAMED = 8


@frozen(kw_only=True)
class Drop:
    node: Node
    name: str
    item: str
    """The text by which the dragged item is known afterwards."""
    is_item: bool
    """It is dropped on another item of its kind, and not into a place."""
    is_list: bool
    """The place keeps such items, so the dragged one must be there afterwards."""
    is_needless: bool
    words: Mapping[str, Sequence[str]]
    """Where ids are to be seen: in the item and a place that the run's data has chosen, or only around them."""
    destination: Destination | None

    def added_to(self, seen: Mapping[str, Any]) -> dict[str, Any]:
        """What is around the dragged control. The chosen record is the item, and never the column that it is in."""
        return {**seen, **self.words, "is_dropped": True}


async def find(turn: Turn, source: Control) -> Drop:
    written, learned = str(turn.step.value), turn.learned.destination if turn.learned else None
    is_data = bool(placeholders(str(turn.written.value)))
    name, seen = written, dict[str, Any]()

    async def look(*names: str) -> bool:
        nonlocal name, seen
        for name in filter(None, names):
            if (seen := await turn.tab.on(source.key, "findDrop", name))["count"]:
                return True
        return False

    names = written, learned.name if learned else ""
    is_there = await turn.tab.until(lambda: look(*names), PATIENCE_SECONDS)
    may_heal = not (is_there or is_data) and turn.may_recover("reground")
    if may_heal and (successor := _successor(written, learned, seen["titled"])) and await look(successor):
        turn.search.recover("reground", f'"{written}" is now "{successor}"')
        turn.guard.doubt()
    if not seen["count"]:
        places = ", ".join(dict.fromkeys(f'"{each["name"]}"' for each in seen["titled"][:_MOST_NAMED]))
        raise Stop(
            "target_not_found", f'there is no "{written}" to drop on' + f"; the page has {places}" * bool(places)
        )
    if seen["count"] > 1:
        raise Stop("ambiguous_target", f'{seen["count"]} places to drop on fit "{name}"')
    now = Destination(
        name=name if name != written else "",
        id="" if any(map(str.isdigit, seen["id"])) else seen["id"],
        others=tuple(sorted({digest(fold(each["name"])) for each in seen["titled"] if each["node"] != seen["node"]})),
    )
    is_as_learned = learned is not None and learned.name == now.name
    return Drop(
        node=(source.frame, seen["node"]),
        name=name,
        item=seen["name"],
        is_item=seen["is_item"],
        is_list=seen["is_list"],
        is_needless=seen["holds_it"],
        words={"page": seen["page"], **{key: [*seen[key], *seen["ids"] * is_data] for key in ("row", "row_only")}},
        destination=None if is_data or seen["is_item"] else learned if is_as_learned else now,
    )


def _successor(name: str, learned: Destination | None, places: Sequence[Mapping[str, Any]]) -> str | None:
    """A new place with the old one's id or meaning. One that was there before is another place."""
    new = [
        each
        for each in places
        if not (learned and digest(fold(each["name"])) in learned.others)
        and not (are_opposed(name, each["name"]) or numbers_differ(name, each["name"]))
        and not consequences(each["name"]) & HARMS - consequences(name)
    ]
    by_id = [each for each in new if learned and each["id"] == learned.id != ""]
    fitting = by_id or [each for each in new if likeness(name, each["name"]) >= SAME_MEANING]
    return str(fitting[0]["name"]) if len({fold(each["name"]) for each in fitting}) == 1 else None
