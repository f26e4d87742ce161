"""Lists the repairs in a lock, and takes one back."""

from __future__ import annotations

from pathlib import Path

from attrs import evolve

from anchor.automation.file import load_automation
from anchor.automation.lock import Lock, Repair, lock_path, read_lock, step_keys, update_lock
from anchor.core.errors import AnchorError


def list_repairs(path: str | Path, lock: str | Path | None = None) -> list[Repair]:
    """The saved repairs of an automation's present steps, oldest first."""
    saved = read_lock(Path(lock or lock_path(Path(path))))
    repairs = [
        evolve(each.repair, step=number)
        for number, key in enumerate(step_keys(load_automation(path).steps), 1)
        if key in saved
        for each in saved[key].repairs
    ]
    return sorted(repairs, key=lambda repair: repair.when)


def undo_repair(path: str | Path, step: int | None = None, lock: str | Path | None = None) -> Repair:
    """Take back the latest repair, or the latest of one step."""
    repairs = [repair for repair in list_repairs(path, lock) if step in (None, repair.step)]
    if not repairs:
        raise AnchorError(f"{path}: there is no repair to undo" + (f" in step {step}" if step is not None else ""))
    key = step_keys(load_automation(path).steps)[repairs[-1].step - 1]

    def take_back(saved: Lock) -> Lock:
        *earlier, latest = saved[key].repairs
        if latest.replaced is None:
            # The first run made this repair, so all that the step learned came from it.
            return {other: learned for other, learned in saved.items() if other != key}
        return saved | {key: evolve(saved[key], memory=latest.replaced, repairs=tuple(earlier))}

    target = Path(lock or lock_path(Path(path)))
    try:
        update_lock(target, take_back)
    except OSError as error:
        raise AnchorError(f"{target}: the lock cannot be written: {error}") from None
    return repairs[-1]
