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

from anchor.batch.outcome import Outcome, unknown
from anchor.core.errors import AnchorError

FORMAT = 1
IN_FLIGHT = unknown("the batch ended while this row was running")
_COLUMNS = "id, source, line, digests, status, error, outputs, wrote"


@frozen
class Entry:
    id: str
    source: str
    """The name of the file that the row came from."""
    line: int
    digests: Sequence[str]
    """One for each cell that the automation uses, secrets aside."""
    outcome: Outcome


class Journal:
    """Not safe for threads: callers take turns."""

    def __init__(self, path: Path, database: sqlite3.Connection) -> None:
        self.path = path
        self._database = database

    def get(self, row_id: str) -> Entry | None:
        return next(self._select("id = ?", row_id), None)

    def at(self, source: str, line: int) -> list[Entry]:
        return list(self._select("source = ? AND line = ?", source, line))

    def unsettled(self) -> Iterator[Entry]:
        """The rows that only a person can decide on."""
        return self._select("status = 'unknown' OR status = 'failed' AND wrote")

    def is_empty(self) -> bool:
        return next(self._select("1"), None) is None

    def put(self, entry: Entry) -> None:
        outcome = entry.outcome
        self._database.execute(
            f"INSERT OR REPLACE INTO rows ({_COLUMNS}, changed_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                entry.id, entry.source, entry.line, " ".join(entry.digests), outcome.status, outcome.error,
                json.dumps(outcome.outputs), outcome.wrote, datetime.now(UTC).isoformat(timespec="seconds"),
            ),
        )  # fmt: skip

    def forget(self, row_id: str) -> None:
        self._database.execute("DELETE FROM rows WHERE id = ?", (row_id,))

    def setting(self, name: str) -> Any:
        found = self._database.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return json.loads(found[0]) if found else None

    def set(self, name: str, value: object) -> None:
        self._database.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    def _select(self, condition: str, *values: object) -> Iterator[Entry]:
        found = self._database.execute(f"SELECT {_COLUMNS} FROM rows WHERE {condition}", values)
        for row_id, source, line, digests, status, error, outputs, wrote in found:
            yield Entry(row_id, source, line, digests.split(), Outcome(status, error, json.loads(outputs), bool(wrote)))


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
    if version == FORMAT:
        return
    if database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise AnchorError(f"{path}: this database is not a journal")
    schema = files(__package__).joinpath("journal.sql").read_text(encoding="utf-8")
    database.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT;")
