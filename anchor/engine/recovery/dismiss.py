"""Gets an overlay out of the way, by a control of its own that commits to nothing."""

from __future__ import annotations

from contextlib import suppress

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.engine.state import PATIENCE_SECONDS, Run, StepRun
from anchor.grounding.control import Control
from anchor.grounding.openers import dismissal
from anchor.language import lexicon

_QUOTED = 160


def clear(run: Run, current: StepRun, target: Control, overlay: pointer.Node) -> None:
    """Return once the overlay is off the target, having gone by itself or been dismissed."""
    tab = run.tab

    def gone() -> bool:
        try:
            pointer.reachable(tab, target.key)
        except Unreachable as still:
            return still.overlay != overlay and still.problem != "moving"
        except Stale:
            pass
        return True

    tab.settle()
    if gone():
        return
    seen = tab.on(overlay, "describeOverlay")
    controls = tab.controls(overlay[0], seen["controls"])
    way_out = dismissal(seen["text"], controls)
    # A veil with no controls, such as "Loading...", goes away by itself.
    if not controls and tab.until(
        gone, tab.timeout if lexicon.mentions(seen["text"], "loading") else 2 * PATIENCE_SECONDS
    ):
        return
    covered = (
        f'{target} is covered by "{seen["text"][:_QUOTED]}"' if seen["text"] else f"{target} is covered by an overlay"
    )
    if not run.options.uses("dismiss"):
        raise Stop("action_error", covered)
    if way_out is None and lexicon.mentions(seen["text"], "commits"):
        raise _no_way_past(covered, controls)
    current.recover("dismiss", f"pressed {way_out or 'Escape'}")
    with run.guard.no_writes():
        if way_out is None:
            pointer.press(tab, "Escape")
        else:
            _click_through_layers(run, way_out)
        cleared = tab.until(gone, PATIENCE_SECONDS)
        tab.settle()
    if not cleared and way_out is None:
        raise _no_way_past(covered, controls)


def _click_through_layers(run: Run, way_out: Control) -> None:
    def clicked() -> bool:
        with suppress(Stale, Unreachable):
            pointer.click(run.tab, way_out.key)
            return True
        return False

    run.tab.until(clicked, PATIENCE_SECONDS)


def _no_way_past(covered: str, controls: list[Control]) -> Stop:
    offered = ", ".join(map(str, controls[:6])) or "no control"
    return Stop(
        "action_error",
        f"{covered}, which offers {offered}, and nothing that just closes it. If that is wanted, add a step for it",
    )
