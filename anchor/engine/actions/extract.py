"""Reads a text, an attribute, a list or a table into the run's outputs."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence

from attrs import evolve

from anchor.browser.failures import Stop
from anchor.browser.tab import Node
from anchor.engine.looking import look, wanted_now
from anchor.engine.reading import sources
from anchor.engine.reading.rows import collect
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
        if source.is_picked:
            keys = {each.key for each in await sources.picked_sources(turn.tab, turn.step)}
        else:
            seen = await sources.list_sources(turn.tab, kind, turn.step.within)
            alike = [each for each in seen if each.columns == source.columns]
            # A heading may count its pages.
            keys = {e.key for e in alike if e.name == source.name} or {e.key for e in alike if e.columns}
        if len(keys) != 1:
            raise Stop("extract_failed", f"the {kind} went away while it was being read")
        return keys.pop()

    if kind == "text":
        return _output(turn, source.value)
    return await _read_collection(turn, source.key, find_again, source.each)


async def extract(turn: Turn, control: Control, _: Clearance) -> Acted:
    """Read a control, or what a selector or a revealed label points at."""
    step = turn.step
    is_named = not (control.picked or step.attribute)
    is_label = control.role == "text" and is_named
    if is_label and turn.search.source is None:
        turn.search.choice = await sources.find(turn, wanted_now(turn)) or turn.search.choice
    if turn.search.source is not None:
        return await _read_named(turn, turn.search.source)
    await sources.settle_for_reading(turn.tab)
    _refuse_guess(turn, control)
    if control.type == "password":
        raise Stop("extract_failed", f"{control} holds a secret")
    if step.read in (None, "text"):
        how = {"attribute": step.attribute, "is_label": is_label, "is_named": is_named and not step.role}
        seen = await turn.tab.on(control.key, "readElement", how)
        if not seen["found"]:
            raise Stop("extract_failed", f"{control} has no {step.attribute or 'text'} to read")
        return _output(turn, seen["value"])

    async def content_of(named: Control) -> Node:
        nodes = await turn.tab.on(named.key, "contentsNamedBy", step.read)
        if not nodes:
            raise Stop("extract_failed", f"{named} has no {step.read} to read")
        if len(nodes) > 1:
            raise Stop("ambiguous_target", f"{named} has {len(nodes)} {step.read}s. Name one, or add a `selector`")
        return named.frame, nodes[0]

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


async def _read_collection(turn: Turn, node: Node, find_again: Callable[[], Awaitable[Node]], each: str = "") -> Acted:
    step, search = turn.step, turn.search
    found = await collect(turn, node, find_again, each)
    if step.read == "list":
        items = [row[0] for row in found.rows]
        if None in items:
            raise Stop("extract_failed", f"item {items.index(None) + 1} of the list has no {step.attribute}")
        return _output(turn, items)
    headers = _as_learned(turn, _headers(turn, found.paths))
    if search.extracted:
        # When the table was found, only some of its columns may have been drawn.
        search.extracted = evolve(search.extracted, columns=tuple(filter(None, headers)))
    return _output(turn, _keyed(headers, found.rows))


def _headers(turn: Turn, paths: list[Sequence[str]]) -> list[str]:
    """Columns of one name are told apart by their groups, as in "2024 Sales", unless the lock has them otherwise."""
    own = [path[-1] if path else "" for path in paths]
    if turn.learned and turn.learned.extracted and turn.learned.extracted.columns == tuple(filter(None, own)):
        return own
    shared = {name for name in own if len({tuple(path) for path in paths if path and path[-1] == name}) > 1}
    return [" ".join(path) if name in shared else name for name, path in zip(own, paths, strict=True)]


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
        # An older lock may have the header with the label of its icon, as in "Name Name: Activate to sort".
        fitting = fitting or [index for index in new if column.startswith(f"{keys[index]} {keys[index]}:")]
        if len(fitting) == 1:
            keys[fitting[0]] = column
        elif len(list(filter(None, headers))) < len(learned.columns):
            raise Stop(
                "extract_failed",
                f'the table has lost its column "{column}". If that is right, edit this step or delete its lock entry',
            )
    return keys


def _keyed(headers: list[str], rows: list[list[str | None]]) -> list[dict[str, str | None]]:
    names: list[str] = []
    for position in range(max([len(headers), *map(len, rows)])):
        header = headers[position] if position < len(headers) else ""
        names.append(header if header and header not in names else f"{header or 'column'} {position + 1}")
    return [dict(zip(names, row, strict=False)) for row in rows]
