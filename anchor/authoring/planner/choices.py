"""Matches the request to the options of lists, to radio buttons and to checkboxes."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from anchor.authoring.planner.coverage import echo
from anchor.authoring.planner.lookalikes import ends_as_said
from anchor.authoring.planner.request import Request
from anchor.authoring.planner.situation import Move, literal
from anchor.authoring.planner.vocabulary import label_senses
from anchor.grounding.control import Control
from anchor.language.lexicon import fold
from anchor.language.likeness import are_opposed

LONGEST_OPTION = 8
_CUE_REACH = 3  # In "the role to Editor" and "High priority", a list's name is this near to its option.


def option_moves(request: Request, fields: Sequence[Control], free: Collection[int]) -> list[Move]:
    """An option is data: the request has to spell it. The longest wins, so "Not helpful" is not "Helpful"."""
    owners: dict[str, list[tuple[Control, str]]] = {}
    for field in fields:
        for option in field.options if field.role == "combobox" else [field.label] * (field.role == "radio"):
            owners.setdefault(_key(option), []).append((field, option))
    moves: list[Move] = []
    left = set(free)
    for span in request.spans(LONGEST_OPTION):
        if not left.issuperset(span) or request.is_negated(span.start):
            continue
        taken = {_group(move.control) for move in moves}
        fitting = [
            (field, option, _cue(request, field, span))
            for field, option in owners.get(_key(request.text(span)), ())
            if _group(field) not in taken and _is_meant(request, span, option)
        ]
        cued = [each for each in fitting if each[2]]
        # A bare number, or "yes", could be an option of any list.
        needs_cue = len(fitting) > 1 or not any(request.says(p) and request.tokens[p].kind != "number" for p in span)
        if len(fitting := cued if needs_cue else fitting) == 1:
            field, option, cue = fitting[0]
            moves.append(_pick(request, field, option, span, cue))
            left -= moves[-1].uses
    return moves


def box_moves(request: Request, fields: Sequence[Control], free: Collection[int]) -> list[Move]:
    """A box is meant when a clause has at least half of its label, and no other box fits those words as well."""
    found = sorted(_box_echoes(request, fields, free), key=lambda each: -each[0])
    moves: list[Move] = []
    for score, box, uses in found:
        rivalled = any(other != box and their_uses == uses and theirs == score for theirs, other, their_uses in found)
        if not rivalled and not any(move.control == box or move.uses & uses for move in moves):
            moves.append(tick(request, box, uses))
    return moves


def tick(request: Request, box: Control, words: frozenset[int]) -> Move:
    refusals = _refusals(request, min(words), words)
    is_data = all(request.tokens[position].kind == "parameter" for position in words)
    return Move(
        action="uncheck" if len(refusals) % 2 else "check",
        control=box,
        uses=words | refusals,
        target=range(min(words), max(words) + 1) if is_data else None,
    )


def _box_echoes(
    request: Request, fields: Sequence[Control], free: Collection[int]
) -> Iterator[tuple[float, Control, frozenset[int]]]:
    clauses = {request.tokens[position].clause: request.clause_of(position) for position in free}.values()
    for box in (field for field in fields if field.role == "checkbox"):
        size = len(label_senses(box.label))
        for clause in clauses:
            words = [position for position in clause if position in free]
            for position in words:
                if request.tokens[position].kind in ("parameter", "quoted") and _key(
                    request.tokens[position].text
                ) == _key(box.label):
                    yield size, box, frozenset({position})
            heard = echo(request, box.label, words)
            telling = [p for p in heard.positions if request.says(p) and p not in request.verbs.values()]
            said = " ".join(request.tokens[position].text for position in words)
            ends_alike = ends_as_said(request, box.label)
            if (
                telling
                and ends_alike
                and heard.missing * 2 <= size
                and (heard.is_whole or not are_opposed(said, box.label))
            ):
                yield heard.score - heard.missing / size, box, heard.positions


def _refusals(request: Request, position: int, label_words: Collection[int]) -> frozenset[int]:
    """The negations that bear on a box. In "turn off mentions and news", those of the first clause bear on both."""
    clause = request.clause_of(position)
    refusals = frozenset(p for p in clause if p not in label_words and request.is_in(p, "negators"))
    is_bare = all(p in label_words or not request.says(p) for p in clause)
    continues = request.tokens[clause[0]].text in ("and", "e", ",") and clause[0] > 0
    if refusals or not is_bare or not continues or request.is_in(clause[0] + 1, "joins"):
        return refusals
    earlier = [p for p in request.clause_of(clause[0] - 1) if not request.is_in(p, "negators")]
    has_verb = any(request.is_in(p, name) for p in earlier for name in ("changing", "entering"))
    found = _refusals(request, clause[0] - 1, earlier)
    return (
        frozenset(p for p in found if request.tokens[p].clause == request.tokens[clause[0] - 1].clause)
        if has_verb
        else found
    )


def _key(text: str) -> str:
    return fold(text.removesuffix("'s").removesuffix("’s"))


def _group(field: Control) -> object:
    return (field.frame, field.field or field.section) if field.role == "radio" else field.key


def _is_meant(request: Request, span: range, option: str) -> bool:
    """The option "IT" is not "it", and "Mato Grosso" is not the start of "Mato Grosso do Sul"."""
    if any(
        name.start < span.stop and span.start < name.stop and not set(name) <= set(span) for name in request.literals()
    ):
        return False
    return any(map(request.says, span)) or request.text(span) == option


def _cue(request: Request, field: Control, span: range) -> frozenset[int]:
    near = range(max(span.start - _CUE_REACH, 0), min(span.stop + 1, len(request.tokens)))
    clause = request.tokens[span.start].clause
    words = [position for position in near if position not in span and request.tokens[position].clause == clause]
    return echo(request, field.section if field.role == "radio" else field.label, words).positions


def _pick(request: Request, field: Control, option: str, span: range, cue: frozenset[int]) -> Move:
    uses = frozenset(span) | cue
    has_parameter = "{" in request.template(span)
    if field.role == "radio":
        return Move(action="check", control=field, uses=uses, target=span if has_parameter else None)
    return Move(
        action="select", control=field, uses=uses, value=request.template(span) if has_parameter else literal(option)
    )
