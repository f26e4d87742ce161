"""`anchor plan`."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from anchor.cli.arguments import Subparsers, add_browser, browser_options, parse_params, seconds
from anchor.cli.printing import printable, say, warn

_EXIT_STATUS = {"done": 0, "failed": 1, "unknown": 3}


def register(subparsers: Subparsers) -> None:
    summary = "carry out a request in plain language, and save it as an automation"
    parser = subparsers.add_parser("plan", help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False)
    parser.add_argument("request", metavar="REQUEST", help="in English or Portuguese; {name} is a parameter")
    parser.add_argument("--url", required=True, help="the page to start on")
    parser.add_argument("-o", "--out", required=True, type=Path, metavar="FILE", help="the automation to write")
    parser.add_argument("--param", action="append", default=[], metavar="NAME=VALUE", help="a parameter's value")
    parser.add_argument(
        "--secret", action="append", default=[], metavar="NAME", help="a parameter that is never stored or shown"
    )
    parser.add_argument("--model", help="a model to ask where code cannot decide, such as qwen3.5:4b")
    parser.add_argument(
        "--yes", action="store_true", help="do not ask before a step that pays, sends, saves or deletes"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    parser.add_argument("--timeout", type=seconds, default=10.0, metavar="SECONDS", help="how long a step may wait")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_browser(parser)
    parser.set_defaults(handler=_plan)


def _plan(args: argparse.Namespace) -> int:
    from anchor.authoring.planner.run import plan

    result = plan(
        args.request,
        args.url,
        out=args.out,
        params=parse_params(args.param),
        secrets=args.secret,
        model=args.model,
        yes=args.yes,
        confirm=_ask if sys.stdin.isatty() else None,
        overwrite=args.overwrite,
        browser=browser_options(args),
        timeout=args.timeout,
    )
    if args.json:
        print(json.dumps(result.to_dict()))
        return _EXIT_STATUS[result.status]
    for number, step in enumerate(result.described_steps, 1):
        say(f"{number}. {step}")
    if result.status != "done":
        warn(f"{result.status}: {result.error}")
        warn("The steps above were carried out. " * bool(result.described_steps) + "No file was written.")
        return _EXIT_STATUS[result.status]
    if result.unused_words:
        say(f"No step used these words: {', '.join(result.unused_words)}")
    say(f"done: saved {args.out} and its lock")
    return 0


def _ask(step: str) -> bool:
    print(printable(f"Next: {step}. This may change something. Go on? [y/N] "), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().casefold() in ("y", "yes", "s", "sim")
