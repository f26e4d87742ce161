"""Finds a target that has changed, and vets the repair where no learned write can."""

from __future__ import annotations

from attrs import evolve

from anchor.browser.failures import Stop
from anchor.engine.recovery import unlock
from anchor.engine.state import Run, StepRun
from anchor.grounding.control import Snapshot
from anchor.grounding.exact import ground_exactly, readings_of
from anchor.grounding.memory import remember
from anchor.grounding.objections import leads_to_the_same_page, name_for, same_consequence
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.grounding.repair import repair
from anchor.language.likeness import SAME_MEANING, consequences, likeness

_MILD = frozenset({"save", "confirm", "grant"})
"""Where a learned effect must follow, these need no more than that. Paying, sending, deleting and reversing do."""
_STEPS_BACK = 6


def find(run: Run, current: StepRun, wanted: Wanted, snapshot: Snapshot) -> Choice | Miss:
    if successor := unlock.successor(run, wanted, snapshot):
        return successor
    if wanted.memory is None and (seen_earlier := _with_earlier_sighting(run, current, wanted)):
        found = repair(seen_earlier, snapshot)
        if isinstance(found, Choice):
            return found
    return repair(wanted, snapshot)


def _with_earlier_sighting(run: Run, current: StepRun, wanted: Wanted) -> Wanted | None:
    """A first run has no lock, but may have seen the target a few steps ago, before the page changed it."""
    for earlier in reversed(run.steps[-_STEPS_BACK:]) if wanted.within is None else ():
        if earlier is not current and earlier.snapshot is not None:
            found = ground_exactly(wanted, earlier.snapshot)
            if isinstance(found, Choice) and found.scope is None:
                return evolve(wanted, memory=remember(earlier.snapshot, found.control, None, list(found.rivals)))
    return None


def vet(run: Run, current: StepRun, wanted: Wanted, choice: Choice) -> None:
    """A repaired click that may have consequences needs something that would catch it being wrong."""
    if not choice.repaired or choice.approved or not current.clicks(choice.control):
        return
    label = choice.control.label
    name = name_for(wanted, readings_of(wanted), choice.control)
    has_write = current.learned is not None and any(not shape.optional for shape in current.learned.writes)
    at_stake = consequences(label) | (frozenset() if wanted.only_opens else consequences(name))
    if has_write or current.step.expect or not at_stake - (_MILD if wanted.can_be_caught else frozenset()):
        return
    adds_no_harm = wanted.only_opens and not at_stake - _MILD - consequences(name)
    is_of_the_same_kind = not label or same_consequence(name, label) or adds_no_harm
    is_the_same = likeness(name, label) >= SAME_MEANING or leads_to_the_same_page(wanted, choice.control)
    if is_the_same or (choice.sole and is_of_the_same_kind):
        return
    doubt = f"{wanted} is gone, and {choice.control} may not do the same"
    if not run.guard.approves(f"Step {current.number}: {doubt}. Click it?"):
        raise Stop("unsafe_repair", f"{doubt}. Give the step an `expect`, change its target, or approve the click")
