"""Reduces gestures to the steps that the person meant."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from anchor.authoring.recorder.gestures import Gesture

_ENTRIES = ("fill", "select", "check", "uncheck", "upload")
_FIELDS = ("textbox", "combobox")
_LEAVES_FIELD = ("Tab", "Shift+Tab")


def condense(gestures: Sequence[Gesture]) -> tuple[list[Gesture], list[str]]:
    """The gestures to keep, and notes on what was left out that a person might miss."""
    kept: list[Gesture] = []
    notes: list[str] = []
    for position, gesture in enumerate(gestures):
        later = gestures[position + 1 :]
        if _was_corrected(gesture, later):
            notes.append("an attempt that was refused, and then corrected, was left out")
            for earlier in takewhile(lambda each: not (each.work or each.effect.navigates), reversed(kept)):
                earlier.is_retried = True
        elif _only_breaks_line(kept, gesture, later):
            pass
        elif _only_moves_focus(gesture, later[0] if later else None):
            _keep_blur(kept, gesture)
        elif not (_fold_option(kept, gesture) or _fold_upload(kept, gesture) or _fold_entry(kept, gesture)):
            kept.append(gesture)
            continue
        if gesture not in kept:
            (kept[-1].notes if kept else notes).extend(gesture.notes)
    return kept, notes


def _was_corrected(gesture: Gesture, later: Sequence[Gesture]) -> bool:
    if gesture.action not in ("click", "press") or not gesture.was_refused:
        return False
    paths = {write.sent.path for write in gesture.work}
    return any(
        each.action in ("click", "press")
        and (paths & {write.sent.path for write in each.work} or (not paths and _same_form(gesture, each)))
        for each in later
    )


def _same_form(one: Gesture, other: Gesture) -> bool:
    if one.look is None or other.look is None or not (other.look.control.submit or other.values == ("Enter",)):
        return False
    return one.look.control.form == other.look.control.form


def _only_breaks_line(kept: Sequence[Gesture], gesture: Gesture, later: Sequence[Gesture]) -> bool:
    """In a text area Enter may add a line or send the text. The next value shows which it did."""

    def breaks(neighbours: Sequence[Gesture]) -> int:
        return sum(
            each.values[0].count("\n") for each in neighbours if each.action == "fill" and each.same_control(gesture)
        )

    is_enter = gesture.action == "press" and gesture.values == ("Enter",)
    return is_enter and not gesture.work and breaks(later[:1]) > breaks(kept[-1:])


def _only_moves_focus(gesture: Gesture, following: Gesture | None) -> bool:
    if gesture.action == "press":
        key = gesture.values[0]
        return key in _LEAVES_FIELD or not (gesture.has_effect or (gesture.restyled and key != "Enter"))
    if gesture.action == "right_click":
        return not (gesture.has_effect or _reveals(gesture, following))  # Only the browser's own menu came up.
    if gesture.action not in ("click", "double_click") or gesture.look is None or gesture.modifiers:
        return False
    if gesture.role in _FIELDS:
        opens_list = gesture.role == "combobox" and following is not None and following.action != "fill"
        return not (opens_list or gesture.effect.navigates or _reveals(gesture, following))
    if gesture.role == "text":
        # A click on the background has no name. It matters only if it leads somewhere.
        is_leaf = gesture.look.is_leaf
        return not (gesture.effect.navigates or (is_leaf and gesture.has_effect) or _reveals(gesture, following))
    return False


def _reveals(gesture: Gesture, following: Gesture | None) -> bool:
    """Whether the next gesture is on something that was not shown before, such as a day in a date picker."""
    if gesture.look is None or following is None or following.look is None or following.role == "text":
        return False
    wanted = following.look.control
    is_shown = any(c.key == wanted.key and not (c.hidden or c.covered) for c in gesture.look.snapshot.controls)
    return wanted.frame == gesture.look.control.frame and not is_shown


def _keep_blur(kept: list[Gesture], gesture: Gesture) -> None:
    """A field may save when it is left, and then leaving it is a step."""
    if kept and kept[-1].action == "fill" and (gesture.work or gesture.effect.storage):
        gesture.action, gesture.values, gesture.look = "press", ("Tab",), kept[-1].look
        kept.append(gesture)
    elif kept and gesture.work:
        kept[-1].writes += gesture.writes


def _fold_option(kept: list[Gesture], gesture: Gesture) -> bool:
    """Opening a list, perhaps typing to narrow it, and clicking an option are one `select`."""
    if gesture.action != "click" or gesture.look is None or gesture.role != "option":
        return False
    for size in (2, 1):
        opener, *search = kept[-size:] or [gesture]
        is_search = [each.action for each in search] in ([], ["fill"]) and not any(each.work for each in search)
        if opener.role == "combobox" and opener.action in ("click", "fill")[: 3 - size] and is_search:
            del kept[len(kept) - len(search) :]
            option = gesture.look.control
            opener.action, opener.values, opener.sent = "select", (option.label,), (option.label,)
            opener.writes += gesture.writes
            opener.effect = gesture.effect
            return True
    return False


def _fold_upload(kept: list[Gesture], gesture: Gesture) -> bool:
    """A button that opens the file chooser is the target of the upload."""
    if gesture.action != "upload" or not kept or not kept[-1].opens_chooser:
        return False
    gesture.look = kept[-1].look
    kept[-1] = gesture
    return True


def _fold_entry(kept: list[Gesture], gesture: Gesture) -> bool:
    """A value that was corrected before anything was sent keeps its place, and takes its last value."""
    if gesture.action not in _ENTRIES:
        return False
    is_in_reach = True
    for earlier in reversed(kept):
        if earlier.work or earlier.effect.navigates:
            break
        adds_option = gesture.action == "select" and bool(set(earlier.values) - set(gesture.values) & set(gesture.sent))
        is_same = earlier.action in _ENTRIES and earlier.same_control(gesture) and not adds_option
        if is_same and (is_in_reach or (earlier.is_retried and gesture.action == "fill")):
            earlier.action, earlier.values, earlier.sent = gesture.action, gesture.values, gesture.sent
            earlier.options, earlier.writes, earlier.effect = gesture.options, gesture.writes, gesture.effect
            earlier.is_password |= gesture.is_password
            return True
        # A click may have used the earlier value, and a choice may have shown the fields that came after it.
        is_in_reach &= gesture.action == "fill" and earlier.action in _ENTRIES
    return False
