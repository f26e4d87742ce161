"""Typing, choosing and ticking. Each value is read back."""

from __future__ import annotations

from attrs import evolve

from anchor.browser import widgets
from anchor.browser.failures import Stop
from anchor.browser.widgets import toggle
from anchor.engine import entered, rounds
from anchor.engine.state import Acted, Clearance, Turn
from anchor.grounding.control import Control
from anchor.language.likeness import same_label
from anchor.writes.surroundings import Entered


async def enter(turn: Turn, control: Control, clearance: Clearance) -> Acted:
    step = turn.step
    values = step.value if isinstance(step.value, tuple) else (step.value or "",)
    if control.role == "radio":
        if not same_label(control.label, values[0]):
            raise Stop("option_not_found", f'{control} is one option, not a list that offers "{values[0]}"')
        return await tick(turn, control, clearance)
    learned = (turn.learned and turn.learned.options) or {}
    entry = await widgets.enter(turn.tab, control, values, choosing=step.action == "select", learned=learned)
    if entry.followed_value and turn.learned:
        if not turn.options.uses("reground"):
            raise Stop("option_not_found", f'{control} has no option "{values[0]}", and healing is off')
        turn.guard.doubt(is_a_guess=False)
    # Only now is it known in which forms the value may travel.
    permit, is_sure = turn.guard.permit, turn.is_sure_of(turn.search.choice)
    new = Entered(turn.reference, control.field, entry.sent, is_sure, number=turn.number, in_loop=turn.in_loop)
    new = evolve(new, may_go_by_a_key=step.action == "select" and step.value != turn.written.value)
    known = entered.with_entry(permit.around.entered, new, rounds.earlier_lines(turn, turn.progress))
    turn.guard.open(evolve(permit, around=evolve(permit.around, entered=known)))
    if step.action == "fill" and control.role == "textbox" and turn.has_learned_writes:
        await turn.tab.ask("blur")  # It saves by itself when it is left.
    return Acted(entry=entry, read_back="the field holds the value")


async def tick(turn: Turn, control: Control, _: Clearance) -> Acted:
    entry = await toggle.set_checked(turn.tab, control, bool(entered.wanted_state(turn.step, control)))
    return Acted(entry=entry, read_back=f"the box is {'on' if entry.sent else 'off'}")
