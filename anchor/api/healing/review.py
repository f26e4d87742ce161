"""A heal as a person reviews it: a few lines of text, and a patch for `git apply`."""

from __future__ import annotations

import difflib
import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from attrs import frozen


@frozen(kw_only=True)
class Edit:
    """Puts `new` in the place of `old`, which begins at the byte `start` of the file."""

    file: str
    line: int
    start: int
    old: str
    new: str


@frozen(kw_only=True)
class Heal:
    """An action whose locator no longer works, and what was used instead."""

    step: int
    file: str
    line: int
    old: str
    new: str | None
    """None if no simple locator finds that control alone."""
    why: str
    edit: Edit | None = None

    @property
    def place(self) -> str:
        return f"{shown(self.file)}:{self.line}" if self.file else f"action {self.step}"

    def __str__(self) -> str:
        lines = [self.place, f"  old: {self.old}", f"  new: {self.new or 'no simple locator finds it alone'}"]
        lines.append(f"  why: {self.why}")
        if self.edit and (self.edit.file, self.edit.line) != (self.file, self.line):
            lines.append(f"  the locator is written at {shown(self.edit.file)}:{self.edit.line}")
        elif not self.edit and self.new != self.old:
            lines.append("  not in the patch: mend it by hand")
        return "\n".join(lines)


def shown(file: str, root: Path | None = None) -> str:
    with suppress(ValueError):  # It may be on another drive.
        return Path(os.path.relpath(file, (root or Path.cwd()).resolve())).as_posix()
    return file


def patch_of(edits: Iterable[Edit], root: Path | None = None) -> str:
    """A unified diff with paths from `root`. Edits that disagree, or whose text has changed since, are left out."""
    by_file: dict[str, list[Edit]] = defaultdict(list)
    for edit in dict.fromkeys(edits):
        by_file[edit.file].append(edit)
    return "".join(_diff(file, own, shown(file, root)) for file, own in sorted(by_file.items()))


def _diff(file: str, edits: list[Edit], name: str) -> str:
    def end(edit: Edit) -> int:
        return edit.start + len(edit.old.encode())

    try:
        before = after = Path(file).read_bytes()
    except OSError:
        return ""
    for edit in sorted(edits, key=lambda each: -each.start):
        overlaps = any(other is not edit and other.start < end(edit) and edit.start < end(other) for other in edits)
        if not overlaps and before[edit.start : end(edit)] == edit.old.encode():
            after = after[: edit.start] + edit.new.encode() + after[end(edit) :]
    lines = difflib.unified_diff(_lines(before), _lines(after), f"a/{name}", f"b/{name}")
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _lines(source: bytes) -> list[str]:
    """Git ends a line at a line feed only."""
    *whole, last = source.decode(errors="replace").split("\n")
    return [f"{line}\n" for line in whole] + [last] * bool(last)
