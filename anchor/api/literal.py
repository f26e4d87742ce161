"""Makes a step from the arguments of a call, whose texts are literal and never templates."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from attrs import asdict, field, frozen

from anchor.automation.params import as_text
from anchor.automation.schema import structure
from anchor.automation.steps import Expect, Step
from anchor.core.errors import AnchorError


def _name(name: str) -> str:
    if not (isinstance(name, str) and re.fullmatch(r"[^\W\d]\w*", name)):
        raise AnchorError(f"Param: {name!r} is not a name; use letters, digits and _, as in Param('member', 'Ada')")
    return name


def _text(value: object) -> str:
    return as_text(value)


@frozen
class Param:
    """A text that names a record and differs from run to run. The lock keeps its name, and not its value."""

    name: str = field(converter=_name)
    value: str = field(converter=_text)

    def __str__(self) -> str:
        return self.value


Text = str | Param
Conditions = Text | Expect | Mapping[str, object]


class StepOptions(TypedDict, total=False):
    """What any step may be given, as in an automation file. A text alone as `expect` is a text to be shown."""

    within: Text
    role: str
    selector: str
    nth: int
    modifiers: Sequence[str]
    dialog: Literal["accept", "dismiss"]
    expect: Conditions | Sequence[Conditions]
    outcome: Literal["rejected"]


def literal_step(
    action: str, options: Mapping[str, object], keys: Mapping[str, object], output: str | None = None
) -> tuple[Step, dict[str, str]]:
    """The step, and the values of its parameters."""
    params: dict[str, str] = {}

    def written(value: object) -> object:
        if isinstance(value, Param):
            if params.setdefault(value.name, value.value) != value.value:
                raise AnchorError(f"the parameter {value.name!r} has two values in one step")
            return f"{{{value.name}}}"
        if isinstance(value, Expect):
            return written(asdict(value))
        if isinstance(value, Mapping):
            return {key: written(inner) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return [written(inner) for inner in value]
        if value is None or isinstance(value, bool | int):
            return value
        return as_text(value).replace("{", "{{").replace("}", "}}")

    try:
        if unknown := set(options) - set(StepOptions.__annotations__):
            raise AnchorError(
                f"there is no option {min(unknown)!r}; there are {', '.join(StepOptions.__annotations__)}"
            )
        table = {**options, **keys, "action": action}
        table["expect"] = _conditions(table.get("expect"))
        as_given = {"output": output, "pattern": table.pop("pattern", None)}
        return structure({**{key: written(value) for key, value in table.items()}, **as_given}, Step), params
    except AnchorError as error:
        raise AnchorError(f"{action}: {error}") from None


def _conditions(given: object) -> list[object]:
    listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
    return [{"text": each} if isinstance(each, str | Param) else each for each in listed]
