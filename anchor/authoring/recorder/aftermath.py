"""Adds to a gesture what the page reports after it."""

from __future__ import annotations

from typing import Any

from anchor.authoring.recorder.gestures import Gesture
from anchor.automation.lock import Effect
from anchor.grounding.memory import pattern
from anchor.verdict.evidence import Notice
from anchor.verdict.page import kind_of

Message = dict[str, Any]

CAUSE_SECONDS = 2.0
"""A read or a change in the page that comes later than this is not put down to the gesture."""


def take_choice(gesture: Gesture, message: Message) -> None:
    state = message["state"]
    gesture.values = tuple(message["labels"])
    gesture.sent = (*state.get("sent", ()), *state.get("labels", gesture.values))
    gesture.options = dict(zip(state.get("labels", ()), state.get("sent", ()), strict=False))


def amend(own: Gesture | None, gestures: list[Gesture], message: Message) -> None:
    """Add what became known after a gesture. `own` is the last one in the document that speaks."""
    kind, last = message["kind"], gestures[-1]
    if kind == "value" and own:
        state = message["state"]
        own.values, own.sent = (state["value"],), (state["value"], *state.get("sent", ()))
        own.is_password = message["is_password"]
    elif kind == "chosen" and message["labels"]:
        _fold_choice(gestures, message)
    elif kind == "replaced" and own and own.action == "drag":
        own.values = (message["onto"],)
    elif kind == "dialog":
        last.dialog = message["accepted"]
        if message["text"] == "prompt" and message["accepted"]:
            last.notes.append("the answer to the page's prompt cannot be saved; a run accepts the prompt as it is")
    elif kind == "chooser":
        last.opens_chooser = True
    elif kind == "double" and len(gestures) > 1 and gestures[-2].action == last.action == "click":
        first = gestures.pop(-2)
        last.action, last.look, last.began = "double_click", first.look, first.began
    elif kind == "effects":
        _add_effects(own, last, message)


def _fold_choice(gestures: list[Gesture], message: Message) -> None:
    """Opening a styled list, searching it and picking from it are one step."""
    key = message["document"], message["node"]
    for position in reversed(range(len(gestures))):
        opener = gestures[position]
        if opener.action == "click" and opener.look and opener.look.control.key == key:
            del gestures[position + 1 :]
            opener.action = "select"
            take_choice(opener, message)
            return


def _add_effects(own: Gesture | None, last: Gesture, message: Message) -> None:
    seen = message["effects"]
    shows_error = any(kind_of(Notice(**notice)) == "errors" for notice in seen["notices"])
    if seen["fresh"]:
        last.shows_error |= shows_error and last.effect.navigates
    elif own is not None:
        is_prompt = message["began"] - own.began < CAUSE_SECONDS
        own.restyled |= seen["style"]
        own.invalid |= bool(seen["invalid"])
        own.effect = Effect(
            navigates=own.effect.navigates or message["url"] != own.url,
            opens_tab=own.effect.opens_tab,
            changes_content=own.effect.changes_content or (is_prompt and seen["content"]),
            storage=tuple(sorted(set(map(pattern, seen["storage"])))) if is_prompt else own.effect.storage,
        )
