"""`anchor plan`."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from anchor.cli import prompts
from anchor.cli.arguments import Subparsers, add_browser, add_timeout, browser_options, parse_params
from anchor.cli.printing import EXIT_STATUS, print_failure, print_result, say, warn

if TYPE_CHECKING:
    from anchor.authoring.planner.run import Plan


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
    parser.add_argument("--model", help="a model to ask where code cannot decide, such as local:smollm3-3b")
    parser.add_argument(
        "--yes", action="store_true", help="do not ask before a step that pays, sends, saves or deletes"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    add_timeout(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON, and ask nothing")
    add_browser(parser)
    parser.set_defaults(handler=_plan)


def _plan(args: argparse.Namespace) -> int:
    from anchor.api.interrupts import Interrupted
    from anchor.authoring.planner.run import plan

    try:
        made = plan(
            args.request,
            args.url,
            out=args.out,
            params=parse_params(args.param),
            secrets=args.secret,
            model=args.model,
            yes=args.yes,
            confirm=prompts.confirm if prompts.at_terminal() and not args.json else None,
            overwrite=args.overwrite,
            browser=browser_options(args),
            timeout=args.timeout,
        )
    except Interrupted as interrupted:
        if args.json:
            print(json.dumps(interrupted.result.to_dict()))
        else:
            print_result(interrupted.result, show_outputs=False)
        return EXIT_STATUS[interrupted.result.status]
    if args.json:
        print(json.dumps(made.to_dict()))
    else:
        _print(made)
    return EXIT_STATUS["failed" if made and not made.automation.path else made.status]


def _print(made: Plan) -> None:
    for number, step in enumerate(made.described_steps, 1):
        say(f"{number}. {step}")
    for warning in made.result.warnings:
        warn(f"warning: {warning}")
    if not made:
        print_failure(made.result)
    if not made.automation.path:
        warn("The steps above were carried out. " * bool(made.described_steps) + "No file was written.")
        return
    if made.unused_words:
        say(f"No step used these words: {', '.join(made.unused_words)}")
    say(f"done: saved {made.automation.path}")
