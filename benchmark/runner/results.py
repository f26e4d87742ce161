"""The output folder: runs.jsonl, which is only ever added to, and the screenshots of failures."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from attrs import evolve
from filelock import FileLock, Timeout

import anchor
from anchor.core.record import append_row
from anchor.core.runs import read_runs
from benchmark.runner import provenance
from benchmark.runner.planning import Trial, key_of

RUNS = "runs.jsonl"


class Results:
    def __init__(self, folder: Path, rows: list[anchor.Row]) -> None:
        self.path = folder / RUNS
        self.rows = rows
        self._keys = set(map(key_of, rows))
        self._commit = provenance.commit()

    def missing_runs(self, trial: Trial) -> list[int]:
        return [run for run in range(1, trial.runs + 1) if trial.key(run) not in self._keys]

    def add(self, trial: Trial, row: anchor.Row, screenshot: bytes | None) -> None:
        original = trial.original if trial.learns else None
        row = evolve(
            row,
            suite=trial.suite,
            executor=trial.executor,
            model=trial.model_name,
            task=trial.case.task,
            level=trial.case.level,
            language=trial.case.language,
            category=trial.case.category,
            repeat=trial.repeat,
            original=trial.original == trial.case,
            original_page="@".join(filter(None, [original.task, original.level])) if original else None,
            screenshot=self._save(screenshot) if screenshot else None,
            rerun=trial.rerun,
            version=provenance.version(),
            commit=self._commit,
            seed=trial.source.seed,
        )
        append_row(self.path, row)
        self.rows.append(row)
        self._keys.add(key_of(row))

    def _save(self, screenshot: bytes) -> str:
        # Named by content, since many failures leave the very same picture.
        name = f"screenshots/{hashlib.sha256(screenshot).hexdigest()[:16]}.jpg"
        path = self.path.parent / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(screenshot)
        return name


def new_folder() -> Path:
    """Name a folder for a run that was given none, since earlier rows are never written over."""
    stamp = time.strftime("out/run-%Y%m%d-%H%M%S")
    names = (Path(stamp if number == 1 else f"{stamp}-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


@contextmanager
def open_results(folder: Path, *, resume: bool) -> Iterator[Results]:
    """Take the folder for this run alone."""
    lock = FileLock(folder / ".runs.lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise anchor.AnchorError(f"{folder}: another benchmark is writing there; wait, or use another --out") from None
    except OSError as error:
        raise anchor.AnchorError(f"{folder}: cannot be used for --out: {error.strerror}") from None
    try:
        yield Results(folder, _earlier_rows(folder / RUNS, resume))
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()


def _earlier_rows(path: Path, resume: bool) -> list[anchor.Row]:
    if not path.exists() or not path.stat().st_size:
        return []
    if not resume:
        raise anchor.AnchorError(f"{path} already holds rows; add --resume to continue it, or use another --out")
    runs = read_runs(path)
    content = path.read_bytes()
    if b"\0" in content[:4]:
        raise anchor.AnchorError(f"{path} was saved as UTF-16 and cannot be added to; save it as UTF-8")
    with path.open("ab") as file:
        if runs.torn_line:
            file.truncate(sum(map(len, content.splitlines(keepends=True)[: runs.torn_line - 1])))
        elif not content.endswith(b"\n"):
            file.write(b"\n")
    return runs.rows
