"""Which controls `within` leaves. It is data, and is never matched by likeness."""

from __future__ import annotations

from anchor.grounding.control import Control, Scope, Snapshot, TextMatch
from anchor.language.lexicon import fold

Scoped = list[tuple[Control, Scope | None]]


def scoped_controls(snapshot: Snapshot, text: str | None, learned: Scope | None = None) -> list[Scoped]:
    """The controls that `text` identifies, in groups: a later group counts only if an earlier has nothing that fits."""
    if text is None:
        return [[(control, None) for control in snapshot.controls]]
    fitting = {
        index: scope for index, scope in enumerate(snapshot.scopes) if scope.text == text and _counts(scope, learned)
    }
    if learned and learned.column:
        # The same name in another column, such as "Manager", is about another record.
        fitting = {index: scope for index, scope in fitting.items() if _in_column(scope, learned)}
    closest = min((scope.match for scope in fitting.values() if scope.record), default=TextMatch.WORDS)
    groups: dict[tuple[bool, int, bool, int], dict[Control, Scope | None]] = {}
    for control in snapshot.controls:
        for scope in (fitting[index] for index in control.scopes if index in fitting):
            if not scope.record or scope.match == closest:
                groups.setdefault((scope.hidden, scope.match, not scope.record, scope.reach), {}).setdefault(
                    control, scope
                )
    return [list(groups[rank].items()) for rank in sorted(groups)]


def item_controls(snapshot: Snapshot, text: str | None, learned: Scope | None, *, is_guess: bool) -> list[Scoped]:
    """An item read out of a description is only a guess, so a stray word on the page does not confirm it."""
    groups = scoped_controls(snapshot, text, learned)
    if not is_guess or learned:
        return groups
    firm = ([(c, s) for c, s in group if s is None or s.match < TextMatch.WORDS or s.heading] for group in groups)
    return [group for group in firm if group]


def _counts(scope: Scope, learned: Scope | None) -> bool:
    if learned is None:
        # "Ada Quinn" is not the row of "Ada Quinn Jr", but "Billing" is the section "Billing address".
        return scope.match < TextMatch.WORDS or not scope.record
    if learned.record and not scope.record and not scope.heading:
        return False
    return scope.match <= learned.match


def _in_column(scope: Scope, learned: Scope) -> bool:
    may_be_undrawn = bool(scope.column) and not scope.columns
    is_gone = not may_be_undrawn and fold(learned.column) not in map(fold, scope.columns)
    return fold(scope.column) == fold(learned.column) or is_gone
