"""`anchor check`."""

from __future__ import annotations

import argparse

from anchor.cli.arguments import Subparsers, add_command, add_lock
from anchor.cli.printing import plural, say


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "check", "validate an automation, its setup and its lock file without running")
    parser.set_defaults(handler=_check)
    add_lock(parser)


def _check(args: argparse.Namespace) -> int:
    from anchor.automation.bundle import load_bundle
    from anchor.automation.file import load_automation
    from anchor.automation.outline import actions
    from anchor.automation.params import list_parameters, parameters

    automation = load_automation(args.file)
    setup = load_bundle(automation, args.lock).setup
    say(f"{args.file}: valid, {plural(len(actions(automation.steps)), 'step')}")
    notes = {
        name: " (secret)" if name in each.secrets else " (optional)" if name in each.defaults else ""
        for each in filter(None, (setup, automation))
        for name in parameters(each)
    }
    notes |= dict.fromkeys(list_parameters(automation), " (a list)")
    if notes:
        say(f"parameters: {', '.join(name + note for name, note in notes.items())}")
    return 0
