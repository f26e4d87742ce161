"""What a click brought up: a dialog to go on in, or a question to confirm."""

from __future__ import annotations

from collections.abc import Sequence

from anchor.authoring.planner.coverage import COMMITS, echo, is_asked_for, positions_of
from anchor.authoring.planner.sending import only_sends
from anchor.authoring.planner.situation import Move, Situation, Stuck, is_pressed, means, name_of
from anchor.authoring.planner.vocabulary import begins_with, label_senses
from anchor.grounding.control import Control, Snapshot
from anchor.language.likeness import consequences


def dialog_opened(before: Snapshot, now: Snapshot) -> tuple[Control, ...]:
    """The controls of a dialog that is in front now and was not before. A new page's own banner is not one."""
    shown_before = {control.key for control in before.controls if not control.hidden}
    documents = {control.frame for control in before.controls}
    is_modal = any(control.covered for control in now.controls)
    front = [
        control
        for control in now.controls
        if (control.dialog or is_modal) and not (control.hidden or control.covered) and control.key not in shown_before
    ]
    if not documents & {control.frame for control in now.controls}:
        return ()
    forms = {(control.frame, control.form_node) for control in front if control.form_node}
    return tuple(c for c in now.controls if c in front or (c.hidden and (c.frame, c.form_node) in forms))


def follow_up(situation: Situation, before: Snapshot) -> Move | Stuck | None:
    """After a click that seemed to finish a task and wrote nothing: is the page still waiting for something?"""
    last = situation.moves[-1].control
    is_still_there = any(control.key == last.key and not control.hidden for control in situation.snapshot.controls)
    fresh = [
        c
        for c in situation.dialog
        if c.key not in situation.touched
        and not (last.dialog and is_still_there and c.form_node == last.form_node != 0)
    ]
    if not fresh and not is_still_there and not last.submit and not last.dialog:
        known = {control.label for control in before.controls if not control.hidden}
        fresh = [
            c
            for c in situation.controls
            if not c.hidden and (c.label not in known or (c.submit and c.label == last.label))
        ]
    buttons = [control for control in fresh if is_pressed(control) and not control.hidden]
    ways = [move for button in buttons if (move := _confirmation(situation, button))]
    asks_for_values = any(
        control.role in ("textbox", "combobox") and control.form_node in {b.form_node for b in buttons}
        for control in fresh
    )
    if len(ways) == 1 and (situation.dialog or not asks_for_values):
        return ways[0]
    if waiting := [way.control for way in ways] or [button for button in buttons if _waits(situation, button)]:
        named = ", ".join(map(str, waiting))
        return Stuck("request_not_covered", f"{last} led to {named}, and the request does not say how to go on")
    return None


def _confirmation(situation: Situation, button: Control) -> Move | None:
    request, label = situation.request, name_of(button)
    heard = echo(request, label, positions_of(request, situation.task))
    only_closes = means(button, "cancel", "close") and len(label_senses(label)) == 1
    agrees = begins_with(label, "agreeing") or (situation.verb in heard.positions and heard.leads)
    sends_dialog = bool(situation.dialog) and button.submit and bool(consequences(label) & COMMITS)
    if only_closes or begins_with(label, "refusing") or not (agrees or sends_dialog):
        return None
    if not is_asked_for(request, label, situation.task):
        return None
    also = {request.verbs[situation.task + 1]} if only_sends(situation, situation.task + 1, label) else set()
    return Move(action="click", control=button, uses=heard.positions | also)


def _waits(situation: Situation, button: Control) -> bool:
    if situation.dialog:
        return bool(consequences(button.label)) or button.submit
    return button.submit and bool(situation.moves[-1].control.href)


def still_open(dialog: Sequence[Control], now: Snapshot) -> tuple[Control, ...]:
    """The dialog as it is now, with whatever has appeared in it."""
    keys = {control.key for control in dialog}
    front = [control for control in now.controls if not (control.hidden or control.covered)]
    if not any(control.key in keys for control in front):
        return ()
    forms = {(control.frame, control.form_node) for control in dialog if control.form_node}
    return tuple(c for c in now.controls if c.key in keys or (c.frame, c.form_node) in forms)
