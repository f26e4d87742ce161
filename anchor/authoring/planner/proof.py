"""After the deed: the question that the page may ask, and the trace that the deed must have left."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from anchor.authoring.planner.state import Move, State
from anchor.authoring.planner.tasks import COMMITS
from anchor.authoring.planner.vetting import HARMFUL, adds_words, is_asked_for
from anchor.authoring.planner.view import View, form_of, is_pressed, means, name_of
from anchor.authoring.planner.vocabulary import begins_with, label_senses
from anchor.browser.failures import Stop
from anchor.grounding.control import Control
from anchor.language import lexicon
from anchor.language.likeness import consequences, qualifiers

_NAMED_IN_ERRORS = 8


@frozen(kw_only=True)
class Trace:
    """What the engine saw of the last step."""

    has_stored: bool = False
    """A write was accepted, or the browser's storage changed."""
    only_frames: bool = False
    """All that it sent went by a channel that the page uses for any click."""
    carried_values: bool = False
    is_thanked: bool = False
    question: str | None = None


def what_follows(state: State, before: View, trace: Trace) -> Move | None:
    """The move that confirms the deed, or None if the deed has its proof. Raise `Stop` if it has neither."""
    move, view = state.moves[-1], state.view
    is_a_deed = state.request.is_in(state.task.verb, "pressing") and (
        consequences(move.control.label) or move.control.submit
    )
    if trace.is_thanked or (state.task.kind in ("go", "search") and not is_a_deed and trace.question is None):
        return None
    fresh = view.brought(before) or [each for each in view.dialog if move.action == "press"]
    ways = _confirmations(state, fresh)
    is_open = trace.question is not None or not trace.has_stored
    # Some pages send the click itself, and only then ask.
    has_sent_form = trace.carried_values and any(each.action == "fill" and each.aim == "enter" for each in state.moves)
    is_asked = bool(ways) and (is_open or (not has_sent_form and any(map(_refuses, fresh))))
    is_ours = is_asked and (is_open or _repeats_the_deed(state, ways[0].control))
    if is_ours and len(ways) == 1 and not warns_of_more(state, trace.question or "", move):
        return ways[0]
    buttons = [str(each) for each in fresh if is_pressed(each) and each.role != "clickable"]
    has_dialog = any(each in view.dialog for each in fresh) and (trace.only_frames or not trace.has_stored)
    if is_asked or (has_dialog and buttons):
        asked = (
            f"{move.control} led to {', '.join(buttons[:_NAMED_IN_ERRORS])}, and the request does not say how to go on"
        )
        raise Stop("write_unconfirmed" if trace.has_stored else "request_not_covered", asked, unknown=trace.has_stored)
    if not (trace.has_stored or _is_shown(state, before)):
        raise Stop("request_not_covered", f"{move.control} stored nothing, and nothing shows that the task is done")
    return None


def warns_of_more(state: State, question: str, move: Move) -> bool:
    """Whether a question speaks of a harm that the request has not asked for."""
    asked = state.request.tokens[state.task.verb].sense.effects | consequences(move.control.label)
    buttons = [each.label for each in state.view.controls if each.role in ("button", "link") and not each.covered]
    for said in (*state.names, *buttons):
        question = question.casefold().replace(said.casefold(), "")
    return bool(consequences(question) & HARMFUL - asked)


def _confirmations(state: State, fresh: Sequence[Control]) -> list[Move]:
    """The buttons that say yes to the deed that has just been asked for, and to nothing more."""
    task, view, found = state.task, state.view, dict[str, Move]()
    for button in (each for each in fresh if is_pressed(each) and not (each.hidden or each.disabled)):
        label = name_of(button)
        heard = state.echo(label, task.words)
        if state.has_ticked and qualifiers(label) == {"all"}:
            label = " ".join(word for word in label.split() if not qualifiers(word))  # All that were ticked.
        agrees = begins_with(label, "agreeing") or (task.verb in heard.positions and heard.leads)
        sends = view.dialog and consequences(label) & COMMITS and (button.submit or task.kind == "create")
        asks_for_more = not view.dialog and any(c.role == "textbox" and form_of(c) == form_of(button) for c in fresh)
        is_other = asks_for_more or _refuses(button) or button.role == "tab" or view.is_in_each_row(button)
        if (agrees or sends) and not is_other and is_asked_for(state, label):
            move = Move(
                aim="send", control=button, uses=heard.positions | {task.verb}, score=button.role != "clickable"
            )
            found.setdefault(label, move)
    return [move for move in found.values() if move.score == max(each.score for each in found.values())]


def _refuses(button: Control) -> bool:
    only_closes = means(button, "cancel", "close") and len(label_senses(name_of(button))) == 1
    return is_pressed(button) and (only_closes or begins_with(name_of(button), "refusing"))


def _repeats_the_deed(state: State, button: Control) -> bool:
    """Whether a question that follows a write is about the same deed, and not about a further one."""
    is_still_there = any(scope.text in state.names and not scope.hidden for scope in state.view.scopes)
    is_the_same = state.echo(name_of(button), [state.task.verb]).leads and not adds_words(state, name_of(button))
    return is_still_there and (is_the_same or lexicon.mentions(button.section, "reviews"))


def _is_shown(state: State, before: View) -> bool:
    """A page that keeps its records to itself: one has come or gone, the form has closed, a toggle has turned."""
    move, view, button = state.moves[-1], state.view, state.moves[-1].control
    opens_form = not button.submit and any(each.role == "textbox" for each in view.brought(before))
    if move.action == "check" or button.role == "clickable" or button.href or view.dialog or opens_form:
        return False
    then, now = ({s.text for s in each.scopes if s.record and not s.hidden} & {*state.names} for each in (before, view))
    shown = {each.key: each.label for each in view.controls if not each.hidden}
    fields = [each.control.key for each in state.moves if each.aim == "enter"]
    # A button that only the text beside it names may be the cross that closes the form.
    has_closed = bool(fields) and bool(button.name or move.action == "press") and shown.keys().isdisjoint(fields)
    return then != now or has_closed or shown.get(button.key, button.label) != button.label
