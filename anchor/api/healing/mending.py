"""Has the engine find the control that a broken locator stood for, within what the locator still says."""

from __future__ import annotations

import re
from typing import Any

from attrs import evolve, frozen

from anchor.api.healing.calls import Call, outcome
from anchor.api.healing.chains import code_of
from anchor.api.healing.review import Heal
from anchor.api.healing.sources import callers, edit_for
from anchor.api.healing.suggesting import Remains, remains_of, suggest
from anchor.browser.failures import Stop
from anchor.engine.actions import act
from anchor.engine.find import find
from anchor.engine.masking import recall
from anchor.engine.state import Clearance, Turn
from anchor.grounding.description import family
from anchor.grounding.memory import evidence
from anchor.grounding.outcome import Choice
from anchor.language.lexicon import has_words
from anchor.language.values import without

__tracebackhide__ = True

_PROBING_SECONDS = 2.0
"""Code that gives an action less time than this is asking whether the element is there: nothing is opened for it."""


@frozen
class Mend:
    choice: Choice
    element: Any
    heal: Heal | None
    """None if the locator's element only came late."""


async def mend(turn: Turn, call: Call) -> Mend:
    """Raises `Stop` if there is no safe stand-in."""
    assert turn.learned is not None
    # Going to another page, or waiting on and on, is for the caller's code to do.
    learned = evolve(turn.learned, place=None, leads_to=None, late=False)
    off = frozenset({"reveal", "dismiss"} if call.has_own_limit and call.seconds < _PROBING_SECONDS else ())
    choice = await find(evolve(turn, learned=learned, options=evolve(turn.options, without=off)))
    assert isinstance(choice, Choice)
    turn.search.place, turn.search.late = None, False
    probe = turn.tab.probe_of(choice.control.frame)
    element = await probe.element(choice.control.node, turn.tab.timeout)
    openings = [note for retry in turn.search.retries for how, note in retry.items() if how != "reground"]
    stack = callers()
    file, line = (str(stack[0].file), stack[0].line) if stack else ("", 0)
    heal = Heal(step=turn.number, file=file, line=line, old=call.chain.code, new=call.chain.code, why="")
    if await call.is_there():
        return Mend(choice, None, evolve(heal, why=f"it was out of sight: {'; '.join(openings)}") if openings else None)
    if choice.is_in_place:
        raise Stop("target_not_found", "its dialog has become an editor in the page, which takes other code")
    remains = await remains_of(call)
    if probe.frame.page is not call.page or not await remains.hold(element):
        raise Stop("unsafe_repair", f"{choice.control} is not in what {_left_of(remains)} finds")
    await _require_the_record(turn, call, choice, remains)
    suggestion = await suggest(remains, choice, element)
    heal = evolve(
        heal,
        new=code_of([*suggestion.kept, *suggestion.new]) if suggestion else None,
        why="; ".join([_why(turn, choice), *openings]),
        edit=edit_for(remains.frame, suggestion, stack) if suggestion else None,
    )
    return Mend(choice, element, heal)


def _left_of(remains: Remains) -> str:
    return code_of(remains.links[: remains.count]) or "the locator's page or frame"


async def _require_the_record(turn: Turn, call: Call, choice: Choice, remains: Remains) -> None:
    """Text that picks a record must still do so: in the locator itself, or as the scope that the engine went by."""
    memory, scope = recall(turn.learned, turn.progress.params), choice.scope
    assert memory is not None
    label = memory.target.label.casefold() if family(memory.target.role) == "entered" else ""
    data = [text for text in call.chain.data if not (text and text.casefold() in label)]
    if not data or remains.count >= call.chain.data_links or (scope and [scope.text] == data):
        return
    if scope and len(data) == 1 and has_words(data[0], scope.text):
        # The scope is one cell of several that the locator quotes. Only the words of the row's buttons may be gone.
        buttons = [each.label for each in (memory.target, *memory.neighbours) if each.in_list]
        row = await turn.tab.on(choice.control.key, "recordText")
        if all(has_words(row, word) for word in re.findall(r"\w+", without(data[0], buttons))):
            return
    raise Stop("target_not_found", f"{code_of(remains.links[: call.chain.data_links])} finds nothing")


def _why(turn: Turn, choice: Choice) -> str:
    memory, control = recall(turn.learned, turn.progress.params), choice.control
    assert memory is not None and turn.learned is not None
    if not choice.repaired and (earlier := [each.repair for each in turn.learned.repairs if each.replaced]):
        return earlier[-1].evidence
    clues = choice.evidence or [name for name, weight in evidence(memory.target, control) if weight > 0]
    what = f"it is still {control}" if str(memory.target) == str(control) else f"{memory.target} is now {control}"
    where = f' within "{choice.scope.text}"' if choice.scope else ""
    return f"{what}{where}, going by {', '.join(clues)}"


async def act_on(turn: Turn, call: Call, found: Mend, clearance: Clearance) -> Any:
    """Playwright acts, with the caller's options. Only a list that has become a widget needs the engine's hands."""
    if (
        call.action == "select"
        and call.values
        and await outcome(found.element.evaluate("e => e.localName")) != "select"
    ):
        entry = (await act(turn, found.choice.control, clearance)).entry
        return [entry.options.get(label, label) for label in call.values] if entry else list(call.values)
    return await call.perform_on(found.element)
