"""A form that used to be open may now be locked until a button such as "Edit" has been pressed."""

from __future__ import annotations

from contextlib import suppress

from anchor.browser import pointer
from anchor.browser.failures import Stale, Unreachable
from anchor.engine.state import Run, StepRun
from anchor.grounding.cold import may_submit
from anchor.grounding.control import Control, Snapshot
from anchor.grounding.openers import is_harmless
from anchor.grounding.outcome import Choice, Wanted
from anchor.language import lexicon
from anchor.language.likeness import consequences, same_label


def unlock(run: Run, current: StepRun, field: Control | None) -> bool:
    """Press the one button that says "edit", or that a later step names. No request leaves meanwhile.

    `field` is the disabled target, or None if it is not drawn yet.
    """
    if not (run.options.uses("reveal") and current.can_recover("reveal") and run.works_by_requests):
        return False
    before = run.tab.observe().controls
    later = [target for target in run.targets if all(target != each.written.target for each in run.steps)]
    keys = [
        control
        for control in before
        if control.role == "button"
        and (field is None or control.section == field.section)
        and is_harmless(control)
        and not (control.covered or may_submit(control.label))
        and (
            (lexicon.begins_with(control.label, "unlock") and not control.in_list)
            or any(same_label(control.label, each) for each in later)
        )
    ]
    if len(keys) != 1 or keys[0].label in run.unlocked:
        return False
    with suppress(Stale, Unreachable), run.guard.no_writes(), run.tab.traffic.no_reads():
        pointer.click(run.tab, keys[0].key)
        run.tab.settle()
    shown = {control.key for control in before if not control.hidden}
    run.unlocked[keys[0].label] = frozenset(each.key for each in run.tab.observe().controls) - shown
    current.recover("reveal", f"pressed {keys[0]} to unlock the form")
    return True


def successor(run: Run, wanted: Wanted, snapshot: Snapshot) -> Choice | None:
    """Where this step's own button has unlocked the form, its work has passed to the one that came up then."""
    came_up = next((keys for label, keys in run.unlocked.items() if same_label(label, wanted.target)), None)
    if came_up is None or not wanted.can_be_caught:
        return None
    buttons = [
        control
        for control in snapshot.controls
        if control.key in came_up - wanted.excluded
        and control.role == "button"
        and not control.hidden
        and not consequences(control.label) & {"pay", "delete", "reverse"}
    ]
    if len(buttons) != 1:
        return None
    return Choice(control=buttons[0], repaired=True, doubtful=True, evidence=("came up when the form was unlocked",))
