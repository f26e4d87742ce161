"""The commands that measure runs again, worked out from each row's own."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence

from attrs import frozen

from anchor.core.record import Row
from anchor_site.names import FIRST_CONTACT
from anchor_site.stats import by_suite, group_by

# Rows of release 0.1 all name this folder, which the runner refuses once it holds rows. Without it, it makes a new one.
_SHARED_FOLDER = " --out out/rerun"
_SOURCE = re.compile(r"python -m benchmark\.run --(?:suite|dataset) (?:'[^']*'|[\w./-]+)(?= )")
_COMMIT = re.compile(r"([0-9a-f]{7,40})(-dirty)?")


@frozen
class Command:
    commit: str
    """Empty if the rows name none."""
    had_changes: bool
    """The working copy differed from the commit."""
    text: str


def rerun(row: Row) -> str:
    return (row.rerun or "").removesuffix(_SHARED_FOLDER)


def commands(rows: Sequence[Row]) -> list[Command]:
    """One for each suite, commit and seed. Runs with a model are often a small sample, and are left out."""
    found: list[Command] = []
    for suite, runs in by_suite(row for row in rows if not row.model).items():
        for (source, measured_at, seed), group in group_by(
            runs, lambda row: (_source(row), row.commit, row.seed)
        ).items():
            if not source:
                continue
            words = ["--executors", *sorted({row.executor for row in group})]
            words += ["--task", *_task_patterns(group)] if suite == FIRST_CONTACT else []
            words += [] if seed is None else ["--seed", str(seed)]
            # Earlier commits insist on a folder.
            words += ["--out", f"out/again-{len(found) + 1}"]
            commit = _COMMIT.fullmatch(measured_at or "")
            had_changes = bool(commit and commit[2])
            found.append(Command(commit[1] if commit else "", had_changes, f"{source} {shlex.join(words)}"))
    return found


def _source(row: Row) -> str | None:
    found = _SOURCE.match(row.rerun or "")
    return found[0] if found else None


def _task_patterns(rows: Sequence[Row]) -> list[str]:
    """Choose the applications of one round. The ids of an application's tasks begin with its name."""
    return sorted({re.sub(r"-.*", "-*", row.task) for row in rows})
