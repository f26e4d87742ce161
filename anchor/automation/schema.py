"""Turns the tables of a file into steps and automations, and names the place of the first bad key."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from operator import eq
from typing import Any, TypeVar, get_args, get_origin

from attrs import fields_dict
from cattrs import BaseValidationError, Converter
from cattrs.errors import AttributeValidationNote, IterableValidationNote
from cattrs.gen import make_dict_structure_fn, override

from anchor.automation.params import as_text, did_you_mean, is_yes
from anchor.automation.rules import check_condition, settle_step
from anchor.automation.steps import Action, Automation, Branch, Expect, Loop, Node, Step
from anchor.core.errors import AnchorError

Table = TypeVar("Table", Automation, Step, Expect)
_BRANCH_KEYS = ("if", "then", "else")
_LOOP_KEYS = ("for_each", "as", "steps")


def structure(data: object, kind: type[Table]) -> Table:
    try:
        return _converter.structure(data, kind)
    except BaseValidationError as errors:
        raise AnchorError(_first_problem(errors)) from None


def fold_key(key: object) -> str:
    """Keys and fixed words may be written in any letter case, with spaces or hyphens."""
    return str(key).strip().casefold().replace("-", "_").replace(" ", "_")


def _first_problem(error: BaseException) -> str:
    places: list[str] = []
    while isinstance(error, BaseValidationError):
        error = error.exceptions[0]
        for note in getattr(error, "__notes__", ()):
            if isinstance(note, AttributeValidationNote):
                places.append(note.name)
            elif isinstance(note, IterableValidationNote):
                places[-1] = f"{places[-1]}.{note.index}"
    return ": ".join([*(place for place in places if place != "steps"), str(error)])


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except AnchorError as error:
        raise AnchorError(f"{place}: {error}") from None


def _nodes(value: object, _: object = None) -> tuple[Node, ...]:
    nodes = []
    for number, each in enumerate(_listed(value), 1):
        with _at(f"step {number}"):
            nodes.append(_node(each))
    return tuple(nodes)


def _node(data: object) -> Node:
    keys = set(map(fold_key, data)) if isinstance(data, Mapping) else set()
    if "action" in keys and (mixed := keys & {"if", "for_each"}):
        inside = "then" if "if" in mixed else "steps"
        raise AnchorError(f"{min(mixed)} and action cannot be in one step; put the action in {inside} = [...]")
    if "action" not in keys and keys & {*_BRANCH_KEYS} and "for_each" not in keys:
        return _branch(_known_keys(data, Branch, _BRANCH_KEYS))
    if "action" not in keys and keys & {*_LOOP_KEYS}:
        return _loop(_known_keys(data, Loop, _LOOP_KEYS))
    return structure(data, Step)


def _branch(table: Mapping[str, Any]) -> Branch:
    _require(table, "if", "then")
    with _at("if"):
        condition = tuple(structure(each, Expect) for each in _listed(table["if"]))
        check_condition(condition)
    with _at("then"):
        then = _nodes(table["then"])
    with _at("else"):
        otherwise = _nodes(table.get("else", []))
    if not (then or otherwise):
        raise AnchorError("then: there are no steps")
    return Branch(condition, then, otherwise)


def _loop(table: Mapping[str, Any]) -> Loop:
    _require(table, *_LOOP_KEYS)
    over, item = (
        each.strip().strip("{}") if isinstance(each, str) else "" for each in (table["for_each"], table["as"])
    )
    if not re.fullmatch(r"[^\W\d][\w-]*(?:[ .][\w-]+)*", over):
        raise AnchorError('for_each: expected the name of a parameter or an output, such as "lines"')
    if not re.fullmatch(r"[^\W\d]\w*", item):
        raise AnchorError('as: expected one word to call each item by, such as "line"')
    with _at("for_each"):
        if not (steps := _nodes(table["steps"])):
            raise AnchorError("there are no steps")
    return Loop(over, item, steps)


def _require(table: Mapping[str, Any], *keys: str) -> None:
    if missing := [key for key in keys if key not in table]:
        raise AnchorError(f"the key {missing[0]!r} is missing")


def _known_keys(data: object, kind: type, keys: Sequence[str] = ()) -> dict[str, Any]:
    known = keys or [name for name in fields_dict(kind) if name != "path"]
    if not isinstance(data, Mapping):
        raise AnchorError(f"expected a table with keys such as {known[0]} and {known[1]}")
    table: dict[str, Any] = {}
    for written, value in data.items():
        key = fold_key(written)
        if key not in known:
            raise AnchorError(f"unknown key {written!r}{_key_advice(key, kind, known)}")
        if key in table:
            raise AnchorError(f"the key {key!r} is given twice")
        if value is not None:
            table[key] = value
    if kind is Step:
        _require(table, "action")
    return table


def _key_advice(key: str, kind: type, known: Sequence[str]) -> str:
    if kind is Step and key in fields_dict(Automation) and key not in ("url", "name"):
        return "; it belongs at the top of the file, before the first [[steps]]"
    return did_you_mean(key, known) or f"; the keys are {', '.join(known)}"


def _word(value: object, kind: Any) -> str:
    words = get_args(kind)
    word = fold_key(value)
    if word not in words:
        raise AnchorError(f"{value!r} is not known{did_you_mean(word, words) or '; use one of ' + ', '.join(words)}")
    return word


def _count(value: object, _: object) -> int:
    with suppress(ValueError):
        if (number := int(str(value))) >= 0:
            return number
    raise AnchorError(f"expected a whole number, not {value!r}")


def _nth(value: object, _: object) -> int:
    with suppress(ValueError):
        if number := int(str(value)):
            return number
    raise AnchorError(f"expected a position from 1, or -1 for the last, not {value!r}")


def _texts(value: object, _: object) -> tuple[str, ...]:
    return tuple(map(as_text, _listed(value)))


def _listed(value: object) -> Sequence[object]:
    return value if isinstance(value, list | tuple) else [value]


def _defaults(value: object, _: object) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise AnchorError('expected a table, such as { country = "Brazil" }')
    return {str(name): as_text(default) for name, default in value.items()}


def _make_converter() -> Converter:
    converter = Converter()
    hooks: dict[object, Any] = {
        str: lambda value, _: as_text(value),
        bool: lambda value, _: is_yes(as_text(value)),
        int: _count,
        tuple[str, ...]: _texts,
        Mapping[str, str]: _defaults,
        str | int | None: lambda value, _: value if type(value) is int else as_text(value),
        str | tuple[str, ...] | None: (
            lambda value, kind: _texts(value, kind) if isinstance(value, list | tuple) else as_text(value)
        ),
        tuple[Expect, ...]: lambda value, _: tuple(structure(each, Expect) for each in _listed(value)),
    }
    converter.register_structure_hook_func(lambda kind: get_origin(kind) is get_origin(Action), _word)
    for kind, hook in hooks.items():
        if isinstance(kind, type) or type(None) in get_args(kind):
            converter.register_structure_hook(kind, hook)
        else:
            converter.register_structure_hook_func(partial(eq, kind), hook)
    for table in (Expect, Step, Automation):
        _register_table(converter, table)
    return converter


def _register_table(converter: Converter, kind: type) -> None:
    own: dict[str, Any] = {"nth": override(struct_hook=_nth), "steps": override(struct_hook=_nodes)}
    from_dict: Any = make_dict_structure_fn(
        kind, converter, **{key: own[key] for key in own.keys() & fields_dict(kind)}
    )

    def hook(data: object, _: object) -> object:
        made = from_dict(_known_keys(data, kind), kind)
        return settle_step(made) if kind is Step else made

    converter.register_structure_hook(kind, hook)


_converter = _make_converter()
