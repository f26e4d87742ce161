"""Carries out a request's tasks: finds where each can be done, enters its values, sends them, and asks for proof."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import evolve

from anchor.authoring.planner import forms
from anchor.authoring.planner.acting import Actor
from anchor.authoring.planner.entries import placings
from anchor.authoring.planner.exploring import Explorer, mark
from anchor.authoring.planner.moves import legal_moves
from anchor.authoring.planner.proof import what_follows
from anchor.authoring.planner.proposer import Proposer
from anchor.authoring.planner.request import Request
from anchor.authoring.planner.state import Move, State
from anchor.authoring.planner.tasks import Task
from anchor.authoring.planner.view import form_of, is_pressed, name_of
from anchor.browser.failures import Stop
from anchor.grounding.control import Control

MOST_STEPS = 60
_MOST_SECTIONS = 3  # How many closed sections of a form are opened in search of a field.
_MOST_QUESTIONS = 2
_NAMED_IN_ERRORS = 8


class Walk:
    def __init__(self, request: Request, tasks: Sequence[Task], actor: Actor, proposer: Proposer) -> None:
        self.used: set[int] = set()
        self._request, self._tasks, self._actor, self._proposer = request, tasks, actor, proposer

    def carry_out(self) -> None:
        """Raise `Stop` unless all of the request gets done."""
        if not self._tasks:
            raise Stop("request_not_covered", "the request asks for nothing to be done")
        figure = None
        for task in self._tasks:
            state = self._actor.seen(State(request=self._request, task=task, view=self._actor.view, figure=figure))
            while not state.is_done:
                state = self._go_on(state) if state.entered and task.kind != "read" else self._begin(state)
            self.used |= {*state.used, task.verb}
            figure = state.figure if task.kind == "read" else None

    def _begin(self, state: State) -> State:
        if any(move.aim == "send" for move in state.moves) and state.is_covered():
            # A wizard's later page may ask for nothing.
            buttons = tuple(each for each in state.view.in_reach if is_pressed(each) and not (each.href or each.hidden))
            if len(onward := forms.sendings(state, forms.Form((), buttons))) == 1:
                return self._make(state, onward[0])
        explorer = Explorer(state, self._actor, self._proposer)
        for there, moves in explorer.finds():
            if len(moves) > 1:
                raise _ambiguous(moves)
            if (now := self._make(there, moves[0])).lacking == there.lacking:
                return now
            explorer.go_on_from(now)
        reason = explorer.reason
        raise Stop(reason.code, reason.message) if reason else _nothing_fits(explorer.furthest)

    def _go_on(self, state: State) -> State:
        """Enter the rest into the form that has been begun, and send it if the task asks for that."""
        last, task = state.entered[-1], state.task
        form = forms.forms_of(state).get(form_of(last.control), forms.Form((), ()))
        moves, ways = forms.fillings(state, form) if form.fields else [], forms.sendings(state, form)
        # A hidden field may be on a wizard's later page.
        if moves and not (moves[0].control.hidden and any(not way.uses for way in ways)):
            return self._make(state, moves[0])
        if not ways and not state.is_covered():
            return self._place_the_rest(state, form)
        if (is_sent := forms.is_to_be_sent(state, ways)) is None:
            verb = state.quoted([range(task.verb, task.verb + 1)])
            raise Stop("request_not_covered", f'it is not clear whether {verb} asks to send the form; add "and save"')
        has_stored = self._actor.trace().has_stored
        has_typed = any(each.action == "fill" for each in state.entered)
        is_a_switch = not has_typed and not any(button.submit for button in form.buttons)
        saves_itself = (has_stored and (not has_typed or len(state.entered) == 1)) or (
            is_a_switch and task.kind == "change" and task.closing is None
        )
        if state.is_covered() and (not is_sent or (not ways and saves_itself)):
            self._actor.may_reopen &= is_sent and has_stored
            return state.after(evolve(last, aim="send", uses=frozenset({task.verb})))
        if not ways:
            offered = _listed(form.buttons) or "no button"
            raise Stop("target_not_found", f"the form has {offered}, and the request asks for none of that")
        if (way := ways[0] if len(ways) == 1 else self._proposer.sender(state, ways)) is None:
            raise _ambiguous(ways)
        return self._make(state, way)

    def _place_the_rest(self, state: State, form: forms.Form) -> State:
        """A field may come late, or be in a closed section. Or it is there, in words that only a model knows."""
        now, left = self._actor.seen(state, late=True), state.left()
        if len(now.view.controls) > len(state.view.controls):
            return now
        if left and (move := self._proposer.field_for(now, left[0], placings(now, form.fields, left[0]))):
            return self._make(now, move)
        opened = [mark(move) for move in state.moves if move.aim == "look" and not move.uses]
        for move in legal_moves(now, may_ask=False) if len(opened) < _MOST_SECTIONS else ():
            stays = move.aim == "look" and move.action == "click" and move.is_plain and not move.control.href
            if stays and mark(move) not in opened:
                self._actor.make(now, move)
                return self._actor.seen(now.after(evolve(move, uses=frozenset())))
        raise _not_placed(state, form)

    def _make(self, state: State, move: Move) -> State:
        """Make a move that is not taken back, unless it was only a try."""
        actor, before = self._actor, self._actor.checkpoint()
        if len(actor.steps) >= MOST_STEPS:
            raise Stop("request_not_covered", f"the request was not done after {MOST_STEPS} steps")
        if move.action == "fill" and move.value is None:
            return self._place_the_rest(state, forms.forms_of(state)[form_of(move.control)])
        for group in forms.essential_fields(state, move) if move.aim == "send" else ():
            if not any(actor.value_of(field).strip("" if field.required else "0.,") for field in group):
                raise Stop("request_not_covered", f"the request gives nothing for {group[0]}, so the form was not sent")
        try:
            actor.make(state, move)
        except Stop as stop:
            came_to_nothing = move.is_a_try and stop.code in ("option_not_found", "verify_failed", "action_error")
            if not came_to_nothing or (move.aim == "send" and actor.trace().has_stored):
                raise
            actor.forget(before)
            if move.aim == "enter":
                actor.close_list(move.control)
                return actor.seen(evolve(state, lacking=state.lacking | {(name_of(move.control), move.value)}))
        now = actor.seen(state.after(move), clicked=move.aim == "send")
        return self._prove(state, now) if now.is_done and move.aim == "send" else now

    def _prove(self, before: State, state: State) -> State:
        actor = self._actor
        for _ in range(_MOST_QUESTIONS + 1):
            if (answer := what_follows(state, before.view, actor.trace())) is None:
                actor.may_reopen &= actor.trace().has_stored or state.task.kind in ("go", "search")
                return state
            actor.make(state, answer)
            before, state = state, actor.seen(state.after(answer), clicked=True)
        raise Stop("request_not_covered", "the page goes on asking, and the request does not say how to go on")


def _listed(controls: Iterable[Control]) -> str:
    return ", ".join(list(dict.fromkeys(map(str, controls)))[:_NAMED_IN_ERRORS])


def _ambiguous(moves: Sequence[Move]) -> Stop:
    named = _listed(move.control for move in moves)
    return Stop("ambiguous_target", f"{len(moves)} controls fit equally well ({named}); name the row or the control")


def _not_placed(state: State, form: forms.Form) -> Stop:
    fault = f"nothing on the page takes {state.quoted(state.left())}, so the form was not sent"
    return Stop("request_not_covered", f"{fault}. It has {_listed(form.fields)}. Quote a value of several words")


def _nothing_fits(state: State) -> Stop:
    for form in forms.forms_of(state).values():
        if (
            (moves := forms.fillings(state, form))
            and forms.is_meant(state, form, moves)
            and not state.after(*moves).is_covered()
        ):
            return _not_placed(state.after(*moves), form)
    words = [position for position in state.task.words if state.request.says(position)]
    shown = (each for each in sorted(state.view.in_reach, key=lambda each: bool(each.href)) if not each.hidden)
    task, offered = state.quoted([range(words[0], words[-1] + 1)]), _listed(shown) or "no controls"
    return Stop("target_not_found", f"nothing on the page does {task}; it has {offered}. Use the page's own words")
