"""`anchor model`."""

from __future__ import annotations

import argparse

from anchor.cli.arguments import Subparsers
from anchor.models.local.catalogue import RECIPES, SUGGESTED


def register(subparsers: Subparsers) -> None:
    summary = "fetch a model that runs on this machine with no server"
    parser = subparsers.add_parser("model", help=summary, description=f"F{summary[1:]}.", allow_abbrev=False)
    parser.add_argument("action", choices=["fetch"], help="download it and prepare it; run again to resume")
    names = f"{' or '.join(RECIPES)} (default: {SUGGESTED})"
    parser.add_argument("name", nargs="?", default=SUGGESTED, metavar="NAME", help=names)
    parser.set_defaults(handler=_fetch)


def _fetch(args: argparse.Namespace) -> int:
    from anchor.models.local.fetch import fetch

    print(f"{args.name} is ready in {fetch(args.name, progress=True)}. Use it with --model local:{args.name}")
    return 0
