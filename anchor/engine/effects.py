"""Watches what follows an action."""

from __future__ import annotations

import hashlib
import re
from typing import Any

from attrs import frozen

from anchor.automation.lock import Effect
from anchor.browser.tab import Tab
from anchor.grounding.memory import pattern
from anchor.language import lexicon

_LONGEST_PLAIN_ERROR = 200


@frozen
class Seen:
    """What has followed so far."""

    effect: Effect
    restyled: bool
    signalled: bool
    """A request, a socket frame or a change of storage: after any of these, the action is never repeated."""
    sent_frames: bool
    errors: tuple[str, ...]
    successes: tuple[str, ...]
    warnings: tuple[str, ...]
    invalid: tuple[str, ...]
    newly_asks_password: bool
    filled_fields: frozenset[str]

    @property
    def anything(self) -> bool:
        effect = self.effect
        return self.signalled or effect.navigates or effect.opens_tab or effect.changes_content

    def lacks(self, learned: Effect, *, strictly: bool = False) -> str | None:
        """The learned effect that has not followed. A redesign may swap a new page for new content, or the reverse."""
        effect = self.effect
        # Where a control was a guess, it must store the same thing. Otherwise the key may have been renamed.
        stored = set(learned.storage) & set(effect.storage) if strictly else effect.storage
        if learned.storage and not stored and not effect.navigates:
            return (
                "the page stored nothing"
                if not effect.storage
                else f"the page stored {effect.storage[0]}, not {learned.storage[0]}"
            )
        if strictly and _is_another_edit(set(learned.edits), set(effect.edits)):
            return "the page changed what it stores in another way than it used to"
        shows_something = effect.navigates or effect.opens_tab or effect.changes_content
        if (learned.navigates or learned.opens_tab or learned.changes_content) and not shows_something:
            return "the page did not change"
        return None

    def has_all_of(self, learned: Effect) -> bool:
        kinds = ("navigates", "opens_tab", "reads")
        return not self.lacks(learned) and all(
            getattr(self.effect, kind) or not getattr(learned, kind) for kind in kinds
        )


def _is_another_edit(learned: set[str], seen: set[str]) -> bool:
    # The first entry of all creates what later ones only change.
    may_be_the_first = "-" not in seen | learned and {"+"} in (learned, seen)
    return bool(learned and seen) and not may_be_the_first and (not learned & seen or "-" in seen - learned)


def digest(notice: str) -> str:
    return hashlib.sha256(pattern(notice).encode()).hexdigest()[:8]


class Watch:
    """Made just before an action."""

    def __init__(self, tab: Tab, node: tuple[int, int] | None) -> None:
        self._tab = tab
        self._page, self._url = tab.page, tab.page.url
        self._before = [answer for _, answer in tab.ask_frames("beginEffects")]
        if node is not None:
            tab.on(node, "aimEffects")
        traffic = tab.traffic
        self._counts = traffic.navigations, traffic.reads, traffic.socket_frames, len(tab.pages), len(tab.downloads)
        tab.dialogs.clear()

    def look(self) -> Seen:
        tab, traffic = self._tab, self._tab.traffic
        frames: list[dict[str, Any]] = [answer for _, answer in tab.ask_frames("effects")]
        navigations, reads, socket_frames, pages, downloads = self._counts
        new_document = frames[0]["fresh"] or tab.page is not self._page
        old = {notice["text"] for frame in self._before for notice in frame["notices"]}
        notices = [notice for frame in frames for notice in frame["notices"]]
        notices += [{"text": dialog.text, "tone": "plain"} for dialog in tab.dialogs if dialog.kind == "alert"]
        fresh = [notice for notice in notices if notice["text"] not in old or notice.get("renewed")]
        errors = tuple(notice["text"] for notice in fresh if is_error(notice))
        successes = tuple(notice["text"] for notice in fresh if _is_success(notice))
        warnings = tuple(notice["text"] for notice in fresh if notice["tone"] == "warning" and not _is_success(notice))
        storage = tuple(sorted({pattern(key) for frame in frames for key in frame["storage"]}))
        effect = Effect(
            navigates=tab.page is self._page and (new_document or tab.page.url != self._url),
            opens_tab=len(tab.pages) > pages,
            changes_content=any(frame["content"] or frame["fresh"] for frame in frames)
            or bool(tab.dialogs)
            or tab.page is not self._page,
            reads=traffic.reads > reads,
            storage=storage,
            edits=tuple(sorted({edit for frame in frames for edit in frame["edits"]})),
            announces=bool(successes),
            warnings=tuple(sorted(map(digest, {*errors, *warnings}))),
        )
        signalled = (
            effect.reads
            or bool(storage)
            or (traffic.navigations, traffic.socket_frames, len(tab.downloads))
            != (navigations, socket_frames, downloads)
        )
        return Seen(
            effect=effect,
            restyled=any(frame["style"] for frame in frames),
            signalled=signalled,
            sent_frames=traffic.socket_frames > socket_frames,
            errors=errors,
            successes=successes,
            warnings=warnings,
            invalid=tuple(message for frame in frames for message in frame["invalid"]),
            newly_asks_password=frames[0]["asks_password"] and not self._before[0]["asks_password"],
            filled_fields=frozenset(name for frame in frames for name in frame["field_names"]),
        )


def is_error(notice: dict[str, Any]) -> bool:
    text = notice["text"]
    if lexicon.mentions(text, "no_failure") or lexicon.begins_with(text, "loading"):
        return False
    # A message quotes the record's own name, which may hold any word.
    fails = lexicon.mentions(re.sub(r"[\"“][^\"”]*[\"”]", "", text), "failure")
    if notice["tone"] == "error":
        return fails or not lexicon.mentions(text, "success")
    return (
        notice["tone"] in ("plain", "warning")
        and fails
        and len(text) <= _LONGEST_PLAIN_ERROR
        and not lexicon.mentions(text, "triumph")
    )


def _is_success(notice: dict[str, Any]) -> bool:
    return not is_error(notice) and (notice["tone"] == "success" or lexicon.mentions(notice["text"], "success"))
