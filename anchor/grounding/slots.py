"""Whether a control stands where the target did, once the newcomers around it are left out."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from anchor.grounding.control import Clues, Control
from anchor.grounding.memory import Memory


def has_the_targets_slot(
    memory: Memory, control: Control, kin: Iterable[Control], lookalikes: Collection[Control]
) -> bool:
    """Lookalikes of the target are new. So may any optional field be, and a required one is placed among its like."""
    target = memory.target
    if not (target.slot and control.slot):
        return False
    peers = [each for each in kin if _line_up(each) == _line_up(control)]
    if not target.required:
        return target.slot == _slot_among(control, [each for each in peers if each not in lookalikes])
    before = [
        each for each in (target, *memory.neighbours) if (each.form, _total(each)) == (target.form, _total(target))
    ]
    old, new = (
        _slot_among(one, [each for each in others if each.required])
        for one, others in ((target, before), (control, peers))
    )
    return control.required and old == new


def _line_up(control: Control) -> tuple[int, int, str]:
    """A slot counts the fields of a form, or the buttons of a row."""
    return control.frame, control.record if control.in_list else control.form_node, _total(control)


def _total(clues: Clues) -> str:
    return clues.slot.partition("/")[2]


def _slot_among(one: Clues, peers: Collection[Clues]) -> str:
    own, *others = (int(each.slot.partition("/")[0]) for each in (one, *peers))
    return f"{sum(other <= own for other in others)}/{len(others)}"
