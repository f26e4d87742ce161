"""The rows of this run, and which of them are due.

They are copied to a temporary database, so that memory stays flat and the file may be edited meanwhile.
"""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from importlib.resources import files

from attrs import evolve, frozen

from anchor.batch.cells import fold_name, read_cell
from anchor.batch.identity import Identity
from anchor.batch.inputs import Inputs
from anchor.batch.journal import Entry, Journal
from anchor.batch.outcome import Outcome
from anchor.core.errors import AnchorError

_TOTALS = ("total", "totals", "grandtotal", "totais", "totalgeral")
VERDICT = ("status", "error", "row_id")
"""The columns that a batch adds after a row's own."""
_HELD = "it looks like an edit of row {}, which was already sent; to enter it all the same, settle {} with --retry"
CHANGED = "this row has changed since it was entered; the new values were not entered"


@frozen
class Row:
    line: int
    id: str
    cells: Sequence[str]
    problem: str | None = None
    due: bool = False


class Worklist:
    """Not safe for threads: callers take turns."""

    def __init__(self, inputs: Inputs, identity: Identity, journal: Journal) -> None:
        self.inputs = inputs
        self.journal = journal
        self._identity = identity
        self._verdict_at = _verdict_position(inputs.sheet.header)
        self._database = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        self._database.executescript(files(__package__).joinpath("worklist.sql").read_text(encoding="utf-8"))

    def close(self) -> None:
        self._database.close()

    def load(self, *, retry_failed: bool) -> int:
        """Read the whole file before any row runs. Returns how many rows are due."""
        self._database.execute("BEGIN")
        row, seen_before = None, False
        for line, cells in self.inputs.sheet.rows():
            row = Row(line, self._identity.of(cells), cells)
            problem = self._identity_problem(row) or self.inputs.problem(cells)
            seen_before = seen_before or self.journal.get(row.id) is not None
            self._database.execute(
                "INSERT INTO rows VALUES (?, ?, ?, ?, 0)", (line, row.id, json.dumps(cells), problem)
            )
        if row is None:
            raise AnchorError(f"{self.inputs.sheet.path}: there are no rows below the header")
        if next(filter(None, map(fold_name, row.cells)), "") in _TOTALS:
            self.set_aside(row, "the last row looks like a total; delete it, or move it up if it is to be entered")
        due = sum(self._decide(row, retry_failed, seen_before) for row in self.rows())
        self._database.execute("COMMIT")
        return due

    def rows(self) -> Iterator[Row]:
        line = 0
        query = "SELECT line, id, cells, problem, due FROM rows WHERE line > ? ORDER BY line LIMIT 1"
        while found := self._database.execute(query, (line,)).fetchone():
            line, row_id, cells, problem, due = found
            yield Row(line, row_id, json.loads(cells), problem, bool(due))

    def has(self, row_id: str) -> bool:
        return self._first_line(row_id) is not None

    def record(self, row: Row, outcome: Outcome) -> None:
        """Put the outcome in the journal. A row that never reached the application is left free to run."""
        if outcome.status == "pending":
            self.journal.forget(row.id)
        elif outcome.status == "invalid":
            self.journal.forget(row.id)
            self.set_aside(row, outcome.error)
        else:
            source = self.inputs.sheet.path.name
            self.journal.put(Entry(row.id, source, row.line, self._identity.digests(row.cells), outcome))
            self._database.execute("UPDATE rows SET due = 0 WHERE line = ?", (row.line,))

    def set_aside(self, row: Row, problem: str | None) -> None:
        self._database.execute("UPDATE rows SET problem = ?, due = 0 WHERE line = ?", (problem, row.line))

    def outcome(self, row: Row) -> Outcome:
        """Where the row stands now, whether it ran in this run, in an earlier one or not at all."""
        entry = self.journal.get(row.id) if self._first_line(row.id) == row.line else None
        # What was sent outranks a fault that the row has gained since.
        if row.problem and not (entry and _was_sent(entry)):
            return Outcome("invalid", row.problem)
        if row.due or entry is None:
            return Outcome("pending")
        if entry.outcome.status == "done" and self._edits(row, entry):
            return evolve(entry.outcome, error=CHANGED)
        return entry.outcome

    def _first_line(self, row_id: str) -> int | None:
        line: int | None = self._database.execute("SELECT min(line) FROM rows WHERE id = ?", (row_id,)).fetchone()[0]
        return line

    def _identity_problem(self, row: Row) -> str | None:
        if not row.id:
            return "its key is empty"
        if (first := self._first_line(row.id)) is None:
            return None
        if self._identity.keyed:
            return f"it has the same key as line {first}"
        return f"it has the same values as line {first}; if both are meant, tell them apart with --key COLUMN"

    def _decide(self, row: Row, retry_failed: bool, seen_before: bool) -> bool:
        if row.problem:
            return False
        if entry := self.journal.get(row.id):
            failed_cleanly = entry.outcome.status == "failed" and not entry.outcome.wrote
            if not (failed_cleanly and (retry_failed or self._edits(row, entry))):
                return False
        elif original := self._reported_as(row) or self._edited_from(row, seen_before):
            self.set_aside(row, _HELD.format(original.id, original.id))
            return False
        self._database.execute("UPDATE rows SET due = 1 WHERE line = ?", (row.line,))
        return True

    def _edits(self, row: Row, entry: Entry) -> int:
        """How many cells differ. None can be told to, once the automation uses other columns."""
        digests = self._identity.digests(row.cells)
        if len(digests) != len(entry.digests):
            return 0
        return sum(new != old for new, old in zip(digests, entry.digests, strict=True))

    def _reported_as(self, row: Row) -> Entry | None:
        """A corrected row of an attention or results file still has the id under which it was sent."""
        if self._verdict_at is None:
            return None
        status, error, row_id = map(read_cell, row.cells[self._verdict_at : self._verdict_at + len(VERDICT)])
        if status == "invalid":
            # It was never run, and its id may be that of a row that it repeats. If it was held back, it says for which.
            held_for = re.fullmatch(_HELD.format("(.+)", ".+"), error)
            row_id = held_for[1] if held_for else ""
        entry = self.journal.get(row_id)
        return entry if entry and _was_sent(entry) else None

    def _edited_from(self, row: Row, seen_before: bool) -> Entry | None:
        """Without a key, a corrected cell makes a sent row look new. Its place in the same file gives it away."""
        if self._identity.keyed or len(self._identity.compared) < 2:
            return None
        for entry in self.journal.at(self.inputs.sheet.path.name, row.line):
            # A file with no known row is a new file under an old name.
            suspect = _was_sent(entry) and (seen_before or entry.outcome.status != "done")
            if suspect and not self.has(entry.id) and self._edits(row, entry) == 1:
                return entry
        return None


def _was_sent(entry: Entry) -> bool:
    return entry.outcome.wrote or entry.outcome.status == "done"


def _verdict_position(header: Sequence[str]) -> int | None:
    names = tuple(name.replace("anchor_", "") for name in header)
    return max((at for at in range(len(names)) if names[at : at + len(VERDICT)] == VERDICT), default=None)
