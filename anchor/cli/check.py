"""`anchor check`."""

from __future__ import annotations

import argparse

from anchor.cli.arguments import Subparsers, add_command


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "check", "validate an automation without running it")
    parser.set_defaults(handler=_check)


def _check(args: argparse.Namespace) -> int:
    from anchor.automation.file import load_automation

    automation = load_automation(args.file)
    print(f"{args.file}: valid; steps: {len(automation.steps)}")
    return 0
