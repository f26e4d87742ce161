"""A script has no variables, so it carries a figure as a person does: by copying and pasting."""

from __future__ import annotations

ScriptStep = tuple[str, str, str | None]


def copy(selector: str) -> tuple[ScriptStep, ...]:
    return (("double_click", selector, None), ("press", "", "ControlOrMeta+C"))


def paste(selector: str) -> ScriptStep:
    return ("press", selector, "ControlOrMeta+V")
