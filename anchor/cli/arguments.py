"""Arguments that several commands take."""

from __future__ import annotations

import argparse
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from anchor.core.errors import AnchorError

if TYPE_CHECKING:
    from anchor.browser.launch import BrowserOptions

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
_SPREADSHEET = "To enter its rows: anchor run AUTOMATION --csv ROWS"
_NOT_AUTOMATIONS = {
    ".py": "`anchor import` makes one from a codegen script. A test's repairs are in its lock, under anchor_locks/",
    ".csv": _SPREADSHEET,
    ".xlsx": _SPREADSHEET,
}


def add_command(
    subparsers: Subparsers, name: str, summary: str, file: str = "the automation"
) -> argparse.ArgumentParser:
    """A command whose first argument is an automation file."""
    parser = subparsers.add_parser(name, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False)
    parser.add_argument("file", type=_file, metavar="FILE", help=file)
    return parser


def _file(text: str) -> Path:
    """Name what was given by mistake, which the reader would only call invalid TOML."""
    path = Path(text)
    if os.path.isdir(path):  # noqa: PTH112  `Path.is_dir` raises on a name that is too long.
        raise AnchorError(f"{path} is a folder; name one file in it")
    if mistake := _NOT_AUTOMATIONS.get(path.suffix.casefold()):
        raise AnchorError(f"{path} is not an automation (.toml). {mistake}")
    return path


def add_lock(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lock", type=Path, metavar="PATH", help="the lock file (default: NAME.lock.json beside FILE)")


def add_timeout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=10.0,
        metavar="SECONDS",
        help="how long a step waits for a busy page (default: 10)",
    )


def add_browser(parser: argparse.ArgumentParser, *, always_headed: bool = False, may_connect: bool = True) -> None:
    group = parser.add_argument_group("browser")
    if always_headed:
        parser.set_defaults(headed=True)
    else:
        group.add_argument("--headed", action="store_true", help="show the browser's window")
    group.add_argument("--browser", metavar="PATH", help="the Chrome, Chromium or Edge to start")
    group.add_argument("--storage-state", type=Path, metavar="PATH", help="cookies and storage saved by Playwright")
    group.add_argument("--profile", type=Path, metavar="DIR", help="a folder that keeps logins between runs")
    if may_connect:
        group.add_argument("--connect", metavar="ADDRESS", help="use a browser that is already running")
    else:
        parser.set_defaults(connect=None)


def browser_options(args: argparse.Namespace) -> BrowserOptions:
    from anchor.browser.launch import BrowserOptions

    return BrowserOptions(
        executable=args.browser,
        headed=args.headed,
        storage_state=args.storage_state,
        profile=args.profile,
        connect=args.connect,
    )


def parse_params(pairs: Sequence[str]) -> dict[str, str]:
    params: dict[str, str] = {}
    for position, pair in enumerate(pairs, 1):
        name, equals, value = pair.partition("=")
        name = name.strip()
        # The text is not repeated, since it may be a secret.
        if not (name and equals):
            raise AnchorError(f"--param number {position} must be written NAME=VALUE")
        if params.setdefault(name, value) != value:
            raise AnchorError(f"--param {name} is given twice, with different values")
    return params


def seconds(text: str) -> float:
    number = float(text)
    if not 0 < number < math.inf:
        raise argparse.ArgumentTypeError("must be more than 0")
    return number
