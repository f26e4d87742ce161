"""The moves that a form offers: entering what the task gives, reading a figure for it, and sending it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from attrs import evolve, frozen

from anchor.authoring.planner.choices import NAMED
from anchor.authoring.planner.entries import entries, is_search_field, open_fields, takes_an_amount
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
    handles = [
        f"{fold(each.name)} " for each in controls if each.role == "button" and each.form_node and not each.submit
    ]
    for name, alike in named.items():
        field = max(alike, key=lambda c: (not c.hidden, bool(c.options), c.role == "combobox", bool(c.name)))
        if len({each.record for each in alike if (each.role, each.hidden) == (field.role, field.hidden)}) > 1:
            yield from [each for each in alike if state.place(each, state.echo(str(name)).positions).within][:1]
        elif field.role == "textbox" and not field.name and any(each.startswith(f"{name} ") for each in handles):
            yield evolve(field, role="combobox", type="")  # It only holds what the button of that name chooses.
        elif name or field.role == "textbox":
            yield field


def fillings(state: State, form: Form) -> list[Move]:
    """What the task would enter, in the order of the page. A record is chosen before anything is typed about it."""
    rows, about = {}, set[int]()
    for field in form.fields:
        place = state.place(field, state.echo(name_of(field)).positions)
        if sum(each.role == field.role for each in state.view.namesakes.get(name_of(field), ())) > 1:
            rows[field] = place.within
            about |= place.uses
        elif state.task.kind == "change" and not place.is_row:  # The page's heading names the record.
            about |= {position for position in place.uses if state.request.tokens[position].is_data}
    there = state.after(Move(aim="look", control=form.fields[0], uses=frozenset(about)))
    moves = [*_row_actions(state, form), *entries(there, form.fields)]
    moves = [evolve(move, uses=move.uses | about, within=rows.get(move.control)) for move in moves]
    moves.sort(key=lambda move: (not move.is_a_try, form.fields.index(move.control)))
    then, names = state.after(*moves), {fold(name_of(field)) for field in form.fields}
    has_figure = state.figure or state.task.kind == "read" or any(move.aim == "read" for move in state.moves)
    if not has_figure and any(map(takes_an_amount, open_fields(then, form.fields))):
        for reading in (each for each in readings(then) if fold(each.control.name) not in names):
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
    submits = [button for button in form.buttons if button.submit]
    senders = submits or form.buttons * bool(form.fields[0].form_node)
    is_named = any(state.echo(name_of(button), [task.verb]).positions for button in senders)
    may_be_sent = not submits or any(is_asked_for(state, name_of(button)) for button in submits)
    is_a_login = any(means(button, "login") for button in submits) and not is_named
    if task.kind in ("go", "read") or (task.kind != "enter" and not task.forbids and (is_a_login or not may_be_sent)):
        return False
    if task.kind == "search":
        return form.is_search or all(is_search_field(move.control) for move in moves)
    if task.kind == "login":
        return is_named or any(field.type == "password" for field in form.fields)
    # 'Add the user "Bo" to the group "Staff"' is not done by the form for a new group.
    has_travelled = any(move.control.href for move in state.moves)
    is_labelled = any(task.noun in move.uses for move in moves)
    makes_a_thing = task.kind == "create" and task.name is not None and task.noun is not None
    if makes_a_thing and has_travelled and not (state.is_at_its_noun or is_labelled):
        return False
    if state.view.dialog or is_named or any(task.verb in move.uses for move in (*state.moves, *moves)):
        return True
    if form.is_search and all(move.control.role != "textbox" or is_search_field(move.control) for move in moves):
        return task.kind == "enter" or (task.kind == "change" and all(move.action != "fill" for move in moves))
    # The field for a new record takes the name of one that is to be flagged, too.
    only_names_it = all(move.action == "fill" and task.name in move.uses for move in moves)
    if task.kind == "do" and only_names_it and not effects:
        return False
    shares_words = any(state.echo(name_of(move.control), task.words).positions - {task.verb} for move in moves)
    does_the_same = any(consequences(name_of(button)) & effects for button in senders)
    is_on_the_way = any(move.aim == "send" for move in state.moves) or (task.noun is None and bool(state.moves))
    is_about_it = shares_words or state.is_at_its_noun or is_on_the_way or (does_the_same and task.noun is None)
    return is_about_it and not effects & HARMFUL


def may_grow(form: Form, moves: Sequence[Move]) -> bool:
    """Whether fields for the rest may come: on a wizard's next page, or in a list that depends on another."""
    is_empty = any(len(field.options) == 1 or field.hidden for field in form.fields)
    has_chosen = any(move.action != "fill" for move in moves)
    return any(means(button, "next") for button in form.buttons) or (has_chosen and (is_empty or len(moves) == 1))


def sendings(state: State, form: Form) -> list[Move]:
    """The best ways to send the form that the task allows; more than one means a tie. Only "Next" may leave words."""
    task, last, order = state.task, state.moves[-1].control, state.view.in_reach
    verbs = frozenset({task.verb, task.closing or task.verb})
    words = [position for position in task.words if not state.request.is_negated(position)]
    later = order[next((at for at, each in enumerate(order) if each.key == last.key), 0) :]
    below = list(takewhile(lambda each: each not in form.fields or each.section == last.section, later))
    ranked: dict[Move, tuple[object, ...]] = {}
    for button in form.buttons:
        label = name_of(button)
        heard = state.echo(label, words)
        is_named = bool(verbs & heard.positions) and button.role != "tab"
        goes_on = button.submit or consequences(label) & COMMITS or means(button, "next", "search", "filter")
        retreats = means(button, *_RETREATS) and not (is_named and heard.leads)
        is_of_a_row = not button.submit and state.view.is_in_each_row(button)
        within = state.place(button, heard.positions).within if is_of_a_row else None
        uses = frozenset() if means(button, "next") and not is_named else heard.positions | verbs
        is_legal = (goes_on or is_named) and not retreats and is_asked_for(state, label) and (within or not is_of_a_row)
        is_legal = is_legal and (is_named or not uses or _is_of_the_deed(state, button))
        if is_legal and (not uses or state.is_covered(uses)):
            is_plain = form.is_search and not consequences(label)
            ranked[Move(aim="send", control=button, uses=uses, is_plain=is_plain, within=within)] = (
                not button.hidden, button.role != "clickable", button.submit, bool(button.name), is_named,
                button.section == last.section, heard.score, -heard.missing, button in below,
            )  # fmt: skip
    best = list({name_of(m.control): m for m in reversed(ranked) if ranked[m] == max(ranked.values())}.values())
    takes_enter = _takes_enter(state, form, [move.control for move in best]) and _is_of_the_deed(state, last)
    if not takes_enter or not state.is_covered(verbs):
        return best
    # Where the dialog has a button too, Enter may do nothing, or only make a chip of the text.
    key = Move(aim="send", action="press", control=last, value="Enter", uses=verbs, within=state.moves[-1].within)
    return [evolve(key, is_plain=is_search_field(last), is_a_try=bool(best))]


def _is_of_the_deed(state: State, control: Control) -> bool:
    """The form for a new record takes the name of one that is to be deleted, too. Something must announce the harm."""
    verb = state.task.verb
    harm = state.request.tokens[verb].sense.effects & HARMFUL
    said = [name_of(control), control.section, *(f"{name_of(move.control)} {move.value or ''}" for move in state.moves)]
    return not harm or any(consequences(text) & harm or state.echo(text, [verb]).positions for text in said)


def _takes_enter(state: State, form: Form, buttons: Sequence[Control]) -> bool:
    """A search, or a lone field with no button of its own, is sent with the key."""
    field = state.moves[-1].control
    own = [button for button in buttons if form_of(button) == form_of(field)]
    if state.moves[-1].action != "fill" or field.type == "textarea":
        return False
    if is_search_field(field):
        return not any(button.name and (button.submit or means(button, "search", "filter")) for button in own)
    others = [each for each in form.buttons if each.role == "button" and not means(each, *_RETREATS)]
    # Enter would press a button that the request does not ask for.
    if own or any(each.submit for each in form.buttons) or (state.view.dialog and others and not buttons):
        return False
    typed = [each for each in form.fields if each.role == "textbox" and not (each.hidden or is_search_field(each))]
    return len(typed) == 1 or bool(field.form_node and not form.buttons)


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
        or (request.is_in(task.verb, "doing") and not request.means(task.verb, "add"))
    )
    after = (p for p in task.words if p > task.verb and request.says(p) and not request.is_in(p, "particles"))
    first = next(after, task.verb)
    is_of_a_field = not request.tokens[first].is_data and (
        request.is_in(first, "generic") or request.is_in(first, "places") or any(first in m.uses for m in state.entered)
    )
    is_named = any(state.echo(name_of(way.control), [task.verb]).positions for way in ways)
    return True if is_known or is_named or not is_of_a_field else None


def essential_fields(state: State, move: Move) -> list[list[Control]]:
    """One of each group must hold something: a required field, a login's password, an amount that was described."""
    button, task = move.control, state.task
    fields = [each for each in state.view.in_reach if each.role == "textbox" and form_of(each) == form_of(button)]
    fields = [each for each in fields if not (each.hidden or each.disabled) and (button.submit or state.entered)]
    describes = any(p > (task.noun or 0) and not state.is_topic(p) for p in state.spare(move.uses))
    needs_an_amount = "pay" in consequences(button.label) or (describes and task.kind in ("create", "do"))
    sends_form = button.submit or move.action == "press"
    groups = [[each] for each in fields if each.required and each.form_node and sends_form and state.entered]
    groups.append([each for each in fields if each.type == "password" and task.kind == "login"])
    groups.append([each for each in fields if needs_an_amount and takes_an_amount(each)])
    return [group for group in groups if group and open_fields(state, group) == group]
