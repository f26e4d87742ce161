"""Lists the legal next moves of a task, each with how well the request's words speak for it."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from anchor.authoring.planner import forms
from anchor.authoring.planner.choices import NAMED
from anchor.authoring.planner.clicks import clicks
from anchor.authoring.planner.entries import entries, is_search_field, placings
from anchor.authoring.planner.state import DEED, FORM, GUESS, HINT, OPENER, PART, ROW, Move, State
from anchor.authoring.planner.view import name_of
from anchor.grounding.openers import next_page

_HIDDEN = 6  # The engine can reveal a hidden control, but one that is shown comes first.
_SHORT_LIST = 8


def legal_moves(state: State, *, may_ask: bool) -> list[Move]:
    """For a task that has entered nothing yet. `may_ask`: a model could place a value that words do not."""
    moves = [*_readings(state), *_forms(state, may_ask=may_ask), *_searches(state), *clicks(state)]
    # In "Send invoices to Ada" the field "Invoice email" explains the word, and the link "Invoices" is not needed.
    if any(state.task.noun in move.uses | move.explains for move in moves if move.score >= DEED and move.aim != "look"):
        moves = [move for move in moves if move.aim != "look" or move.score < FORM]
    if any(move.score <= GUESS for move in moves) and _is_the_place(state):
        moves = [move for move in moves if move.score > GUESS or not move.control.href]
    return [evolve(move, score=move.score - _HIDDEN * move.control.hidden) for move in moves]


def _is_the_place(state: State) -> bool:
    """Whether the task's verb, row or form is here. Then something is missing, and no guess will find it."""
    task, buttons = state.task, (each for each in state.view.in_reach if each.role == "button" and not each.hidden)
    has_row = task.noun is None and any(s.record and not s.hidden and s.text in state.names for s in state.view.scopes)
    if task.kind == "do" and (has_row or any(state.echo(name_of(each), [task.verb]).leads for each in buttons)):
        return True
    found = ((form, forms.fillings(state, form)) for form in forms.forms_of(state).values())
    return any(any(m.score >= NAMED for m in moves) and forms.is_meant(state, form, moves) for form, moves in found)


def _readings(state: State) -> Iterator[Move]:
    task = state.task
    if task.kind == "read":
        yield from (evolve(move, score=FORM) for move in forms.readings(state))
    elif task.kind in ("go", "search") and state.request.is_in(task.verb, "reading"):
        whole = (move for move in forms.readings(state) if not (state.left(move.uses) or state.spare(move.uses)))
        yield from (evolve(move, score=ROW) for move in whole)
    if task.kind == "read" and any(forms.is_to_be_read(state, figure) for figure in state.view.figures):
        # A list may choose whose figure is shown.
        for form in forms.forms_of(state).values():
            choices = entries(state, [field for field in form.fields if field.role in ("combobox", "radio")])
            yield from (evolve(move, score=OPENER) for move in choices[:1] if move.action != "fill")


def _forms(state: State, *, may_ask: bool) -> Iterator[Move]:
    """The first entry of each form that can take the whole task. Nothing is typed into any other."""
    task = state.task
    for form in forms.forms_of(state).values():
        moves = forms.fillings(state, form)
        then = state.after(*moves)
        named = {p for button in form.buttons if button.submit for p in state.echo(button.label).positions}
        guesses = [placings(then, form.fields, span) for span in then.left(named)] if may_ask else []
        can_guess = bool(guesses) and all(guesses) and then.figure is None
        if not moves and can_guess and state.moves:
            moves = [evolve(guesses[0][0], value=None, uses=frozenset())]
        score = FORM if then.is_covered(named) else PART if forms.may_grow(form, moves) else (GUESS + 1) * can_guess
        if moves and score and forms.is_meant(state, form, moves):
            is_a_gamble = task.kind == "create" and any(move.is_a_try for move in moves)
            is_unnamed = all(move.score < NAMED for move in moves) and not state.moves and task.noun is not None
            is_doubtful = (is_a_gamble or is_unnamed) and not state.is_at_its_noun
            words = frozenset(position for move in moves for position in move.uses)
            evidence = (task.verb in named) + len(words) / 10 + sum(move.score for move in moves) / 100
            score -= (FORM - PART) * (is_doubtful and score >= PART)
            yield evolve(moves[0], score=score + evidence, explains=words)


def _searches(state: State) -> Iterator[Move]:
    """A record that is not on the page may be on a later one of its list."""
    request, task, view = state.request, state.task, state.view
    names = [span for span in request.literals(state.unused()) if span.start != task.new_value]
    boxes = [each for each in view.in_reach if is_search_field(each) and not (each.hidden or each.disabled)]
    is_due = task.kind in ("do", "change", "read", "go") and (task.noun is None or state.is_at_its_noun)
    has_searched = any(move.action == "fill" for move in state.moves)
    if not (is_due and names and boxes) or has_searched or request.is_secret(names[0]):
        return
    if not any(scope.text == request.text(names[0]) and scope.record and not scope.hidden for scope in view.scopes):
        # A short list with no pager is most likely whole, and searching it is not worth even a POST that only reads.
        rows = len({each.record for each in view.in_reach if each.in_list})
        is_whole = 0 < rows < _SHORT_LIST and next_page(view.in_reach) is None
        move = Move(aim="look", action="fill", control=boxes[0], value=request.template(names[0]), score=HINT)
        yield evolve(move, is_plain=True, only_shows=True, is_a_try=is_whole)
