"""Folds a recorder's clicks and keystrokes into the steps that a person would have written."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from anchor.authoring.importers.script import Found

_ENTERS = ("fill", "select", "upload")
_EDITING_KEY = re.compile(
    r"(Shift\+)?(.|Space|CapsLock|NumLock|Dead|Backspace|Delete|Home|End|ArrowLeft|ArrowRight)"
    r"|(Control|Meta|ControlOrMeta)\+(Shift\+)?([acvxzAZ]|Backspace|ArrowLeft|ArrowRight)"
)
_FIELD_ROLES = (None, "textbox", "searchbox", "spinbutton", "combobox")


def tidy(steps: Sequence[Found]) -> list[Found]:
    kept: list[Found] = []
    for found in steps:
        step = found.step
        if step.action in _ENTERS:
            _drop_preparations(kept, found)
        last = kept[-1] if kept else None
        if last and last.step.action in ("fill", "select") and _same_control(last, found) and _only_edits(found):
            continue
        if (
            last
            and step.action == "expect"
            and last.step.action in ("click", "double_click", "right_click", "press", "expect")
        ):
            kept[-1] = evolve(last, step=evolve(last.step, expect=last.step.expect + step.expect))
            continue
        while step.action == "double_click" and kept and kept[-1].step == evolve(step, action="click"):
            kept.pop()
        kept.append(found)
    return kept


def _same_control(one: Found, other: Found) -> bool:
    a, b = one.step, other.step
    is_alike = (a.target, a.within, a.selector, a.nth) == (b.target, b.within, b.selector, b.nth)
    is_alike &= one.clues == other.clues
    return is_alike and bool(a.target or a.selector or a.role)


def _only_edits(found: Found) -> bool:
    """A click into a field, or a key whose result the field's value holds."""
    step = found.step
    if step.expect or step.dialog or step.modifiers:
        return False
    if step.action == "press":
        return bool(_EDITING_KEY.fullmatch(str(step.value)))
    return step.action in ("click", "double_click") and step.role in _FIELD_ROLES


def _drop_preparations(kept: list[Found], entry: Found) -> None:
    """Take off the way to a field, and the typing in it that its last value replaces."""
    has_moved = False
    while kept and not (kept[-1].step.expect or kept[-1].step.dialog):
        earlier, step = kept[-1], kept[-1].step
        if step.action == "press" and step.value in ("Tab", "Shift+Tab"):
            # A Tab that leaves the focus where it is has done something, as when it ends one tag of several.
            is_needless, has_moved = has_moved or not _same_control(earlier, entry), True
        elif step.action == "press" and not (step.target or step.selector or step.role):
            # Before the focus came to this field, the key worked another control, as Space ticks a box.
            is_needless = _only_edits(earlier) and not has_moved
        else:
            is_retyped = step.action == entry.step.action == "fill"
            is_needless = _same_control(earlier, entry) and (_only_edits(earlier) or is_retyped)
            has_moved |= step.action in ("click", "double_click")
        if not is_needless:
            return
        kept.pop()
