"""The moves that a form offers: entering what the task gives, reading a figure for it, and sending it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from anchor.authoring.planner.entries import NAMED, entries, is_search_field, open_fields, takes_an_amount
from anchor.authoring.planner.request import VERB_LISTS
from anchor.authoring.planner.state import Move, State
from anchor.authoring.planner.tasks import COMMITS
from anchor.authoring.planner.vetting import HARMFUL, adds_words, is_asked_for
from anchor.authoring.planner.view import Figure, FormKey, form_of, is_pressed, means, name_of
from anchor.grounding.control import Control
from anchor.language.lexicon import fold
from anchor.language.likeness import consequences

_RETREATS = ("back", "cancel", "close", "clear", "forgot", "no")
_LONGEST_FIGURE = 30


@frozen
class Form:
    fields: tuple[Control, ...]
    buttons: tuple[Control, ...]

    @property
    def is_search(self) -> bool:
        typed = [field for field in self.fields if field.role == "textbox"]
        searches = any(button.submit and means(button, "search", "filter") for button in self.buttons)
        return searches or (bool(typed) and all(map(is_search_field, typed)))


def forms_of(state: State) -> dict[FormKey, Form]:
    """Fields that are in no form count as one. A form with no button of its own has those of its dialog."""
    grouped: dict[FormKey, list[Control]] = {}
    for control in state.view.in_reach:
        grouped.setdefault(form_of(control), []).append(control)
    forms = {}
    for key, controls in grouped.items():
        around = state.view.dialog if not any(each.submit for each in controls) else ()
        buttons = [each for each in dict.fromkeys([*controls, *around]) if is_pressed(each) and not each.href]
        if fields := list(_fields(state, controls)):
            forms[key] = Form(tuple(fields), tuple(buttons))
    return forms


def _fields(state: State, controls: Sequence[Control]) -> Iterator[Control]:
    """One control for each name: a widget may have several parts, and each row of a table its own field."""
    named: dict[object, list[Control]] = {}
    for each in controls:
        if each.role in ("textbox", "combobox", "checkbox", "radio") and not each.disabled:
            named.setdefault(each.key if each.role == "radio" else fold(name_of(each)), []).append(each)
    for name, alike in named.items():
        field = max(alike, key=lambda c: (not c.hidden, bool(c.options), c.role == "combobox", bool(c.name)))
        if len({each.record for each in alike if (each.role, each.hidden) == (field.role, field.hidden)}) > 1:
            yield from [each for each in alike if state.place(each, state.echo(str(name)).positions).within][:1]
        elif not field.name and any(
            c.role == "button" and name and f"{fold(c.name)} ".startswith(f"{name} ") for c in controls
        ):
            yield (
                evolve(field, role="combobox", type="")
                if field.role == "textbox"
                and field.form_node
                and not any(c.submit and fold(c.name) == name for c in controls)
                else field
            )
        elif name or field.role == "textbox":
            yield field


def fillings(state: State, form: Form) -> list[Move]:
    """What the task would enter, in the order of the page. A record is chosen before anything is typed about it."""
    places = {field: state.place(field, state.echo(name_of(field)).positions) for field in form.fields}
    repeated = {
        f for f in form.fields if sum(name_of(c) == name_of(f) for c in state.view.in_reach if c.role == f.role) > 1
    }
    about = {
        position
        for field, place in places.items()
        for position in place.uses
        if field in repeated
        or (not place.is_row and state.task.kind == "change" and state.request.tokens[position].is_data)
    }
    there = state.after(Move(aim="look", control=form.fields[0], uses=frozenset(about)))
    moves = [*_row_actions(state, form), *entries(there, form.fields)]
    moves = [
        evolve(m, uses=m.uses | about, within=places[m.control].within if m.control in repeated else None)
        for m in moves
    ]
    moves.sort(key=lambda move: (not move.is_a_try, form.fields.index(move.control)))
    then = state.after(*moves)
    wants_a_figure = then.figure is None and any(map(takes_an_amount, open_fields(then, form.fields)))
    names = {fold(name_of(field)) for field in form.fields}
    for reading in readings(then) if wants_a_figure and state.task.kind != "read" else ():
        if fold(reading.control.name) not in names and any(m.aim == "read" for m in state.moves) is False:
            return [*moves, reading, *entries(then.after(reading), form.fields)]
    return moves


def _row_actions(state: State, form: Form) -> list[Move]:
    """Once rows are ticked, the deed may be an option of a list."""

    return [
        Move(aim="enter", action="select", control=field, value=option, uses=heard.positions, score=NAMED)
        for field in open_fields(state, form.fields) if state.has_ticked
        for option in field.options
        if (heard := state.echo(option, state.task.words)).leads and state.task.verb in heard.positions
        if is_asked_for(state, option) and not adds_words(state, option)
    ][:1]  # fmt: skip


def readings(state: State) -> list[Move]:
    """The figure whose whole label the task repeats. "Total" is not "the approved total"."""
    request, found = state.request, dict[str, Move]()
    words = [position for position in state.unused() if not request.tokens[position].is_data]
    for figure in state.view.figures:
        heard, row = state.echo(figure.name, words), state.mentions.get(figure.within or "")
        beside = {min(heard.positions, default=0) - 1, max(heard.positions, default=0) + 1}
        is_qualified = any(p in state.spare(heard.positions) and not state.is_topic(p) for p in beside)
        is_a_figure = any(map(str.isdigit, figure.value)) and len(figure.value) <= _LONGEST_FIGURE
        is_asked = state.task.kind != "read" or is_to_be_read(state, figure)
        if (
            heard.is_whole
            and is_asked
            and not is_qualified
            and (is_a_figure or (state.task.kind == "read" and figure.value))
        ):
            uses = {*heard.positions, *(row or ()), *(p for p in state.unused() if request.is_in(p, "as_shown"))}
            name = fold(figure.name).replace(" ", "_")
            name = name if name.isidentifier() and f"{{{name}}}" not in request.source else f"read_{name}"
            label = Control(role="text", name=figure.name, node=0)
            move = Move(aim="read", action="extract", control=label, uses=frozenset(uses), value=name, within=row)
            if bool(row) == bool(figure.within) and (state.task.kind != "read" or not state.left(uses)):
                found[figure.value] = evolve(move, score=heard.score + bool(row))
    best = [move for move in found.values() if move.score == max(each.score for each in found.values())]
    return best if len(best) == 1 else []


def is_to_be_read(state: State, figure: Figure) -> bool:
    """Its label has the first word of the verb's object: "stock" in "read the stock of the category Kitchen"."""
    words = [p for p in state.unused() if p > state.task.verb and not state.request.is_in(p, "particles")]
    return bool(state.echo(figure.name, words[:1]).positions) and state.echo(figure.name).is_whole


def is_meant(state: State, form: Form, moves: Sequence[Move]) -> bool:
    """Whether the task is about this form, and not merely holding data that would fit into it."""
    task, effects = state.task, state.request.tokens[state.task.verb].sense.effects
    senders = [button for button in form.buttons if button.submit] or form.buttons * bool(form.fields[0].form_node)
    is_named = any(state.echo(name_of(button), [task.verb]).positions for button in senders)
    if (
        (submits := [b for b in form.buttons if b.submit])
        and task.kind != "enter"
        and not any(is_asked_for(state, name_of(b)) for b in submits)
        and not task.forbids
    ):
        return False
    if task.kind == "search":
        return form.is_search or all(is_search_field(move.control) for move in moves)
    if task.kind == "login":
        return is_named or any(field.type == "password" for field in form.fields)
    if task.kind in ("go", "read") or (
        task.kind != "enter" and any(b.submit and means(b, "login") for b in form.buttons) and not is_named
    ):
        return False
    if state.view.dialog or is_named or any(task.verb in move.uses for move in (*state.moves, *moves)):
        return True
    if form.is_search and all(move.control.role != "textbox" or is_search_field(move.control) for move in moves):
        return task.kind == "enter" or (task.kind == "change" and not any(m.action == "fill" for m in moves))
    if effects & HARMFUL:
        return False
    shares_words = any(state.echo(name_of(move.control), task.words).positions for move in moves)
    does_the_same = any(consequences(name_of(button)) & effects for button in senders) and task.noun is None
    has_sent = any(move.aim == "send" for move in state.moves)
    return (
        shares_words or state.is_at_its_noun or does_the_same or has_sent or (task.noun is None and bool(state.moves))
    )


def may_grow(form: Form, moves: Sequence[Move]) -> bool:
    """Whether fields for the rest may come: on a wizard's next page, or in a list that depends on another."""
    is_empty = any(field.role == "combobox" and len(field.options) == 1 or field.hidden for field in form.fields)
    has_chosen = any(move.action != "fill" for move in moves)
    return any(means(button, "next") for button in form.buttons) or (has_chosen and (is_empty or len(moves) == 1))


def sendings(state: State, form: Form) -> list[Move]:
    """The best ways to send the form that the task allows; more than one means a tie."""
    task, last = state.task, state.moves[-1]
    verbs = frozenset({task.verb, task.closing or task.verb})
    words = [position for position in task.words if not state.request.is_negated(position)]
    order = state.view.in_reach
    after = order[next((at for at, each in enumerate(order) if each.key == last.control.key), 0) :]
    ranked: dict[Move, tuple[object, ...]] = {}
    for button in form.buttons:
        label = name_of(button)
        heard = state.echo(label, words)
        is_named = bool(verbs & heard.positions) and button.role != "tab"
        is_forward = (
            button.submit or is_named or consequences(label) & COMMITS or means(button, "next", "search", "filter")
        )
        retreats = means(button, *_RETREATS) and not (is_named and heard.leads)
        is_of_a_row = button.series and not button.submit and sum(name_of(each) == label for each in form.buttons) > 1
        if (
            not is_forward
            or retreats
            or not is_asked_for(state, label)
            or (is_of_a_row and not state.place(button).within)
        ):
            continue
        turns_page = means(button, "next") and not is_named
        uses = frozenset() if turns_page else heard.positions | verbs
        if turns_page or state.is_covered(uses):
            is_plain = form.is_search and not consequences(label)
            within = state.place(button, heard.positions).within if is_of_a_row else None
            is_next = button in after and not any(
                each in form.fields and each != last.control and each.section != last.control.section
                for each in after[: after.index(button)]
            )
            ranked[Move(aim="send", control=button, uses=uses, is_plain=is_plain, within=within)] = (
                not button.hidden, button.role != "clickable", button.submit, is_named, button.section == last.control.section,
                heard.score, -heard.missing, is_next,
            )  # fmt: skip
    best = {name_of(move.control): move for move in reversed(ranked) if ranked[move] == max(ranked.values())}
    return _by_key(state, form, list(best.values())) or list(best.values())


def _by_key(state: State, form: Form, buttons: Sequence[Move]) -> list[Move]:
    """A search, or a lone field with no button of its own, is sent with Enter."""
    last, verbs = state.moves[-1], frozenset({state.task.verb, state.task.closing or state.task.verb})
    if last.action != "fill" or last.control.type == "textarea" or not state.is_covered(verbs):
        return []
    searches = is_search_field(last.control)
    own = [each.control for each in buttons if form_of(each.control) == form_of(last.control)]
    if any(
        (each.name or not searches) and (each.submit or not searches or means(each, "search", "filter")) for each in own
    ):
        return []
    is_alone = (
        sum(field.role == "textbox" and not field.hidden and not is_search_field(field) for field in form.fields) == 1
    )
    has_no_button = last.control.form_node and not any(form_of(each) == form_of(last.control) for each in form.buttons)
    if (
        state.view.dialog
        and not (searches or buttons)
        and any(b.role == "button" and not means(b, *_RETREATS) for b in form.buttons)
    ):
        return []  # Enter would press a button that the request does not ask for.
    if not (
        searches or (is_alone and not any(each.submit for each in form.buttons)) or (has_no_button and not buttons)
    ):
        return []
    return [
        evolve(last, aim="send", action="press", value="Enter", uses=verbs, is_plain=searches, is_a_try=bool(buttons))
    ]


def is_to_be_sent(state: State, ways: Sequence[Move]) -> bool | None:
    """ "Type" and "select" ask for no more than that. None for a verb that we do not know, said of a field."""
    request, task = state.request, state.task
    if task.closing is not None:
        return True
    if task.kind == "enter" or task.forbids & COMMITS:
        return False
    is_known = (
        task.kind != "do"
        or request.tokens[task.verb].sense.effects
        or any(request.is_in(task.verb, n) for n in VERB_LISTS)
    )
    first = next((p for p in task.words if p > task.verb and request.says(p)), task.verb)
    is_of_a_field = not request.tokens[first].is_data and (
        request.is_in(first, "generic") or any(first in m.uses for m in state.entered)
    )
    is_named = any(state.echo(name_of(way.control), [task.verb]).positions for way in ways)
    return True if is_known or is_named or not is_of_a_field else None


def essential_fields(state: State, move: Move) -> list[Control]:
    """One of these must hold something: a login's password, or an amount that the request may have described."""
    button, task = move.control, state.task
    fields = [each for each in state.view.in_reach if each.role == "textbox" and form_of(each) == form_of(button)]
    fields = [each for each in fields if not (each.hidden or each.disabled) and (button.submit or state.entered)]
    if means(button, "login") and task.kind == "login":
        return [each for each in fields if each.type == "password"]
    describes = any(p > (task.noun or 0) and not state.is_topic(p) for p in state.spare(move.uses))
    needs_one = "pay" in consequences(button.label) or (describes and task.kind in ("create", "do"))
    amounts = [each for each in fields if needs_one and takes_an_amount(each)]
    return amounts if open_fields(state, amounts) == amounts else []
