"""A control that used to do the work may now only bring up the one that does, such as a new confirmation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from anchor.browser import pointer
from anchor.browser.failures import Stale, Unreachable
from anchor.browser.watch import watch
from anchor.engine.state import Turn
from anchor.grounding.cold import may_submit
from anchor.grounding.control import Control, Snapshot
from anchor.grounding.openers import is_harmless
from anchor.grounding.outcome import Choice, Wanted
from anchor.language import lexicon
from anchor.language.likeness import SAME_MEANING, consequences, likeness, qualifiers, same_label
from anchor.language.values import as_words, without
from anchor.writes.contradiction import HARMS

if TYPE_CHECKING:
    from anchor.engine.advance import Outcome


async def next_control(turn: Turn, outcome: Outcome) -> Choice | None:
    """The yes of a new question that warns of nothing. The guard lets only the learned write follow."""
    if outcome.control is None or not (turn.may_recover("reveal") and turn.options.uses("guard")):
        return None
    label = outcome.control.label
    for probe, seen in await turn.tab.ask_frames("cameUp"):
        # A cross in the corner has no name, and would go by the question beside it.
        buttons = [each for each in turn.tab.controls(probe.serial, seen["controls"] if seen else []) if each.name]
        asks_itself = [each for each in buttons if each.key == outcome.control.key and each.label.endswith("?")]
        answers = asks_itself or [each for each in buttons if _says_yes(each.label, label) and not each.disabled]
        if answers and "?" not in seen["text"]:
            # A list that is drawn again has its rows' buttons again, and asks nothing.
            answers = [each for each in answers if not (each.in_list and same_label(each.label, label))]
        if len(answers) == 1 and is_plain(turn, _question(seen, [] if asks_itself else buttons), label):
            turn.search.recover("reveal", f"answered the new question with {answers[0]}")
            turn.guard.doubt()
            return Choice(control=answers[0], doubtful=True)
    return None


def _question(seen: Mapping[str, Any], buttons: Iterable[Control]) -> str:
    """Its text less its answers, of which one may be a link. Each goes once: "This will cancel it" keeps its verb."""
    question, links = str(seen["text"]), seen["links"]
    ways_out = (each for each in links if likeness(each, "cancel") >= SAME_MEANING)
    for label in filter(None, (*(each.label for each in buttons), *ways_out)):
        if places := list(re.finditer(as_words(label), question, flags=re.IGNORECASE)):
            question = f"{question[: places[-1].start()]} {question[places[-1].end() :]}"
    return question


def _says_yes(answer: str, label: str) -> bool:
    kinds, own = consequences(answer), consequences(label)
    if (
        lexicon.mentions(answer, "negation")
        or lexicon.begins_with(answer, "no")
        or qualifiers(answer) - qualifiers(label)
    ):
        return False
    # In a question, a bare "Cancel" is the no, even where the deed is to cancel something.
    if "reverse" in kinds and " " not in answer.strip() and likeness(answer, "cancel") >= SAME_MEANING:
        return False
    return (
        kinds <= own | {"confirm"} if kinds else likeness(answer, "next") >= SAME_MEANING or same_label(answer, label)
    )


def is_plain(turn: Turn, question: str, label: str) -> bool:
    """Whether a question asks no more than whether the step is meant: it names no other harm, record or number."""
    around = turn.guard.permit.around
    text = without(question, [*around.data, *turn.data, turn.step.within or ""])
    own = consequences(label) & HARMS
    text = re.sub(lexicon.any_of("no_failure"), "", text, flags=re.IGNORECASE) if own else text
    has_numbers = any(number not in around.row | around.address | {"1"} for number in re.findall(r"\d+", text))
    widens = lexicon.mentions(text, "widens") or "all" in qualifiers(text) - qualifiers(label)
    warns = any(lexicon.mentions(text, kind) for kind in ("commits", "failure", "warns")) and "delete" not in own
    return not (has_numbers or widens or warns or consequences(text) & HARMS - own)


async def press_early(turn: Turn, field: Control | None) -> bool:
    """Press the one button that says "edit", or that a later step names. No request leaves meanwhile.

    `field` is the disabled target, or None if it is not drawn yet.
    """
    tab = turn.tab
    if not (turn.may_recover("reveal") and works_by_requests(turn)):
        return False
    before = (await tab.observe()).controls
    done = {turn.written.target, *(each.bound.written.target for each in turn.progress.steps)}
    later = [target for target in turn.progress.targets if target not in done]
    keys = [each for each in before if (field is None or each.section == field.section) and _may_unlock(each, later)]
    if len(keys) != 1 or keys[0].label in {*turn.progress.pressed_early, *turn.search.pressed_early}:
        return False
    with suppress(Stale, Unreachable), turn.guard.no_writes(turn.number), tab.network.no_reads():
        await watch(tab, keys[0].key)
        await pointer.click(tab, keys[0].key)
        await tab.settle()
    shown = {control.key for control in before if not control.hidden}
    turn.search.pressed_early[keys[0].label] = frozenset(each.key for each in (await tab.observe()).controls) - shown
    turn.search.recover("reveal", f"pressed {keys[0]} to unlock the form")
    return True


def works_by_requests(turn: Turn) -> bool:
    """What a page keeps in the browser's storage cannot be withheld."""
    effects = [learned.effect for learned in turn.lock.values() if learned.effect]
    has_writes = any(not shape.optional for learned in turn.lock.values() for shape in learned.writes)
    return (has_writes or any(each.reads for each in effects)) and not any(each.storage for each in effects)


def _may_unlock(control: Control, later: Iterable[str]) -> bool:
    if control.role != "button" or not is_harmless(control) or control.covered or may_submit(control.label):
        return False
    says_so = lexicon.begins_with(control.label, "unlock") and not control.in_list
    return says_so or any(same_label(control.label, each) for each in later)


def successor(turn: Turn, wanted: Wanted, snapshot: Snapshot) -> Choice | None:
    """Where this step's own button was pressed early, its work has passed to the one that came up then."""
    pressed = turn.progress.pressed_early.items()
    came_up = next((keys for label, keys in pressed if same_label(label, wanted.target)), None)
    if came_up is None or not wanted.can_be_caught:
        return None
    new = [each for each in snapshot.controls if each.key in came_up - wanted.excluded and not each.hidden]
    buttons = [each for each in new if each.role == "button" and not consequences(each.label) & HARMS]
    if len(buttons) != 1:
        return None
    return Choice(control=buttons[0], repaired=True, doubtful=True, evidence=("came up when the form was unlocked",))
