"""`anchor record`."""

from __future__ import annotations

import argparse
import sys

from anchor.cli.arguments import Subparsers, add_browser, browser_options, parse_params
from anchor.cli.drafting import add_draft_arguments, print_draft
from anchor.cli.printing import printable, warn


def register(subparsers: Subparsers) -> None:
    summary = "do a task once in a browser's window, and save it as an automation with its lock"
    parser = subparsers.add_parser("record", help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False)
    parser.add_argument("url", metavar="URL", help="the page to start on")
    add_draft_arguments(parser)
    add_browser(parser, always_headed=True)
    parser.set_defaults(handler=_record)


def _record(args: argparse.Namespace) -> int:
    from anchor.authoring.recorder.recording import record

    asks = sys.stdin.isatty() and not args.param
    draft = record(
        args.url,
        args.out,
        params=parse_params(args.param),
        secrets=args.secret,
        overwrite=args.overwrite,
        browser=browser_options(args),
        on_start=lambda: warn("Recording. Do the task, then close the window or press Ctrl-C here."),
        name_value=_ask_name if asks else None,
    )
    print_draft(draft)
    return 0


def _ask_name(question: str) -> str:
    print(printable(f"{question} Parameter name, or Enter to keep it: "), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()
