"""Finds in the request the text to type into each field. A value is always the request's own words."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from attrs import frozen

from anchor.authoring.planner.coverage import echo
from anchor.authoring.planner.request import Request, iso_date, shape_of
from anchor.authoring.planner.situation import Move, name_of
from anchor.authoring.planner.vocabulary import label_senses
from anchor.grounding.control import Control
from anchor.language.likeness import are_opposed

_SHAPES = {"email": "email", "tel": "phone", "date": "date", "url": "website"}
_CUE_REACH = 3
_WHOLE_VALUES = frozenset({"quoted", "parameter", "email", "url", "date", "tel"})


@frozen
class Cue:
    """A field's name in the request, and where the value that it announces begins."""

    field: Control
    words: frozenset[int]
    start: int
    score: float


def cues(request: Request, fields: Sequence[Control], free: Collection[int]) -> list[Cue]:
    """The best cue of each field. One word of the request names one field."""
    found = [cue for field in fields for position in free if (cue := _cue_ending_at(request, field, position, free))]
    found = [
        *found,
        *(cue for cue in _account_cues(request, fields, free) if all(cue.start not in o.words for o in found)),
    ]
    chosen: list[Cue] = []
    for cue in sorted(found, key=lambda cue: (-cue.score, cue.start)):
        rivalled = any(o.field != cue.field and (o.words, o.score) == (cue.words, cue.score) for o in found)
        if not rivalled and not any(
            o.field == cue.field or o.words & cue.words or o.start == cue.start for o in chosen
        ):
            chosen.append(cue)
    chosen.sort(key=lambda cue: cue.start)
    # In "the subject Price list", "Price" is the value and not another field's name.
    return [cue for cue in chosen if not any(other.start in cue.words for other in chosen)]


def cued_value(request: Request, cue: Cue, stops: Collection[int]) -> range | None:
    """The value runs until something else begins: a clause, or a word in `stops` that a preposition introduces."""
    tokens = request.tokens
    if tokens[cue.start].kind in _WHOLE_VALUES:
        end = cue.start + 1
        while end < len(tokens) and tokens[end].kind == tokens[cue.start].kind == "parameter" and end not in stops:
            end += 1
        return range(cue.start, end)
    is_prose = cue.field.type == "textarea" or tokens[cue.start - 1].text == ":"
    end = cue.start + 1
    while end < len(tokens) and tokens[end].task == tokens[cue.start].task:
        clause_ends = tokens[end].clause != tokens[end - 1].clause
        if end in stops and (clause_ends or not request.says(end - 1)):
            break
        if clause_ends and (not is_prose or tokens[end].text in ".!?;"):
            break
        end += 1
    is_sentence = is_prose and tokens[cue.start].text[0].isupper() and end - cue.start > 3
    if is_sentence and end < len(tokens) and tokens[end].text in ".!?":
        return range(cue.start, end + 1)
    return _trimmed(request, range(cue.start, end))


def uncued_moves(request: Request, fields: Sequence[Control], free: Collection[int], *, lists_left: bool) -> list[Move]:
    """Data goes to the one field that its shape, its parameter's name or the words around it point to.

    While a list is still unset, "in Marketing" may be an option that the list lacks, so it is not taken for a city.
    """
    moves: list[Move] = []
    for span in request.literals(set(range(len(request.tokens))) - set(free)):
        if request.is_negated(span.start):
            continue
        left = [f for f in fields if accepts(request, f, span) and all(move.control != f for move in moves)]
        scores = {field: score for field in left if (score := _suits(request, field, span, free, lists_left))}
        best = [field for field in scores if scores[field] == max(scores.values())]
        is_shaped = shape_of(request.text(span)) is not None
        if not is_shaped and runs_on(request, span, free, best):
            continue
        # Two dates go to two date fields in the order of both.
        if len(best) == 1 or (best and is_shaped and len(_same_shape(request, span, free)) == len(best)):
            moves.append(
                fill(request, best[0], span, echo(request, name_of(best[0]), _near(request, span, free)).positions)
            )
    return moves


def search_term(request: Request, field: Control, verb: int, free: Collection[int]) -> range | None:
    """What follows "search for", less the name of what is being searched."""
    clause = [p for p in request.clause_of(verb) if p > verb]
    words = [p for p in clause if p in free]
    if whole := [p for p in words if request.tokens[p].kind in ("quoted", "parameter")]:
        return range(whole[0], whole[0] + 1)
    marker = next((p for p in words if request.is_in(p, "search_markers")), verb)
    start = next((p for p in words if p > marker and request.says(p)), None)
    if start is None:
        return None
    subject = echo(request, f"{field.section} {name_of(field)}", words).positions
    after = next((p for p in words if p > start and request.says(p) and p not in subject), None)
    if start in subject and after is not None and request.tokens[after - 1].is_function:
        start = after
    end = start + 1
    while end in words and not (
        request.tokens[end - 1].is_function and (end in subject or request.is_in(end, "search_places"))
    ):
        end += 1
    return _trimmed(request, range(start, end))


def accepts(request: Request, field: Control, span: range) -> bool:
    if request.is_secret(span):
        return field.type == "password" or bool(echo_of_name(request, field, span))
    text = request.text(span)
    if field.type == "number":
        return text.replace(".", "", 1).isdecimal()
    return field.type not in ("email", "date", "url") or shape_of(text) == field.type


def echo_of_name(request: Request, field: Control, span: range) -> float:
    """How well a parameter's name fits a field's."""
    if len(span) > 1 or request.tokens[span.start].kind != "parameter":
        return 0.0
    name = request.template(span).replace("_", " ")
    wanted, offered = label_senses(name), label_senses(name_of(field))
    if are_opposed(name, name_of(field)) or not wanted or not offered:
        return 0.0
    return 2 * sum(max(sense.fit(other) for other in offered) for sense in wanted) / (len(wanted) + len(offered))


def fill(request: Request, field: Control, span: range, cue: Collection[int] = ()) -> Move:
    value = request.template(span)
    if field.type == "date" and request.tokens[span.start].kind == "date":
        value = iso_date(value) or value
    return Move(action="fill", control=field, uses=frozenset({*span, *cue}), value=value)


def _cue_ending_at(request: Request, field: Control, position: int, free: Collection[int]) -> Cue | None:
    tokens, label = request.tokens, name_of(field)
    if not request.says(position) or position in request.verbs.values():
        return None
    size = len(label_senses(label))
    before = [p for p in request.clause_of(position) if position - size - 1 <= p <= position and p in free]
    heard = echo(request, label, reversed(before))
    said = " ".join(tokens[p].text for p in before[-2:])
    if position not in heard.positions or heard.missing * 2 > size or are_opposed(said, label):
        return None
    start = _past_record(request, position + 1, free)
    if start is None:
        return None
    if request.is_in(request.verbs[tokens[position].task], "entering") and request.is_in(start, "with"):
        start += 1
    while request.is_in(start, "value_links") or request.is_mark(start, ":="):
        start += 1
    if start not in free or not (request.says(start) or tokens[start - 1].text == ":"):
        return None
    if field.type in ("email", "date", "url", "number") and not accepts(request, field, range(start, start + 1)):
        return None
    if request.is_secret([start]) and not accepts(request, field, range(start, start + 1)):
        return None
    if echo(request, label, [start]).positions and not tokens[start].is_data:
        return None
    return Cue(field, heard.positions, start, heard.score - heard.missing / size + tokens[start].is_data / 2)


def _past_record(request: Request, start: int, free: Collection[int]) -> int | None:
    """In "change the price of Desk lamp to 30" the value follows the record's name, once a step has used that name."""
    verb = request.verbs[request.tokens[start - 1].task]
    if not (request.is_in(verb, "changing") and request.is_in(start, "describers")):
        return start
    end = next((p for p in request.clause_of(start) if p > start and request.is_in(p, "new_value_cues")), start)
    name = [p for p in range(start, end) if request.says(p)]
    if any(p in free and request.tokens[p].is_data for p in name):
        return None
    return end if any(p not in free for p in name) else start


def _account_cues(request: Request, fields: Sequence[Control], free: Collection[int]) -> list[Cue]:
    """In "log in as ada", "as" stands for the name of the field that takes the user."""
    return [
        Cue(field, frozenset({position}), position + 1, score=0)
        for position in free
        if request.is_in(position, "role_cues")
        and position + 1 in free
        and request.says(position + 1)
        and "login" in request.tokens[position - 1].sense.concepts
        and not request.is_secret([position + 1])
        for field in fields
        if any("user" in sense.concepts for sense in label_senses(name_of(field)))
    ]


def _suits(request: Request, field: Control, span: range, free: Collection[int], lists_left: bool) -> float:
    concepts = {concept for sense in label_senses(name_of(field)) for concept in sense.concepts}
    shape = shape_of(request.text(span))
    score = 2 * echo_of_name(request, field, span)
    if shape:
        score += (field.type == shape or _SHAPES[shape] in concepts) + (shape == "email" and "user" in concepts) / 2
        return score and score + echo(request, name_of(field), _near(request, span, free)).score
    if request.tokens[span.start].kind == "number":
        return echo(request, name_of(field), _near(request, span, free)).score
    if request.is_secret(span):
        return score + (field.type == "password")
    if score or field.type not in ("text", "search", ""):
        return score
    if request.is_in(span.stop, "role_cues"):
        heard = echo(request, name_of(field), [p for p in _near(request, span, free) if p > span.stop])
        if heard.positions:
            return 1 + heard.score - heard.missing / 2
    before = span.start - 1
    is_place = request.is_in(before, "place_cues")
    if "name" in concepts and not concepts & {"first_name", "last_name", "user"} and not is_place:
        follows_verb = request.says(before) and request.verbs[request.tokens[span.start].task] in request.clause_of(
            span.start
        )
        return float(request.is_in(before, "name_cues") or follows_verb) / len(label_senses(name_of(field)))
    return float(is_place and "city" in concepts and not lists_left)


def runs_on(request: Request, span: range, free: Collection[int], fields: Sequence[Control]) -> bool:
    """Whether a capital letter marks only the start of a value, as in "Quarterly report" or "Call the dentist"."""
    later = [p for p in request.clause_of(span.start) if p >= span.stop and request.says(p)]
    if request.tokens[span[-1]].kind != "word" or not later or later[0] not in free or request.tokens[later[0]].is_data:
        return False
    if request.is_in(span.stop, "role_cues") or request.tokens[later[0]].text.endswith(("ing", "ndo")):
        return False
    return not any(echo(request, name_of(field), later[:1]).positions for field in fields)


def _near(request: Request, span: range, free: Collection[int]) -> list[int]:
    """The words that may say what a value is: "card 4000", "4 seats", "Sam as my preferred name"."""
    last = len(request.tokens) if request.is_in(span.stop, "role_cues") else span.stop
    near = (p for p in request.clause_of(span.start) if span.start - _CUE_REACH <= p <= last)
    return [position for position in near if position in free and position not in span]


def _same_shape(request: Request, span: range, free: Collection[int]) -> list[int]:
    shape = shape_of(request.text(span))
    return [p for p in free if p >= span.start and shape_of(request.tokens[p].text) == shape]


def _trimmed(request: Request, span: range) -> range | None:
    end = next((position for position in reversed(span) if request.says(position)), None)
    return None if end is None else range(span.start, end + 1)
