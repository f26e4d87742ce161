"""Finds the row, card or section that a request names."""

from __future__ import annotations

from collections.abc import Collection

from attrs import frozen

from anchor.authoring.planner.request import Request
from anchor.authoring.planner.situation import Situation, name_of
from anchor.grounding.control import Control, TextMatch

LONGEST_MENTION = 8


@frozen
class Place:
    within: range | None = None
    uses: frozenset[int] = frozenset()
    objection: str = ""


def mentions(request: Request) -> list[str]:
    """The runs of the request's words that could name a row: what an observation has to find scopes for."""
    spans = (span for span in request.spans(LONGEST_MENTION) if request.says(span[0]) and request.says(span[-1]))
    return list(dict.fromkeys(request.text(span) for span in spans if _keeps_names_whole(request, span)))


def place_of(situation: Situation, control: Control, label_uses: Collection[int] = ()) -> Place:
    """What the request says about where `control` is. `label_uses` are the words that name the control itself."""
    request, scopes = situation.request, situation.snapshot.scopes
    texts = {scopes[index].text for index in control.scopes if _identifies(situation, index)}
    spans = [
        span
        for span in request.spans(LONGEST_MENTION)
        if request.text(span) in texts
        and request.tokens[span.start].task == situation.task
        # A row that has an "Add" link is not named by the verb of "Add a product".
        and any(request.says(position) and position not in (*label_uses, situation.verb) for position in span)
    ]
    if not spans:
        return Place()
    uses = frozenset(position for span in spans for position in span)
    namesakes = [other for other in situation.controls if other != control and name_of(other) == name_of(control)]

    def is_unique(span: range) -> bool:
        shared = (index for other in namesakes for index in other.scopes if _identifies(situation, index))
        return all(scopes[index].text != request.text(span) for index in shared)

    # A parameter has to end up in the step, or another value would change nothing.
    within = max(spans, key=lambda span: (is_unique(span), "{" in request.template(span)))
    in_record = any(scopes[index].record for index in control.scopes)
    return Place(within, uses, _misfit(request, spans, {*uses, *label_uses, *situation.used}) if in_record else "")


def _identifies(situation: Situation, index: int) -> bool:
    scope = situation.snapshot.scopes[index]
    return scope.match < TextMatch.WORDS and not scope.reach and (scope.record or scope.heading)


def _keeps_names_whole(request: Request, span: range) -> bool:
    """The row of "Ada Quinn" is not what "Ada Quinn Jr" names."""
    tokens = request.tokens
    edges = ((span.start - 1, span.start), (span[-1], span.stop))
    return not any(
        left >= 0 and right < len(tokens) and all(tokens[p].is_data and tokens[p].kind == "word" for p in (left, right))
        for left, right in edges
    )


def _misfit(request: Request, spans: list[range], used: Collection[int]) -> str:
    """What the request says of the row that the row does not bear out: "3 mugs", "mug large", "Ada, of Sales"."""
    tokens = request.tokens
    for span in spans:
        before, after = span.start - 1, span.stop
        if before >= 0 and tokens[before].kind == "number" and before not in used and tokens[before].text != "1":
            return tokens[before].text
        if after < len(tokens) and request.says(after) and after not in used and not tokens[span[-1]].is_data:
            return tokens[after].text
        rest = next((p for p in range(after, len(tokens)) if request.says(p)), None)
        describes = rest is not None and any(request.is_in(p, "describers") for p in range(after, rest))
        if rest is not None and describes and tokens[rest].is_data and rest not in used:
            return tokens[rest].text
    return ""
