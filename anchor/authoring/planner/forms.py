"""Decides what a task would enter into a form."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, frozen

from anchor.authoring.planner import values
from anchor.authoring.planner.choices import LONGEST_OPTION, box_moves, option_moves
from anchor.authoring.planner.coverage import HARMFUL, echo, positions_of, unused_words
from anchor.authoring.planner.lookalikes import is_overqualified, is_underqualified
from anchor.authoring.planner.rows import Place, place_of
from anchor.authoring.planner.situation import FormKey, Move, Situation, form_of, is_pressed, means, name_of
from anchor.authoring.planner.vocabulary import label_senses
from anchor.grounding.control import Control
from anchor.language.lexicon import fold
from anchor.language.likeness import consequences


@frozen
class Form:
    fields: tuple[Control, ...]
    buttons: tuple[Control, ...]

    @property
    def is_search(self) -> bool:
        senders = [button for button in self.buttons if button.submit]
        typed = [field for field in self.fields if field.role == "textbox"]
        return (bool(typed) and all(map(is_search_field, typed))) or any(
            means(button, "search", "filter") for button in senders
        )


def is_search_field(field: Control) -> bool:
    return field.type == "search" or (field.role == "textbox" and means(field, "search", "filter"))


def forms_of(situation: Situation) -> dict[FormKey, Form]:
    """Fields that are in no form count as one. A field that every row repeats counts only in the row that is named."""
    grouped: dict[FormKey, list[Control]] = {}
    for control in situation.controls:
        grouped.setdefault(form_of(control), []).append(control)
    forms = {}
    for key, controls in grouped.items():
        entered = [c for c in controls if c.role in ("textbox", "combobox", "checkbox", "radio") and not c.disabled]
        labels = [field.label for field in entered]
        fields = [f for f in entered if labels.count(f.label) == 1 or f.role == "radio" or _row_of(situation, f).within]
        if fields:
            forms[key] = Form(tuple(fields), tuple(c for c in controls if is_pressed(c) and not c.href))
    return forms


def open_fields(situation: Situation, form: Form) -> list[Control]:
    """The fields that the task may still mean."""
    untouched = (field for field in form.fields if field.key not in situation.touched)
    return [field for field in untouched if not is_overqualified(situation.request, field, form.fields)]


def entries(situation: Situation, form: Form) -> list[Move]:
    """All that the task has yet to enter into the form, in the page's order."""
    request = situation.request
    places = {field: _row_of(situation, field) for field in form.fields if _repeats(situation, field)}
    spent = situation.used | {position for place in places.values() for position in place.uses}
    free = set(positions_of(request, situation.task)) - spent
    fields = open_fields(situation, form)
    typed = [field for field in fields if field.role == "textbox" or (field.role == "combobox" and not field.options)]
    typed = [field for field in typed if not is_underqualified(request, field, form.fields)]
    moves: list[Move] = []

    def take(found: Sequence[Move]) -> None:
        for move in found:
            moves.append(move)
            free.difference_update(move.uses)
            if move.control in typed:
                typed.remove(move.control)

    take(_cued_fills(situation, typed, fields, free))
    take(option_moves(request, fields, free))
    if (form.is_search or any(map(is_search_field, typed))) and situation.verb_means("search", "filter"):
        take(_search_fill(situation, typed, free))
    lists_left = any(field.options and all(move.control != field for move in moves) for field in fields)
    unnamed = [field for field in typed if not is_search_field(field)]
    take(values.uncued_moves(request, unnamed, free, lists_left=lists_left))
    take(_sole_fill(situation, form, typed, free))
    take(_repetitions(moves, situation, typed))
    # "..., and accept the terms" has a verb of its own and still belongs to this form.
    later = [p for p in positions_of(request, situation.task + 1) if p not in spent and (moves or situation.open_form)]
    take(box_moves(request, fields, free | set(later)))
    for index, move in enumerate(moves):
        if place := places.get(move.control):
            moves[index] = evolve(move, within=place.within, uses=move.uses | place.uses)
    return sorted(moves, key=lambda move: (move.control.hidden, form.fields.index(move.control)))


def unchosen_options(situation: Situation, form: Form) -> list[range]:
    """Unused words that spell an option. They are no mere description, even if no one list could be found for them."""
    request = situation.request
    options = {fold(option) for field in form.fields if field.key not in situation.touched for option in field.options}
    free = set(unused_words(request, {*situation.used, situation.verb}, positions_of(request, situation.task)))
    spans = (span for span in request.spans(LONGEST_OPTION) if {span[0], span[-1]} <= free)
    return [span for span in spans if fold(request.text(span)) in options]


def is_meant(situation: Situation, form: Form, moves: Sequence[Move]) -> bool:
    """Whether the task is about this form, and not merely holding data that would fit into it."""
    request, verb = situation.request, situation.verb
    if form.is_search and not situation.verb_means("search", "filter"):
        return request.is_in(verb, "entering") or request.is_in(verb, "changing") or names_button(situation, form)
    if situation.dialog or names_button(situation, form):
        return True
    if request.tokens[verb].sense.effects & HARMFUL and not any(verb in move.uses for move in moves):
        return verb in situation.used
    if situation.verb_means("search") or (request.is_in(verb, "going") and verb not in situation.used):
        return form.is_search or all(is_search_field(move.control) for move in moves)
    words = positions_of(request, situation.task)
    names = [name_of(move.control) for move in moves] + [field.section for field in form.fields[:1]]
    does_the_same = any(b.submit and consequences(b.label) & request.tokens[verb].sense.effects for b in form.buttons)
    shares_words = any(echo(request, name, words).positions for name in names)
    return bool(situation.moves) or does_the_same or shares_words


def names_button(situation: Situation, form: Form) -> bool:
    senders = [button for button in form.buttons if button.submit] or form.buttons * bool(form.fields[0].form_node)
    return any(echo(situation.request, name_of(button), [situation.verb]).positions for button in senders)


def _cued_fills(
    situation: Situation, typed: Sequence[Control], fields: Sequence[Control], free: set[int]
) -> list[Move]:
    request = situation.request
    cues = values.cues(request, typed, free)
    others = [*option_moves(request, fields, free), *box_moves(request, fields, free)]
    moves: list[Move] = []
    for cue in cues:
        if any(move.uses & cue.words for move in moves):
            continue
        stops = {*situation.used, *(min(other.words) for other in cues)}
        if cue.field.type != "textarea":
            stops |= {min(other.uses) for other in others}
            stops |= {p for p in free if request.tokens[p].kind in ("email", "date", "tel", "url", "parameter")}
        # "the weekly summary" names a box more fully than "summary" names a field.
        outdone = any(other.uses > cue.words for other in others)
        if not outdone and (span := values.cued_value(request, cue, stops)):
            moves.append(values.fill(request, cue.field, span, cue.words))
    return moves


def _search_fill(situation: Situation, typed: Sequence[Control], free: set[int]) -> list[Move]:
    request = situation.request
    if any(move.action == "fill" and move.control.type in ("search", "text") for move in situation.moves):
        return []

    def fit(field: Control) -> tuple[bool, bool, float]:
        heard = echo(request, name_of(field), positions_of(request, situation.task))
        names_search = any("search" in word.concepts for word in label_senses(name_of(field)))
        return field.type == "search", names_search, heard.score - heard.missing

    box = max((field for field in typed if field.type in ("search", "text")), key=fit, default=None)
    term = box and values.search_term(request, box, situation.verb, free)
    return [values.fill(request, box, term)] if box and term else []


def _sole_fill(situation: Situation, form: Form, typed: Sequence[Control], free: set[int]) -> list[Move]:
    """Where a form that the task has named has one field, and the task one piece of data, they belong together."""
    request = situation.request
    data = request.literals(set(range(len(request.tokens))) - free)
    is_named = situation.dialog or situation.moves or names_button(situation, form)
    if not is_named or len(form.fields) != 1 or len(typed) != 1 or len(data) != 1 or is_search_field(typed[0]):
        return []
    fits = values.accepts(request, typed[0], data[0]) and not values.runs_on(request, data[0], free, typed)
    return [values.fill(request, typed[0], data[0])] if fits and not request.is_negated(data[0].start) else []


def _repetitions(moves: Sequence[Move], situation: Situation, typed: Sequence[Control]) -> list[Move]:
    """A field such as "Confirm password" takes the value of the field that it repeats."""
    filled = [move for move in (*situation.moves, *moves) if move.action == "fill"]
    return [
        evolve(move, control=field)
        for field in typed
        if means(field, "repeat")
        for move in [m for m in filled if m.control.type == field.type and field.type in ("password", "email")][-1:]
    ]


def _repeats(situation: Situation, field: Control) -> bool:
    return field.role != "radio" and any(
        other != field and (other.role, other.label, form_of(other)) == (field.role, field.label, form_of(field))
        for other in situation.controls
    )


def _row_of(situation: Situation, field: Control) -> Place:
    request = situation.request
    return place_of(situation, field, echo(request, field.label, positions_of(request, situation.task)).positions)
