"""Finds how much of a locator still works, and writes a locator for the control that it was healed to."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from attrs import frozen
from playwright.sync_api import Error

from anchor.api.healing.calls import Call, outcome
from anchor.api.healing.chains import Link, chain_of, elements_of, quoted, selector_of
from anchor.browser import internals
from anchor.grounding.memory import clues_of
from anchor.grounding.outcome import Choice

_HOLDS = """(boxes, element) => {
  for (let node = element; node; node = node.parentNode || node.host) if (boxes.includes(node)) return true;
  return false;
}"""
_IS_ONLY = "(found, element) => found.length === 1 && found[0] === element"
_NO_ARIA_ROLE = ("text", "clickable", "file", "group")


@frozen
class Remains:
    """What is left of a locator: its first `count` links still find something."""

    frame: Any
    links: tuple[Link, ...]
    count: int

    async def hold(self, element: Any) -> bool:
        """Whether the element is one of those that they find, or inside one."""
        if not self.count:
            return self.frame.parent_frame is None or await outcome(element.owner_frame()) is self.frame
        return await _asks(self.frame, elements_of(self.links[: self.count]), _HOLDS, element)


async def remains_of(call: Call) -> Remains:
    frame, links = internals.frame_of(call.locator), call.chain.links
    for count in range(len(links), 0, -1):
        with suppress(Error):
            found = frame.locator(elements_of(links[:count]))
            # A hidden namesake, such as the old button of a narrow layout, says nothing of where the target is.
            if await outcome((found.filter(visible=True) if count == len(links) else found).count()):
                return Remains(frame, links, count)
    return Remains(frame, links, 0)


async def _asks(frame: Any, selector: str, question: str, element: Any) -> bool:
    with suppress(Error):  # The element may be of another frame.
        return bool(await outcome(frame.locator(selector).evaluate_all(question, element)))
    return False


@frozen
class Suggestion:
    kept: tuple[Link, ...]
    old: tuple[Link, ...]
    new: tuple[Link, ...]
    """What takes the place of `old`, after the links that are kept."""


async def suggest(remains: Remains, choice: Choice, element: Any) -> Suggestion | None:
    """The first locator in the style of the old one that finds this element and no other."""
    count = min(remains.count, len(remains.links) - 1)
    kept, old = remains.links[:count], remains.links[count:]
    is_plain = not any(part.startswith("internal:") for link in old for part in link)
    leaves = sorted(
        _leaves(remains.frame, choice, is_plain=is_plain), key=lambda leaf: _kind(leaf) != _kind(old[-1][0])
    )
    # A record that the old links picked by its text is still picked by it, although it may be the only one today.
    needs_a_row = chain_of(selector_of(remains.links)).data_links > count
    rows: list[tuple[Link, ...]] = [] if needs_a_row and choice.scope else [()]
    rows += [(row,) for row in _rows(choice.scope.text, is_plain=is_plain)] if choice.scope else []
    # A link may be on the page twice.
    ends: list[Link] = [(), ("nth=0",)] if choice.control.href and not choice.scope else [()]
    for new in ((*row, (leaf, *end)) for end in ends for row in rows for leaf in leaves):
        if await _asks(remains.frame, selector_of([*kept, *new]), _IS_ONLY, element):
            return Suggestion(kept, old, new)
    return None


def _kind(part: str) -> str:
    found = re.match(r"internal:\w+|\w+=|#|\[data-|\[name", part)
    return found[0] if found else ""


def _rows(text: str, *, is_plain: bool) -> Sequence[Link]:
    if is_plain:
        return [(f"{tag}:has(:text-is({quoted(text)}))",) for tag in ("tr", "li", "article", "[role=row]")]
    return [(f"internal:role={role}", f"internal:has-text={quoted(text)}i") for role in ("row", "listitem", "article")]


def _leaves(frame: Any, choice: Choice, *, is_plain: bool) -> Iterator[str]:
    """Selectors, the sturdiest first. A plain one can stand in `page.click(selector)`."""
    control = choice.control
    names = [name for name in dict.fromkeys([*control.aliases, control.name]) if name]
    is_a_field = control.role in ("textbox", "combobox", "checkbox", "radio", "file")
    kin = {"textbox": ("searchbox", "spinbutton"), "checkbox": ("switch",), "combobox": ("listbox",)}
    roles = [control.role, *kin.get(control.role, ())] if control.role not in _NO_ARIA_ROLE else []
    if is_plain:
        yield from (f"role={role}[name={quoted(name)}s]" for name in names for role in roles)
        yield from (f"[data-testid={quoted(control.test_id)}]",) * bool(control.test_id)
        yield from (f"[{'placeholder' if is_a_field else 'title'}={quoted(control.hint)}]",) * bool(control.hint)
        yield from (f"text={quoted(name)}" for name in names if not is_a_field)
    else:
        found = [frame.get_by_role(role, name=name, exact=True) for name in names for role in roles]
        found += [(frame.get_by_label if is_a_field else frame.get_by_text)(name, exact=True) for name in names]
        found += [frame.get_by_test_id(control.test_id)] if control.test_id else []
        if control.hint:
            found += [(frame.get_by_placeholder if is_a_field else frame.get_by_title)(control.hint, exact=True)]
        found += [frame.get_by_role(role) for role in roles if not names]
        yield from map(internals.selector_of, found)
    if own_id := clues_of(control).id:
        yield f"#{own_id}" if re.fullmatch(r"[A-Za-z_][\w-]*", own_id) else f"[id={quoted(own_id)}]"
    if control.field:
        yield f"[name={quoted(control.field)}]"
