"""Matches a task to the options of lists, to radio buttons and to checkboxes."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from anchor.authoring.planner.state import LONGEST_MENTION, Move, State
from anchor.authoring.planner.vetting import is_said
from anchor.authoring.planner.view import literal, name_of
from anchor.authoring.planner.vocabulary import label_senses
from anchor.grounding.control import Control
from anchor.language.lexicon import fold, is_one_of
from anchor.language.likeness import are_opposed, qualifiers, same_label

# The evidence for a pair of a value and a field, strongest first. Words that they share add to it.
NAMED = 5.0  # The request names the field beside the value.
SPELT = 4.0  # The value is one of the field's options, or has the shape that it takes.
IMPLIED = 2.0  # Grammar says what it is: a name, a place, an amount.

REACH = 3  # How far from a value the words that say what it is may stand.


def options(state: State, fields: Sequence[Control]) -> Iterator[Move]:
    """An option is data: the request has to spell it. The longest wins, so "Not helpful" is not "Helpful"."""
    request, offers = state.request, dict[str, list[tuple[Control, str]]]()
    for field in fields:
        for option in field.options if field.role == "combobox" else [field.label] * (field.role == "radio"):
            offers.setdefault(fold(option), []).append((field, option))
    # A link such as "Kitchen" may have been a filter, and then the new record still needs its category.
    free = {*state.free, *(p for move in state.moves if move.aim == "look" for p in move.uses)}
    free, names = free if state.task.kind == "create" else set(state.free), request.literals(state.task.words)
    for span in request.spans(LONGEST_MENTION) if offers else ():
        text = request.text(span).removesuffix("'s").removesuffix("’s")
        cuts_a_name = any(name.start < edge < name.stop for name in names for edge in (span.start, span.stop))
        if not free.issuperset(span) or request.is_negated(span.start) or cuts_a_name:
            continue
        for field, option in offers.get(fold(text), ()):
            near = (p for p in request.clause_of(span.start) if span.start - REACH <= p <= span.stop and p not in span)
            cue = state.echo(field.section if field.role == "radio" else name_of(field), free.intersection(near))
            # The option "IT" is not "it", and a bare number could be an option of any list.
            is_telling = any(request.says(p) and request.tokens[p].kind != "number" for p in span)
            is_a_name = span.start == state.task.name and state.task.kind == "create" and not cue.positions
            is_cued = cue.positions and (text == option or request.says(span[0]))
            if same_label(text, option) and (is_telling or is_cued):
                is_data, is_radio = "{" in request.template(span), field.role == "radio"
                yield Move(
                    aim="enter", action="check" if is_radio else "select", control=field, uses=cue.positions | {*span},
                    value=None if is_radio else request.template(span) if is_data else literal(option),
                    target=span if is_data and is_radio else None,
                    score=(IMPLIED if is_a_name else SPELT) + len(span) / 10 + 2 * cue.score,
                )  # fmt: skip


def boxes(state: State, box: Control) -> Iterator[Move]:
    """A box is meant when a clause has at least half of its label, with the last word, which says what it is about."""
    request, senses = state.request, label_senses(box.label)
    if box.role != "checkbox" or not all(is_said(state, word) or word.is_in("generic") for word in senses[-1:]):
        return
    if "all" in qualifiers(box.label) - qualifiers(state.said(state.task.words)):
        return
    for clause in dict.fromkeys(tuple(request.clause_of(position)) for position in state.free):
        # A box with no name of its own, beside a record's name, selects that record.
        words = [p for p in clause if p in state.free and (box.name or not request.tokens[p].is_data)]
        spelt = [
            p
            for p in words
            if request.tokens[p].kind in ("quoted", "parameter") and same_label(state.said([p]), box.label)
        ]
        heard = state.echo(box.label, words)
        is_telling = any(request.says(p) and p != state.task.verb for p in heard.positions)
        fits = heard.is_whole or (heard.missing * 2 <= len(senses) and not are_opposed(state.said(words), box.label))
        if uses := frozenset(spelt[:1] or (heard.positions if is_telling and fits else ())):
            refusals = _refusals(state, min(uses), uses)
            yield Move(
                aim="enter", action="uncheck" if len(refusals) % 2 else "check", control=box, uses=uses | refusals,
                target=range(spelt[0], spelt[0] + 1) if spelt else None,
                score=NAMED + (len(senses) if spelt else heard.score - heard.missing / len(senses)),
            )  # fmt: skip


def _refusals(state: State, position: int, label_words: Collection[int]) -> frozenset[int]:
    """The negations that bear on a box. In "turn off mentions and news", those of the first clause bear on both."""
    request, clause = state.request, state.request.clause_of(position)
    refusals = frozenset(p for p in clause if p not in label_words and request.is_in(p, "negators"))
    is_bare = all(p in label_words or not request.says(p) for p in clause)
    continues = clause[0] > 0 and (request.is_mark(clause[0], ",") or is_one_of(state.said(clause[:1]), "conjunctions"))
    if refusals or not is_bare or not continues or request.is_in(clause[0] + 1, "joins"):
        return refusals
    earlier = request.clause_of(clause[0] - 1)
    has_verb = any(request.is_in(p, name) for p in earlier for name in ("changing", "entering"))
    return frozenset(p for p in earlier if has_verb and request.is_in(p, "negators"))
