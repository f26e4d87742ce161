"""What a reader finds in an imported file: steps with their literal values, and notes."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import Factory, define, frozen

from anchor.authoring.drafts import Note
from anchor.automation.file import MAX_STEPS
from anchor.automation.steps import Step

# A click into a field, its value and a Tab are folded into one step.
_MAX_ACTIONS = 3 * MAX_STEPS
FRAME_REMARK = "a step looks in every frame; if another has the same control, give the step `within`"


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

    def remark(self, line: int, texts: Iterable[str]) -> None:
        """One frame is mostly used by many steps, so what holds for all of them is said once."""
        for text in texts:
            if text != FRAME_REMARK or all(each.text != text for each in self.notes):
                self.note(line, text)

    def lose(self, line: int, text: str) -> None:
        self.notes.append(Note(text, line=line, lost=True))

    def check_size(self) -> None:
        """Readers call this as they go, so that a file that cannot fit is not read to its end."""
        if len(self.steps) + len(self.notes) > _MAX_ACTIONS:
            raise TooLarge(f"{_MAX_ACTIONS:,} recorded actions")
