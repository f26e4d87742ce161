"""`anchor mcp`."""

from __future__ import annotations

import argparse
from importlib.util import find_spec
from pathlib import Path

from anchor.cli.arguments import Subparsers, add_browser, add_timeout, browser_options
from anchor.core.errors import AnchorError


def register(subparsers: Subparsers) -> None:
    summary = "serve a browser to your own agent, over the Model Context Protocol on stdio"
    parser = subparsers.add_parser("mcp", help=summary, description=f"S{summary[1:]}.", allow_abbrev=False)
    parser.add_argument(
        "--origin",
        action="append",
        default=[],
        metavar="ORIGIN",
        help="an origin that may be opened; may be repeated (default: the first that is opened)",
    )
    parser.add_argument(
        "--folder",
        type=Path,
        default=Path(),
        metavar="DIR",
        help="the only folder whose files are read and written (default: the working folder)",
    )
    add_timeout(parser)
    # The limit on origins covers a whole browser, so it cannot be one that a person has other tabs in.
    add_browser(parser, may_connect=False)
    parser.set_defaults(handler=_serve)


def _serve(args: argparse.Namespace) -> int:
    if find_spec("mcp") is None:
        raise AnchorError("this command needs the MCP SDK: pip install 'anchor-web[mcp]'")
    from anchor.mcp.bounds import Bounds
    from anchor.mcp.server import serve

    # The server moves into its folder.
    args.storage_state, args.profile = (each and each.absolute() for each in (args.storage_state, args.profile))
    if args.browser and Path(args.browser).is_file():
        args.browser = str(Path(args.browser).absolute())
    bounds = Bounds(args.origin, args.folder, filter(None, (args.storage_state, args.profile)))
    serve(bounds, browser_options(args), args.timeout)
    return 0
