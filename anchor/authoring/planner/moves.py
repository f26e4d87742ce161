"""Lists the legal next moves of a task, each with how well the request's words speak for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from attrs import evolve

from anchor.authoring.planner import forms
from anchor.authoring.planner.entries import NAMED, entries, is_search_field, placings
from anchor.authoring.planner.state import Echo, Move, Place, State
from anchor.authoring.planner.tasks import COMMITS
from anchor.authoring.planner.vetting import HARMFUL, adds_words, is_asked_for, is_said

from anchor.authoring.planner.view import form_of, is_pressed, means, name_of
from anchor.authoring.planner.vocabulary import begins_with, label_senses
from anchor.grounding.control import Control
from anchor.grounding.openers import is_expander, next_page
from anchor.language import lexicon
from anchor.language.likeness import are_opposed, consequences, numbers_differ, qualifiers, same_label

# What speaks for a move, strongest first. The words that its label shares with the request add a little.
_SECTION = 90  # It leads to the kind of thing that the task is about, and the page is about something else.
_FORM = 80  # A form takes every value.
_DEED = 70  # It names the verb, and the record if there is one.
_OPENER = 60  # It opens the named record, or a blank form of the named kind.
_PART = 50  # A form takes some values and may grow; or a bare "New".
_ROW = 40  # It shows more of the named row, or selects it.
_HINT = 30  # Some of its words are the request's; or a search for the record.
GUESS = 20  # Nothing speaks for it, but it only leads somewhere.
_HIDDEN = 6
_OFF_TOPIC = 15
_SHORT_LIST = 8


def legal_moves(state: State, *, may_ask: bool) -> list[Move]:
    """For a task that has entered nothing yet. `may_ask`: a model could place a value that words do not."""
    moves = [*_readings(state), *_forms(state, may_ask=may_ask), *_searches(state)]
    counts = Counter(map(name_of, state.view.in_reach))
    menus = _menus(state)
    for control in state.view.in_reach:
        if not control.disabled and (is_pressed(control) or control.role in ("radio", "checkbox")):
            moves += _presses(state, control, is_repeated=counts[name_of(control)] > 1, is_in_a_menu=control in menus)
    finishes = [move for move in moves if move.score >= _DEED and move.aim != "look"]
    # In "Send invoices to Ada" the field "Invoice email" explains the word, and the link "Invoices" is not needed.
    if any(state.task.noun in move.uses | move.explains for move in finishes):
        moves = [move for move in moves if not (move.aim == "look" and move.score >= _FORM)]
    return [evolve(move, score=move.score - _HIDDEN * move.control.hidden) for move in moves]


def _readings(state: State) -> Iterator[Move]:
    request, task = state.request, state.task
    if task.kind == "read" or (task.kind in ("go", "search") and request.is_in(task.verb, "reading")):
        found = [
            move
            for move in forms.readings(state)
            if not (state.left(move.uses) or (task.kind != "read" and state.spare(move.uses)))
        ]
        yield from (evolve(move, score=_FORM if task.kind == "read" else _ROW) for move in found)
    if task.kind == "read" and any(forms.is_to_be_read(state, figure) for figure in state.view.figures):
        for form in forms.forms_of(state).values():
            choices = entries(state, [field for field in form.fields if field.role in ("combobox", "radio")])
            yield from (evolve(move, score=_OPENER) for move in choices[:1] if move.action != "fill")


def _forms(state: State, *, may_ask: bool) -> Iterator[Move]:
    for form in forms.forms_of(state).values():
        moves = forms.fillings(state, form)
        then = state.after(*moves)
        named = {p for button in form.buttons if button.submit for p in state.echo(name_of(button)).positions}
        left = then.left(named)
        guesses = [placings(then, form.fields, span) for span in left] if may_ask and then.figure is None else []
        if not moves and guesses and len(guesses[0]) > 1 and (state.view.dialog or state.moves):
            moves = [evolve(guesses[0][0], aim="enter", value=None, uses=frozenset())]
        if not moves or not forms.is_meant(state, form, moves):
            continue
        is_whole = then.is_covered(named)
        if is_whole or forms.may_grow(form, moves) or (guesses and all(guesses)):
            is_a_gamble = (
                any(move.is_a_try for move in moves) and not state.is_at_its_noun and state.task.kind == "create"
            )
            is_unnamed = (
                not any(move.score >= NAMED for move in moves) and not state.moves and state.task.noun is not None
            )
            words = frozenset(position for move in moves for position in move.uses)
            score = (_FORM if is_whole else _PART) - _OFF_TOPIC * 2 * (
                is_a_gamble or (is_unnamed and not state.is_at_its_noun)
            )
            yield evolve(
                moves[0],
                score=score
                + len(words) / 10
                + sum(move.score for move in moves) / 100
                + bool(state.task.verb in named),
                explains=words,
            )


def _searches(state: State) -> Iterator[Move]:
    """A record that is not on the page may be on a later one of its list."""
    request, task = state.request, state.task
    shown = {scope.text for scope in state.view.scopes if not scope.hidden}
    names = [span for span in request.literals(state.unused()) if span.start != task.new_value]
    is_due = task.kind in ("do", "change", "read", "go") and (task.noun is None or state.is_at_its_noun)
    if is_due and names and request.text(names[0]) not in shown and not request.is_secret(names[0]):
        boxes = [each for each in state.view.in_reach if is_search_field(each) and not (each.hidden or each.disabled)]
        for box in boxes[:1] if not any(move.action == "fill" for move in state.moves) else ():
            # A short list with no pager is most likely whole, and searching it is not worth even a POST that only reads.
            rows = len({each.record for each in state.view.in_reach if each.in_list})
            is_whole = 0 < rows < _SHORT_LIST and next_page(state.view.in_reach) is None
            move = Move(aim="look", action="fill", control=box, value=request.template(names[0]), score=_HINT)
            yield evolve(move, is_plain=True, only_shows=True, is_a_try=is_whole)


def _menus(state: State) -> set[Control]:
    """Buttons that are navigation: several alike, side by side, of which one names the page that is shown."""
    alike: dict[tuple[str, str], list[Control]] = {}
    for each in state.view.in_reach:
        if (
            (each.role in ("button", "menuitem") or (each.role == "clickable" and each.classes))
            and each.name
            and not (each.hidden or each.submit or each.dialog)
        ):
            alike.setdefault((each.role, each.classes.partition(" ")[0]), []).append(each)

    def names_the_page(control: Control) -> bool:
        words = label_senses(control.name)
        return control.selected or means(control, "home") or all(any(w.fit(t) == 1 for t in state.topic) for w in words)

    groups = ([each for each in group if len(each.name.split()) <= 2 and not each.in_list] for group in alike.values())
    return {each for group in groups if len(group) > 2 and any(map(names_the_page, group)) for each in group}


def _presses(state: State, control: Control, *, is_repeated: bool, is_in_a_menu: bool) -> Iterator[Move]:
    request, task, label = state.request, state.task, name_of(control)
    words = [position for position in state.free if not request.is_negated(position)]
    names = (span for span in request.literals(words) if span.start != task.new_value)
    spelt = next((span for span in names if same_label(request.text(span), label)), None)
    heard = Echo(frozenset(spelt), len(label_senses(label)), leads=True) if spelt else state.echo(label, words)
    if not spelt and all(request.tokens[p].is_data for p in heard.positions) and control.role != "radio":
        heard = Echo()  # Part of a name is another name.
    place = state.place(control, () if spelt else heard.positions) if not spelt else Place()
    said = state.said(words)
    if place.misfits or (
        heard.positions and not heard.is_whole and (are_opposed(said, label) or numbers_differ(said, label))
    ):
        return
    move = Move(
        aim="look", control=control, uses=heard.positions | place.uses, within=place.within,
        target=spelt if spelt and "{" in request.template(spelt) else None,
        score=heard.score - 0.4 * heard.missing + len(place.uses) - (control.role == "clickable") / 2,
    )  # fmt: skip
    if control.role == "checkbox":
        yield from _ticks(state, evolve(move, action="check", uses=frozenset(spelt or state.place(control).uses)))
    elif not is_asked_for(state, label) and not (spelt and control.href):
        return
    elif control.role == "radio":
        # Radio buttons outside any form may be a page's menu.
        is_named = (heard.is_whole or _opens_form(state, control, heard)) and task.noun in heard.positions
        if is_named and not (control.form_node or control.checked or (state.is_at_its_noun and task.kind == "do")):
            score = _OPENER + 5 * _opens_form(state, control, heard)
            yield evolve(move, action="check", uses=move.uses - {task.verb}, score=score, only_shows=True)
    elif not (is_repeated and control.series and place.within is None and _has_namesakes(state, control)):
        is_nav = bool(control.href) or control.role == "tab" or is_in_a_menu or is_expander(control)
        yield from _clicks(state, move, heard, place, is_nav=is_nav, is_spelt=bool(spelt))


def _has_namesakes(state: State, control: Control) -> bool:
    alike = (each for each in state.view.in_reach if (each.role, name_of(each)) == (control.role, name_of(control)))
    return any(
        each.series == control.series and each.record != control.record and (not each.href or each.href != control.href)
        for each in alike
    )


def _clicks(state: State, move: Move, heard: Echo, place: Place, *, is_nav: bool, is_spelt: bool) -> Iterator[Move]:
    request, task, control, label = state.request, state.task, move.control, name_of(move.control)
    effects, spare = consequences(label) if not is_spelt or not control.href else frozenset(), state.spare(move.uses)
    is_plain = (
        bool(control.href) or control.role == "tab" or is_expander(control) or means(control, "search")
    ) and not effects
    # An icon called "Delete" may have the tooltip "Delete selected category".
    in_full = control.hint if control.hint.startswith(label) and len(control.hint.split()) <= 3 else label
    is_exact = bool(heard.positions) and not adds_words(state, in_full) or is_spelt
    has_verb = task.verb in heard.positions and heard.leads | heard.is_whole
    move = evolve(move, is_plain=is_plain, only_shows=(is_nav and not effects and not has_verb))
    is_covered = state.is_covered(move.uses)

    def ranked(score: float, **changes: object) -> Move:
        return evolve(move, score=move.score + score, **changes)  # type: ignore[arg-type]

    opens_form = _opens_form(state, control, heard)
    # A lone "Delete" in the wrong row would otherwise do for "Delete Ada".
    is_in_other_row = control.in_list and place.within is None and bool(spare) and not (is_plain or opens_form)
    is_contradicted = not heard.is_whole and bool(spare) and place.within is None
    if task.kind in ("go", "search") and is_exact and is_covered and _is_the_goal(state, move, heard):
        yield ranked(_DEED, aim="send", uses=move.uses | {task.verb})
    elif opens_form and not control.submit and not adds_words(state, label) and (spare or not is_covered):
        is_bare = task.noun not in move.uses and place.within is None
        is_early = task.kind == "change" and any(
            span.start != task.new_value and span.start < (task.new_value or 0) for span in state.left(move.uses)
        )
        hints = state.echo(lexicon.identifier_words(control.href), [task.noun or task.verb]).score
        score = (_PART if is_bare else _OPENER + 5) - _OFF_TOPIC * (is_early and is_bare) + hints
        yield ranked(score, uses=move.uses - {task.verb}, only_shows=True, is_plain=bool(control.href) and not effects)
    elif (
        is_exact
        and not is_spelt
        and task.kind != "go"
        and not is_in_other_row
        and (
            (has_verb and not is_contradicted and not (control.href and _is_vague(state) and len(heard.positions) == 1))
            or (
                heard.is_whole
                and not is_nav
                and task.kind != "search"
                and (
                    len(heard.positions) > 1
                    or (task.kind != "create" and not spare and bool(state.moves) and task.noun not in heard.positions)
                )
            )
        )
    ):
        if is_covered and not (task.kind == "search" and spare):
            if (
                task.noun is None
                or state.is_at_its_noun
                or task.noun in move.uses
                or not any(m.score < _HINT for m in state.moves)
            ):
                yield ranked(_DEED, aim="send", uses=move.uses | {task.verb})
        elif not control.submit:
            is_placed = any(request.tokens[p].is_data for p in (*state.used, *move.uses)) or task.noun in move.uses
            if is_placed or not control.in_list and not (control.hidden and effects & HARMFUL):
                uses = move.uses - {task.verb} if task.kind == "search" else move.uses | {task.verb}
                yield ranked(
                    _OPENER + 2 if is_placed else GUESS + 2 if effects & HARMFUL else _PART, uses=uses, only_shows=False
                )
    elif not effects and not control.submit:
        yield from _leads(state, move, heard, place, is_nav=is_nav, is_spelt=is_spelt)


def _is_vague(state: State) -> bool:
    """ "Set" and "change" say too little to name a control by themselves. "Rename" does not."""
    return state.task.kind == "change" and not state.request.means(state.task.verb, "rename")


def _opens_form(state: State, control: Control, heard: Echo) -> bool:
    if state.task.kind == "change":
        return means(control, "edit")
    return means(control, "add") and (state.task.kind == "create" or state.task.verb in heard.positions)


def _is_the_goal(state: State, move: Move, heard: Echo) -> bool:
    """The link "Reports" is on the way to "the annual report"; "Expense policy" is "the company's expense policy"."""
    request, task, spare = state.request, state.task, state.spare(move.uses)
    spare = [position for position in spare if not state.is_topic(position)]
    objects = [position for position in heard.positions if position != task.verb and request.says(position)]
    if task.kind == "search":
        return (
            bool(objects)
            and "?" in move.control.href
            and all(state.is_topic(p) or request.is_in(p, "as_shown") for p in state.unused(move.uses))
        )
    if request.is_in(task.verb, "pressing") or not consequences(name_of(move.control)):
        is_described = len(objects) > 1 and heard.is_whole and all(position < min(objects) for position in spare)
        return bool(objects or (task.verb in heard.positions and move.within)) and (not spare or is_described)
    return heard.is_whole and not spare and bool(objects) and bool(move.control.href)


def _leads(state: State, move: Move, heard: Echo, place: Place, *, is_nav: bool, is_spelt: bool) -> Iterator[Move]:
    """A control that does no deed may lead to where the task can be done."""
    request, task, control, label = state.request, state.task, move.control, name_of(move.control)
    move = evolve(move, uses=move.uses - {task.verb})
    is_new = any(p not in state.used and request.says(p) and not state.is_topic(p) for p in move.uses)
    is_a_verb = any(word.is_in(name) for word in label_senses(label)[:1] for name in ("doing", "changing", "creating"))
    is_of_the_row = place.is_row and any(request.tokens[p].is_data or not state.is_topic(p) for p in place.uses)
    is_menu = (
        is_expander(control)
        or means(control, "view", "details")
        or (not control.label and not control.href and not is_a_verb and control.role == "button")
    )
    senses = label_senses(label)
    is_whole = bool(heard.positions) and heard.missing <= sum(
        word.is_in("generic") and not is_said(state, word) for word in senses
    )
    score: float | None = None
    if is_spelt and task.kind != "enter":
        is_its_name = task.kind == "create" and (task.name in move.uses or state.view.refines(control))
        is_a_record = control.href or control.role in ("tab", "clickable", "link")
        score = (
            None
            if is_its_name or not is_a_record
            else _HINT + 5
            if task.kind == "create"
            else _OPENER - 5 * (control.role == "clickable")
        )
        move = evolve(move, only_shows=True)
    elif (
        is_whole
        and is_new
        and not control.selected
        and (control.label or not control.hidden)
        and (is_nav or control.role != "button" or not is_a_verb)
    ):
        is_the_noun = task.noun in heard.positions
        score = (
            _SECTION
            if is_the_noun and is_nav
            else _ROW + 5
            if is_nav
            else _HINT
            if is_the_noun or not control.in_list
            else None
        )
        move = evolve(move, only_shows=is_nav)
    elif (
        state.has_ticked
        and senses
        and all(word.concepts & {"selected", "action", "all"} for word in senses)
        and not (control.hidden or control.selected)
    ):
        score = _DEED - 2  # The toolbar's menu.
    elif is_of_the_row and task.kind not in ("create", "enter") and not control.hidden:
        cells = (each for each in state.view.figures if each.within and same_label(each.value, label))
        is_the_cell = (
            task.kind == "change" and not control.href and any(state.echo(each.name).is_whole for each in cells)
        )
        is_the_row = control.role == "clickable" and place.within is not None and request.text(place.within) in label
        score = (
            _OPENER + 8
            if is_the_cell and control.role != "clickable"
            else _ROW + 2
            if is_menu
            else _ROW - 5
            if is_the_cell or is_the_row or (means(control, "edit") and task.kind == "read")
            else None
        )
        move = evolve(move, uses=place.uses, only_shows=bool(control.label) or is_expander(control))
    elif (
        is_nav
        and not control.selected
        and label
        and not (control.hidden and not heard.positions)
        and not _is_of_a_list(state, control)
    ):
        move = evolve(move, uses=frozenset(), within=None, score=0.0)
        hints = [p for p in state.echo(f"{label} {control.section}").positions if request.says(p) and p != task.verb]
        stays = not control.href and (is_expander(control) or control.role == "tab")
        if (
            any(not (state.is_topic(p) or p in state.used or request.tokens[p].is_data) for p in hints)
            and not is_a_verb
        ):
            score = _HINT - heard.missing + 2 * (task.noun in hints)
        elif (
            not is_a_verb
            and not lexicon.mentions(label, "dismiss")
            and (stays or not state.is_at_its_noun)
            and not control.hidden
        ):
            score = (
                GUESS
                - 1
                + (stays and not control.collapsed or lexicon.begins_with(label, "expand")) / 2
                + bool(hints) / 4
            )
    if score is not None:
        yield evolve(move, score=move.score + score)


def _is_of_a_list(state: State, control: Control) -> bool:
    """It opens one record, is one of a row's several controls, or only sorts or filters the page."""
    others = [c for c in state.view.in_reach if c.record == control.record and not c.hidden and c.role != "clickable"]
    is_numbered = any(map(str.isdigit, control.href or name_of(control)))
    return state.view.refines(control) or (control.in_list and (len(others) > 2 or is_numbered))


def _ticks(state: State, move: Move) -> Iterator[Move]:
    """A row's only box selects the row. Where the request says to tick or complete the row, that is the deed."""
    request, task, box = state.request, state.task, move.control
    boxes = [each for each in state.view.in_reach if each.role == "checkbox" and each.series == box.series]
    is_alone = sum(each.record == box.record and not each.hidden for each in boxes) == 1
    place = state.place(box)
    if not (place.is_row and is_alone and not box.checked and not box.hidden and place.uses - state.used):
        return
    move = evolve(move, within=place.within, target=None, uses=place.uses, score=len(place.uses))
    said = frozenset(p for p in task.words if request.is_in(p, "ticking") and not request.is_negated(p))
    if task.kind == "enter" and state.is_covered(move.uses) and not request.is_in(task.verb, "negators"):
        yield evolve(move, aim="enter", score=move.score + _OPENER)
    elif said and state.is_covered(move.uses | said) and not state.spare(move.uses | said):
        yield evolve(move, aim="send", uses=move.uses | said | {task.verb}, score=move.score + _HINT + 3)
    if task.kind in ("do", "change") and (
        not box.name or len({each.name for each in boxes}) < len(boxes) or means(box, "select")
    ):
        labels = (
            text for each in state.view.controls if each.record != box.record for text in (name_of(each), *each.options)
        )
        is_offered = any(task.verb in state.echo(text, [task.verb]).positions for text in labels)
        has_a_header = any(
            each.series != box.series or each.name != box.name or each.field != box.field
            for each in state.view.in_reach
            if each.role == "checkbox"
        )
        if is_offered or (has_a_header and not said):
            yield evolve(
                move,
                score=move.score + (_OPENER + 3 if is_offered and not _is_vague(state) else _HINT + 2),
                is_plain=True,
                only_shows=True,
            )


def confirmations(state: State, fresh: list[Control]) -> list[Move]:
    """The buttons that say yes to the deed that has just been asked for, and to nothing more."""
    task, found = state.task, dict[str, Move]()

    for button in fresh:
        label = name_of(button)
        heard = state.echo(label, task.words)
        if state.has_ticked and qualifiers(label) == {"all"}:
            label = " ".join(word for word in label.split() if not qualifiers(word))  # All that were ticked.
        agrees = begins_with(label, "agreeing") or (task.verb in heard.positions and heard.leads)
        sends = (
            bool(state.view.dialog) and bool(consequences(label) & COMMITS) and (button.submit or task.kind == "create")
        )
        asks_for_more = not state.view.dialog and any(
            c.role == "textbox" and form_of(c) == form_of(button) for c in fresh
        )
        is_of_a_row = button.series and _has_namesakes(state, button)
        is_a_button = is_pressed(button) and not (
            button.hidden or button.disabled or is_of_a_row or button.role == "tab"
        )
        if is_a_button and (agrees or sends) and not (asks_for_more or refuses(button)) and is_asked_for(state, label):
            found.setdefault(
                label, Move(aim="send", control=button, uses=heard.positions, score=button.role != "clickable")
            )
    return [move for move in found.values() if move.score == max(each.score for each in found.values())]


def refuses(button: Control) -> bool:
    only_closes = means(button, "cancel", "close") and len(label_senses(name_of(button))) == 1
    return is_pressed(button) and (only_closes or begins_with(name_of(button), "refusing"))


def repeats_the_deed(state: State, button: Control) -> bool:
    """Whether a question that follows a write is about the same deed, and not about a further one."""
    names = {state.request.text(span) for span in state.request.literals(state.task.words)}
    is_still_there = any(scope.text in names and not scope.hidden for scope in state.view.scopes)
    is_the_same = state.echo(name_of(button), [state.task.verb]).leads and not adds_words(state, name_of(button))
    return is_still_there and (is_the_same or lexicon.mentions(button.section, "reviews"))
