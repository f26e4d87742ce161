"""An automation together with the other files that a run of it reads."""

from __future__ import annotations

from pathlib import Path

from attrs import frozen

from anchor.automation.file import load_setup
from anchor.automation.lock import Lock, lock_path, read_lock
from anchor.automation.steps import Automation


@frozen
class Bundle:
    automation: Automation
    lock_file: Path | None
    lock: Lock
    setup: Automation | None
    setup_lock: Lock


def load_bundle(automation: Automation, lock: str | Path | None = None) -> Bundle:
    """Read the setup and both locks, so that a damaged one is found with no browser."""
    lock_file = Path(lock) if lock else automation.path and lock_path(automation.path)
    setup = load_setup(automation)
    setup_lock = read_lock(lock_path(setup.path)) if setup and setup.path else {}
    return Bundle(automation, lock_file, read_lock(lock_file) if lock_file else {}, setup, setup_lock)
