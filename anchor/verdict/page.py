"""Reads what the page says after an action: errors, thanks, a further question, the learned effect."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection, Iterable

from attrs import frozen

from anchor.automation.lock import Effect
from anchor.grounding.memory import pattern
from anchor.language import lexicon
from anchor.language.likeness import consequences, same_label
from anchor.language.values import without
from anchor.verdict.evidence import Change, Notice, Question

_LONGEST_PLAIN_ERROR = 200
_MOST_QUOTED = 3
_QUOTED = re.compile(r"[\"“][^\"”]*[\"”]")


@frozen
class Said:
    """The new messages, less those that a verified run has seen too."""

    errors: tuple[str, ...] = ()
    thanks: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    alerts: tuple[str, ...] = ()
    """Those that call for attention, in words that we do not know."""
    digests: tuple[str, ...] = ()


def digest(text: str) -> str:
    return hashlib.sha256(pattern(text).encode()).hexdigest()[:8]


def quote(texts: Iterable[str]) -> str:
    return f'the page says "{" / ".join(list(texts)[:_MOST_QUOTED])}"'


def read_notices(notices: Iterable[Notice], data: Collection[str], known: Collection[str] = ()) -> Said:
    sorted_out: dict[str, list[str]] = {"errors": [], "thanks": [], "warnings": [], "alerts": [], "": []}
    digests = set()
    for notice in notices:
        kind, own = kind_of(notice, data), digest(without(notice.text, data))
        if kind not in ("thanks", ""):
            digests.add(own)
        if kind == "thanks" or not {own, digest(notice.text)} & set(known):
            sorted_out[kind].append(notice.text)
    del sorted_out[""]
    return Said(**{kind: tuple(texts) for kind, texts in sorted_out.items()}, digests=tuple(sorted(digests)))


def kind_of(notice: Notice, data: Collection[str] = ()) -> str:
    # A message quotes the record's own name, which may hold any word.
    text = _QUOTED.sub("", without(notice.text, data))
    if lexicon.begins_with(text, "loading"):
        return ""
    is_calming = lexicon.mentions(text, "no_failure")
    fails = lexicon.mentions(text, "failure") and not is_calming
    thanks = lexicon.mentions(text, "success")
    # "Nothing was saved" and "Not sent".
    is_denied = (
        thanks and not is_calming and (lexicon.mentions(text, "negation") or lexicon.begins_with(text, "denial"))
    )
    if notice.tone == "error" and not is_calming and (fails or is_denied or not thanks):
        return "errors"
    if notice.tone == "success":
        return "thanks"
    if (fails or is_denied) and len(text) <= _LONGEST_PLAIN_ERROR and not lexicon.mentions(text, "triumph"):
        return "errors" if fails or notice.is_alert or notice.tone == "warning" else "warnings"
    return "thanks" if thanks else "warnings" if notice.tone == "warning" else "alerts" if notice.is_alert else ""


def asks_to_confirm(question: Question | None, label: str, *, has_written: bool) -> bool:
    """Whether the page waits for a yes: in a dialog before any write, or on a page that shows the values again."""
    if question is None or (question.has_fields and not question.carries_values):
        return False
    confirms = [each for each in question.buttons if "confirm" in consequences(each) or same_label(each, label)]
    is_a_review = question.carries_values or lexicon.mentions(question.text, "reviews")
    if question.is_dialog and not has_written:
        same_deed = any(consequences(each) & consequences(label) for each in question.buttons)
        return len(question.buttons) > 1 and bool(confirms or same_deed)
    return is_a_review and any(not lexicon.is_one_of(each, "acknowledge") for each in confirms)


def lacks(change: Change, learned: Effect, *, strictly: bool = False) -> str | None:
    """The learned effect that has not followed. A redesign may swap a new page for new content, or the reverse."""
    effect = change.effect
    # Where a control was a guess, it must store the same thing. Otherwise the key may have been renamed.
    stored = set(learned.storage) & set(effect.storage) if strictly else effect.storage
    if learned.storage and not stored and not effect.navigates:
        return f"the page stored {f'{effect.storage[0]}, not {learned.storage[0]}' if effect.storage else 'nothing'}"
    if strictly and _is_another_edit(set(learned.edits), set(effect.edits)):
        return "the page changed what it stores in another way than it used to"
    shows_something = effect.navigates or effect.opens_tab or effect.changes_content
    if (learned.navigates or learned.opens_tab or learned.changes_content) and not shows_something:
        return "the page did not change"
    return None


def has_all_of(change: Change, learned: Effect) -> bool:
    kinds = ("navigates", "opens_tab", "reads")
    return not lacks(change, learned) and all(
        getattr(change.effect, each) or not getattr(learned, each) for each in kinds
    )


def _is_another_edit(learned: set[str], seen: set[str]) -> bool:
    # The first entry of all creates what later ones only change.
    may_be_the_first = "-" not in seen | learned and {"+"} in (learned, seen)
    return bool(learned and seen) and not may_be_the_first and (not learned & seen or "-" in seen - learned)
