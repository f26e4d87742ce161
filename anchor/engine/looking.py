"""One look at the page for one step's target."""

from __future__ import annotations

from collections.abc import Collection
from typing import TypeGuard

from anchor.browser.probe import Call
from anchor.browser.tab import Node, Tab, observing
from anchor.engine.masking import recall
from anchor.engine.options import Options
from anchor.engine.state import Bound, Progress, Record, Turn
from anchor.grounding.control import Snapshot
from anchor.grounding.exact import ground_exactly, readings_of, scope_texts
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.grounding.position import of_any_line
from anchor.language.dates import dates

_READS_PLAIN_TEXT = frozenset({"click", "double_click", "right_click", "drag", "hover", "extract", "expect"})
_CLICKS = frozenset({"click", "double_click", "right_click", "press"})


def wanted_by(current: Bound, run: Progress, options: Options, excluded: Collection[Node] = ()) -> Wanted:
    step, learned = current.step, current.learned
    leaves_a_trace = bool(learned and (current.has_learned_writes or (learned.effect and learned.effect.storage)))
    memory = recall(current.learned, run.params)
    last = run.steps[-1] if run.steps else None
    return Wanted(
        action=step.action,
        target=step.target or "",
        within=step.within,
        role=step.role,
        value=step.value if isinstance(step.value, str) and step.action in ("fill", "select") else "",
        data=current.data,
        selector=step.selector,
        nth=step.nth,
        memory=of_any_line(memory) if memory and step.nth else memory,
        entered=tuple(each.entry.control for each in run.pending if each.entry),
        other_targets=tuple(target for target in run.targets if target != current.written.target),
        excluded=frozenset(excluded),
        eliminate=options.uses("elimination"),
        can_be_caught=bool(step.expect or leaves_a_trace or (learned and learned.only_opens)),
        writes_nothing=learned is not None and not leaves_a_trace,
        only_navigates=bool(learned and learned.effect and learned.effect.navigates and not current.has_learned_writes),
        only_opens=bool(learned and learned.only_opens),
        follows_a_click=any(each.bound.step.action in _CLICKS for each in run.steps),
        has_opened_a_dialog=last is not None and _may_have_opened_a_dialog(last),
    )


def _may_have_opened_a_dialog(last: Record) -> bool:
    stayed = last.bound.step.action in _CLICKS and last.effect is not None and not last.effect.navigates
    return stayed and last.snapshot is not None and not any(each.covered for each in last.snapshot.controls)


def wanted_now(turn: Turn, other: Bound | None = None) -> Wanted:
    """The target of the step that is being carried out, or of another."""
    return wanted_by(other or turn, turn.progress, turn.options, () if other else turn.search.excluded)


async def look_again(turn: Turn, wanted: Wanted) -> Choice | Miss:
    found, turn.search.snapshot = await look(turn.tab, wanted)
    return found


def is_usable(found: object) -> TypeGuard[Choice]:
    return isinstance(found, Choice) and not found.control.hidden


async def observe_for(tab: Tab, wanted: Wanted) -> Snapshot:
    names = [reading.name for reading in readings_of(wanted) if reading.name]
    if wanted.memory and wanted.memory.target.role == "text":
        names.append(wanted.memory.target.name)
    texts = list(dict.fromkeys(names)) if wanted.action in _READS_PLAIN_TEXT else []
    labels = list(dict.fromkeys(names)) if wanted.action in ("fill", "select") else []
    # A date may be picked from a calendar that a mere button opens.
    chooses = wanted.action == "select" or bool(dates(wanted.value))
    return await tab.observe(scope_texts(wanted), texts, wanted.selector, labels=labels, chooses=chooses)


async def look(tab: Tab, wanted: Wanted) -> tuple[Choice | Miss, Snapshot]:
    snapshot = await observe_for(tab, wanted)
    return ground_exactly(wanted, snapshot), snapshot


def glancing(wanted: Wanted) -> list[Call]:
    """The call that observes only the namesakes of the saved target, unless that cannot find it."""
    memory = wanted.memory
    if memory is None or memory.target.role == "text" or wanted.nth:
        return []
    scope = wanted.within or (memory.scope and memory.scope.text)
    only = {"role": memory.target.role, "name": memory.target.name, "scoped": bool(scope)}
    return [observing([scope] if scope else [], only=only)]


async def glance(tab: Tab, wanted: Wanted) -> Choice | None:
    """The target, if it is just as it was saved."""
    if not (calls := glancing(wanted)):
        return None
    found = ground_exactly(wanted, await tab.snapshot(calls[0]))
    return found if isinstance(found, Choice) and not found.doubtful and not found.control.hidden else None
