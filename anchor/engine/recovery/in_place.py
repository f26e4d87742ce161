"""A dialog with one field may have become an editor in the page itself, which Enter commits."""

from __future__ import annotations

from anchor.engine.recovery import follow_through
from anchor.engine.state import Turn
from anchor.grounding.outcome import Choice, Wanted
from anchor.language.likeness import consequences
from anchor.writes.contradiction import HARMS


async def attempt(turn: Turn, wanted: Wanted) -> Choice | None:
    """This comes before any search of the page, since such an editor closes when it loses the focus."""
    was_in_a_dialog = wanted.memory is not None and wanted.memory.target.dialog
    if not (was_in_a_dialog and turn.progress.steps and turn.may_recover("reground")):
        return None
    if not follow_through.works_by_requests(turn):
        return None
    return await (_editor(turn, wanted) if wanted.action == "fill" else _commit(turn, wanted))


async def _editor(turn: Turn, wanted: Wanted) -> Choice | None:
    """The unnamed field that the previous step has brought up and put the cursor in."""
    opener = turn.progress.steps[-1].bound.learned
    node = await turn.tab.ask("openedField") if opener and opener.only_opens else 0
    for control in turn.search.snapshot.controls if turn.search.snapshot else ():
        is_bare = not (control.name or control.hint or control.dialog)
        if control.node == node and control.role == "textbox" and is_bare and control.key not in wanted.excluded:
            return Choice(control=control, repaired=True, doubtful=True, is_in_place=True, evidence=("the cursor",))
    return None


async def _commit(turn: Turn, wanted: Wanted) -> Choice | None:
    editor = turn.progress.steps[-1].choice
    if not (editor and editor.is_in_place and wanted.action == "click" and turn.has_learned_writes):
        return None
    is_open = await turn.tab.ask("focusedField") == editor.control.node
    if not is_open or consequences(wanted.target) & HARMS or editor.control.key in wanted.excluded:
        return None
    return Choice(control=editor.control, repaired=True, doubtful=True, is_in_place=True, evidence=("Enter in it",))
