"""The `anchor` command. Each module parses its arguments, calls the library and prints."""

from __future__ import annotations

import argparse
import io
import json
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

from anchor.core.errors import AnchorError

# Modules of this package. Each has `register(subparsers)`, which sets `handler` to a function that takes the
# parsed arguments and returns the exit status. They import the library inside it, so that `--help` is instant.
COMMANDS = (
    "run",
    "check",
    "record",
    "importing",
    "plan",
    "model",
    "mcp",
    "repairs",
    "settle",
)  # fmt: skip
BAD_INPUT = 2
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        raise AnchorError(message)


def build_parser() -> argparse.ArgumentParser:
    summary = "Carry out a saved web task on a page that has changed, or stop and say why."
    parser: argparse.ArgumentParser = _Parser(prog="anchor", description=summary, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"anchor {version('anchor-web')}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        import_module(f"anchor.cli.{name}").register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    # A page's text must not turn a finished run into a crash on a console that cannot show it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    argv = sys.argv[1:] if argv is None else argv
    try:
        args = build_parser().parse_args(argv)
        return int(args.handler(args))
    except AnchorError as error:
        message = _without_passwords(str(error), argv)
        print(f"anchor: {message}", file=sys.stderr)
        if "--json" in argv:
            print(json.dumps({"status": "bad_input", "error": message}))
        return BAD_INPUT
    except KeyboardInterrupt:
        print("anchor: interrupted", file=sys.stderr)
        return INTERRUPTED


def _without_passwords(message: str, argv: Sequence[str]) -> str:
    from anchor.core.redaction import Redactor, address_passwords

    values = [*argv, *(argument.partition("=")[2] for argument in argv)]
    return Redactor(address_passwords(values, bare=True)).text(message)
