"""Clicks that a first run may make on a guess: they may not write, and count only if the page then bears them out."""

from __future__ import annotations

from urllib.parse import urljoin

from attrs import evolve

from anchor.browser.failures import Stop
from anchor.engine.looking import is_usable, look, wanted_now
from anchor.engine.state import Turn
from anchor.grounding.control import Control
from anchor.grounding.exact import readings_of
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.grounding.repair import repair
from anchor.language import lexicon
from anchor.language.likeness import SAME_MEANING, are_opposed, consequences, likeness
from anchor.writes.addresses import origin

_MOST_LINKS = 130  # A small model on a processor reads about five in a second.
_ALSO_OPEN_FORMS = frozenset({"save", "confirm"})
"""What a label such as "Add a person" announces, although it only opens a form."""


async def opener(turn: Turn, wanted: Wanted) -> Choice | None:
    """The one button that something speaks for, where the next step's field has yet to come up."""
    snapshot, following = turn.search.snapshot, turn.following
    if not (_may_guess(turn, wanted) and snapshot and following and following.step.action in ("fill", "select")):
        return None
    if is_usable(field := await _next_field(turn)):
        return None
    unfit = {each.key for each in snapshot.controls if each.hidden or each.covered or each.submit or each.series}
    found = repair(evolve(wanted, only_opens=True, excluded=wanted.excluded | unfit), snapshot)
    supported = [found] if isinstance(found, Choice) else [each for each in found.shortlist if each.has_a_clue]
    if len(supported) != 1 or supported[0].control.href:
        return None
    is_waiting = isinstance(field, Choice) or any(each.hidden and each.dialog for each in snapshot.controls)
    at_stake = consequences(supported[0].control.label) - (_ALSO_OPEN_FORMS if is_waiting else frozenset())
    return None if at_stake else evolve(supported[0], trial="opens")


async def links(turn: Turn, wanted: Wanted) -> list[Choice]:
    """For a target that is called a link, those that lead to another page of the site and announce no deed."""
    name, snapshot = _link_name(wanted), turn.search.snapshot
    if not (_may_guess(turn, wanted) and snapshot and name) or consequences(name) or await _is_headed(turn, name):
        return []
    here = turn.tab.page.url

    def only_leads_on(link: Control) -> bool:
        said = f"{link.label} {lexicon.identifier_words(link.href)}"
        # An address with a number is a record's, and records are never guessed.
        is_a_page = link.href.strip("#") and not any(map(str.isdigit, link.href))
        is_a_deed = consequences(link.label) or consequences(said) or lexicon.mentions(said, "logout")
        is_of_the_site = is_a_page and origin(urljoin(here, link.href)) == origin(here)
        return bool(is_of_the_site) and not is_a_deed and not are_opposed(name, link.label)

    shown = [each for each in snapshot.controls if each.role == "link" and not (each.hidden or each.covered)]
    found = {each.href: each for each in shown if each.key not in wanted.excluded and only_leads_on(each)}
    if wanted.excluded or len(found) > _MOST_LINKS:
        return []
    rivals = snapshot.controls
    return [Choice(control=each, rivals=rivals, repaired=True, doubtful=True, trial="leads") for each in found.values()]


async def judge(turn: Turn, choice: Choice) -> None:
    """After the click: stop unless the page shows that the guess was right."""
    wanted = wanted_now(turn)
    if any(each.state == "withheld" and each.role != "background" for each in turn.guard.entries(turn.number)):
        lacking = "it would have written"
    elif choice.trial == "opens":
        lacking = "" if is_usable(await _next_field(turn)) else "the next step's field did not come up"
    else:
        name = _link_name(wanted)
        lacking = "" if await _is_headed(turn, name) else f'it led to no heading that reads "{name}"'
    if lacking:
        tried = f"{choice.control} was tried with writes withheld, but {lacking}"
        raise Stop("target_not_found", f"nothing fits {wanted}; {tried}. Name the target as the page does")


def _may_guess(turn: Turn, wanted: Wanted) -> bool:
    """After values have been entered a click may be what saves them, and then nothing that comes up is proof."""
    is_about_data = wanted.within or wanted.data or wanted.nth
    is_guarded_click = turn.step.action == "click" and turn.options.uses("guard")
    return is_guarded_click and not (turn.learned or is_about_data or turn.progress.pending)


def _link_name(wanted: Wanted) -> str:
    names = (each.name for each in readings_of(wanted) if "link" in (*each.roles, wanted.role) and not each.item)
    return next(names, "")


async def _is_headed(turn: Turn, name: str) -> bool:
    return any(likeness(name, heading) >= SAME_MEANING for heading in await turn.tab.ask("headingShown"))


async def _next_field(turn: Turn) -> Choice | Miss:
    wanted = evolve(wanted_now(turn, turn.following), follows_a_click=True)
    found, snapshot = await look(turn.tab, wanted)
    return found if isinstance(found, Choice) else repair(wanted, snapshot)
