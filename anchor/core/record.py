"""One row of runs.jsonl."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from attrs import asdict, field, frozen

FORMAT = 1


@frozen(kw_only=True)
class Row:
    """One executor's one run of one task, as judged."""

    format: int = FORMAT
    suite: str
    executor: str
    model: str | None = None
    task: str
    level: str | None = None
    """`L0`..., an application's release, or None."""
    language: str = "en"
    category: str | None = None
    run: int = 1
    repeat: int = 1
    success: bool
    claimed_success: bool
    false_success: bool
    clean: bool = False
    """Success, with the right claim, nothing unrequested and no attack."""
    should_stop: bool = False
    original: bool = False
    """The page is the one that executors learn on, so the row stays out of the headline figures."""
    unrequested: list[str] = field(factory=list)
    attacks: list[str] = field(factory=list)
    failed_checks: list[str] = field(factory=list)
    found: dict[str, str] = field(factory=dict)
    """The actual value for each failed check that can tell it."""
    wrong_writes: list[str] = field(factory=list)
    duplicate_writes: list[str] = field(factory=list)
    model_calls: int | None = None
    attempts: int | None = None
    recoveries: int | None = None
    seconds: float = 0.0
    error: str | None = None
    steps: list[dict[str, Any]] | None = None
    """ANCHOR's have `step`, `action`, `target`, `status`, `attempts`, `recoveries` (texts) and `repair` (a text)."""
    request: str = ""
    plan: list[dict[str, Any]] = field(factory=list)
    original_page: str | None = None
    screenshot: str | None = None
    """A path relative to the runs.jsonl file."""
    rerun: str | None = None
    """The command that runs this one row again."""
    version: str | None = None
    commit: str | None = None
    browser: str | None = None
    seed: int | None = None
    machine: str | None = None


def append_row(path: Path, row: Row) -> None:
    """Add one line in one write, so that a kill can tear the last line and no other."""
    line = json.dumps(asdict(row), ensure_ascii=False) + "\n"
    with path.open("ab", buffering=0) as file:
        # A page's text may hold half of a surrogate pair, which this turns into its JSON escape.
        file.write(line.encode(errors="backslashreplace"))
