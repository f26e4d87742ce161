"""`anchor import`."""

from __future__ import annotations

import argparse
from pathlib import Path

from anchor.cli.arguments import Subparsers, parse_params
from anchor.cli.drafting import add_draft_arguments, print_draft


def register(subparsers: Subparsers) -> None:
    summary = "make an automation from a Playwright codegen script or a Chrome Recorder file"
    parser = subparsers.add_parser("import", help=summary, description=f"M{summary[1:]}.", allow_abbrev=False)
    parser.add_argument("source", type=Path, metavar="SOURCE", help="the Python script or the JSON file")
    add_draft_arguments(parser)
    parser.set_defaults(handler=_import)


def _import(args: argparse.Namespace) -> int:
    from anchor.authoring.importers.importing import import_script

    draft = import_script(
        args.source, args.out, params=parse_params(args.param), secrets=args.secret, overwrite=args.overwrite
    )
    print_draft(draft)
    return int(any(note.lost for note in draft.notes))
