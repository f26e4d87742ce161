"""A redesign may move the target to another page, one entry of the navigation away."""

from __future__ import annotations

import re
from contextlib import suppress

from attrs import evolve

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.browser.watch import watch
from anchor.engine.actions.navigating import go_to
from anchor.engine.looking import is_usable
from anchor.engine.recovery import reground
from anchor.engine.recovery.waypoints import has_chosen_a_record
from anchor.engine.state import Turn
from anchor.grounding.control import Control
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.language.lexicon import identifier_words
from anchor.language.likeness import covers
from anchor.writes.addresses import portable
from anchor.writes.resources import deeds_in, path_words

_MOST_LINKS = 4


async def attempt(turn: Turn, wanted: Wanted, best: Choice | Miss) -> Choice | None:
    """Follow the links that speak of the target until one shows it. If none does, come back."""
    is_ambiguous = isinstance(best, Miss) and bool(best.tied)
    if turn.learned is None or is_ambiguous or turn.progress.pending or not turn.may_recover("reveal"):
        return None
    if turn.options.is_a_login or not _may_have_moved(wanted):
        return None
    tab, began_at = turn.tab, turn.tab.page.url
    tried: set[str] = set()
    while len(tried) < _MOST_LINKS and (link := await _next_link(turn, wanted, tried)):
        tried.add(link.href)
        with suppress(Stale, Unreachable, Stop):
            with turn.guard.no_writes(turn.number, opens_a_page=True):
                await watch(tab, link.key)
                await pointer.click(tab, link.key)
                await tab.settle()
            if is_usable(found := await reground.best_now(turn, wanted)) and (
                not found.weak or (wanted.can_be_caught and "name" in found.evidence)
            ):
                turn.search.recover("reveal", f"followed {link}")
                return evolve(found, doubtful=True)
        tab.check_alive()
        if tab.page.url != began_at:
            await go_to(tab, began_at)
            await tab.settle()
    return None


def _may_have_moved(wanted: Wanted) -> bool:
    """Another page's "Total" is another figure, another list's "Ada" another record, and a dialog is of its page."""
    memory = wanted.memory
    if memory is None or wanted.action == "extract" or memory.target.dialog:
        return False
    return not (wanted.data or memory.is_data or memory.scope)


async def _next_link(turn: Turn, wanted: Wanted, tried: set[str]) -> Control | None:
    here = portable(turn.tab.page.url, turn.tab.start)
    links = [each for each in (await turn.tab.observe()).controls if _only_navigates(each) and each.href not in tried]
    links = [each for each in links if not here.endswith(each.href)]
    keys = {part for part in _parts(here) if re.search(r"\d", part)}
    own_pages = [each for each in links if keys and keys <= set(_parts(each.href))]
    # Only a record's own pages are sure to be about it still.
    subject = [] if has_chosen_a_record(turn) else _subject(turn, wanted)
    speaking = [each for each in links if any(covers(words, each.label) for words in subject)]
    return next(iter([*speaking, *own_pages]), None)


def _only_navigates(link: Control) -> bool:
    is_in_reach = link.in_navigation and not (link.hidden or link.covered or link.disabled or link.selected)
    return is_in_reach and link.href.startswith(("/", "#/")) and not deeds_in(f"{link.label} {link.href}")


def _parts(address: str) -> list[str]:
    return re.split(r"[/#]", address.partition("?")[0])


def _subject(turn: Turn, wanted: Wanted) -> list[str]:
    """What the step is about: its target, the section that held it, and where that led or wrote to."""
    assert wanted.memory is not None
    assert turn.learned is not None
    target = wanted.memory.target
    written = [word for shape in turn.learned.writes for word in path_words(shape.path)]
    return [target.label, target.section, identifier_words(f"{target.href} {target.form}"), *written]
