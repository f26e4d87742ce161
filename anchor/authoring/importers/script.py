"""What a reader finds in an imported file: steps with their literal values, and notes."""

from __future__ import annotations

from attrs import Factory, define, frozen

from anchor.authoring.drafts import Note
from anchor.automation.steps import Step


class Untranslatable(Exception):
    """The message says why. It never quotes a value, which may be a password."""


@frozen
class Found:
    line: int
    step: Step
    parameter: str | None = None
    """The file does not hold the step's value, which becomes this parameter."""
    clues: str = ""
    """Whatever else the file says of the control. It tells namesakes apart, and may show that it takes a password."""


@define
class Script:
    name: str = ""
    steps: list[Found] = Factory(list)
    notes: list[Note] = Factory(list)

    def note(self, line: int, text: str) -> None:
        self.notes.append(Note(text, line=line))

    def lose(self, line: int, text: str) -> None:
        self.notes.append(Note(text, line=line, lost=True))
