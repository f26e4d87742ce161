"""What `anchor record` and `anchor import` share."""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from anchor.cli.printing import plural, say, warn

if TYPE_CHECKING:
    from anchor.authoring.drafts import Draft


def add_draft_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--out", required=True, type=Path, metavar="FILE", help="the automation to write")
    parser.add_argument(
        "--param", action="append", default=[], metavar="NAME=VALUE", help="write {NAME} for VALUE; may be repeated"
    )
    parser.add_argument(
        "--secret",
        action="append",
        default=[],
        metavar="NAME",
        help="make a secret of the value in ANCHOR_SECRET_<NAME>; passwords need no such flag",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def print_draft(draft: Draft) -> None:
    from anchor.automation.params import parameters, secret_variable

    automation = draft.automation
    for note in draft.notes:
        warn(str(note))
    say(f"saved {automation.path}: {plural(len(automation.steps), 'step')}")
    if automation.secrets:
        say(f"before a run, set {', '.join(map(secret_variable, automation.secrets))}")
    flags = [
        f"--param {shlex.quote(f'{name}=...')}" for name in parameters(automation) if name not in automation.secrets
    ]
    say(" ".join(["to run it: anchor run", shlex.quote(str(automation.path)), *flags]))
