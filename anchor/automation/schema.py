"""Turns the tables of a file into steps and automations, and names the place of the first bad key."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from operator import eq
from typing import Any, TypeVar, get_args, get_origin

from attrs import fields_dict
from cattrs import BaseValidationError, Converter
from cattrs.errors import AttributeValidationNote, IterableValidationNote
from cattrs.gen import make_dict_structure_fn

from anchor.automation.params import as_text, did_you_mean, is_yes
from anchor.automation.rules import settle_step
from anchor.automation.steps import Action, Automation, Expect, Step
from anchor.core.errors import AnchorError

Table = TypeVar("Table", Automation, Step, Expect)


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
                places[-1] = f"step {int(note.index) + 1}" if places[-1] == "steps" else f"{places[-1]}.{note.index}"
    return ": ".join([*places, str(error)])


def _known_keys(data: object, kind: type) -> dict[str, Any]:
    known = [name for name in fields_dict(kind) if name != "path"]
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
    if kind is Step and "action" not in table:
        raise AnchorError("the key 'action' is missing")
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
    from_dict: Any = make_dict_structure_fn(kind, converter)

    def hook(data: object, _: object) -> object:
        made = from_dict(_known_keys(data, kind), kind)
        return settle_step(made) if kind is Step else made

    converter.register_structure_hook(kind, hook)


_converter = _make_converter()
