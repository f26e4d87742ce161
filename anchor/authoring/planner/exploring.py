"""Looks for where a task can be done, best move first, and backs out of dead ends."""

from __future__ import annotations

import logging
from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import pairwise

from attrs import define, evolve

from anchor.authoring.planner.acting import Actor, Checkpoint, Withheld
from anchor.authoring.planner.moves import legal_moves
from anchor.authoring.planner.proposer import Proposer
from anchor.authoring.planner.state import GUESS, Move, State
from anchor.authoring.planner.view import means, name_of
from anchor.browser.failures import Stop

MOST_LOOKS = 20
"""For one task, dead ends included."""
_MOST_GUESSES_IN_A_ROW = 2
_DEAD_ENDS = frozenset({
    "target_not_found", "ambiguous_target", "verify_failed", "action_error", "unexpected_dialog", "navigation_failed",
    "write_blocked",
})  # fmt: skip

log = logging.getLogger(__name__)


@define
class _Fork:
    """A page on the way, with the moves that have not been tried from it."""

    state: State
    checkpoint: Checkpoint
    untried: list[Move]


class Explorer:
    def __init__(self, state: State, actor: Actor, proposer: Proposer) -> None:
        self.furthest = state
        """Where most of the task was explained, for the message if nothing is found."""
        self.reason: Stop | None = None
        """Why a move that the request's words spoke for came to nothing."""
        self._actor, self._proposer = actor, proposer
        self._tried: set[Hashable] = set()
        self._trail: list[_Fork] = []
        self._is_there = True
        """The browser shows the last fork's page."""

    def finds(self) -> Iterator[tuple[State, list[Move]]]:
        """Each move that enters, reads or sends something, followed by any that fit as well; the looks are made."""
        start, trail = self._actor.checkpoint(), self._trail
        self._arrive(self.furthest, patient=True)
        while trail and len(self._tried) < MOST_LOOKS:
            fork = trail[-1]
            fork.untried = [move for move in fork.untried if mark(move) not in self._tried]
            has_better = any(
                m.score > GUESS and mark(m) not in self._tried for each in trail[:-1] for m in each.untried
            )
            if not fork.untried or (has_better and fork.untried[0].score <= GUESS and fork.untried[0].control.href):
                trail.pop()
                self._is_there = False
                continue
            wanted = fork.untried.pop(0)
            self._tried.add(mark(wanted))
            move = wanted if self._is_there else self._return_to(wanted)
            if move and move.aim == "look":
                self._look(move)
            elif move:
                tied = [each for each in fork.untried if each.aim == move.aim == "send" and each.score == wanted.score]
                rivals = [each for each in tied if not (each.control.href and each.control.href == move.control.href)]
                yield evolve(fork.state, view=self._actor.view), [move, *rivals]
        self._actor.forget(start)
        if self._actor.may_reopen and self._actor.url != start.url:
            self._actor.reopen(start.url)

    def go_on_from(self, state: State) -> None:
        """The move that was found has come to nothing, and has left the page like this."""
        self._trail.pop()
        self.furthest = state
        self._arrive(state, patient=False)

    def _arrive(self, state: State, *, patient: bool) -> None:
        moves = self._moves(state)
        if patient and all(move.score <= GUESS for move in moves):
            # A late part of the page gets its time before any guess is made.
            moves = self._moves(state := self._actor.seen(state, clicked=bool(self._trail), late=True))
        moves = self._proposer.order(state, [move for move in moves if mark(move) not in self._tried])
        listed = "; ".join(f"{move.aim} {move.control} {move.score:.1f}" for move in moves)
        log.debug("moves: %s", self._actor.session.redactor.text(listed))
        self._trail.append(_Fork(state, self._actor.checkpoint(), moves))
        self._is_there = True
        self.furthest = max(self.furthest, state, key=lambda each: len(each.used))

    def _moves(self, state: State) -> list[Move]:
        moves = legal_moves(state, may_ask=self._proposer.can_guess)
        if not moves and state.view.dialog and not state.moves:
            # What an earlier task brought up may be only a notice.
            moves = legal_moves(evolve(state, view=evolve(state.view, dialog=())), may_ask=self._proposer.can_guess)
        # What was on offer before is tried from there, so that this page does not become part of the way to it.
        earlier = {mark(m) for fork in self._trail for m in fork.untried if m.aim == "look" and not m.control.hidden}
        moves = [move for move in moves if mark(move) not in earlier or not (move.control.href or move.score <= GUESS)]
        if sum(move.score <= GUESS for move in state.moves[-_MOST_GUESSES_IN_A_ROW:]) == _MOST_GUESSES_IN_A_ROW:
            moves = [move for move in moves if move.score > GUESS]
        return [move for move in moves if move.aim == "look" or move.within or not self._was_there_before(state, move)]

    def _was_there_before(self, state: State, move: Move) -> bool:
        """A button or form that the page had before a record was merely shown is not about that record."""
        chosen = next((fork for fork in reversed(self._trail) if not fork.state.has_record), None)
        if chosen is None or not state.has_record or state.has_ticked or move.aim == "read":
            return False
        if any(means(each.control, "edit") or each.control.role == "tab" for each in state.moves):
            return False
        return any(c.key == move.control.key and not (c.hidden or c.disabled) for c in chosen.state.view.controls)

    def _look(self, move: Move) -> None:
        fork, actor = self._trail[-1], self._actor
        try:
            try:
                actor.make(fork.state, move)
            except Withheld as withheld:
                actor.make(fork.state, self._with_channel(move, withheld))
        except Stop as stop:
            if not isinstance(stop, Withheld) and stop.code not in _DEAD_ENDS:
                raise
            self.reason, self._is_there = stop if move.score > GUESS else self.reason, False
            actor.forget(fork.checkpoint)
        else:
            self._arrive(actor.seen(fork.state.after(move), clicked=True), patient=move.score > GUESS)

    def _with_channel(self, move: Move, withheld: Withheld) -> Move:
        """The move once more, if what was withheld is only how this page draws itself. Loading it shows that."""
        actor = self._actor
        if not (move.only_shows and actor.may_reopen):
            raise withheld
        if move.control.href and actor.url != self._trail[-1].checkpoint.url:
            actor.reopen(actor.url)
        self._reopen()
        if not actor.opens_channel(withheld) or (again := self._found(self._trail[-1], move, anywhere=True)) is None:
            raise withheld
        return again

    def _return_to(self, move: Move) -> Move | None:
        """Back out of a dead end, by the least that brings the move within reach."""
        fork, actor = self._trail[-1], self._actor
        # A tick or a search would stay, and bear on what comes next.
        lingers = any(step.action != "click" for step in actor.steps[len(fork.checkpoint.steps) :])
        actor.forget(fork.checkpoint)
        actor.close_tabs(fork.checkpoint)
        has_moved = actor.url != fork.checkpoint.url
        for undo in () if lingers else (None, actor.go_back if has_moved else actor.escape):
            if undo:
                undo()
            actor.seen(fork.state)
            is_back = has_moved and actor.url == fork.checkpoint.url
            may_do = move.aim == "look" or is_back or (undo and not actor.may_reopen)
            if may_do and (again := self._found(fork, move, anywhere=is_back)):
                return again
        with suppress(Withheld):
            if actor.may_reopen:
                self._reopen()
                return self._found(fork, move, anywhere=True)
        return None

    def _reopen(self) -> None:
        """Load the page on which the search began, and make the trail's moves again."""
        actor, first = self._actor, self._trail[0]
        actor.forget(first.checkpoint)
        actor.reopen(first.checkpoint.url)
        actor.seen(first.state)
        for before, fork in pairwise(self._trail):
            if (move := self._found(before, fork.state.moves[-1], anywhere=True)) is None:
                raise Stop(
                    "target_not_found", f"{fork.state.moves[-1].control} is gone since the page was loaded again"
                )
            actor.make(before.state, move, again=True)
            actor.seen(fork.state, clicked=True)
            fork.checkpoint = actor.checkpoint()

    def _found(self, fork: _Fork, move: Move, *, anywhere: bool) -> Move | None:
        """The move on the page as it is now. Unless that is the fork's page, only the same link or control will do."""
        control = move.control
        if not anywhere:
            same = (c for c in self._actor.view.in_reach if c.key == control.key or (c.href and c.href == control.href))
            usable = (c for c in same if c.covered <= control.covered and c.hidden <= control.hidden)
            return next((evolve(move, control=c) for c in usable if name_of(c) == name_of(control)), None)
        for is_late in (False, True):
            state = self._actor.seen(fork.state, late=True) if is_late else evolve(fork.state, view=self._actor.view)
            for each in legal_moves(state, may_ask=self._proposer.can_guess):
                if mark(each) == mark(move):
                    return each
        return None


def mark(move: Move) -> Hashable:
    """What a move is known by after the page has been drawn anew."""
    control = move.control
    return move.aim, move.action, control.href or (control.role, name_of(control)), move.within, move.value
