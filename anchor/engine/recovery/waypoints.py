"""Steps are waypoints: when the way has changed, the learned place is reached by another that writes nothing."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress
from urllib.parse import unquote, urljoin, urlsplit

from attrs import evolve

from anchor.automation.lock import Place
from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.browser.watch import watch
from anchor.engine.actions.navigating import go_to
from anchor.engine.bind import bind, in_the_row_of
from anchor.engine.looking import is_usable, look, wanted_now
from anchor.engine.reading import sources
from anchor.engine.recovery import reground
from anchor.engine.state import Bound, Skipped, Turn
from anchor.grounding.control import Control
from anchor.grounding.memory import is_of_one_thing
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.language.lexicon import fold, identifier_words
from anchor.language.likeness import consequences, likeness
from anchor.language.values import slug
from anchor.verdict.page import digest
from anchor.writes.addresses import origin, portable
from anchor.writes.contradiction import HARMS

_SHORTEST_VALUE = 3


async def here(turn: Turn) -> Place:
    headings = await turn.tab.ask("headingShown")
    address = _relative(turn.tab.page.url, turn.tab.start)
    if has_chosen_a_record(turn):
        return Place("")
    is_private = turn.redactor.text(address) != address or _holds_data(turn, address)
    return Place("" if is_private else address, tuple(digest(fold(each)) for each in headings if each))


def _relative(url: str, start: str) -> str:
    if not url.startswith("http") or origin(url) != origin(start):
        return ""
    parts, folder = urlsplit(url), posixpath.dirname(urlsplit(start).path) or "/"
    path = posixpath.relpath(parts.path or "/", folder) + "/" * parts.path.endswith("/")
    return f"./{path}" + f"?{parts.query}" * bool(parts.query) + f"#{parts.fragment}" * bool(parts.fragment)


def _holds_data(turn: Turn, address: str) -> bool:
    """An address with a record's number or an entered value in it is another one next time."""
    progress, words = turn.progress, f"-{slug(unquote(address))}-"
    values = [*progress.used_params.values(), *(value for each in progress.entered for value in each.values)]
    has_a_value = any(len(slug(value)) >= _SHORTEST_VALUE and f"-{slug(value)}-" in words for value in values)
    return has_a_value or bool(re.search(r"\d", address))


def has_chosen_a_record(turn: Turn) -> bool:
    """Since the last write. No address or link is sure to lead to the same record."""
    for record in reversed(turn.progress.steps):
        if record.bound.data or (record.choice and record.choice.scope and record.choice.scope.record):
            return not any(each.role == "work" for each in turn.guard.entries() if each.step >= record.bound.number)
    return False


def _only_leads_on(turn: Turn) -> bool:
    """Without its own target, a step that chose a record has not chosen it."""
    learned, step = turn.learned, turn.step
    if learned is None or turn.following is None or step.action not in ("click", "hover") or turn.has_learned_writes:
        return False
    memory = learned.memory
    # An index of sections looks like a list of records, but its links lead to addresses that name one page for good.
    is_a_section = memory and is_of_one_thing(memory.target.href) and learned.leads_to and learned.leads_to.address
    is_about_data = step.within or turn.data or (memory and (memory.scope or (memory.is_data and not is_a_section)))
    return turn.options.uses("reveal") and not (is_about_data or step.expect)


def _entry_in_the_row(turn: Turn, entry: Bound) -> Bound | None:
    """The next step, as it would be if the entries of this row's menu now stood in the row."""
    memory, within = entry.learned and entry.learned.memory, turn.written.within
    opens_a_menu = within and memory and not memory.target.dialog and entry.written.within in (None, within)
    if not opens_a_menu or entry.step.action != "click" or turn.step.expect or not turn.options.uses("reveal"):
        return None
    return bind(in_the_row_of(turn.written, entry.written), entry.key, entry.learned, turn.progress)


async def _next_target(turn: Turn, following: Bound | None = None) -> Control | None:
    wanted = wanted_now(turn, following or turn.following)
    ahead, _ = await look(turn.tab, wanted)
    return ahead.control if is_usable(ahead) and not ahead.control.covered else None


async def needless(turn: Turn, wanted: Wanted) -> Skipped | None:
    """A step that only opened something is skipped when its own target is gone and the next one is in reach."""
    if not (turn.learned and turn.learned.only_opens and turn.following):
        return None
    if (following := turn.following if _only_leads_on(turn) else _entry_in_the_row(turn, turn.following)) is None:
        return None
    await turn.tab.settle()
    if is_usable((await look(turn.tab, wanted))[0]) or (ahead := await _next_target(turn, following)) is None:
        return None
    # "Delete selected", renamed "Delete", is not yet the "Delete" of the dialog that it opens.
    own, next_memory = turn.learned.memory, turn.following.learned and turn.following.learned.memory
    if (
        next_memory
        and next_memory.target.dialog
        and not ahead.dialog
        and own
        and likeness(own.target.label, ahead.label)
    ):
        return None
    return Skipped(f"skipped, as {ahead} is in reach without it")


async def attempt(turn: Turn, wanted: Wanted, best: Choice | Miss) -> Choice | Skipped | None:
    """Go to where the target used to be, or to where it used to lead."""
    learned = turn.learned
    is_ambiguous = isinstance(best, Miss) and bool(best.tied)
    if learned is None or is_ambiguous or not turn.may_recover("reveal") or has_chosen_a_record(turn):
        return None
    if turn.options.is_a_login and turn.number == 1:
        return None
    now = await here(turn)
    if learned.leads_to and _only_leads_on(turn) and not consequences(wanted.target) & HARMS:
        if _is_at(now, learned.leads_to) and (ahead := await _next_target(turn)):
            return Skipped(f"skipped, as {ahead} is in reach without it")
        if not turn.progress.pending and (way := await _go(turn, learned.leads_to, wanted_now(turn, turn.following))):
            return Skipped(f"skipped, and {way}")
    if learned.place is None or _is_at(now, learned.place) or turn.progress.pending:
        return None
    if not (way := await _go(turn, learned.place, wanted)):
        return None
    named = await sources.find(turn, wanted) if wanted.action == "extract" else None
    if is_usable(found := named or await reground.best_now(turn, wanted)):
        turn.search.recover("reveal", way)
        return evolve(found, doubtful=True)
    return None


def _is_at(now: Place, learned: Place) -> bool:
    return now.address == learned.address and set(learned.headings) <= set(now.headings)


async def _go(turn: Turn, place: Place, wanted: Wanted) -> str | None:
    """Try each way there until one shows the target, and say which. If none does, come back."""
    tab, began_at = turn.tab, turn.tab.page.url
    address = urljoin(tab.start, place.address) if place.address else ""
    is_safe = address and not consequences(identifier_words(place.address)) & HARMS
    with turn.guard.no_writes(turn.number, opens_a_page=True):
        for way in ("link", "address"):
            with suppress(Stale, Unreachable, Stop):
                if way == "link" and (link := await _link_to(turn, place, address)):
                    await watch(tab, link.key)
                    await pointer.click(tab, link.key)
                    note = f"followed {link}"
                elif way == "address" and is_safe and address != tab.page.url:
                    await go_to(tab, address)
                    note = "opened the learned address"
                else:
                    continue
                await tab.settle()
                if await _shows(turn, wanted, place):
                    return note
            tab.check_alive()
            if tab.page.url != began_at:
                await go_to(tab, began_at)
                await tab.settle()
    return None


async def _shows(turn: Turn, wanted: Wanted, place: Place) -> bool:
    """The target itself, or at least the learned heading, under which it may have been renamed."""
    found, _ = await look(turn.tab, wanted)
    return is_usable(found) or bool(set(place.headings[:1]) & set((await here(turn)).headings))


async def _link_to(turn: Turn, place: Place, address: str) -> Control | None:
    """The one that leads to the learned address, or else bears the learned heading."""
    controls = (await turn.tab.observe()).controls
    links = [c for c in controls if c.role in ("link", "tab", "menuitem") and not (c.hidden or c.covered or c.disabled)]
    links = [each for each in links if not consequences(each.label) & HARMS]
    href = portable(address, turn.tab.start) if address and address != turn.tab.page.url else None
    by_heading = [each for each in links if digest(fold(each.label)) in place.headings and each.href != "/"]
    fitting = [each for each in links if each.href == href] or by_heading
    return fitting[0] if len({each.href for each in fitting}) == 1 else None
