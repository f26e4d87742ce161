"""Reads and writes the TOML file of an automation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w
from attrs import evolve, fields

from anchor.automation.params import check_secrets
from anchor.automation.schema import fold_key, structure
from anchor.automation.soundness import check_flow, first_use_of_format_2
from anchor.automation.steps import FORMAT, Automation, Branch, Expect, Loop, Node, Step
from anchor.automation.text_files import read_toml, replacing, shortened
from anchor.core.errors import AnchorError

# Real automations have tens of steps.
MAX_STEPS = 2_000
MAX_NESTING = 8
_LISTS_OF_STEPS = ("then", "else", "steps")


def load_automation(path: str | Path) -> Automation:
    """Read an automation file. Anything wrong with it raises one `AnchorError`."""
    path = Path(path)
    # A price written as 10.50 is to be typed as 10.50.
    table = read_toml(path, parse_float=lambda written: written.replace("_", ""))
    return evolve(parse_automation(table, str(path)), path=path)


def load_setup(automation: Automation) -> Automation | None:
    """The automation that `setup` names, relative to this one's file."""
    if not automation.setup:
        return None
    return load_automation((automation.path.parent if automation.path else Path()) / automation.setup)


def parse_automation(mapping: Mapping[str, Any], source: str = "the automation") -> Automation:
    """Make an automation from data with the keys of the file. `source` names it in messages."""
    try:
        if isinstance(mapping, Mapping):
            _check_outline({fold_key(key): value for key, value in mapping.items()})
        automation = structure(mapping, Automation)
        if not automation.steps:
            raise AnchorError("there are no steps; begin each with [[steps]]")
        if "format" not in map(fold_key, mapping):
            automation = in_its_format(automation)
        check_flow(automation)
    except AnchorError as error:
        raise AnchorError(f"{source}: {shortened(str(error))}") from None
    check_secrets(automation, source)
    return automation


def parse_step(mapping: Mapping[str, Any]) -> Step:
    return structure(mapping, Step)


def step_to_dict(step: Node) -> dict[str, Any]:
    """The keys that the step, the branch or the loop sets, as in the file."""
    if isinstance(step, Branch):
        otherwise = {"else": list(map(step_to_dict, step.otherwise))} if step.otherwise else {}
        return {"if": _set_keys(step.question)["expect"], "then": list(map(step_to_dict, step.then)), **otherwise}
    if isinstance(step, Loop):
        return {"for_each": step.over, "as": step.item, "steps": list(map(step_to_dict, step.steps))}
    return _set_keys(step)


def dump_automation(automation: Automation) -> str:
    """The text of the file, with each step as one short block."""
    automation = in_its_format(automation)
    head = {"format": automation.format, **_set_keys(evolve(automation, steps=(), path=None))}
    blocks = [_lines(head), *(f"[[steps]]\n{_lines(step_to_dict(step))}" for step in automation.steps)]
    return "\n".join(blocks)


def save_automation(automation: Automation, path: str | Path, overwrite: bool = False) -> None:
    path = Path(path)
    if path.exists() and not overwrite:
        raise AnchorError(f"{path}: the file already exists; choose another name")
    with replacing(path) as file:
        file.write(dump_automation(automation))


def in_its_format(automation: Automation) -> Automation:
    return evolve(automation, format=2) if first_use_of_format_2(automation.steps) else automation


def _check_outline(table: Mapping[str, Any]) -> None:
    """A newer file may have keys that this release does not know, so its format is looked at first."""
    written = str(table.get("format", FORMAT))
    if written.isdecimal() and int(written) > FORMAT:
        raise AnchorError(f"format: {written} is newer than this release reads ({FORMAT}); upgrade anchor-web")
    if written not in ("1", "2"):
        raise AnchorError(f"format: expected 1 or 2, not {written!r}")
    steps = table.get("steps", ())
    if isinstance(steps, str) or not isinstance(steps, Sequence):
        raise AnchorError("steps: expected a list; begin each step with [[steps]], in double brackets")
    count = 0
    for _ in range(MAX_NESTING + 1):
        if (count := count + len(steps)) > MAX_STEPS:
            raise AnchorError(f"steps: {count:,} are more than the limit of {MAX_STEPS:,}")
        tables = (each for each in steps if isinstance(each, Mapping))
        inner = [value for each in tables for key, value in each.items() if fold_key(key) in _LISTS_OF_STEPS]
        steps = [step for each in inner for step in (each if isinstance(each, list | tuple) else [each])]
    if steps:
        raise AnchorError(f"steps: branches and loops are nested deeper than the limit of {MAX_NESTING}")


def _set_keys(holder: Automation | Step | Expect) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for field in fields(type(holder)):
        value = getattr(holder, field.name)
        if value in (field.default, {}):
            continue
        if field.name in ("expect", "skip_if"):
            tables = [_set_keys(expect) for expect in value]
            value = tables[0] if len(tables) == 1 else tables
        table[field.name] = list(value) if isinstance(value, tuple) else value
    return table


def _lines(table: Mapping[str, Any]) -> str:
    return "".join(f"{_pair(key, value)}\n" for key, value in table.items())


def _pair(key: str, value: object, indent: str = "") -> str:
    start = tomli_w.dumps({key: 0}).removesuffix("0\n")
    if key in _LISTS_OF_STEPS and isinstance(value, list) and value:
        return f"{start}[\n" + "".join(f"{indent}  {_inline(each, indent + '  ')},\n" for each in value) + f"{indent}]"
    return start + _inline(value)


def _inline(value: object, indent: str = "") -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pair(key, item, indent) for key, item in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"_": value}).removeprefix("_ = ").removesuffix("\n")
