"""Picks the next step of a task, or says why there is none."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import evolve, frozen

from anchor.authoring.planner import values
from anchor.authoring.planner.adviser import CONTROL, FIELD, Adviser
from anchor.authoring.planner.choices import tick
from anchor.authoring.planner.clicks import Click, clicks, tied_with_best
from anchor.authoring.planner.coverage import echo, leftovers, positions_of, quoted
from anchor.authoring.planner.forms import (
    Form,
    entries,
    forms_of,
    is_meant,
    names_button,
    open_fields,
    unchosen_options,
)
from anchor.authoring.planner.sending import may_be_sent, sendings
from anchor.authoring.planner.situation import Move, Situation, Stuck, form_of, is_pressed, means, name_of
from anchor.grounding.control import Control
from anchor.grounding.openers import expanders

MOST_LOOKS = 3  # How many closed sections one task may open in search of its controls.
_NAMED_IN_ERRORS = 8


@frozen
class Settled:
    """The task needs no more steps."""

    uses: frozenset[int]


def next_move(situation: Situation, adviser: Adviser) -> Move | Settled | Stuck:
    forms = forms_of(situation)
    if situation.open_form in forms:
        return _go_on_with(situation, forms[situation.open_form], adviser)
    if situation.open_form and not leftovers(situation.request, situation.used | {situation.verb}, situation.task):
        # The form went away with its last entry, as one does that sends itself.
        return Settled(frozenset({situation.verb}))
    found = clicks(situation)
    sure = found[0] if found and found[0].is_sure else None
    if filling := _best_form(situation, forms.values()):
        form, moves = filling
        elsewhere = sure and sure.has_verb and not _sends(sure.move.control, form)
        leads_there = sure and moves[0].control.hidden and _leads_to(sure.move, moves)
        if not leads_there and (not elsewhere or names_button(situation, form)):
            return moves[0]
    if sure:
        return _click_named(situation, tied_with_best(found), adviser)
    only_looks = situation.request.is_in(situation.verb, "going") or situation.verb_means("search", "filter")
    if not (only_looks or situation.verb in situation.used or all(move.is_look for move in situation.moves)):
        # A wizard's later page may ask for nothing.
        buttons = tuple(c for c in situation.controls if is_pressed(c) and not (c.href or c.hidden))
        if len(onward := sendings(situation, Form((), buttons))) == 1 and not _fault(situation, onward[0]):
            return onward[0]
    if situation.dialog and (move := _placed_by_model(situation, forms.values(), adviser)):
        return move
    return _look_further(situation) or _click_by_model(situation, found, adviser) or _nothing_fits(situation)


def left_after(situation: Situation, move: Move) -> list[range]:
    return leftovers(situation.request, situation.used | move.uses, situation.task)


def _leads_to(click: Move, entering: Sequence[Move]) -> bool:
    """Whether a link that the request names, in words that the form does not need, may be what shows the form."""
    return click.harmless and not click.control.hidden and not any(click.uses & move.uses for move in entering)


def _sends(button: Control, form: Form) -> bool:
    return button in form.buttons and (button.submit or not any(other.submit for other in form.buttons))


def _best_form(situation: Situation, forms: Iterable[Form]) -> tuple[Form, list[Move]] | None:
    meant = [
        (form, moves) for form in forms if (moves := entries(situation, form)) and is_meant(situation, form, moves)
    ]

    def rank(filling: tuple[Form, list[Move]]) -> tuple[bool, int, int, bool]:
        form, moves = filling
        words = positions_of(situation.request, situation.task)
        unsaid = sum(echo(situation.request, name_of(move.control), words).missing for move in moves)
        return (
            names_button(situation, form),
            sum(len(move.uses) for move in moves),
            -unsaid,
            not moves[0].control.hidden,
        )

    return max(meant, key=rank, default=None)


def _go_on_with(situation: Situation, form: Form, adviser: Adviser) -> Move | Settled | Stuck:
    request, moves, ways = situation.request, entries(situation, form), sendings(situation, form)
    # A hidden field may be on a wizard's later page.
    if moves and not (moves[0].control.hidden and any(_turns_page(situation, way) for way in ways)):
        return moves[0]
    ending = ways[0] if ways else evolve(situation.moves[-1], uses=frozenset({situation.verb}))
    if fault := _fault(situation, ending):
        found = _placed_by_model(situation, [form], adviser, ending.uses) or _look_further(situation)
        return found or Stuck("request_not_covered", f"{fault}, so the form was not sent. It has {_fields(form)}")
    if spelt := [span for span in unchosen_options(situation, form) if not ending.uses.issuperset(span)]:
        return Stuck("ambiguous_target", f"{quoted(request, spelt)} is an option, but of which list is not clear")
    sent_by_next_task = request.verbs.get(situation.task + 1) in ending.uses
    has_sender = any(button.submit for button in form.buttons)
    if not sent_by_next_task and (not may_be_sent(situation) or not (ways or has_sender or _must_be_sent(situation))):
        return Settled(frozenset({situation.verb}))
    if len(ways) == 1:
        return ways[0]
    if not ways:
        offered = ", ".join(str(button) for button in form.buttons[:_NAMED_IN_ERRORS]) or "no button"
        return Stuck("target_not_found", f"the form has {offered}, and the request asks for none of that")
    chosen = adviser.pick(CONTROL, _task_text(situation), {name_of(way.control): way for way in ways})
    return chosen or _ambiguous(ways)


def _must_be_sent(situation: Situation) -> bool:
    """A switch may take effect by itself. Typed text, or a verb such as "create", needs something to send it."""
    typed = any(move.action == "fill" for move in situation.moves)
    return typed or bool(situation.request.tokens[situation.verb].sense.effects - {"grant", "reverse"})


def _turns_page(situation: Situation, move: Move) -> bool:
    return move.action == "click" and means(move.control, "next") and situation.verb not in move.uses


def _fault(situation: Situation, move: Move) -> str:
    """Why a move may not be made: it would send a form while part of the request is unused."""
    left = [] if _turns_page(situation, move) else left_after(situation, move)
    return f"nothing on the page takes {quoted(situation.request, left)}" if left else ""


def _click_named(situation: Situation, tied: Sequence[Click], adviser: Adviser) -> Move | Stuck:
    moves = [click.move for click in tied]
    if len(moves) > 1:
        return _ambiguous(moves)
    move = moves[0]
    if move.control.submit and (fault := _fault(situation, move)):
        form = forms_of(situation).get(form_of(move.control))
        placed = _placed_by_model(situation, [form], adviser, move.uses) if form else None
        return placed or _look_further(situation) or Stuck("request_not_covered", f"{fault}, so the form was not sent")
    return move


def _placed_by_model(
    situation: Situation, forms: Iterable[Form], adviser: Adviser, spoken_for: frozenset[int] = frozenset()
) -> Move | None:
    """Let the model say which field takes the first thing that is left of the request."""
    request = situation.request
    left = leftovers(request, situation.used | spoken_for | {situation.verb}, situation.task)
    fields = [field for form in forms for field in open_fields(situation, form)]
    for span in left[:1]:
        if request.tokens[span.start].is_data:
            offered = {
                name_of(field): values.fill(request, field, span)
                for field in fields
                if field.role == "textbox" and values.accepts(request, field, span)
            }
            context = range(max(span.start - 2, request.clause_of(span.start)[0]), span.stop)
            return adviser.pick(FIELD, request.text(context).lstrip(",. "), offered)
        if len(span) > 1 or not request.is_in(span.start, "decisive"):
            words = frozenset(p for p in span if not request.is_in(p, "negators") and not request.is_in(p, "decisive"))
            boxes = {name_of(f): tick(request, f, words) for f in fields if f.role == "checkbox" and words}
            return adviser.pick(CONTROL, request.text(span), boxes)
    return None


def _click_by_model(situation: Situation, found: Sequence[Click], adviser: Adviser) -> Move | None:
    """The model's word alone never ends a task: its pick shares words with the request, or only leads on."""
    offered: dict[str, Move] = {}
    names = [name_of(click.move.control) for click in found if click.move.within is None]
    for move in (click.move for click in found):
        has_evidence = bool(move.uses - {situation.verb})
        is_one_of_many = move.within is None and names.count(name_of(move.control)) > 1
        if not is_one_of_many and (has_evidence or (move.harmless and left_after(situation, move))):
            offered.setdefault(name_of(move.control), move)

    def fault(move: Move) -> str:
        return _fault(situation, move) if move.control.submit else ""

    return adviser.pick(CONTROL, _task_text(situation), offered, fault)


def _look_further(situation: Situation) -> Move | None:
    closed = [control for control in expanders(situation.controls) if control.key not in situation.touched]
    looks = sum(move.is_look for move in situation.moves)
    if not closed or looks >= MOST_LOOKS:
        return None
    return Move(action="click", control=closed[0], uses=frozenset(), harmless=True)


def _task_text(situation: Situation) -> str:
    """The task's first clause, which is what says what to press."""
    clause = [p for p in situation.request.clause_of(situation.verb) if p >= situation.verb]
    return situation.request.text(range(clause[0], clause[-1] + 1))


def _nothing_fits(situation: Situation) -> Stuck:
    request = situation.request
    left = leftovers(request, situation.used, situation.task)
    if situation.verb in situation.used:
        return Stuck("request_not_covered", f"nothing on the page takes {quoted(request, left)}")
    words = [position for position in positions_of(request, situation.task) if request.says(position)]
    shown = dict.fromkeys(str(c) for c in sorted(situation.controls, key=lambda c: bool(c.href)) if not c.hidden)
    offered = ", ".join(list(shown)[:_NAMED_IN_ERRORS]) or "no controls"
    task = quoted(request, [range(words[0], words[-1] + 1)])
    return Stuck("target_not_found", f"nothing on the page does {task}; it has {offered}. Use the page's own words")


def _ambiguous(moves: Sequence[Move]) -> Stuck:
    named = ", ".join(dict.fromkeys(str(move.control) for move in moves[:_NAMED_IN_ERRORS]))
    return Stuck("ambiguous_target", f"{len(moves)} controls fit equally well ({named}); name the row or the control")


def _fields(form: Form) -> str:
    return ", ".join(str(field) for field in form.fields[:_NAMED_IN_ERRORS])
