"""What each action needs and takes, and the short forms that a step may be written in."""

from __future__ import annotations

import re

from attrs import evolve

from anchor.automation.outline import COLUMN_OF_ITEM
from anchor.automation.params import is_yes, placeholders
from anchor.automation.steps import ON_TABS, Expect, Step
from anchor.core.errors import AnchorError

_NEEDS_VALUE = {
    "goto": "the address",
    "fill": "the text to type",
    "select": "the option",
    "press": "the key",
    "upload": "the file to send",
    "drag": "what the target is to be dropped on",
    **dict.fromkeys(ON_TABS, "the tab's number, from 1 in the order of opening"),
}
_NEEDS_NO_TARGET = ("goto", "press", "expect", *ON_TABS)
_TAKEN_BY = {
    "value": (*_NEEDS_VALUE, "check", "download"),
    "if_empty": (*_NEEDS_VALUE, "check", "download"),
    "output": ("extract", "download"),
    "read": ("extract",),
    "attribute": ("extract",),
    "pattern": ("extract",),
    "overwrite": ("download",),
    "modifiers": ("click", "double_click", "right_click"),
    "totp": ("fill",),
}
_MODIFIERS = {
    "control": "Control", "ctrl": "Control", "shift": "Shift", "alt": "Alt", "option": "Alt", "meta": "Meta",
    "cmd": "Meta", "command": "Meta", "controlormeta": "ControlOrMeta",
}  # fmt: skip
_CONDITIONS = ("text", "no_text", "visible", "absent", "value", "checked", "count", "cell", "url")


def settle_step(step: Step) -> Step:
    """The step in its full form. One that cannot be carried out as written is refused."""
    step = _expand(step)
    _check_keys(step)
    _check_reading(step)
    for key in ("expect", "skip_if"):
        for expect in getattr(step, key):
            if problem := _expect_problem(expect, step):
                raise AnchorError(f"{key}: {problem}")
    return step


def check_condition(condition: tuple[Expect, ...]) -> None:
    for expect in condition or (Expect(),):
        if problem := _expect_problem(expect, Step(action="expect")):
            raise AnchorError(problem)


def _modifier(written: str) -> str:
    if (key := _MODIFIERS.get(written.strip().casefold())) is None:
        raise AnchorError(f"modifiers: {written!r} is not one of {', '.join(dict.fromkeys(_MODIFIERS.values()))}")
    return key


def _expand(step: Step) -> Step:
    step = evolve(step, modifiers=tuple(dict.fromkeys(map(_modifier, step.modifiers))))
    for key in ("target", "within", "role", "selector"):
        if not (getattr(step, key) or "").strip():
            step = evolve(step, **{key: None})  # type: ignore[arg-type]
    if isinstance(step.value, tuple) and step.action not in ("select", "upload"):
        raise AnchorError(f"value: only select and upload take a list, not {step.action}")
    if step.value == "" and step.action not in ("fill", "select"):
        step = evolve(step, value=None)
    value = step.value if isinstance(step.value, str) else None
    if step.action == "goto" and value is None:
        return evolve(step, target=None, value=step.target)
    if step.action == "check" and value and not (placeholders(value) or COLUMN_OF_ITEM.search(value)):
        return evolve(step, value="yes" if is_yes(value) else "no")
    if step.action == "extract":
        return evolve(step, value=None, output=step.output or value or step.target or step.read)
    if step.nth and (step.action in ("goto", "expect") or not (_points(step) or step.read == "table")):
        raise AnchorError("nth says which of several controls to act on, and this step acts on none")
    if step.action == "expect" and (value or (step.target and not step.expect)):
        return Step(action="expect", expect=(_shorthand(step, value), *step.expect), skip_if=step.skip_if)
    return step


def _shorthand(step: Step, value: str | None) -> Expect:
    about = Expect(within=step.within, role=step.role, selector=step.selector)
    if value is None:
        return evolve(about, visible=step.target)
    return evolve(about, target=step.target, value=value) if _points(step) else evolve(about, text=value)


def _points(holder: Step | Expect) -> bool:
    return bool(holder.target or holder.selector or holder.role)


def _check_keys(step: Step) -> None:
    action = step.action
    if action in _NEEDS_VALUE and step.value in (None, ()):
        raise AnchorError(f"{action} needs a value: {_NEEDS_VALUE[action]}")
    if action not in _NEEDS_NO_TARGET and not _points(step) and step.read not in ("table", "url"):
        raise AnchorError(f"{action} needs a target: what a person would call the control")
    if action == "goto" and (_points(step) or step.within):
        raise AnchorError("goto takes only its address, in value; to follow a link, use click")
    if action in ON_TABS and (_points(step) or step.within or not re.fullmatch(r"[1-9][0-9]{0,3}", str(step.value))):
        raise AnchorError(f"{action} takes only {_NEEDS_VALUE[action]}, in value")
    if (action, step.value) == ("close_tab", "1"):
        raise AnchorError("the first tab is the run's own, and cannot be closed")
    if action == "expect" and not step.expect:
        raise AnchorError('expect needs something to check, such as expect = { text = "Saved" }')
    if action == "extract" and not step.output:
        raise AnchorError("extract needs an output: the name for what it reads")
    if step.outcome and not step.expect:
        raise AnchorError("outcome needs an expect that says how the refusal shows")
    for key, actions in _TAKEN_BY.items():
        if getattr(step, key) not in (None, False, ()) and action not in actions:
            raise AnchorError(f"{action} takes no {key}; that is for {', '.join(actions)}")


def _check_reading(step: Step) -> None:
    if step.read == "url" and (_points(step) or step.within or step.attribute):
        raise AnchorError('read = "url" reads the address of the page, and takes no target; for a link, use attribute')
    if step.pattern is None:
        return
    if step.read == "table":
        raise AnchorError("pattern is for a text or a list, not a table")
    try:
        groups = re.compile(step.pattern).groups
    except (re.error, OverflowError, RecursionError) as error:
        raise AnchorError(f"pattern: not a regular expression: {error}") from None
    if not groups:
        raise AnchorError(r"pattern: put the part that is wanted in a group, as in '#(\d+)'")


def _expect_problem(expect: Expect, step: Step) -> str | None:
    conditions = [key for key in _CONDITIONS if getattr(expect, key) is not None]
    if not conditions:
        return f"there is nothing to check; give one of {', '.join(_CONDITIONS)}"
    for key in conditions:
        if key in ("value", "checked", "count") and not (_points(expect) or _points(step)):
            return f"{key} needs a target, a role or a selector"
        if key in ("text", "no_text", "visible", "absent", "url") and not getattr(expect, key).strip():
            return f"{key} is empty, so it checks nothing"
    if len({expect.cell is None, expect.row is None, expect.column is None}) > 1:
        return "cell, row and column go together"
    if isinstance(expect.row, int) and expect.row < 1:
        return "rows are counted from 1"
    return None
