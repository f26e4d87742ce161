"""Keeps a repair short in the file: the memory that it replaced shares most neighbours with the one that followed.

In `shared_neighbours`, a pair `[from, to]` stands for that slice of the following memory's neighbours.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

SHARED = "shared_neighbours"


def _successions(steps: dict[str, Any]) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each replaced memory with the one that followed it, the latest first."""
    for entry in steps.values():
        repairs = entry.get("repairs") if isinstance(entry, dict) else None
        if isinstance(repairs, list | tuple):
            memories = [
                entry.get("memory"),
                *(each.get("replaced") for each in repairs[::-1] if isinstance(each, dict)),
            ]
            memories = [each for each in memories if isinstance(each, dict)]
            yield from zip(memories[1:], memories, strict=False)


def with_neighbours_shared(steps: dict[str, Any]) -> dict[str, Any]:
    for old, new in list(_successions(steps))[::-1]:
        theirs, own = ([json.dumps(each) for each in memory.get("neighbours", ())] for memory in (new, old))
        changes = SequenceMatcher(None, theirs, own, autojunk=False).get_opcodes()
        if any(kind == "equal" for kind, *_ in changes):
            neighbours = old.pop("neighbours")
            old[SHARED] = [
                part
                for kind, start, end, first, last in changes
                for part in ([[start, end]] if kind == "equal" else neighbours[first:last])
            ]
    return steps


def with_neighbours_restored(steps: dict[str, Any]) -> dict[str, Any]:
    for old, new in _successions(steps):
        if isinstance(old.get(SHARED), list):
            theirs = new.get("neighbours")
            old["neighbours"] = [each for part in old.pop(SHARED) for each in _neighbours_in(part, theirs)]
    return steps


def _neighbours_in(part: object, theirs: object) -> list[Any]:
    match part, theirs:
        case dict(), _:
            return [part]
        case [start, end], list(neighbours) if type(start) is type(end) is int and 0 <= start < end <= len(neighbours):
            return neighbours[start:end]
    raise LookupError(f"{SHARED} holds {json.dumps(part)[:40]}, which names no neighbours of the following memory")
