"""Reads and writes the TOML file of an automation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w
from attrs import evolve, fields

from anchor.automation.params import check_secrets
from anchor.automation.schema import fold_key, structure
from anchor.automation.steps import FORMAT, Automation, Expect, Step
from anchor.automation.text_files import read_toml, replacing, shortened
from anchor.core.errors import AnchorError

# Real automations have tens of steps.
MAX_STEPS = 2_000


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
    except AnchorError as error:
        raise AnchorError(f"{source}: {shortened(str(error))}") from None
    check_secrets(automation, source)
    return automation


def parse_step(mapping: Mapping[str, Any]) -> Step:
    return structure(mapping, Step)


def step_to_dict(step: Step) -> dict[str, Any]:
    """The keys that the step sets, as `parse_step` takes them."""
    return _set_keys(step)


def dump_automation(automation: Automation) -> str:
    """The text of the file, with each step as one short block."""
    head = {"format": automation.format, **_set_keys(evolve(automation, steps=(), path=None))}
    blocks = [_lines(head), *(f"[[steps]]\n{_lines(step_to_dict(step))}" for step in automation.steps)]
    return "\n".join(blocks)


def save_automation(automation: Automation, path: str | Path, overwrite: bool = False) -> None:
    path = Path(path)
    if path.exists() and not overwrite:
        raise AnchorError(f"{path}: the file already exists; choose another name")
    with replacing(path) as file:
        file.write(dump_automation(automation))


def _check_outline(table: Mapping[str, Any]) -> None:
    """A newer file may have keys that this release does not know, so its format is looked at first."""
    written = str(table.get("format", FORMAT))
    if written.isdecimal() and int(written) > FORMAT:
        raise AnchorError(f"format: {written} is newer than this release reads ({FORMAT}); upgrade anchor-web")
    if written != str(FORMAT):
        raise AnchorError(f"format: expected {FORMAT}, not {written!r}")
    steps = table.get("steps", ())
    if isinstance(steps, str) or not isinstance(steps, Sequence):
        raise AnchorError("steps: expected a list; begin each step with [[steps]], in double brackets")
    if len(steps) > MAX_STEPS:
        raise AnchorError(f"steps: {len(steps):,} are more than the limit of {MAX_STEPS:,}")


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


def _pair(key: str, value: object) -> str:
    return tomli_w.dumps({key: 0}).removesuffix("0\n") + _inline(value)


def _inline(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pair(key, item) for key, item in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"_": value}).removeprefix("_ = ").removesuffix("\n")
