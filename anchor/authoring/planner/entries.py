"""Pairs the values of a task with the fields of a form. A value is always the request's own words, or a figure."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from attrs import evolve

from anchor.authoring.planner.choices import IMPLIED, NAMED, REACH, SPELT, boxes, options
from anchor.authoring.planner.request import iso_date, shape_of
from anchor.authoring.planner.state import Move, State
from anchor.authoring.planner.vetting import is_a_lookalike
from anchor.authoring.planner.view import concepts_of, means, name_of
from anchor.authoring.planner.vocabulary import label_senses
from anchor.grounding.control import Control, TextMatch
from anchor.language.lexicon import identifier_words, phrases
from anchor.language.likeness import are_opposed

# Weaker evidence than that of choices.py.
_TRIED = 1.5  # A list shows its options only when it is opened, and then vouches for the value itself.
_LAST = 1.0  # No other field is left.
_HIDDEN = 3.0  # A visible field with half of the words, or the right shape, outdoes a hidden one that has them all.

_SHAPES = {"email": "email", "tel": "phone", "date": "date", "url": "website"}
_WHOLE = frozenset({"quoted", "parameter", *_SHAPES})
_AMOUNTS = frozenset({"price", "quantity"})


def entries(state: State, fields: Sequence[Control]) -> list[Move]:
    """All that the task can enter here. The surest pair is taken first, and one with an equal rival not at all."""
    moves: list[Move] = []
    while True:
        now = state.after(*moves)
        pairs = sorted(_pairs(now, fields), key=lambda each: each.control.hidden * _HIDDEN - each.score)
        best = next((each for each in pairs if not any(_rivals(each, other) for other in pairs)), None)
        if best is None:
            return moves
        moves.append(best)


def open_fields(state: State, fields: Sequence[Control]) -> list[Control]:
    taken = {_group(move.control) for move in state.moves if move.aim == "enter"}
    return [field for field in fields if _group(field) not in taken]


def placings(state: State, fields: Sequence[Control], span: range) -> list[Move]:
    """The fields that nothing rules out for a value which words have not placed."""
    left = [field for field in open_fields(state, fields) if not is_a_lookalike(state, field, fields)]
    label = _own_label(state, span)
    if not state.request.tokens[span.start].is_data or _runs_on(state, span) or _is_a_record(state, span):
        return []
    # "To the issue B7" names another record, and not a value.
    if label and any(state.request.is_in(label - 2, name) for name in ("new_value_cues", "describers")):
        return []
    # "In Marketing" may be an option that a list lacks.
    if label is None and any(field.options for field in left) and state.request.is_in(span.start - 1, "describers"):
        left = [field for field in left if field.required or _has_digits(state.request.text(span))]
    # Where the word lists know both the value's label and the field's, they would have matched if they meant the same.
    named = state.request.tokens[label].sense.concepts if label else frozenset()
    typed = (
        f for f in left if f.role == "textbox" and not (f.hidden or is_search_field(f)) and _accepts(state, f, span)
    )
    fitting = (field for field in typed if not named or not concepts_of(field) or named & concepts_of(field))
    return [_fill(state, field, span, _LAST) for field in fitting if field.type != "textarea" or label]


def takes_an_amount(field: Control) -> bool:
    return field.role == "textbox" and (field.type == "number" or bool(concepts_of(field) & _AMOUNTS))


def is_search_field(field: Control) -> bool:
    return field.type == "search" or (field.type == "text" and bool(concepts_of(field) & {"search", "filter"}))


def _group(field: Control) -> object:
    """A page may draw a field anew after each entry, so it goes by its name."""
    return (field.field or field.section) if field.role == "radio" else (name_of(field), field.field, field.hidden)


def _rivals(one: Move, other: Move) -> bool:
    same = (one.uses, one.score, one.value, one.control.hidden) == (
        other.uses,
        other.score,
        other.value,
        other.control.hidden,
    )
    return same and one.control != other.control and not one.is_a_try


def _pairs(state: State, fields: Sequence[Control]) -> Iterator[Move]:
    unset = open_fields(state, fields)
    meant = [field for field in unset if not is_a_lookalike(state, field, fields)]
    typed = [field for field in meant if field.role == "textbox" or (field.role == "combobox" and not field.options)]
    chosen = [*options(state, meant), *(move for field in meant for move in boxes(state, field))]
    cues = [cue for field in typed for cue in _cues(state, field)]
    found = [*chosen, *_figure(state, unset), *_repeats(state, typed)]
    for field, words, start, score in cues:
        stops = {min(other[1]) for other in cues} | {min(move.uses) for move in chosen if field.type != "textarea"}
        # In "the subject Price list", "Price" is the value and not another field's name.
        if not any(other[2] in words for other in cues if other[0] != field and state.request.tokens[other[2]].is_data):
            found += [_fill(state, field, span, score, words) for span in _cued_value(state, field, start, stops)]
    for span in state.request.literals(state.free):
        if not state.request.is_negated(span.start):
            found += [move for field in typed for move in _uncued(state, field, span, meant)]
    if state.task.kind == "search":
        found += _search_term(state, typed)
    found = found or _by_elimination(state, fields, unset)
    for move in found:
        if move.action == "select" and (name_of(move.control), move.value) in state.lacking:
            # A list that takes typing may only be suggesting.
            yield from [evolve(move, action="fill", is_a_try=False)] * (move.score >= NAMED and bool(move.control.type))
        elif move.action != "fill" or not any(_is_a_record(state, range(p, p + 1)) for p in move.uses):
            yield move


def _by_elimination(state: State, fields: Sequence[Control], unset: Sequence[Control]) -> list[Move]:
    """One value with no label is left, and one field that is for no other kind of value."""
    left = state.left()
    last = [field for field in unset if field.role == "textbox" and field.type != "textarea" and not field.hidden]
    if len(left) != 1 or len(last) != 1 or _own_label(state, left[0]) is not None or any(f.options for f in unset):
        return []
    # "For Ada" is someone's name. "In Marketing" or "a Beagle" may be meant for a field that the form lacks.
    if len(fields) > 1 and not state.request.is_in(left[0].start - 1, "name_cues"):
        return []
    is_particular = concepts_of(last[0]) & phrases("field_kinds") - {"name"}
    return [move for move in placings(state, fields, left[0]) if move.control == last[0] and not is_particular]


def _fill(state: State, field: Control, span: range, score: float, cue: Collection[int] = ()) -> Move:
    value, is_list = state.request.template(span), field.role == "combobox"
    if field.type == "date" and state.request.tokens[span.start].kind == "date":
        value = iso_date(value) or value
    if state.request.tokens[span.start].kind == "number":
        value = value.replace("−", "-").replace("–", "-")
    action, uses = "select" if is_list else "fill", frozenset({*span, *cue})
    return Move(aim="enter", action=action, control=field, uses=uses, value=value, score=score, is_a_try=is_list)  # type: ignore[arg-type]


def _accepts(state: State, field: Control, span: range) -> bool:
    request, text = state.request, state.request.text(span)
    if request.is_secret(span):
        return field.type == "password" or (_fit_of_parameter(state, field, span) > 0 and not _is_a_login(state, span))
    if field.type == "number":
        return text.lstrip("+-−–").replace(".", "", 1).isdecimal()
    if (field.type == "tel" or "phone" in concepts_of(field) or takes_an_amount(field)) and not _has_digits(text):
        return False
    return field.type not in ("email", "date", "url", "password") or shape_of(text) == field.type


def _is_a_login(state: State, span: range) -> bool:
    return state.task.kind == "login" and state.request.means(span.start, "password")


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_a_record(state: State, span: range) -> bool:
    """In "change the price of Desk lamp to 30" the lamp may be chosen, but never typed. Nor is a listed row."""
    task, token = state.task, state.request.tokens[span.start]
    if task.kind == "do" and span.start == task.name:
        rows = (scope for scope in state.view.scopes if scope.record and scope.match == TextMatch.WHOLE)
        return any(scope.text == token.text and not scope.hidden for scope in rows) and not state.view.dialog
    is_before = task.new_value is not None and task.verb < span.start < task.new_value
    return is_before and token.is_data and not (token.kind == "word" and token.text.isupper())


def _own_label(state: State, span: range) -> int | None:
    """The word that says what a value is: "nickname" in "with the nickname Bo"."""
    before = span.start - 1
    while state.request.is_mark(before, ":=") or (before == span.start - 1 and span.start == state.task.new_value):
        before -= 1
    is_a_word = before in state.unused() and not state.request.tokens[before].is_data
    return before if is_a_word and span.start != state.task.name else None


def _runs_on(state: State, span: range) -> bool:
    """Whether a capital letter marks only the start of a value, as in "Quarterly report" or "Call the dentist"."""
    request = state.request
    later = next((p for p in request.clause_of(span.start) if p >= span.stop and request.says(p)), None)
    if request.tokens[span[-1]].kind != "word" or later is None or later not in state.free:
        return False
    return not (request.tokens[later].is_data or request.is_in(span.stop, "role_cues")) and request.is_plain(later)


def _cues(state: State, field: Control) -> Iterator[tuple[Control, frozenset[int], int, float]]:
    """Each place where the request names the field, and where the value that it announces begins."""
    request, task, label = state.request, state.task, name_of(field)
    size = len(label_senses(label))
    for position in state.free:
        if not request.says(position) or position == task.verb or not state.echo(label, [position]).positions:
            continue
        before = [p for p in request.clause_of(position) if position - size - 1 <= p <= position and p in state.free]
        heard = state.echo(label, reversed(before))
        if heard.missing * 2 > size * (not field.hidden) or are_opposed(state.said(before[-2:]), label):
            continue
        start = position + 1
        if (
            task.new_value is not None
            and position < task.new_value
            and not _is_a_record(state, range(start, start + 1))
        ):
            between = [p for p in state.unused(heard.positions) if position < p < task.new_value and p != task.noun]
            if any(not state.echo(label, [p]).positions and not request.is_in(p, "generic") for p in between):
                continue
            start = task.new_value
        start += task.kind == "enter" and request.is_in(start, "with")
        start += not request.is_plain(position) and request.is_in(start, "prepositions")  # "Supplied by"
        while request.is_in(start, "value_links") or request.is_mark(start, ":="):
            start += 1
        # "A price of 30" gives a value. "The owner of project Cinder" does not.
        is_owner = request.is_in(start - 1, "describers") and (task.kind == "change" or not request.literals([start]))
        if is_owner or start not in state.free or not (request.says(start) or request.is_mark(start - 1, ":")):
            continue
        is_data = request.tokens[start].is_data
        if is_data or not state.echo(label, [start]).positions:
            yield field, heard.positions, start, NAMED + heard.score - heard.missing / size + is_data / 2


def _cued_value(state: State, field: Control, start: int, stops: Collection[int]) -> Iterator[range]:
    """The value runs until something else begins: a clause, or a word in `stops` that a preposition introduces."""
    request, tokens, end = state.request, state.request.tokens, start + 1
    is_prose = field.type == "textarea" or request.is_mark(start - 1, ":")
    is_short = tokens[start].kind in _WHOLE or field.type in ("number", "password")
    is_short |= tokens[start].kind == "number" and not is_prose and not (end in state.free and request.says(end))
    while end in state.free:
        clause_ends = tokens[end].clause != tokens[end - 1].clause
        is_other = end in stops or (tokens[end].kind in _WHOLE and field.type != "textarea")
        if is_short and not (tokens[end].kind == tokens[start].kind == "parameter" and end not in stops):
            break
        if (is_other and (clause_ends or not request.says(end - 1))) or end == state.task.closing:
            break
        if clause_ends and (not is_prose or request.is_mark(end, ".!?;")):
            break
        end += 1
    is_sentence = is_prose and tokens[start].text[0].isupper() and end - start > REACH and request.is_mark(end, ".!?")
    last = end if is_sentence else max((p for p in range(start, end) if request.says(p)), default=start)
    if (span := _less_its_destination(state, range(start, last + 1))) and _accepts(state, field, span):
        yield span


def _less_its_destination(state: State, span: range) -> range | None:
    """ "Add the tool Mitre saw to the catalogue". None for "to the workshop", which may or may not be its name."""
    request, task = state.request, state.task
    cues = [p for p in span if request.is_in(p, "destination_cues")]
    if not cues or span.start != task.name or task.kind != "create":
        return span
    if all(request.is_in(p, "places") or state.is_topic(p) for p in span if p > cues[-1] and request.says(p)):
        return range(span.start, cues[-1])
    return None if any(request.is_in(p, "new_value_cues") for p in cues) else span


def _uncued(state: State, field: Control, span: range, fields: Sequence[Control]) -> Iterator[Move]:
    """Data goes by its parameter's name, its shape, the words around it, or its place in the sentence."""
    request, shape = state.request, shape_of(state.request.text(span))
    is_a_number = request.tokens[span.start].kind == "number"
    # "24 in stock", "Sam as my preferred name", "make Sam the owner".
    ahead = REACH if is_a_number else len(request.tokens) * request.is_in(span.stop, "role_cues")
    last = span.stop + (ahead or request.is_in(span.stop, "articles"))
    near = (p for p in request.clause_of(span.start) if span.start - REACH <= p <= last and p in state.free)
    heard = state.echo(name_of(field), (p for p in near if p not in span and p != state.task.verb and request.says(p)))
    # Two dates go to two date fields in the order of both.
    alike = [each for each in fields if shape and (each.type == shape or _SHAPES[shape] in concepts_of(each))]
    shaped = [p for p in state.free if shape and shape_of(request.tokens[p].text) == shape]
    is_in_order = len(shaped) == len(alike) and (span.start, field) in zip(shaped, alike, strict=True)
    fit = _fit_of_parameter(state, field, span)
    score = max(
        (NAMED - 1 + 2 * fit) * (fit > 0),
        SPELT * (request.is_secret(span) and field.type == "password"),
        (SPELT + is_in_order / 2) * (field in alike),
        (SPELT - heard.missing / 4) * any(is_a_number or p >= span.stop for p in heard.positions),
        0 if field.hidden else _implied(state, field, span, fields),
    )
    if score and _accepts(state, field, span):
        yield _fill(state, field, span, score + heard.score / 2, heard.positions)


def _implied(state: State, field: Control, span: range, fields: Sequence[Control]) -> float:
    """What grammar says of a value that has no label: it is the user, an amount, the name of what is made, a place."""
    request, task, concepts, text = state.request, state.task, concepts_of(field), state.request.text(span)
    is_first = field == next((each for each in fields if each.role == "textbox" and not each.hidden), None)
    is_an_amount = request.tokens[span.start].kind == "number" or text.replace(".", "").isdigit()
    is_the_object = span.start == task.name and task.kind != "change"
    is_made = is_the_object and task.kind == "create"
    if field.role == "combobox":
        return _TRIED * (not (shape_of(text) or is_an_amount or is_made))
    if task.kind == "login" and field.type in ("text", "email"):
        return IMPLIED + is_first / 2 + ("user" in concepts)
    if _own_label(state, span) is not None or shape_of(text) or is_search_field(field):
        return 0
    if is_an_amount:
        return IMPLIED * takes_an_amount(field)
    if field.type != "text" or _runs_on(state, span):
        return 0
    is_renamed = span.start == task.new_value and request.means(task.verb, "rename")
    is_a_name = is_the_object or is_renamed or request.is_in(span.start - 1, "name_cues")
    if is_a_name and "name" in concepts and not concepts & {"first_name", "last_name", "user"}:
        return IMPLIED + 1 / len(label_senses(name_of(field)))
    # While a list is unset, "in Marketing" may be an option that it lacks.
    is_a_place = request.is_in(span.start - 1, "place_cues") and not any(each.options for each in fields)
    takes_any_text = not concepts & {*phrases("field_kinds"), "date", "code", "address"}
    return IMPLIED * ((is_a_place and "city" in concepts) or (is_made and is_first and takes_any_text))


def _fit_of_parameter(state: State, field: Control, span: range) -> float:
    if len(span) > 1 or state.request.tokens[span.start].kind != "parameter":
        return 0.0
    name = identifier_words(state.request.template(span))
    wanted, offered = label_senses(name), label_senses(name_of(field))
    if are_opposed(name, name_of(field)) or not wanted or not offered:
        return 0.0
    return 2 * sum(max(sense.fit(other) for other in offered) for sense in wanted) / (len(wanted) + len(offered))


def _figure(state: State, fields: Sequence[Control]) -> Iterator[Move]:
    """What was read goes where the request says ("as a note"), or else into the field for an amount."""
    words = [p for p in state.unused() if not state.request.tokens[p].is_data and p != state.task.noun]
    for field in fields if state.figure else ():
        heard = state.echo(name_of(field), words)
        score = IMPLIED * takes_an_amount(field) + (SPELT - heard.missing / 4 + heard.score) * bool(heard.positions)
        if score and field.role == "textbox" and not field.hidden and not is_search_field(field):
            value = f"{{{state.figure}}}"
            yield Move(aim="enter", action="fill", control=field, uses=heard.positions, value=value, score=score)


def _repeats(state: State, fields: Sequence[Control]) -> Iterator[Move]:
    """A field such as "Confirm password" takes the value of the field that it repeats."""
    for field in fields:
        if means(field, "repeat") and field.type in ("password", "email"):
            earlier = [move for move in state.moves if move.action == "fill" and move.control.type == field.type]
            yield from (evolve(move, control=field, score=_LAST) for move in earlier[-1:])


def _search_term(state: State, fields: Sequence[Control]) -> Iterator[Move]:
    """What follows "search for", less the name of what is being searched."""
    request, verb = state.request, state.task.verb
    words = [p for p in request.clause_of(verb) if p > verb and p in state.free]
    marker = next((p for p in words if request.is_in(p, "search_markers")), verb)
    said = [p for p in words if p > marker and request.says(p)]
    typed = [field for field in fields if field.type in ("search", "text") and not field.hidden]
    if (
        not said
        or not typed
        or any(move.action == "fill" and move.control.type in ("search", "text") for move in state.moves)
    ):
        return
    box = max(typed, key=lambda field: (is_search_field(field), field.required, state.echo(name_of(field)).score))
    subject = state.echo(f"{box.section} {name_of(box)}", words).positions
    rest = [p for p in said if p not in subject]
    start = rest[0] if rest and said[0] in subject and request.tokens[rest[0] - 1].is_function else said[0]
    ends = (p for p in words if p > start and request.tokens[p - 1].is_function)
    end = next((p for p in ends if p in subject or request.is_in(p, "places")), words[-1] + 1)
    end = next((p for p in range(start, end) if p not in words), end)
    span = range(start, max(p for p in said if start <= p < end) + 1)
    span = next((range(p, p + 1) for p in words if request.tokens[p].kind in ("quoted", "parameter")), span)
    if marker != verb or request.means(verb, "search") or request.tokens[span.start].is_data:
        yield evolve(_fill(state, box, span, IMPLIED + 1), action="fill", is_a_try=False)
