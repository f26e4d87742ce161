"""Finds the button or link that a task names."""

from __future__ import annotations

from attrs import frozen

from anchor.authoring.planner.coverage import Echo, echo, is_asked_for, positions_of, unused_words
from anchor.authoring.planner.lookalikes import adds_words
from anchor.authoring.planner.request import Request
from anchor.authoring.planner.rows import Place, place_of
from anchor.authoring.planner.situation import Move, Situation, is_pressed, means, name_of
from anchor.authoring.planner.vocabulary import label_senses
from anchor.grounding.control import Control
from anchor.grounding.openers import is_expander
from anchor.language.lexicon import fold
from anchor.language.likeness import are_opposed, consequences, numbers_differ

_MISSING_WORD = 0.4  # A label's spare word counts against it, though less than a shared word counts for it.
_OTHER_CLAUSE = 0.05  # Only breaks a tie: "Add a product with category Garden" leads to Products, not to Categories.


@frozen
class Click:
    move: Move
    score: float
    is_sure: bool
    """The request's words name it. Otherwise nothing speaks against it, and a model may be asked."""
    has_verb: bool


def clicks(situation: Situation) -> list[Click]:
    """Every control that the task may mean, best first."""
    controls = [c for c in situation.controls if is_pressed(c) and not c.disabled and c.key not in situation.touched]
    found = [click for control in controls if (click := _click(situation, control))]
    return sorted(found, key=lambda click: (not click.is_sure, not click.has_verb, -click.score))


def tied_with_best(found: list[Click]) -> list[Click]:
    """The same link twice is no tie."""
    tied = [
        c for c in found if (c.is_sure, c.has_verb, c.score) == (found[0].is_sure, found[0].has_verb, found[0].score)
    ]
    return list({click.move.control.href or click.move.control.key: click for click in tied}.values())


def _click(situation: Situation, control: Control) -> Click | None:
    request, verb, label = situation.request, situation.verb, name_of(control)
    words = [p for p in positions_of(request, situation.task) if p not in situation.used and not request.is_negated(p)]
    if not label or not is_asked_for(request, label, situation.task):
        return None
    named = _spelt_out(request, label, words)
    heard = Echo(frozenset(named), len(label_senses(label)), leads=True) if named else _heard(situation, label, words)
    place = place_of(situation, control, heard.positions)
    said = " ".join(request.tokens[position].text for position in words)
    if place.objection or (not heard.is_whole and (are_opposed(said, label) or numbers_differ(said, label))):
        return None
    uses = heard.positions | place.uses
    spare = unused_words(request, {*uses, verb}, (p for p in request.clause_of(verb) if p in words))
    is_harmless = (bool(control.href) or is_expander(control) or means(control, "search")) and not consequences(label)
    # A lone "Delete" in the wrong row would otherwise do for "Delete Ada".
    is_in_unnamed_row = control.series and place.within is None and not _opens_blank_form(situation, control, heard)
    if is_in_unnamed_row and not is_harmless and spare:
        return None
    # A link that shares no word with the request may still be on the way to it, which a model can tell.
    if adds_words(request, label) and (heard.positions or not is_harmless):
        return None
    has_verb = verb in heard.positions
    only_goes = request.is_in(verb, "going") or verb in situation.used
    is_sure = _is_sure(situation, control, heard, place, spare)
    if not has_verb and not is_harmless and only_goes and not heard.is_whole:
        return None
    if situation.verb_means("search") and spare:
        uses -= {verb}  # It can only open the box in which the rest is to be typed.
    elif has_verb or only_goes or not control.href:
        uses |= {verb}
    move = Move(
        action="click", control=control, uses=uses, within=place.within, harmless=is_harmless,
        target=named if named and "{" in request.template(named) else None,
    )  # fmt: skip
    score = heard.score - _MISSING_WORD * heard.missing + len(place.uses) - control.hidden / 10
    if heard.positions.isdisjoint(request.clause_of(verb)):
        score -= _OTHER_CLAUSE
    return Click(move, score, is_sure, has_verb and not only_goes)


def _heard(situation: Situation, label: str, words: list[int]) -> Echo:
    """Words that led to this page may be said again: after the link "Products", "Add product" outdoes a bare "Add"."""
    led_here = {p for move in situation.moves if move.harmless and move.control.href for p in move.uses}
    again = echo(situation.request, label, sorted({*words, *led_here}))
    completes_verb = situation.verb in words and situation.verb in again.positions and again.is_whole
    return again if completes_verb else echo(situation.request, label, words)


def _opens_blank_form(situation: Situation, control: Control, heard: Echo) -> bool:
    """A link such as "Add product" is about no row, though its toolbar may be marked up as a list of one."""
    items = {
        other.record for other in situation.controls if (other.frame, other.series) == (control.frame, control.series)
    }
    is_named_in_full = heard.is_whole and len(heard.positions) > 1
    return bool(control.href) and len(items) == 1 and is_named_in_full and means(control, "add")


def _spelt_out(request: Request, label: str, words: list[int]) -> range | None:
    """The parameter or quotation that is the whole label."""
    whole = (position for position in words if request.tokens[position].kind in ("parameter", "quoted"))
    return next((range(p, p + 1) for p in whole if fold(request.tokens[p].text) == fold(label)), None)


def _is_sure(situation: Situation, control: Control, heard: Echo, place: Place, spare: list[int]) -> bool:
    request, verb = situation.request, situation.verb
    if request.is_in(verb, "changing") and means(control, "edit") and place.within is not None:
        return bool(spare)
    # Verbs such as "start" and "set" say too little to name a link by themselves.
    vague = {verb} if control.href and request.is_in(verb, "changing") else set()
    if not any(map(request.says, heard.positions - vague)):
        return False
    if verb in heard.positions and not request.is_in(verb, "going"):
        # "Invite user" will do for "Invite ada@example.com", but "Delete account" not for "Delete the comment".
        contradicted = any(not request.tokens[position].is_data for position in spare[:1]) and place.within is None
        return heard.is_whole or (heard.leads and not contradicted)
    objects = heard.positions - {verb}
    if request.is_in(verb, "going") or verb in situation.used:
        return bool(objects and (heard.is_whole or not spare)) or (verb in heard.positions and place.within is not None)
    if request.is_in(verb, "entering"):
        return heard.is_whole and not spare
    # With the verb unexplained, a whole label of the clause's own words may still lead to where it can be.
    return heard.is_whole and (bool(control.href) or is_expander(control) or len(objects) > 1)
