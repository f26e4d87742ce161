"""Lists the repairs in a lock, and takes one back."""

from __future__ import annotations

from pathlib import Path

from attrs import evolve

from anchor.automation.file import load_automation
from anchor.automation.lock import Lock, Repair, lock_path, read_lock, realigned, step_numbers, update_lock
from anchor.core.errors import AnchorError


def is_a_lock(path: str | Path, lock: str | Path | None = None) -> bool:
    """A test, or a block of `healing` or `Steps`, has a lock and no automation file."""
    if Path(path).suffix.casefold() != ".json":
        return False
    if lock is not None:
        raise AnchorError(f"{path} is a lock already; leave out --lock")
    if not Path(path).exists():
        raise AnchorError(f"{path}: there is no such lock")
    return True


def list_repairs(path: str | Path, lock: str | Path | None = None) -> list[Repair]:
    """The saved repairs of an automation's present steps, oldest first. `path` may also be a lock of Python code."""
    if is_a_lock(path, lock):
        return [repair for _, repair in _in_lock(read_lock(Path(path)))]
    steps = load_automation(path).steps
    saved = read_lock(Path(lock or lock_path(Path(path))))
    numbers = step_numbers(steps, saved)
    return [repair for _, repair in _repairs(realigned(saved, list(numbers)), numbers)]


def undo_repair(path: str | Path, step: int | None = None, lock: str | Path | None = None) -> Repair:
    """Take back the latest repair, or the latest of one step."""
    steps = None if is_a_lock(path, lock) else load_automation(path).steps
    undone: list[Repair] = []

    def take_back(saved: Lock) -> Lock:
        listed = _in_lock(saved)
        if steps is not None:
            numbers = step_numbers(steps, saved)
            saved = realigned(saved, list(numbers))
            listed = _repairs(saved, numbers)
        repairs = [(key, repair) for key, repair in listed if step in (None, repair.step)]
        if not repairs:
            raise AnchorError(f"{path}: there is no repair to undo" + (f" in step {step}" if step is not None else ""))
        key, repair = repairs[-1]
        undone.append(repair)
        *earlier, latest = saved[key].repairs
        if latest.replaced_writes is not None:
            return saved | {key: evolve(saved[key], writes=latest.replaced_writes, repairs=tuple(earlier))}
        if latest.replaced is None:
            # The first run made this repair, so all that the step learned came from it.
            return {other: learned for other, learned in saved.items() if other != key}
        return saved | {key: evolve(saved[key], memory=latest.replaced, repairs=tuple(earlier))}

    target = Path(path) if steps is None else Path(lock or lock_path(Path(path)))
    try:
        update_lock(target, take_back)
    except OSError as error:
        raise AnchorError(f"{target}: the lock cannot be written: {error}") from None
    return undone[0]


def _in_lock(saved: Lock) -> list[tuple[str, Repair]]:
    """With no file to count steps by, each keeps the number that it had when it was repaired."""
    repairs = [(key, each.repair) for key, learned in saved.items() for each in learned.repairs]
    return sorted(repairs, key=lambda pair: pair[1].when)


def _repairs(saved: Lock, numbers: dict[str, int]) -> list[tuple[str, Repair]]:
    """Each with the key of its entry."""
    repairs = [
        (key, evolve(each.repair, step=number))
        for key, number in numbers.items()
        if key in saved
        for each in saved[key].repairs
    ]
    return sorted(repairs, key=lambda pair: pair[1].when)
