"""What the recorder and the importers make, and how it is saved."""

from __future__ import annotations

from pathlib import Path

from attrs import evolve, frozen

from anchor.automation.file import dump_automation
from anchor.automation.lock import lock_path
from anchor.automation.steps import Automation
from anchor.automation.text_files import replacing, require_writable
from anchor.core.errors import AnchorError


@frozen
class Note:
    """Something that a person should know before running the automation."""

    text: str
    line: int | None = None
    """In the imported file."""
    step: int | None = None
    lost: bool = False
    """An action or a check is not in the automation."""

    def __str__(self) -> str:
        place = f"line {self.line}: " if self.line else f"step {self.step}: " if self.step else ""
        return f"{place}{'not carried over: ' if self.lost else ''}{self.text}"


@frozen
class Draft:
    """An automation that was recorded or imported."""

    automation: Automation
    notes: tuple[Note, ...] = ()


def check_destination(path: Path, *, overwrite: bool) -> None:
    """Fail before a person has spent time on something that cannot be saved."""
    require_writable(path)
    for taken in () if overwrite else (path, lock_path(path)):
        if taken.exists():
            raise AnchorError(f"{taken}: the file already exists; choose another name, or pass --overwrite")


def save_draft(draft: Draft, path: Path) -> Draft:
    """The notes head the file as comments, so that they outlast the terminal."""
    comments = "".join(f"# {''.join(c if c.isprintable() else ' ' for c in str(note))}\n" for note in draft.notes)
    with replacing(path) as file:
        file.write(f"{comments}\n" * bool(comments) + dump_automation(draft.automation))
    return evolve(draft, automation=evolve(draft.automation, path=path))
