"""Writes a step once, for a task's plan, its script and its allowed elements."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import field, frozen

ScriptLine = Sequence[Any]
FRAME_SEPARATOR = " >>> "
_ACTS_ON_NOTHING = ("goto", "expect")


@frozen
class Move:
    step: Mapping[str, Any]
    css: str
    """The control's selector before the page changed."""
    detour: Sequence[str] = field(default=(), kw_only=True)
    """What a careful person clicks first, once the page has changed."""
    changed_css: str | None = field(default=None, kw_only=True)
    """The control's selector on the changed page, if it differs."""

    def line(self, css: str | None = None) -> ScriptLine:
        options = [{"dialog": self.step["dialog"]}] if "dialog" in self.step else []
        return [self.step["action"], css or self.css, self.step.get("value"), *options]

    def careful_lines(self) -> list[ScriptLine]:
        return [*(["click", css, None] for css in self.detour), self.line(self.changed_css)]


def move(action: str, target: str, css: str, value: str | None = None, **keys: Any) -> Move:
    """`keys` are further keys of the step, such as `within` and `expect`."""
    step = {"action": action, "target": target, "value": value, **keys}
    return Move({key: given for key, given in step.items() if given is not None}, css)


def selectors_of(script: Sequence[ScriptLine]) -> list[str]:
    """List the elements that a script acts on, each as its own frame knows it."""
    acted_on = (css for action, css, *_ in script if not action.startswith(_ACTS_ON_NOTHING))
    return list(dict.fromkeys(css.split(FRAME_SEPARATOR)[-1] for css in acted_on))
