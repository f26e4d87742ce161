"""Decides whether a form is sent, and how."""

from __future__ import annotations

from attrs import evolve

from anchor.authoring.planner.coverage import COMMITS, echo, is_asked_for, positions_of, prohibitions
from anchor.authoring.planner.forms import Form, is_search_field
from anchor.authoring.planner.situation import Move, Situation, form_of, means, name_of
from anchor.grounding.control import Control
from anchor.language.likeness import consequences

_RETREATS = frozenset({"back", "cancel", "close", "clear", "forgot", "no"})


def sendings(situation: Situation, form: Form) -> list[Move]:
    """The best ways to send the form that the task allows; more than one means a tie."""
    request = situation.request
    words = [p for p in range(len(request.tokens)) if request.tokens[p].task in (situation.task, situation.task + 1)]
    words = [p for p in words if not request.is_negated(p)]
    sections = {field.section for field in form.fields if field.key in situation.touched}
    ranked: dict[Move, tuple[object, ...]] = {}
    for button in form.buttons:
        label = name_of(button)
        heard = echo(request, label, words)
        tasks = [situation.task, *(t for t in [situation.task + 1] if only_sends(situation, t, label))]
        named = any(request.verbs[task] in heard.positions for task in tasks)
        forward = button.submit or named or consequences(label) & COMMITS or means(button, "next", "search", "filter")
        retreats = means(button, *_RETREATS) and not (named and heard.leads)
        if not forward or retreats or not any(is_asked_for(request, label, task) for task in tasks):
            continue
        if button.key in situation.touched and not means(button, "next"):
            continue
        uses = {p for p in heard.positions if request.tokens[p].task in tasks}
        if not means(button, "next") or named:
            uses |= {request.verbs[task] for task in tasks}
        move = Move(
            action="click", control=button, uses=frozenset(uses), harmless=form.is_search and not consequences(label)
        )
        ranked[move] = (
            not button.hidden,
            button.submit,
            named,
            button.section in sections,
            heard.score,
            -heard.missing,
        )
    worded = [move.control for move in ranked if move.control.name]
    has_button = any(button.submit or means(button, "search", "filter") for button in worded)
    if not has_button and (enter := _enter(situation, form)):
        return [enter]
    return _best(ranked)


def may_be_sent(situation: Situation) -> bool:
    """Verbs such as "type" and "select" ask for no more than that, unless a later task goes on to send the form."""
    request = situation.request
    forbidden = any(request.tokens[p].sense.effects & COMMITS for p in prohibitions(request))
    return not (request.is_in(situation.verb, "entering") or forbidden)


def essential_fields(situation: Situation, button: Control) -> list[Control]:
    """The fields without one of which the click is pointless: a login's passwords, a payment's amounts."""
    shown = [
        field
        for field in situation.controls
        if field.role == "textbox" and form_of(field) == form_of(button) and not (field.hidden or field.disabled)
    ]
    if button.submit and means(button, "login"):
        return [field for field in shown if field.type == "password"]
    pays = button.submit and "pay" in consequences(button.label)
    return [field for field in shown if pays and means(field, "price")]


def only_sends(situation: Situation, task: int, label: str) -> bool:
    """Whether a task is no more than "and save"."""
    request = situation.request
    if task not in request.verbs or request.verbs[task] in situation.used:
        return False
    verb = request.verbs[task]
    if any(request.tokens[p].is_data for p in positions_of(request, task)):
        return False
    return bool(
        echo(request, label, [verb]).positions
        or (request.tokens[verb].sense.concepts & {"save", "submit"} and consequences(label) & COMMITS)
    )


def _enter(situation: Situation, form: Form) -> Move | None:
    """A search, or a form with no button at all, is sent with the key."""
    last = situation.moves[-1] if situation.moves else None
    if not last or last.action != "fill" or last.control.type == "textarea":
        return None
    has_no_button = last.control.form_node != 0 and not form.buttons
    searches = is_search_field(last.control)
    if not (searches or has_no_button):
        return None
    return evolve(last, action="press", value="Enter", uses=frozenset({situation.verb}), harmless=searches)


def _best(ranked: dict[Move, tuple[object, ...]]) -> list[Move]:
    top = max(ranked.values(), default=None)
    return list({name_of(move.control): move for move in ranked if ranked[move] == top}.values())
