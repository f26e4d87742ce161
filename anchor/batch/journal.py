"""The record of every row that was started, in SQLite. It is on disk before the row touches a page.

A row is first written as `unknown`, and gets its real status when it ends. A kill therefore needs no repair.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

from attrs import frozen
from filelock import FileLock, Timeout

from anchor.batch.likeness import Likeness
from anchor.batch.outcome import Outcome, unknown
from anchor.core.errors import AnchorError

FORMAT = 2
IN_FLIGHT = unknown("the batch ended while this row was running")
_COLUMNS = "id, source, line, digests, status, error, outputs, wrote, gist, likeness"


@frozen
class Entry:
    id: str
    source: str
    """The name of the file that the row came from."""
    line: int
    digests: Sequence[str]
    """One for each cell that the automation uses, secrets aside."""
    outcome: Outcome
    likeness: Likeness | None = None
    """Format 1 had none."""


class Journal:
    """Not safe for threads: callers take turns."""

    def __init__(self, path: Path, database: sqlite3.Connection) -> None:
        self.path = path
        self._database = database

    def get(self, row_id: str) -> Entry | None:
        return next(self._select("id = ?", row_id), None)

    def at(self, source: str, line: int) -> list[Entry]:
        return list(self._select("source = ? AND line = ?", source, line))

    def twins(self, likeness: Likeness) -> list[Entry]:
        """The rows whose ids are made of the same values, however those are spelt."""
        alike = self._select("gist = ?", likeness.gist)
        return [entry for entry in alike if entry.likeness and entry.likeness.is_twin(likeness)]

    def resolve(self, row_id: str) -> str:
        """The id under which the row was entered, if it has been recognised under this one since."""
        found = self._database.execute("SELECT id FROM aliases WHERE alias = ?", (row_id,)).fetchone()
        return found[0] if found else row_id

    def add_alias(self, alias: str, row_id: str) -> None:
        self._database.execute("INSERT OR REPLACE INTO aliases VALUES (?, ?)", (alias, row_id))

    def has_entries_without_likeness(self) -> bool:
        return next(self._select("gist IS NULL"), None) is not None

    def without_likeness(self) -> Iterator[Entry]:
        """Each must be given one before the next is asked for."""
        while entry := next(self._select("gist IS NULL LIMIT 1"), None):
            yield entry

    def index_digests(self) -> None:
        """Prepare for `has_digest`."""
        self._database.execute("CREATE TEMP TABLE IF NOT EXISTS known (digest TEXT PRIMARY KEY)")
        digests = ((digest,) for entry in self._select("gist IS NULL") for digest in entry.digests)
        self._database.executemany("INSERT OR IGNORE INTO known VALUES (?)", digests)

    def has_digest(self, digest: str) -> bool:
        """Whether a row without a likeness has a cell with this digest."""
        return self._database.execute("SELECT 1 FROM known WHERE digest = ?", (digest,)).fetchone() is not None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._database:
            self._database.execute("BEGIN")
            yield

    def unsettled(self) -> Iterator[Entry]:
        """The rows that only a person can decide on."""
        return self._select("status = 'unknown' OR status = 'failed' AND wrote")

    def is_empty(self) -> bool:
        return next(self._select("1"), None) is None

    def put(self, entry: Entry) -> None:
        outcome, likeness = entry.outcome, entry.likeness
        self._database.execute(
            f"INSERT OR REPLACE INTO rows ({_COLUMNS}, changed_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                entry.id, entry.source, entry.line, " ".join(entry.digests), outcome.status, outcome.error,
                json.dumps(outcome.outputs), outcome.wrote, likeness and likeness.gist, likeness and likeness.dump(),
                datetime.now(UTC).isoformat(timespec="seconds"),
            ),
        )  # fmt: skip

    def forget(self, row_id: str) -> None:
        self._database.execute("DELETE FROM rows WHERE id = ?", (row_id,))
        self._database.execute("DELETE FROM aliases WHERE id = ?", (row_id,))

    def setting(self, name: str) -> Any:
        found = self._database.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return json.loads(found[0]) if found else None

    def set(self, name: str, value: object) -> None:
        self._database.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    def _select(self, condition: str, *values: object) -> Iterator[Entry]:
        found = self._database.execute(f"SELECT {_COLUMNS} FROM rows WHERE {condition}", values)
        for row_id, source, line, digests, status, error, outputs, wrote, gist, likeness in found:
            outcome = Outcome(status, error, json.loads(outputs), bool(wrote))
            yield Entry(row_id, source, line, digests.split(), outcome, gist and Likeness.parse(gist, likeness))


def journal_path(automation: Path | None, journal: str | Path | None) -> Path:
    """Beside the automation, not the rows, so that tomorrow's file finds it."""
    if journal:
        return Path(journal)
    if automation is None:
        raise AnchorError("an automation that has no file needs journal=PATH")
    return automation.with_suffix(".journal.sqlite")


@contextmanager
def open_journal(path: Path, *, copy: bool = False) -> Iterator[Journal]:
    """Hold the journal for this process alone. With `copy`, the file is only read and changes are thrown away."""
    with ExitStack() as stack:
        try:
            if not copy:
                _hold(path, stack)
            database = stack.enter_context(_connect("" if copy else path))
            if copy and path.exists():
                with _connect(path) as original:
                    original.backup(database)
            _prepare(path, database)
            yield Journal(path, database)
        except sqlite3.Error as error:
            raise AnchorError(
                f"{path}: the journal cannot be used: {error}. Do not delete it: it says which rows were entered"
            ) from error


def _hold(path: Path, stack: ExitStack) -> None:
    try:
        stack.enter_context(FileLock(f"{path}.lock", timeout=0))
    except Timeout:
        raise AnchorError(f"{path}: another batch is using this journal; wait for it to end") from None
    except OSError as error:
        raise AnchorError(f"{path}: cannot be written: {error.strerror}; choose a place with --journal") from error


def _connect(path: str | Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False))


def _prepare(path: Path, database: sqlite3.Connection) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise AnchorError(f"{path}: format {version} is newer than this release reads ({FORMAT}); upgrade anchor-web")
    if version < 0 or (not version and database.execute("SELECT 1 FROM sqlite_master").fetchone()):
        raise AnchorError(f"{path}: this database is not a journal")
    # On macOS a plain sync leaves the claim of a row in the drive's cache.
    database.execute("PRAGMA fullfsync = ON")
    for number in range(version + 1, FORMAT + 1):
        changes = files(__package__).joinpath(f"journal-{number}.sql").read_text(encoding="utf-8")
        database.executescript(f"BEGIN; {changes} PRAGMA user_version = {number}; COMMIT;")
