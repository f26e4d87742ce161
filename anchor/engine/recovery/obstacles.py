"""Deals with what keeps a control from being used: an overlay, a lock, a movement."""

from __future__ import annotations

from contextlib import suppress

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.browser.tab import Node
from anchor.browser.watch import watch
from anchor.engine.recovery import follow_through
from anchor.engine.state import Turn
from anchor.grounding.control import Control
from anchor.grounding.description import family
from anchor.grounding.openers import dismissal
from anchor.language import lexicon
from anchor.verdict.evidence import LONG_PATIENCE_SECONDS, PATIENCE_SECONDS

_QUOTED = 160


async def clear(turn: Turn, control: Control, unreachable: Unreachable) -> None:
    """Return once it is worth trying again."""
    tab = turn.tab
    if unreachable.overlay is not None:
        if await _holds_the_form(turn, control, unreachable.overlay):
            turn.search.excluded.add(control.key)
        else:
            await dismiss(turn, control, unreachable.overlay)
        return

    async def has_changed() -> bool:
        try:
            await pointer.reachable(tab, control.key)
        except Unreachable as still:
            return still.problem != unreachable.problem
        return True

    is_locked = unreachable.problem == "disabled" and family(control.role) != "pressed"
    if is_locked and (
        await tab.until(has_changed, PATIENCE_SECONDS) or await follow_through.press_early(turn, control)
    ):
        return
    if await tab.until(has_changed, min(LONG_PATIENCE_SECONDS, tab.timeout)) or (
        await tab.settle() and await has_changed()
    ):
        return
    said = [notice["text"] for notice in await tab.ask("notices") if notice["tone"] == "error"]
    advice = f'the page says "{said[0]}"' if said else "if the page now needs another step first, add that step"
    raise Stop("action_error", f"{control} is {unreachable.problem}; {advice}")


async def _holds_the_form(turn: Turn, target: Control, overlay: Node) -> bool:
    """Closing the dialog that was filled in would lose its values, so what lies behind it is not the target."""
    fields = [each.entry.control for each in turn.progress.pending if each.entry]
    forms = {each.form_node for each in fields if each.dialog and each.frame == overlay[0]} - {0, target.form_node}
    if not forms or target.dialog:
        return False
    controls = turn.tab.controls(overlay[0], (await turn.tab.on(overlay, "describeOverlay"))["controls"])
    return any(each.submit and each.form_node in forms for each in controls)


async def dismiss(turn: Turn, target: Control, overlay: Node) -> None:
    """Return once the overlay is off the target, having gone by itself or been dismissed."""
    tab = turn.tab

    async def gone() -> bool:
        try:
            await pointer.reachable(tab, target.key)
        except Unreachable as still:
            return still.overlay != overlay and still.problem != "moving"
        except Stale:
            pass
        return True

    await tab.settle()
    if await gone():
        return
    seen = await tab.on(overlay, "describeOverlay")
    controls = tab.controls(overlay[0], seen["controls"])
    way_out = dismissal(seen["text"], controls)
    # A veil with no controls, such as "Loading...", goes away by itself.
    if not controls and await tab.until(
        gone, tab.timeout if lexicon.mentions(seen["text"], "loading") else 2 * PATIENCE_SECONDS
    ):
        return
    covered = (
        f'{target} is covered by "{seen["text"][:_QUOTED]}"' if seen["text"] else f"{target} is covered by an overlay"
    )
    if not turn.options.uses("dismiss"):
        raise Stop("action_error", covered)
    if way_out is None and lexicon.mentions(seen["text"], "commits"):
        raise _no_way_past(covered, controls)
    turn.search.recover("dismiss", f"pressed {way_out or 'Escape'}")
    with turn.guard.no_writes(turn.number):
        await watch(tab, None)
        if way_out is None:
            await pointer.press(tab, "Escape")
        else:
            await _click_through_layers(turn, way_out)
        cleared = await tab.until(gone, PATIENCE_SECONDS)
        await tab.settle()
    if not cleared and way_out is None:
        raise _no_way_past(covered, controls)


async def _click_through_layers(turn: Turn, way_out: Control) -> None:
    async def clicked() -> bool:
        with suppress(Stale, Unreachable):
            await pointer.click(turn.tab, way_out.key)
            return True
        return False

    await turn.tab.until(clicked, PATIENCE_SECONDS)


def _no_way_past(covered: str, controls: list[Control]) -> Stop:
    offered = ", ".join(map(str, controls[:6])) or "no control"
    return Stop(
        "action_error",
        f"{covered}, which offers {offered}, and nothing that just closes it. If that is wanted, add a step for it",
    )
