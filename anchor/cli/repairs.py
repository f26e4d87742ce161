"""`anchor repairs` and `anchor undo`."""

from __future__ import annotations

import argparse
import shlex
from typing import TYPE_CHECKING

from anchor.cli.arguments import Subparsers, add_command, add_lock
from anchor.cli.printing import plural, say

if TYPE_CHECKING:
    from anchor.automation.lock import Repair

_FILE = "the automation, or the lock (.json) of a test or of Python code"


def register(subparsers: Subparsers) -> None:
    repairs = add_command(subparsers, "repairs", "show what each repair replaced, on what evidence and when", _FILE)
    repairs.set_defaults(handler=_list)
    add_lock(repairs)
    undo = add_command(subparsers, "undo", "take back the latest repair", _FILE)
    undo.set_defaults(handler=_undo)
    undo.add_argument("--step", type=int, metavar="N", help="take back the latest repair of this step")
    add_lock(undo)


def _list(args: argparse.Namespace) -> int:
    from anchor.automation.file import load_automation, load_setup
    from anchor.automation.history import is_a_lock, list_repairs

    repairs = list_repairs(args.file, lock=args.lock)
    for repair in repairs:
        say(_describe(repair))
    say(plural(len(repairs), "repair"))
    setup = None if is_a_lock(args.file) else load_setup(load_automation(args.file))
    if setup and setup.path and (in_setup := list_repairs(setup.path)):
        say(f"{plural(len(in_setup), 'repair')} in its setup; to review: anchor repairs {shlex.quote(str(setup.path))}")
    return 0


def _undo(args: argparse.Namespace) -> int:
    from anchor.automation.history import undo_repair

    say(f"undone: {_describe(undo_repair(args.file, step=args.step, lock=args.lock))}")
    return 0


def _describe(repair: Repair) -> str:
    return (
        f"step {repair.step}, {repair.target!r}, repaired {repair.when}\n"
        f"  before:   {repair.before}\n"
        f"  after:    {repair.after}\n"
        f"  evidence: {repair.evidence}"
    )
