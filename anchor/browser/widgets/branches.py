"""Tree selects and cascading menus. An option is named by its path, "Portugal / North / Porto", or by its own label."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.browser.tab import Tab
from anchor.browser.widgets.reading import pick_option
from anchor.browser.widgets.scrolling import scroll_until
from anchor.grounding.control import Control
from anchor.language.likeness import same_label

Path = tuple[str, ...]
Line = Mapping[str, Any]

_SEPARATOR = re.compile(r"\s+[/>›»→]\s+")
_MOST_BRANCHES = 60
"""Each may cost a request. A larger tree needs the path."""
_PRESS_SECONDS = 2.0


def steps_of(label: str) -> Path:
    return tuple(_SEPARATOR.split(label))


def shows(path: Path, shown: str) -> bool:
    """A widget shows the whole path, or only its end."""
    steps = steps_of(shown)
    is_its_end = len(steps) <= len(path) and all(map(same_label, reversed(steps), reversed(path)))
    return is_its_end or same_label(path[-1], shown)


class Branches:
    """The way to one option, in the list that a control has opened."""

    def __init__(self, tab: Tab, control: Control, label: str) -> None:
        self.tab, self.control, self.label = tab, control, label

    async def lines(self) -> list[Line]:
        """The options that are drawn. None in a list with only one level."""
        seen = await self.tab.on(self.control.key, "listLines", steps_of(self.label)[:-1])
        return [line | {"path": tuple(line["path"])} for line in seen["lines"]]

    async def line_at(self, path: Path) -> Line | None:
        found = [line for line in await self.lines() if line["path"] == path]
        if len(found) > 1:
            raise Stop("ambiguous_target", f'{self.control} has {len(found)} options that read "{" / ".join(path)}"')
        return found[0] if found else None

    async def reveal(self) -> Path:
        """Open the branches above the option, and give its path as the list spells it."""
        label = self.label
        is_one_label = any(same_label(label, line["path"][-1]) for line in await self.lines())
        steps = (label,) if is_one_label else steps_of(label)
        if len(steps) == 1:
            steps = await self._only_path_to(label)
        path: Path = ()
        for step in steps:
            if path:
                await self._open(path)
            path = await self._child(path, step)
        return path

    async def _child(self, parent: Path, label: str) -> Path:
        names: dict[str, None] = {}

        async def is_drawn() -> bool:
            drawn = [line["path"][-1] for line in await self.lines() if line["path"][:-1] == parent]
            names.update(dict.fromkeys(drawn))
            return any(same_label(label, name) for name in drawn)

        await scroll_until(self.tab, self.control, is_drawn)
        return (*parent, list(names)[_pick(self.control, label, list(names))])

    async def _open(self, path: Path) -> None:
        async def try_once() -> bool:
            line = await self.line_at(path)
            with suppress(Stale, Unreachable):
                if line and line["opener"]:
                    await self.tab.on((self.control.frame, line["node"]), "noteOpened")
                    await pointer.click(self.tab, (self.control.frame, line["opener"]))
                    await self.tab.settle()
                return True
            return False

        # A list that has closed took the press for a choice, so nothing more is pressed.
        if not (await self.tab.until(try_once, _PRESS_SECONDS) and await self.lines()):
            raise Stop("action_error", f'"{" / ".join(path)}" of {self.control} could not be opened')

    async def _only_path_to(self, label: str) -> Path:
        """Every branch is opened, because two of them may have an option of this name."""
        paths: dict[Path, None] = {}
        opened: set[Path] = set()
        closed: list[Path] = []

        async def has_closed_branch() -> bool:
            lines = await self.lines()
            paths.update(dict.fromkeys(line["path"] for line in lines))
            closed[:] = [line["path"] for line in lines if line["opener"] and line["path"] not in opened]
            return bool(closed)

        # Its label is then its whole path.
        if await has_closed_branch() and any(len(path) == 1 and same_label(label, path[0]) for path in paths):
            return (label,)
        while await scroll_until(self.tab, self.control, has_closed_branch):
            if len(opened) == _MOST_BRANCHES:
                raise Stop(
                    "option_not_found", f'{self.control} is too large to search; write "First / Second / {label}"'
                )
            # Opening one branch of a menu closes its neighbour, so the deepest goes first.
            opened.add(branch := max(closed, key=len))
            await self._open(branch)
        names = list(dict.fromkeys(path[-1] for path in paths))
        name = names[_pick(self.control, label, names)]
        found = [path for path in paths if path[-1] == name]
        if len(found) > 1:
            listed = " or ".join(f'"{" / ".join(path)}"' for path in found[:3])
            raise Stop(
                "ambiguous_target", f'{self.control} has {len(found)} options that read "{label}"; write {listed}'
            )
        return found[0]


def _pick(control: Control, label: str, names: Sequence[str]) -> int:
    return pick_option(control, label, names, [""] * len(names), None)
