"""Finds a target that has changed, and vets the repair where no learned write can."""

from __future__ import annotations

from attrs import evolve

from anchor.browser.failures import Stop
from anchor.engine.looking import is_usable, look_again
from anchor.engine.recovery import advice, follow_through
from anchor.engine.state import Turn
from anchor.grounding.control import Snapshot
from anchor.grounding.exact import ground_exactly, readings_of
from anchor.grounding.memory import namesakes_of, remember
from anchor.grounding.objections import is_vouched_for, leads_to_the_same_page, name_for, same_consequence
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.grounding.position import at_position
from anchor.grounding.repair import repair
from anchor.grounding.scoring import IDENTIFIERS
from anchor.language.likeness import SAME_MEANING, consequences, likeness, same_label

_MILD = frozenset({"save", "confirm", "grant"})
"""Where a learned effect must follow, these need no more than that. Paying, sending, deleting and reversing do."""
_STEPS_BACK = 6


async def attempt(turn: Turn, wanted: Wanted, best: Choice | Miss) -> Choice | None:
    """A weak repair, once nothing better has turned up."""
    return best if is_usable(best) and is_usable(best := await best_now(turn, wanted)) else None


async def by_the_guard(turn: Turn, wanted: Wanted, _: Choice | Miss) -> Choice | None:
    """Words cannot tell whether "Delete 1 row" is "Delete 1 selected". The write that it sends can."""
    if not (turn.has_learned_writes and turn.options.uses("guard") and follow_through.works_by_requests(turn)):
        return None
    return found if is_usable(found := await best_now(turn, evolve(wanted, guard_decides=True))) else None


async def best_now(turn: Turn, wanted: Wanted) -> Choice | Miss:
    return best_in_snapshot(turn, wanted, await look_again(turn, wanted))


def best_in_snapshot(turn: Turn, wanted: Wanted, exact: Choice | Miss) -> Choice | Miss:
    """The exact match if there is one, and else a repair."""
    snapshot = turn.search.snapshot
    if snapshot and isinstance(exact, Choice) and _is_a_stranger(wanted, exact) and turn.may_recover("reground"):
        other = repair(evolve(wanted, excluded=wanted.excluded | {exact.control.key}), snapshot)
        return other if is_usable(other) and not other.weak and "submit" in other.evidence else exact
    if snapshot is None or isinstance(exact, Choice) or exact.tied:
        return exact
    repaired = at_position(wanted, _repair(turn, wanted, snapshot))
    # With healing off, what a repair rules out still explains the miss.
    return repaired if isinstance(repaired, Miss) or turn.may_recover("reground") else exact


def _is_a_stranger(wanted: Wanted, exact: Choice) -> bool:
    """A closed dialog's own "Apply" is not the button that sent the page's form, which may have been renamed."""
    old, new = wanted.memory.target if wanted.memory else None, exact.control
    was_of_the_form = old is not None and old.submit and not old.dialog
    return was_of_the_form and new.hidden and new.dialog and not new.submit and not wanted.nth


def _repair(turn: Turn, wanted: Wanted, snapshot: Snapshot) -> Choice | Miss:
    if successor := follow_through.successor(turn, wanted, snapshot):
        return successor
    if wanted.memory is None and (seen_earlier := _with_earlier_sighting(turn, wanted)):
        found = repair(seen_earlier, snapshot)
        if isinstance(found, Choice):
            return found
    return repair(wanted, snapshot)


def _with_earlier_sighting(turn: Turn, wanted: Wanted) -> Wanted | None:
    """A first run has no lock, but may have seen the target a few steps ago, before the page changed it."""
    for earlier in reversed(turn.progress.steps[-_STEPS_BACK:]) if wanted.within is None else ():
        if earlier.snapshot is not None:
            found = ground_exactly(wanted, earlier.snapshot)
            if isinstance(found, Choice) and found.scope is None:
                return evolve(wanted, memory=remember(earlier.snapshot, found.control, None, list(found.rivals)))
    return None


def is_a_guess(turn: Turn, wanted: Wanted, choice: Choice) -> bool:
    """Whether pressing it may do another deed. A wrong field shows otherwise: its value arrives under another name."""
    memory, control = wanted.memory, choice.control
    if not turn.clicks(control) or leads_to_the_same_page(wanted, control):
        return False
    if memory is None or (len(namesakes_of(control, list(choice.rivals))) > memory.namesakes and not control.href):
        return True
    if choice.repaired and not same_label(memory.target.label, control.label):
        return not wanted.writes_nothing or likeness(memory.target.label, control.label) < SAME_MEANING
    return False


async def vet(turn: Turn, wanted: Wanted, choice: Choice) -> None:
    """A repaired click that may have consequences needs something that would catch it being wrong."""
    if not choice.repaired or choice.approved or choice.trial or not turn.clicks(choice.control):
        return
    label = choice.control.label
    name = name_for(wanted, readings_of(wanted), choice.control)
    at_stake = consequences(label) | (frozenset() if wanted.only_opens else consequences(name))
    # Where a step has never written, the guard withholds whatever it sends.
    is_covered = wanted.can_be_caught or (wanted.writes_nothing and follow_through.works_by_requests(turn))
    if turn.has_learned_writes or turn.step.expect or not at_stake - (_MILD if is_covered else frozenset()):
        return
    adds_no_harm = wanted.only_opens and not at_stake - _MILD - consequences(name)
    # A label that announces nothing says no more than a missing one, and then the identifier speaks.
    is_silent = not label or (not consequences(label) and is_covered and bool(set(choice.evidence) & {*IDENTIFIERS}))
    is_of_the_same_kind = is_silent or same_consequence(name, label) or adds_no_harm
    is_the_same = likeness(name, label) >= SAME_MEANING or leads_to_the_same_page(wanted, choice.control)
    if is_the_same or (choice.sole and is_of_the_same_kind):
        return
    if _needs_only_a_second(wanted, name, choice) and await advice.seconds(turn, wanted, choice):
        return
    doubt = f"{wanted} is gone, and {choice.control} may not do the same"
    if not await turn.guard.approves(f"Step {turn.number}: {doubt}. Click it?"):
        raise Stop("unsafe_repair", f"{doubt}. Give the step an `expect`, change its target, or approve the click")


def _needs_only_a_second(wanted: Wanted, name: str, choice: Choice) -> bool:
    """On a first run, its identifier spells the target and its label announces no other deed."""
    control = choice.control
    if wanted.memory or consequences(control.label) - consequences(name) or not is_vouched_for(wanted, name, control):
        return False
    submits = sum(each.submit and each.form_node == control.form_node for each in choice.rivals)
    if "submits the form" in choice.evidence and submits == 1:
        return consequences(name) <= _MILD | {"send"}
    return choice.sole and consequences(name) <= _MILD
