"""Reads a text, an attribute, a list or a table into the run's outputs."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from anchor.browser.failures import Stop
from anchor.engine.looking import look, wanted_now
from anchor.engine.reading import sources
from anchor.engine.reading.rows import Node, collect
from anchor.engine.state import Acted, Clearance, Turn
from anchor.grounding.control import Control
from anchor.grounding.description import family
from anchor.grounding.outcome import Choice
from anchor.language.lexicon import fold
from anchor.language.likeness import SAME_MEANING, likeness


async def _read_named(turn: Turn, source: sources.Source) -> Acted:
    """Read what a label or a heading names."""
    kind = turn.step.read or "text"

    async def find_again() -> Node:
        seen = await sources.list_sources(turn.tab, kind, turn.step.within)
        alike = [each for each in seen if each.columns == source.columns]
        # A heading may count its pages.
        keys = {each.key for each in alike if each.name == source.name} or {each.key for each in alike if each.columns}
        if len(keys) != 1:
            raise Stop("extract_failed", f"the {kind} went away while it was being read")
        return keys.pop()

    return _output(turn, source.value) if kind == "text" else await _read_collection(turn, source.key, find_again)


async def extract(turn: Turn, control: Control, _: Clearance) -> Acted:
    """Read a control, or what a selector or a revealed label points at."""
    step = turn.step
    is_label = control.role == "text" and not control.picked and not step.attribute
    if is_label and turn.search.source is None:
        turn.search.choice = await sources.find(turn, wanted_now(turn)) or turn.search.choice
    if turn.search.source is not None:
        return await _read_named(turn, turn.search.source)
    await sources.settle_for_reading(turn.tab)
    _refuse_guess(turn, control)
    if control.type == "password":
        raise Stop("extract_failed", f"{control} holds a secret")
    if step.read in (None, "text"):
        seen = await turn.tab.on(control.key, "readElement", {"attribute": step.attribute, "is_label": is_label})
        if not seen["found"]:
            raise Stop("extract_failed", f"{control} has no {step.attribute or 'text'} to read")
        return _output(turn, seen["value"])

    async def content_of(named: Control) -> Node:
        if not (node := await turn.tab.on(named.key, "contentNamedBy", step.read)):
            raise Stop("extract_failed", f"{named} has no {step.read} to read")
        return named.frame, node

    async def find_again() -> Node:
        if not isinstance(found := (await look(turn.tab, wanted_now(turn)))[0], Choice):
            raise Stop("extract_failed", f"the {step.read} went away while it was being read")
        return await content_of(found.control)

    return await _read_collection(turn, await content_of(control), find_again)


def _refuse_guess(turn: Turn, control: Control) -> None:
    """No later check would show that a wrong text was read, so a link that resembles a label is not enough."""
    memory = turn.learned and turn.learned.memory
    was_label = memory.target.role == "text" if memory else not turn.step.attribute
    is_repair = bool(turn.search.choice and turn.search.choice.repaired) or bool(memory and control.role != "text")
    if was_label and is_repair and family(control.role) != "entered" and not control.picked:
        seen = f'nothing is labelled "{turn.step.target}"; the nearest is {control}'
        raise Stop("target_not_found", f"{seen}. If the page has changed, edit this step")


def _output(turn: Turn, value: object) -> Acted:
    kind = turn.step.read or "text"
    return Acted(read_back=f"the {kind} was read whole", outputs={turn.step.output or kind: value})


async def _read_collection(turn: Turn, node: Node, find_again: Callable[[], Awaitable[Node]]) -> Acted:
    step = turn.step
    headers, rows = await collect(turn, node, find_again)
    if step.read == "table":
        rows = _keyed(_as_learned(turn, headers), rows)
    elif None in rows:
        raise Stop("extract_failed", f"item {rows.index(None) + 1} of the list has no {step.attribute}")
    return _output(turn, rows)


def _as_learned(turn: Turn, headers: list[str]) -> list[str]:
    """Whatever reads the output relies on its columns: a reworded one keeps its old key, and a lost one fails."""
    learned = turn.learned and turn.learned.extracted
    if not learned:
        return headers
    keys = list(headers)
    for column in learned.columns:
        same = [index for index, key in enumerate(keys) if fold(key) == fold(column)]
        new = [index for index, key in enumerate(keys) if key not in learned.columns]
        fitting = same[:1] or [index for index in new if likeness(column, keys[index]) >= SAME_MEANING]
        if len(fitting) == 1:
            keys[fitting[0]] = column
        elif len(list(filter(None, headers))) < len(learned.columns):
            raise Stop(
                "extract_failed",
                f'the table has lost its column "{column}". If that is right, edit this step or delete its lock entry',
            )
    return keys


def _keyed(headers: list[str], rows: list[list[str]]) -> list[dict[str, str]]:
    names: list[str] = []
    for position in range(max(map(len, [headers, *rows]))):
        header = headers[position] if position < len(headers) else ""
        names.append(header if header and header not in names else f"{header or 'column'} {position + 1}")
    return [dict(zip(names, row, strict=False)) for row in rows]
