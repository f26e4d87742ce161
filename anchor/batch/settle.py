"""A person's decision on rows that may have been entered."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from anchor.batch.journal import Entry, Journal, journal_path, open_journal
from anchor.batch.outcome import Outcome
from anchor.core.errors import AnchorError


def unsettled_rows(automation: str | Path, journal: str | Path | None = None) -> list[Entry]:
    """The rows that are unknown, or that failed after a write was accepted."""
    with open_journal(_existing(automation, journal), copy=True) as opened:
        return list(opened.unsettled())


def settle_rows(
    automation: str | Path, *, done: Sequence[str] = (), retry: Sequence[str] = (), journal: str | Path | None = None
) -> None:
    """Mark the rows with the ids in `done` as entered, and free those in `retry` to be run by the next batch."""
    with open_journal(_existing(automation, journal)) as opened:
        entered, freed = _entries(opened, done), _entries(opened, retry)
        if both := [entry.id for entry in entered if entry in freed]:
            raise AnchorError(f"row {both[0]!r} cannot be both done and retried")
        for entry in entered:
            if entry.outcome.status in ("done", "skipped") and not entry.outcome.error:
                # Its edit was made by hand. The next batch notes the row's new values.
                entry = evolve(entry, digests=())
            opened.put(evolve(entry, outcome=Outcome("done", outputs=entry.outcome.outputs, wrote=True)))
        for entry in freed:
            opened.forget(entry.id)


def _entries(journal: Journal, ids: Sequence[str]) -> list[Entry]:
    entries = []
    for row_id in [ids] if isinstance(ids, str) else ids:
        if (entry := journal.get(row_id)) is None:
            raise AnchorError(f"{journal.path}: there is no row {row_id!r}; use a row_id from the results file")
        entries.append(entry)
    return entries


def _existing(automation: str | Path, journal: str | Path | None) -> Path:
    path = journal_path(Path(automation), journal)
    if not path.is_file():
        raise AnchorError(f"{path}: there is no such journal; no batch has been run, or it was given --journal")
    return path
