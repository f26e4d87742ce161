"""What a reader finds in an imported file: steps with their literal values, and notes."""

from __future__ import annotations

from attrs import Factory, define, frozen

from anchor.authoring.drafts import Note
from anchor.automation.file import MAX_STEPS
from anchor.automation.steps import Step

# A click into a field, its value and a Tab are folded into one step.
_MAX_ACTIONS = 3 * MAX_STEPS


class Untranslatable(Exception):
    """The message says why. It never quotes a value, which may be a password."""


class TooLarge(Exception):
    """The message names the limit that the file is past."""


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

    def check_size(self) -> None:
        """Readers call this as they go, so that a file that cannot fit is not read to its end."""
        if len(self.steps) + len(self.notes) > _MAX_ACTIONS:
            raise TooLarge(f"{_MAX_ACTIONS:,} recorded actions")
