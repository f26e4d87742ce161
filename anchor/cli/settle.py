"""`anchor settle`."""

from __future__ import annotations

import argparse
from pathlib import Path

from anchor.cli.arguments import Subparsers, add_command
from anchor.cli.printing import plural, say


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "settle", "list the rows of a batch that may have been entered, or decide on them")
    parser.set_defaults(handler=_settle)
    for flag, meaning in (("--done", "these rows were entered"), ("--retry", "the next batch may run these rows")):
        parser.add_argument(flag, nargs="+", action="extend", default=[], metavar="ROW_ID", help=meaning)
    parser.add_argument("--journal", type=Path, metavar="PATH", help="the journal, if the batch was given one")


def _settle(args: argparse.Namespace) -> int:
    from anchor.batch.settle import settle_rows, unsettled_rows

    if args.done or args.retry:
        settle_rows(args.file, done=args.done, retry=args.retry, journal=args.journal)
    for ids, decision in ((args.done, "marked as entered"), (args.retry, "left for the next batch to run")):
        if ids:
            say(f"{decision}: {', '.join(ids)}")
    entries = unsettled_rows(args.file, args.journal)
    for entry in entries:
        say(f"{entry.id}  {entry.source}, line {entry.line}  {entry.outcome.status}: {entry.outcome.error}")
    advice = "; decide on each with --done ROW_ID or --retry ROW_ID" if entries else ""
    say(f"{plural(len(entries), 'row')} to settle{advice}")
    return 0
