"""Follows which tab a recording is in. A run works in the newest tab, so only a change to another needs a step."""

from __future__ import annotations

from anchor.authoring.importers.script import Found, Script
from anchor.automation.steps import Step


class Tabs:
    """Tabs are numbered from 1, in the order in which the pages opened them."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._numbers: dict[str, int] = {}
        self._first_names: dict[str, str] = {}
        self._open = [1]
        """The one in front is last."""
        self._count = 1
        self._holders: dict[int, str] = {}
        self._closings: list[Found] = []

    def knows(self, name: str) -> bool:
        return self._first_names.get(name, name) in self._numbers

    def opened(self, name: str) -> None:
        """A page has opened a tab, which comes to the front."""
        self._count += 1
        self._open.append(self._count)
        self.name_front(name)

    def name_front(self, name: str) -> None:
        """A tab that the person opened is not opened by a run, which goes on in the one that it is in."""
        self._first_names.pop(name, None)
        self._numbers[name] = self._open[-1]
        self._holders[self._open[-1]] = name

    def rename(self, old: str, new: str) -> None:
        """From now on the tab goes by either name."""
        self._first_names[new] = self._first_names.get(old, old)

    def closed(self, name: str, line: int) -> None:
        name = self._first_names.get(name, name)
        number = self._numbers.pop(name, 1)
        if number != 1 and number in self._open and self._holders[number] == name:
            self._open.remove(number)
            self._closings.append(Found(line, Step(action="close_tab", value=str(number))))

    def use(self, name: str, line: int, *, navigates: bool = False) -> None:
        """Call before each step. A tab that is closed after the last one needs no step."""
        self._script.steps += self._closings
        self._closings = []
        if not self.knows(name):
            self.name_front(name)
        name = self._first_names.get(name, name)
        number = self._numbers[name]
        if self._holders[number] != name and not navigates:
            self._script.lose(line, "the return to a tab from one that was opened by hand; add a goto before this step")
        self._holders[number] = name
        if number in self._open[:-1]:
            self._open.append(self._open.pop(self._open.index(number)))
            self._script.steps.append(Found(line, Step(action="switch_tab", value=str(number))))
