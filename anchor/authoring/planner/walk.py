"""Carries out a request's tasks: looks for where each can be done, backs out of dead ends, and does it."""

from __future__ import annotations

import logging
from collections.abc import Hashable, Sequence
from contextlib import suppress

from attrs import define, evolve

from anchor.authoring.planner import forms
from anchor.authoring.planner.acting import Actor, Checkpoint, Withheld, warns_of_more
from anchor.authoring.planner.entries import open_fields, placings, takes_an_amount
from anchor.authoring.planner.moves import GUESS, confirmations, legal_moves, refuses, repeats_the_deed
from anchor.authoring.planner.proposer import Proposer
from anchor.authoring.planner.request import Request
from anchor.authoring.planner.state import Move, State
from anchor.authoring.planner.tasks import Task
from anchor.authoring.planner.view import View, form_of, is_pressed, means, name_of, observe
from anchor.browser.driver import complete
from anchor.browser.failures import Stop
from anchor.language.likeness import consequences
from anchor.verdict.evidence import PATIENCE_SECONDS

MOST_STEPS = 60
MOST_LOOKS = 20
"""For one task, dead ends included."""
_MOST_GUESSES_IN_A_ROW = 2
_MOST_CONFIRMATIONS = 2
_NAMED_IN_ERRORS = 8
_DEAD_ENDS = frozenset({"target_not_found", "ambiguous_target", "verify_failed", "action_error", "unexpected_dialog", "option_not_found", "navigation_failed", "write_blocked"})  # fmt: skip

log = logging.getLogger(__name__)


@define
class _Fork:
    """A page on the way, with the moves that have not been tried from it."""

    state: State
    checkpoint: Checkpoint
    untried: list[Move]


class Walk:
    def __init__(self, request: Request, tasks: Sequence[Task], actor: Actor, proposer: Proposer) -> None:
        self.used: set[int] = set()
        self._request, self._tasks, self._actor, self._proposer = request, tasks, actor, proposer
        self._session = actor.session
        self._view = View()
        self._may_reopen = True
        """False once something is in the page alone, and loading it anew would lose that."""

    def carry_out(self) -> None:
        """Raise `Stop` unless all of the request gets done."""
        if not self._tasks:
            raise Stop("request_not_covered", "the request asks for nothing to be done")
        figure = None
        for task in self._tasks:
            state = self._seen(State(request=self._request, task=task, view=self._view, figure=figure))
            while not self._is_done(state):
                state = self._go_on(state) if state.entered and task.kind != "read" else self._explore(state)
            self.used |= {*state.used, task.verb}
            figure = state.figure if task.kind == "read" else None

    def _is_done(self, state: State) -> bool:
        if not state.moves or state.left():
            return False
        last = state.moves[-1]
        is_read = last.aim == "read" and state.task.kind in ("read", "go", "search")
        return is_read or (last.aim == "send" and state.task.verb in last.uses and state.figure is None)

    def _seen(self, state: State, *, clicked: bool = False) -> State:
        rows = [self._request.text(span) for span in self._request.literals(state.task.words)]
        rows *= state.task.kind in ("read", "change", "go", "search")
        self._view = complete(observe(self._session.tab, list(state.mentions), rows, self._view, clicked=clicked))
        return evolve(state, view=self._view)

    def _explore(self, state: State) -> State:
        """Search, best move first, for a move that enters, reads or sends something, and make it."""
        trail, tried, reason = [self._fork(state, [], patient=True)], set[Hashable](), None
        deepest, is_there = state, True
        while trail and len(tried) < MOST_LOOKS:
            fork = trail[-1]
            fork.untried = [move for move in fork.untried if _mark(move) not in tried]
            has_better = any(
                move.score > GUESS and _mark(move) not in tried for each in trail[:-1] for move in each.untried
            )
            if not fork.untried or (has_better and fork.untried[0].score <= GUESS and fork.untried[0].control.href):
                trail.pop()
                is_there = False
                continue
            wanted = fork.untried.pop(0)
            move = wanted if is_there else self._return_to(trail, wanted)
            tried.add(_mark(wanted))
            if move is None:
                continue
            if move.aim != "look":
                self._refuse_a_tie(move, fork.untried)
                now = self._make(evolve(fork.state, view=self._view), move)
                if now.lacking == fork.state.lacking:
                    return now
                trail[-1], is_there = self._fork(now, trail[:-1]), True
                continue
            try:
                now = self._look(trail, move)
            except Stop as stop:
                if not isinstance(stop, Withheld) and stop.code not in _DEAD_ENDS:
                    raise
                reason, is_there = stop if move.score > GUESS else reason, False
                self._actor.forget(fork.checkpoint)
            else:
                trail.append(self._fork(now, trail, patient=move.score > GUESS))
                deepest, is_there = now if len(now.used) > len(deepest.used) else deepest, True
        self._actor.forget(self._start)
        raise Stop(reason.code, reason.message) if reason else _nothing_fits(deepest)

    def _fork(self, state: State, trail: Sequence[_Fork], *, patient: bool = False) -> _Fork:
        if not trail:
            self._start = self._actor.checkpoint()
        moves = self._moves(state, trail)
        if patient and all(move.score <= GUESS for move in moves):
            # A late part of the page gets its time before any guess is made.
            complete(self._session.tab.pause(PATIENCE_SECONDS))
            moves = self._moves(state := self._seen(state, clicked=bool(trail)), trail)
        ordered = self._proposer.order(state, moves)
        log.debug(
            "moves: %s",
            self._session.redactor.text("; ".join(f"{m.aim} {m.control} {m.score:.1f}" for m in ordered[:8])),
        )
        return _Fork(state, self._actor.checkpoint(), ordered)

    def _moves(self, state: State, trail: Sequence[_Fork]) -> list[Move]:
        moves = legal_moves(state, may_ask=self._proposer.can_guess)
        if not moves and state.view.dialog and not state.moves:
            # What an earlier task brought up may be only a notice.
            moves = legal_moves(evolve(state, view=evolve(state.view, dialog=())), may_ask=self._proposer.can_guess)
        if any(move.aim == "send" for move in state.moves) and not any(move.aim == "enter" for move in moves):
            # A wizard's later page may ask for nothing.
            buttons = tuple(each for each in state.view.in_reach if is_pressed(each) and not (each.href or each.hidden))
            onward = forms.sendings(state, forms.Form((), buttons))
            return onward if len(onward) == 1 else []
        # What was on offer before is tried from there, so that this page does not become part of the way to it.
        earlier = {
            _mark(move) for fork in trail for move in fork.untried if move.aim == "look" and not move.control.hidden
        }
        guesses = sum(move.score <= GUESS for move in state.moves[-_MOST_GUESSES_IN_A_ROW:])
        is_lost = guesses == _MOST_GUESSES_IN_A_ROW
        return [
            m
            for m in moves
            if not (_mark(m) in earlier and (m.control.href or m.score <= GUESS)) and (m.score > GUESS or not is_lost)
        ]

    def _look(self, trail: Sequence[_Fork], move: Move) -> State:
        fork = trail[-1]
        try:
            self._actor.make(fork.state, move)
        except Withheld as withheld:
            if not (move.only_shows and self._may_reopen):
                raise
            # Loading a page shows which calls it makes by itself, and undoes what the withheld one has left half done.
            if move.control.href and self._session.tab.page.url != fork.checkpoint.url:
                self._actor.reopen(self._session.tab.page.url)
            self._reopen(trail)
            if (
                not self._actor.opens_channel(withheld)
                or (again := self._found_again(fork, move, anywhere=True)) is None
            ):
                raise
            self._actor.make(fork.state, again)
        return self._seen(fork.state.after(move), clicked=True)

    def _return_to(self, trail: Sequence[_Fork], move: Move) -> Move | None:
        """Back out of a dead end, by the least that brings the move within reach."""
        fork, actor = trail[-1], self._actor
        taken = actor.steps[len(fork.checkpoint.steps) :]
        actor.forget(fork.checkpoint)
        actor.close_tabs(fork.checkpoint)
        # A tick, a search or a chosen record would stay, and bear on what comes next.
        lingers = any(step.action != "click" for step in taken)
        has_moved = self._session.tab.page.url != fork.checkpoint.url
        for undo in () if lingers and self._may_reopen else (None, actor.go_back if has_moved else actor.escape):
            if undo:
                undo()
            self._seen(fork.state)
            is_back = self._session.tab.page.url == fork.checkpoint.url and has_moved and undo is not None
            if (move.aim == "look" or is_back) and (again := self._found_again(fork, move, anywhere=is_back)):
                return again
        if not self._may_reopen:
            return None if lingers else self._found_again(fork, move, anywhere=False)
        with suppress(Withheld):
            self._reopen(trail)
            return self._found_again(fork, move, anywhere=True)
        return None

    def _reopen(self, trail: Sequence[_Fork]) -> None:
        """Load the page on which the search began, and make the trail's moves again."""
        self._actor.forget(trail[0].checkpoint)
        self._actor.reopen(trail[0].checkpoint.url)
        self._seen(trail[0].state)
        for before, fork in zip(trail, trail[1:], strict=False):
            if (move := self._found_again(before, fork.state.moves[-1], anywhere=True)) is None:
                raise Stop(
                    "target_not_found", f"{fork.state.moves[-1].control} is gone since the page was loaded again"
                )
            self._actor.make(before.state, move, again=True)
            self._seen(fork.state, clicked=True)
            fork.checkpoint = self._actor.checkpoint()

    def _found_again(self, fork: _Fork, move: Move, *, anywhere: bool) -> Move | None:
        """On what may be another page, only the same link or the very same control will do."""
        for is_late in (False, True)[: 1 + anywhere]:
            if is_late:
                complete(self._session.tab.pause(PATIENCE_SECONDS))
                self._seen(fork.state)
            if not anywhere and move.score <= GUESS:
                alike = [
                    c
                    for c in self._view.in_reach
                    if c.key == move.control.key or (c.href and c.href == move.control.href)
                ]
                return next((evolve(move, control=c) for c in alike if not (c.covered or c.hidden)), None)
            for each in legal_moves(evolve(fork.state, view=self._view), may_ask=self._proposer.can_guess):
                is_same = anywhere or each.control.key == move.control.key or each.control.href
                if _mark(each) == _mark(move) and is_same and each.control.covered <= move.control.covered:
                    return each
        return None

    def _refuse_a_tie(self, move: Move, others: Sequence[Move]) -> None:
        tied = [each for each in others if each.aim == move.aim == "send" and each.score == move.score]
        if rivals := [each for each in tied if not (each.control.href and each.control.href == move.control.href)]:
            raise _ambiguous([move, *rivals])

    def _go_on(self, state: State) -> State:
        """Enter the rest into the form that has been begun, and send it if the task asks for that."""
        last = state.entered[-1]
        form = forms.forms_of(state).get(form_of(last.control), forms.Form((), ()))
        moves, ways = forms.fillings(state, form) if form.fields else [], forms.sendings(state, form)
        turns_page = [way for way in ways if not way.uses]
        # A hidden field may be on a wizard's later page.
        if moves and not (moves[0].control.hidden and turns_page):
            return self._make(state, moves[0])
        if not ways and not state.is_covered():
            return self._place_the_rest(state, form)
        is_sent = forms.is_to_be_sent(state, ways)
        if is_sent is None:
            verb = state.quoted([range(state.task.verb, state.task.verb + 1)])
            raise Stop("request_not_covered", f'it is not clear whether {verb} asks to send the form; add "and save"')
        is_a_switch = all(move.action != "fill" for move in state.entered) and not any(
            each.submit for each in form.buttons
        )
        saved_itself = self._has_stored() or (
            is_a_switch and state.task.kind == "change" and state.task.closing is None
        )
        if state.is_covered() and (not is_sent or (not ways and saved_itself)):
            self._may_reopen &= is_sent and self._has_stored()
            return state.after(evolve(last, aim="send", uses=frozenset({state.task.verb})))
        if not ways:
            offered = ", ".join(str(button) for button in form.buttons[:_NAMED_IN_ERRORS]) or "no button"
            raise Stop("target_not_found", f"the form has {offered}, and the request asks for none of that")
        if (way := ways[0] if len(ways) == 1 else self._proposer.sender(state, ways)) is None:
            raise _ambiguous(ways)
        return self._make(state, way)

    def _place_the_rest(self, state: State, form: forms.Form) -> State:
        left = state.left()
        if left and (move := self._proposer.field_for(state, left[0], placings(state, form.fields, left[0]))):
            return self._make(state, move)
        complete(self._session.tab.pause(PATIENCE_SECONDS))
        now = self._seen(state)
        if len(now.view.controls) != len(state.view.controls):
            return now
        for move in legal_moves(now, may_ask=False):
            if (
                move.aim == "look"
                and move.is_plain
                and not move.control.href
                and move.control.role != "checkbox"
                and move.action == "click"
                and all(_mark(move) != _mark(each) for each in state.moves)
            ):
                if sum(each.aim == "look" for each in state.moves[state.moves.index(state.entered[0]) :]) < 3:
                    self._actor.make(now, move)
                    return self._seen(now.after(evolve(move, uses=frozenset())))
        fields = ", ".join(str(field) for field in form.fields[:_NAMED_IN_ERRORS])
        raise Stop(
            "request_not_covered",
            f"nothing on the page takes {state.quoted(left)}, so the form was not sent. It has {fields}",
        )

    def _make(self, state: State, move: Move) -> State:
        """Make a move that is not taken back."""
        if len(self._actor.steps) >= MOST_STEPS:
            raise Stop("request_not_covered", f"the request was not done after {MOST_STEPS} steps")
        if move.aim == "enter" and move.value is None and move.action == "fill":
            return self._place_the_rest(state, forms.forms_of(state)[form_of(move.control)])
        if move.aim == "send" and not move.is_plain:
            self._require_essentials(state, move)
        before = self._actor.checkpoint()
        try:
            self._actor.make(state, move)
        except Stop as stop:
            came_to_nothing = stop.code in ("option_not_found", "verify_failed", "action_error") and move.is_a_try
            if not came_to_nothing or (move.aim == "send" and self._actor.written(len(before.steps) + 1)):
                raise
            self._actor.forget(before)
            if move.aim == "enter":
                self._actor.close_list(move.control)
                return self._seen(evolve(state, lacking=state.lacking | {(name_of(move.control), move.value)}))
        now = self._seen(state.after(move), clicked=move.aim == "send")
        return self._prove(now, state.view) if self._is_done(now) and move.aim == "send" else now

    def _require_essentials(self, state: State, move: Move) -> None:
        """A login is not sent without its password, nor an amount left out that the request may have described."""
        button, task = move.control, state.task
        fields = [each for each in state.view.in_reach if each.role == "textbox" and form_of(each) == form_of(button)]
        fields = [each for each in fields if not (each.hidden or each.disabled)] * bool(button.submit or state.entered)
        describes = any(
            p != task.noun and not state.is_topic(p) and p > (task.noun or 0) for p in state.spare(move.uses)
        )
        needs_an_amount = "pay" in consequences(button.label) or (describes and task.kind in ("create", "do"))
        is_a_login = means(button, "login") and task.kind == "login"
        needed = [
            each
            for each in fields
            if (each.type == "password" if is_a_login else needs_an_amount and takes_an_amount(each))
        ]
        values = (str(complete(self._session.tab.on(each.key, "readValue"))["value"]) for each in needed)
        if needed and open_fields(state, needed) == needed and not any(value.strip("0.,") for value in values):
            raise Stop("request_not_covered", f"the request gives nothing for {needed[0]}, so the form was not sent")

    def _has_stored(self) -> bool:
        effect = self._session.progress.steps[-1].effect if self._session.progress.steps else None
        return bool(self._actor.written() or (effect and effect.storage))

    def _prove(self, state: State, before: View) -> State:
        """Answer the page's question, if it asks one. Then the deed must have left a trace."""
        for _ in range(_MOST_CONFIRMATIONS + 1):
            move, record = state.moves[-1], self._session.progress.steps[-1]
            is_pressed_by_name = state.request.is_in(state.task.verb, "pressing")
            only_shows = (
                move.is_plain
                or not is_pressed_by_name
                or not (consequences(name_of(move.control)) or move.control.submit)
            )
            if state.task.kind in ("go", "search") and only_shows and not record.open_question:
                return state
            fresh = state.view.brought(before) or [each for each in state.view.dialog if move.action == "press"]
            is_thanked = bool(record.effect and record.effect.announces)
            ways = [] if is_thanked else confirmations(state, fresh)
            is_open = record.open_question is not None or not self._has_stored()
            # Some pages send the click itself, and only then ask.
            may_be_open = not any(e.around.has_typed_value(e.sent) for e in self._actor.written()) or not any(
                m.action == "fill" for m in state.moves
            )
            is_asked = bool(ways) and (is_open or (may_be_open and any(map(refuses, fresh))))
            is_ours = is_asked and (is_open or repeats_the_deed(state, ways[0].control))
            if not is_ours or len(ways) > 1 or warns_of_more(state, record.open_question or "", move):
                break
            before = state.view
            self._actor.make(state, ways[0])
            state = self._seen(state.after(evolve(ways[0], uses=ways[0].uses | {state.task.verb})), clicked=True)
        has_stored = self._has_stored()
        is_waiting = is_asked or (
            bool(state.view.dialog)
            and all(e.sent.kind == "socket" for e in self._actor.written())
            and state.view.dialog != before.dialog
            and not (record.effect and record.effect.storage)
        )
        if is_thanked or (not is_waiting and (has_stored or _shows_the_deed(state, before))):
            self._may_reopen &= has_stored
            return state
        if is_waiting and (buttons := [str(each) for each in fresh if is_pressed(each) and each.role != "clickable"]):
            asked = f"{move.control} led to {', '.join(buttons[:_NAMED_IN_ERRORS])}, and the request does not say how to go on"
            raise Stop("write_unconfirmed", asked, unknown=True) if has_stored else Stop("request_not_covered", asked)
        raise Stop("request_not_covered", f"{move.control} stored nothing, and nothing shows that the task is done")


def _shows_the_deed(state: State, before: View) -> bool:
    """A page that keeps its records to itself: the button has gone or changed, or the new record is shown."""
    move, view = state.moves[-1], state.view
    if (
        move.control.role == "clickable"
        or move.control.href
        or any(each.role == "textbox" and each.form_node for each in view.brought(before) if not move.control.submit)
    ):
        return False
    is_gone = not any(
        (c.key, c.label, c.disabled) == (move.control.key, move.control.label, False) and not c.hidden
        for c in view.controls
    )
    typed = {state.request.text(span) for span in state.request.literals(state.task.words)}
    is_shown = any(
        scope.text in typed and scope.record and not scope.hidden
        for scope in view.scopes
        if scope.text not in {s.text for s in before.scopes}
    )
    return is_gone or is_shown or move.action == "check"


def _mark(move: Move) -> Hashable:
    """What a move is known by after the page has been drawn anew."""
    control = move.control
    return move.aim, move.action, control.href or (control.role, name_of(control)), move.within, move.value


def _ambiguous(moves: Sequence[Move]) -> Stop:
    named = ", ".join(dict.fromkeys(str(move.control) for move in moves[:_NAMED_IN_ERRORS]))
    return Stop("ambiguous_target", f"{len(moves)} controls fit equally well ({named}); name the row or the control")


def _nothing_fits(state: State) -> Stop:
    for form in forms.forms_of(state).values():
        if (moves := forms.fillings(state, form)) and forms.is_meant(state, form, moves):
            fields = ", ".join(str(field) for field in form.fields[:_NAMED_IN_ERRORS])
            left = state.quoted(state.after(*moves).left())
            return Stop(
                "request_not_covered", f"nothing on the page takes {left}, so the form was not sent. It has {fields}"
            )
    words = [position for position in state.task.words if state.request.says(position)]
    shown = dict.fromkeys(str(c) for c in sorted(state.view.in_reach, key=lambda c: bool(c.href)) if not c.hidden)
    offered = ", ".join(list(shown)[:_NAMED_IN_ERRORS]) or "no controls"
    task = state.quoted([range(words[0], words[-1] + 1)])
    return Stop("target_not_found", f"nothing on the page does {task}; it has {offered}. Use the page's own words")
