"""A recovery task as data, and its steps. Each step has a role, a target and a postcondition."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve, field, frozen

from benchmark.moves import Move, ScriptLine, move


@frozen
class Scenario:
    id: str
    page: str
    request: str
    moves: Sequence[Move]
    records: Mapping[str, Any]
    """What the application's store holds under each key when the task was done exactly once."""
    decoys: Sequence[str] = ()
    params: Mapping[str, str] = field(factory=dict)
    secrets: Sequence[str] = ()

    def script(self) -> list[ScriptLine]:
        return [*(each.line() for each in self.moves), self._closing_assertion()]

    def careful_script(self) -> list[ScriptLine]:
        """What a person who sees each change would do."""
        return [*(line for each in self.moves for line in each.careful_lines()), self._closing_assertion()]

    def _closing_assertion(self) -> ScriptLine:
        expected = self.moves[-1].step["expect"]
        return ["expect_text", "main", expected.get("text") or expected["cell"]]


def fill(target: str, css: str, value: str, role: str = "textbox") -> Move:
    return move("fill", target, css, value, role=role, expect={"value": value})


def select(target: str, css: str, option: str) -> Move:
    return move("select", target, css, option, role="combobox", expect={"value": option})


def check(target: str, css: str, role: str = "checkbox") -> Move:
    return move("check", target, css, role=role, expect={"checked": True})


def uncheck(target: str, css: str) -> Move:
    return move("uncheck", target, css, role="checkbox", expect={"checked": False})


def click(target: str, css: str, then: str | Mapping[str, Any], role: str = "button", **keys: str) -> Move:
    """`then` is the postcondition, or just the text that it expects."""
    return move("click", target, css, role=role, expect={"text": then} if isinstance(then, str) else then, **keys)


def changed(original: Move, *, to: str | None = None, behind: str | None = None) -> Move:
    """Note where the control has gone, and the button that clears what covers it."""
    return evolve(original, changed_css=to, detour=[behind] if behind else [])
