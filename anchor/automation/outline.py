"""The tree of an automation's steps, branches and loops: going through it, and saying where in it something is."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import asdict, evolve, frozen

from anchor.automation.steps import Branch, Expect, Loop, Node, Step

COLUMN_OF_ITEM = re.compile(r"\{\{|\}\}|\{(?P<item>[^\W\d]\w*)\.(?P<column>[\w-]+(?: [\w-]+)*)\}")
"""Such as `{line.qty}`. In format 1 this is plain text, so it means a column only inside its loop."""
_STAY_ON_THE_PAGE = frozenset({"fill", "select", "check", "uncheck", "upload", "hover", "extract", "expect"})


@frozen
class Position:
    number: int
    """Of the step, branch or loop at the top of the file; 0 for `url`."""
    inner: tuple[str, ...] = ()
    """The way from there, such as ("else", "step 2")."""

    def into(self, part: str, number: int) -> Position:
        return Position(self.number, (*self.inner, part, f"step {number}"))

    def prefixed(self, message: str) -> str:
        return ": ".join([*self.inner, message])

    def __str__(self) -> str:
        return ": ".join([f"step {self.number}", *self.inner])


@frozen
class Placed:
    node: Node
    position: Position
    loops: tuple[Loop, ...] = ()
    """Those that it is in, the outermost first."""

    @property
    def step(self) -> Step | None:
        """What holds its placeholders: the step itself, or a branch's condition as an `expect`."""
        return (
            self.node.question if isinstance(self.node, Branch) else self.node if isinstance(self.node, Step) else None
        )

    def loop_of(self, name: str) -> Loop | None:
        """The loop whose item, or a column of it, has this name."""
        return next((loop for loop in self.loops if name.partition(" ")[0] == loop.item), None)


def parts_of(node: Node) -> dict[str, tuple[Node, ...]]:
    if isinstance(node, Branch):
        return {"then": node.then, "else": node.otherwise}
    return {"for_each": node.steps} if isinstance(node, Loop) else {}


def as_written(nodes: Sequence[Node], around: Placed | None = None, part: str = "") -> Iterator[Placed]:
    """Everything in the order of the file."""
    loops = () if around is None else (*around.loops, around.node) if isinstance(around.node, Loop) else around.loops
    for number, node in enumerate(nodes, 1):
        placed = Placed(node, around.position.into(part, number) if around else Position(number), loops)
        yield placed
        for name, inner in parts_of(node).items():
            yield from as_written(inner, placed, name)


def walk(nodes: Sequence[Node]) -> Iterator[Placed]:
    """Everything in the order of the file, as it is run."""
    return as_written(with_plain_names(nodes))


def actions(nodes: Sequence[Node]) -> list[Step]:
    return [each.node for each in walk(nodes) if isinstance(each.node, Step)]


def with_plain_names(nodes: Sequence[Node], items: frozenset[str] = frozenset()) -> tuple[Node, ...]:
    """`{line.qty}` becomes `{line qty}`, which to the rest of a run is a parameter like any other."""

    def plain(value: Any) -> Any:
        if isinstance(value, Step | Expect):
            parts = asdict(value, recurse=False)
            return evolve(
                value, **{key: plain(part) for key, part in parts.items() if key not in ("pattern", "output")}
            )
        if isinstance(value, tuple):
            return tuple(map(plain, value))
        if isinstance(value, str):
            return COLUMN_OF_ITEM.sub(lambda m: f"{{{m['item']} {m['column']}}}" if m["item"] in items else m[0], value)
        return value

    def renamed(node: Node) -> Node:
        if isinstance(node, Branch):
            return Branch(
                plain(node.condition), *(with_plain_names(each, items) for each in (node.then, node.otherwise))
            )
        if isinstance(node, Loop):
            return Loop(plain(f"{{{node.over}}}")[1:-1], node.item, with_plain_names(node.steps, items | {node.item}))
        return plain(node) if items else node

    return tuple(map(renamed, nodes))


def may_lead_elsewhere(branch: Branch) -> bool:
    """Whether the steps after it may be on another page or form, depending on the way that it takes."""
    return any(step.action not in _STAY_ON_THE_PAGE for step in actions([branch]))


def outputs_of(nodes: Sequence[Node]) -> list[str]:
    return list(dict.fromkeys(step.output for step in actions(nodes) if step.output))
