"""What a step has to do with its own earlier rounds in a loop."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable

from attrs import evolve

from anchor.automation.lock import Learned, Lock
from anchor.browser.failures import Stop
from anchor.engine import entered
from anchor.engine.learning import outline_of
from anchor.engine.state import Bound, Progress, Record, Turn
from anchor.grounding.control import Control
from anchor.writes.shape import Shape, Slot

_MOST_ROUNDS_LEARNED = 5
"""What differs between rounds has shown by then."""


def unsent_lines(progress: Progress) -> int:
    """How many rounds of a loop have been made since the last write."""
    done = (each for each in progress.steps[progress.written_at :] if each.bound.in_loop and each.status == "done")
    return max(Counter(each.bound.key for each in done).values(), default=0)


def earlier_lines(bound: Bound, progress: Progress) -> frozenset[int]:
    """The numbers of the step's earlier rounds whose values stand in other lines, and are still to be sent."""
    if not (bound.in_loop and (bound.step.nth or bound.data)):
        return frozenset()
    return frozenset(each.bound.number for each in progress.steps[progress.written_at :] if each.bound.key == bound.key)


async def refuse_to_overwrite(turn: Turn, control: Control) -> None:
    """Where no new line has come, the last field is still the previous item's."""
    if not (turn.in_loop and (turn.step.nth or 0) < 0 and control.record):
        return
    unsent = turn.progress.steps[turn.progress.written_at :]
    last = next((each.entry for each in reversed(unsent) if each.bound.key == turn.key and each.entry), None)
    if last and last.shown and last.control.key == control.key and not await entered.changed_to(turn.tab, last):
        raise Stop("verify_failed", f"{control} still holds an earlier item's value: the page has added no line")


def lessons(records: Iterable[Record], lesson: Callable[[Record], Learned]) -> Lock:
    """One entry for each step, from all of its rounds."""
    lock: Lock = {}
    rounds: Counter[str] = Counter()
    for record in records:
        key, is_replay = record.bound.key, record.bound.learned is not None
        rounds[key] += 1
        if key not in lock:
            lock[key] = lesson(record)
        elif rounds[key] <= _MOST_ROUNDS_LEARNED or (is_replay and record.retries):
            later = lesson(evolve(record, bound=evolve(record.bound, learned=lock[key])))
            lock[key] = later if is_replay else _true_of_both(lock[key], later)
    return lock


def _true_of_both(earlier: Learned, later: Learned) -> Learned:
    """A write that only some rounds send, such as the draft that the first line opens, cannot be required."""
    before, now = ([shape for shape in each.writes if not shape.optional] for each in (earlier, later))
    if len(before) == len(now) and all(common := list(map(_common_to, before, now))):
        later = evolve(later, writes=(*filter(None, common), *(each for each in later.writes if each.optional)))
        earlier = evolve(earlier, writes=later.writes)
    required = [{outline_of(shape) for shape in each.writes if not shape.optional} for each in (earlier, later)]
    shapes = {outline_of(shape): shape for shape in (*earlier.writes, *later.writes)}
    if required[0] != required[1]:
        always = required[0] & required[1]
        later = evolve(later, writes=tuple(evolve(each, optional=key not in always) for key, each in shapes.items()))
    return evolve(later, memory=earlier.memory or later.memory, repairs=earlier.repairs)


def _common_to(one: Shape, other: Shape) -> Shape | None:
    """One write with what differs between two rounds left free, as that is their data. None for two writes."""
    fields, others = one.fields or {}, other.fields or {}
    if (one.method, len(one.path), fields.keys()) != (other.method, len(other.path), others.keys()):
        return None
    path = tuple(
        b if a == b or isinstance(b, Slot) else Slot("free") for a, b in zip(one.path, other.path, strict=True)
    )
    freed = {name: Slot("free") for name, slot in others.items() if slot.kind == "constant" and slot != fields[name]}
    return evolve(other, path=path, fields=other.fields and {**others, **freed})
