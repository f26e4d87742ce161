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

from anchor.batch.cells import is_a_total, read_cell
from anchor.batch.groups import Group, groups_of
from anchor.batch.identity import Identity
from anchor.batch.inputs import Inputs
from anchor.batch.journal import Entry, Journal
from anchor.batch.older_entries import OlderEntries
from anchor.batch.outcome import Outcome
from anchor.batch.sheet import VERDICT
from anchor.core.errors import AnchorError

_HELD = "it looks like an edit of row {}, which was already sent; to enter it all the same, settle {} with --retry"
_RESPELT = (
    "it looks like row {}, which was already sent, with its numbers or dates spelt another way. If it is that row, "
    "add --same-batch; to enter it all the same, settle {} with --retry"
)
_LOST_ZEROS = "it has lost leading zeros since it was last run; put them back, or settle {} with --retry"
CHANGED = (
    "this row has changed since it was entered; the new values were not entered. "
    "Change the record by hand, then settle the row with --done"
)


@frozen
class Row:
    """A row of the file, or a group of rows, whose cells then follow one another."""

    line: int
    id: str
    cells: Sequence[str]
    problem: str | None = None
    due: bool = False
    hidden: bool = False
    former_line: int | None = None
    """Where a journal of format 1 has it."""
    lines: Sequence[int] = ()

    def members(self) -> dict[int, Sequence[str]]:
        """The cells of each of its rows, by line."""
        width = len(self.cells) // len(self.lines)
        return {line: self.cells[at * width : (at + 1) * width] for at, line in enumerate(self.lines)}


class Worklist:
    """Not safe for threads: callers take turns."""

    def __init__(self, inputs: Inputs, identity: Identity, journal: Journal) -> None:
        self.inputs = inputs
        self.journal = journal
        self._identity = identity
        self._verdict_at = inputs.sheet.verdict_position()
        self._has_entries = not journal.is_empty()
        self._seen_before = False
        self._lost_zeros = False
        self._database = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        self._database.executescript(files(__package__).joinpath("worklist.sql").read_text(encoding="utf-8"))

    def close(self) -> None:
        self._database.close()

    def load(self, *, retry_failed: bool, same_batch: bool) -> int:
        """Read the whole file before any row runs. Returns how many rows are due."""
        self._database.execute("BEGIN")
        with self.journal.transaction():
            self._copy_rows()
            # Only now is it known which of the journal's rows are in this file as they were.
            for row in self.rows() if self._has_entries else ():
                self._recognise(row, same_batch)
        due = sum(self._decide(row, retry_failed) for row in self.rows())
        self._database.execute("COMMIT")
        return due

    def rows(self) -> Iterator[Row]:
        line = 0
        query = "SELECT * FROM rows WHERE line > ? ORDER BY line LIMIT 1"
        while found := self._database.execute(query, (line,)).fetchone():
            line, row_id, cells, problem, due, hidden, former_line, lines = found
            yield Row(line, row_id, json.loads(cells), problem, bool(due), bool(hidden), former_line, json.loads(lines))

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
            digests, likeness = self._identity.digests(row.cells), self._identity.likeness(row.cells)
            self.journal.put(Entry(row.id, self.inputs.sheet.path.name, row.line, digests, outcome, likeness))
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
        if entry.outcome.status in ("done", "skipped") and self._identity.edits(row.cells, entry):
            return evolve(entry.outcome, error=CHANGED)
        return entry.outcome

    def _copy_rows(self) -> None:
        sheet, last = self.inputs.sheet, None
        older = OlderEntries(self._identity, self.journal) if self._has_entries else None
        at = self.inputs.group_by
        singles = (Group([line], sheet.problem(line)) for line in sheet.rows())
        for group in singles if at is None else groups_of(self.inputs, at):
            line, cells = group.lines[0], [cell for each in group.lines for cell in each.cells]
            if older:
                older.learn(evolve(line, cells=cells))
            last = row = Row(line.number, self.journal.resolve(self._identity.of(cells)), cells)
            problem = group.problem or self._identity_problem(row) or self.inputs.problem(*group.lines)
            lines = json.dumps([each.number for each in group.lines])
            self._database.execute(
                "INSERT INTO rows VALUES (?, ?, ?, ?, 0, ?, ?, ?)",
                (row.line, row.id, json.dumps(cells), problem, line.hidden, line.former_number, lines),
            )
        if last is None:
            raise AnchorError(f"{sheet.path}: there are no rows below the header")
        if is_a_total(last.cells):
            self.set_aside(last, "the last row looks like a total; delete it, or move it up if it is to be entered")

    def _first_line(self, row_id: str, *, shown: bool = False) -> int | None:
        """A row that is shown comes before a hidden one."""
        query = "SELECT line FROM rows WHERE id = ? AND hidden <= ? ORDER BY hidden, line LIMIT 1"
        found = self._database.execute(query, (row_id, not shown)).fetchone()
        return found[0] if found else None

    def _identity_problem(self, row: Row) -> str | None:
        if not row.id:
            return "its key is empty"
        if (first := self._first_line(row.id, shown=True)) is None:
            return None
        if self._identity.keyed:
            return f"it has the same key as line {first}"
        return f"it has the same values as line {first}; if both are meant, tell them apart with --key COLUMN"

    def _recognise(self, row: Row, same_batch: bool) -> None:
        """A row that a spreadsheet has respelt gets the id under which it was sent, or is held back if in doubt."""
        entry = self.journal.get(row.id)
        if entry and not entry.digests:
            # A person has settled its edit, so these are the values that the application has.
            digests, likeness = self._identity.digests(row.cells), self._identity.likeness(row.cells)
            self.journal.put(evolve(entry, digests=digests, likeness=likeness))
        if entry is None and (entry := self._twin(row)) and _was_sent(entry):
            if same_batch or self._is_plainly(row, entry):
                self.journal.add_alias(row.id, entry.id)
                self._database.execute("UPDATE rows SET id = ? WHERE id = ?", (entry.id, row.id))
            elif not row.problem:
                self.set_aside(row, _RESPELT.format(entry.id, entry.id))
        if entry:
            self._seen_before = True
            self._lost_zeros = self._lost_zeros or (_was_sent(entry) and self._has_lost_zeros(row, entry))

    def _twin(self, row: Row) -> Entry | None:
        """The same row in another spelling. If that spelling is in the file too, they are two rows."""
        if not row.id:
            return None
        twins = (entry for entry in self.journal.twins(self._identity.likeness(row.cells)) if not self.has(entry.id))
        return max(twins, key=lambda entry: (_was_sent(entry), entry.line == row.line), default=None)

    def _is_plainly(self, row: Row, entry: Entry) -> bool:
        """Badge 417 need not be badge 00417, but it is in the same place of the same file beside the same name."""
        same_place = (entry.source, entry.line) == (self.inputs.sheet.path.name, row.line)
        texts = zip(
            self._identity.compared_texts(row.cells), self._identity.digests(row.cells), entry.digests, strict=False
        )
        shares_a_cell = any(text and new == old for text, new, old in texts)
        return same_place and shares_a_cell and not self._identity.edits(row.cells, entry)

    def _has_lost_zeros(self, row: Row, entry: Entry) -> bool:
        if entry.likeness is None or entry.digests == self._identity.digests(row.cells):
            return False
        return entry.likeness.has_more_zeros(self._identity.likeness(row.cells))

    def _decide(self, row: Row, retry_failed: bool) -> bool:
        if row.problem:
            return False
        entry = self.journal.get(row.id)
        if entry and not self._runs_again(row, entry, retry_failed):
            return False
        if not entry and (original := self._edited_from(row)):
            self.set_aside(row, _HELD.format(original.id, original.id))
            return False
        if earlier := self._earlier_with_zeros(row, entry):
            self.set_aside(row, _LOST_ZEROS.format(earlier.id))
            return False
        self._database.execute("UPDATE rows SET due = 1 WHERE line = ?", (row.line,))
        return True

    def _earlier_with_zeros(self, row: Row, entry: Entry | None) -> Entry | None:
        """Correcting one cell in a spreadsheet takes the zeros off another. If nothing else changed, it was meant."""
        if not self._has_entries:
            return None
        in_its_place = [each for each in self.journal.at(self.inputs.sheet.path.name, row.line) if not _was_sent(each)]
        for earlier in filter(None, (entry or self._twin(row) or self._reported(row), *in_its_place)):
            edits = self._identity.edits(row.cells, earlier)
            if self._has_lost_zeros(row, earlier) and (edits == 1 or (self._lost_zeros and not edits)):
                return earlier
        return None

    def _runs_again(self, row: Row, entry: Entry, retry_failed: bool) -> bool:
        if _was_sent(entry):
            return False
        if entry.outcome.status == "skipped":
            return self._identity.edits(row.cells, entry) > 0
        # Here another spelling counts, since the application may have refused the first.
        digests = self._identity.digests(row.cells)
        is_comparable = len(digests) == len(entry.digests) or self.inputs.group_by is not None
        return retry_failed or (is_comparable and digests != entry.digests)

    def _reported(self, row: Row) -> Entry | None:
        """A corrected row of an attention or results file still has the id under which it was run."""
        if self._verdict_at is None:
            return None
        status, error, row_id = map(read_cell, row.cells[self._verdict_at : self._verdict_at + len(VERDICT)])
        if status == "invalid":
            # It was never run, and its id may be that of a row that it repeats. If it was held back, it says for which.
            held_for = re.match(r"it looks like (?:an edit of )?row (.+), which was already sent", error)
            row_id = held_for[1] if held_for else ""
        entry = self.journal.get(row_id)
        if entry is None and row_id and self._identity.keyed and len(self._identity.positions) == 1:
            # The spreadsheet in which it was corrected may have respelt the id too.
            entry = self._twin(Row(row.line, row_id, [row_id] * len(row.cells)))
        return entry

    def _edited_from(self, row: Row) -> Entry | None:
        """Without a key, a corrected cell makes a sent row look new. Its place in the same file gives it away."""
        if (reported := self._reported(row)) and _was_sent(reported):
            return reported
        if self._identity.keyed or len(self._identity.compared) < 2:
            return None
        source = self.inputs.sheet.path.name
        older = [each for each in self.journal.at(source, row.former_line or row.line) if not each.likeness]
        for entry in (*self.journal.at(source, row.line), *older):
            # A file with no known row is a new file under an old name.
            suspect = _was_sent(entry) and (self._seen_before or entry.outcome.status != "done")
            if suspect and not self.has(entry.id) and self._identity.edits(row.cells, entry) == 1:
                return entry
        return None


def _was_sent(entry: Entry) -> bool:
    return entry.outcome.wrote or entry.outcome.status in ("done", "unknown")
