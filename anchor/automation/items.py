"""The lists that loops go over, and the values that one item gives to the steps of its round."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeGuard

from anchor.automation.outline import Placed, Position, outputs_of, walk, with_plain_names
from anchor.automation.params import (
    as_text,
    bind_step,
    did_you_mean,
    list_parameters,
    source_of,
    step_placeholders,
)
from anchor.automation.steps import Automation, Branch, Loop, Node
from anchor.automation.text_files import shortened
from anchor.core.errors import AnchorError
from anchor.language.names import fold_name

# A run keeps a record of every step that it has made.
MAX_ITEMS = 10_000
Lists = Mapping[str, Sequence[object]]
Known = tuple[dict[str, str], dict[str, Sequence[object]]]
"""Texts and lists, by name."""


def resolve_lists(automation: Automation, params: Mapping[str, object]) -> dict[str, Sequence[object]]:
    """The parameters that loops go over. From a command line or a cell, a list comes as JSON."""
    lists = {}
    for name in list_parameters(automation):
        try:
            lists[name] = as_list(automation.defaults.get(name) if params.get(name) in (None, "") else params[name])
        except AnchorError as error:
            raise AnchorError(f"{source_of(automation)}: the parameter {name!r}: {error}") from None
    return lists


def as_list(value: object) -> Sequence[object]:
    if isinstance(value, str):
        try:
            # A price written as 10.50 is to be typed as 10.50.
            value = json.loads(value, parse_float=str)
        except (ValueError, RecursionError):
            raise AnchorError('expected a list, such as ["a", "b"] or [{"item": "a", "qty": 2}], not a text') from None
    if not isinstance(value, list | tuple):
        raise AnchorError(f"expected a list, not a {'table' if isinstance(value, Mapping) else type(value).__name__}")
    if len(value) > MAX_ITEMS:
        raise AnchorError(f"{len(value):,} items are more than the limit of {MAX_ITEMS:,}")
    return value


def item_names(loop: Loop) -> dict[str, bool]:
    """The names by which the loop's steps use its item, each with whether an inner loop goes over it."""
    names: dict[str, bool] = {}
    for placed in walk(loop.steps):
        if placed.step:
            names |= {name: False for _, name in step_placeholders(placed.step)}
        elif isinstance(placed.node, Loop):
            names[placed.node.over] = True
    return {name: is_list for name, is_list in names.items() if name.partition(" ")[0] == loop.item}


def values_of(item: object, names: Mapping[str, bool], defaults: Mapping[str, str]) -> Known:
    texts: dict[str, str] = {}
    lists: dict[str, Sequence[object]] = {}
    for name, is_list in names.items():
        written = name.replace(" ", ".", 1)
        value = _part(item, name, defaults.get(written))
        try:
            if is_list:
                lists[name] = as_list(value)
            else:
                texts[name] = as_text(value)
        except AnchorError as error:
            advice = f"; name a column, as in {{{name}.{next(iter(item))}}}" * (value is item) if _is_row(item) else ""
            raise AnchorError(f"{{{written}}}: {error}{advice}") from None
    return texts, lists


def _is_row(item: object) -> TypeGuard[Mapping[object, object]]:
    return isinstance(item, Mapping) and bool(item)


def _part(item: object, name: str, default: str | None) -> object:
    own, _, column = name.partition(" ")
    if column and not isinstance(item, Mapping):
        raise AnchorError(f"it has no columns, so there is no {column!r}; {{{own}}} is the item itself")
    value = item
    if column and isinstance(item, Mapping):
        headers = [key for key in item if key == column] or [k for k in item if fold_name(str(k)) == fold_name(column)]
        if len(headers) > 1:
            raise AnchorError(f"the columns {headers[0]!r} and {headers[1]!r} are both {column!r}")
        if not headers and default is None:
            known = list(map(str, item))
            advice = did_you_mean(column, known) or f"; it has {shortened(', '.join(known), 200) or 'none'}"
            raise AnchorError(f"it has no column {column!r}{advice}")
        value = item[headers[0]] if headers else None
    is_empty = value is None or (isinstance(value, str) and not value.strip())
    return default if is_empty and default is not None else "" if value is None else value


def item_label(loop: Loop, number: int) -> str:
    return f"item {number} of {loop.over}"


def rehearse(
    automation: Automation, params: Mapping[str, str], lists: Lists
) -> Iterator[tuple[Placed, dict[str, str]]]:
    """Each step and condition with the values that are known before a run, once for each item of a given list."""
    try:
        yield from _rehearse(with_plain_names(automation.steps), dict(params), dict(lists), automation.defaults)
    except AnchorError as error:
        raise AnchorError(f"{source_of(automation)}: {error}") from None


def check_items(automation: Automation, given: Mapping[str, object], params: Mapping[str, str]) -> None:
    """Find an item that a step cannot take, before an earlier item has been entered."""
    lists = resolve_lists(automation, given)
    for _ in rehearse(automation, params, lists) if lists else ():
        pass


def _rehearse(
    nodes: Sequence[Node],
    params: dict[str, str],
    lists: dict[str, Sequence[object]],
    defaults: Mapping[str, str],
    around: Position | None = None,
    part: str = "",
) -> Iterator[tuple[Placed, dict[str, str]]]:
    for number, node in enumerate(nodes, 1):
        placed = Placed(node, around.into(part, number) if around else Position(number))
        if (step := placed.step) and all(name in params for _, name in step_placeholders(step)):
            try:
                bind_step(step, params)
            except AnchorError as error:
                raise AnchorError(f"{placed.position}: {error}") from None
        yield placed, params
        if isinstance(node, Branch):
            yield from _rehearse(node.then, params, lists, defaults, placed.position, "then")
            yield from _rehearse(node.otherwise, params, lists, defaults, placed.position, "else")
        elif isinstance(node, Loop):
            for label, (texts, inner) in _rounds(node, placed.position, lists, defaults):
                yield from _rehearse(node.steps, params | texts, lists | inner, defaults, placed.position, label)
        if read := outputs_of([node]):
            params = {name: text for name, text in params.items() if name not in read}
            lists = {name: items for name, items in lists.items() if name not in read}


def _rounds(loop: Loop, position: Position, lists: Lists, defaults: Mapping[str, str]) -> Iterator[tuple[str, Known]]:
    if loop.over not in lists:
        yield "for_each", ({}, {})
    names = item_names(loop)
    for number, item in enumerate(lists.get(loop.over, ()), 1):
        try:
            yield item_label(loop, number), values_of(item, names, defaults)
        except AnchorError as error:
            raise AnchorError(f"{position}: {item_label(loop, number)}: {error}") from None
