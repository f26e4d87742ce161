"""`anchor run`."""

from __future__ import annotations

import argparse
import atexit
import json
import logging
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from anchor.cli import prompts
from anchor.cli.arguments import (
    Subparsers,
    add_browser,
    add_command,
    add_lock,
    browser_options,
    parse_params,
    seconds,
)
from anchor.cli.printing import EXIT_STATUS, print_batch, print_result, warn
from anchor.core.errors import AnchorError

if TYPE_CHECKING:
    from anchor.batch.options import RunOptions

_BATCH_ONLY = (
    "key", "group_by", "workers", "cluster", "dry_run", "retry_failed", "same_batch", "stop_after", "journal",
    "results", "delimiter", "sheet", "encoding",
)  # fmt: skip


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "run", "run an automation, once or for each row of a spreadsheet")
    parser.set_defaults(handler=_run)
    parser.epilog = "Exit status: 0 done, 1 failed, 2 bad input, 3 unknown (it may have happened; a person must look)."
    add = parser.add_argument
    add("--param", action="append", default=[], metavar="NAME=VALUE", help="a value for {NAME}; may be repeated")
    add("--json", action="store_true", help="print the result as JSON, and ask nothing")
    add("-v", "--verbose", action="store_true", help="show what each step chose and sent, and what proved it")
    add("--timeout", type=seconds, metavar="SECONDS", help="how long a step waits for a busy page (default: 10)")
    add("--outputs", type=Path, metavar="PATH", help="write what was extracted to a .csv, .tsv or .json file")
    add("--screenshots", type=Path, metavar="DIR", help="where a failure's screenshot goes (default: a temporary one)")
    add("--trace", type=Path, metavar="PATH", help="save a Playwright trace, which holds whatever was typed")
    _add_healing(parser)
    add_browser(parser)
    _add_batch(parser)


def _add_healing(parser: argparse.ArgumentParser) -> None:
    add_lock(parser)
    add = parser.add_argument_group("healing").add_argument
    add("--no-heal", action="store_true", help="stop at the first change in the page")
    add("--frozen", action="store_true", help="heal, but do not write the lock file")
    add(
        "--guard",
        choices=("auto", "always"),
        help="compare writes strictly always, or more strictly as the page changes (default: as FILE says, or auto)",
    )
    add("--approve", action="store_true", help="say yes to every request for approval, such as a changed write")
    add("--model", metavar="NAME", help="a model that may choose among vetted candidates")


def _add_batch(parser: argparse.ArgumentParser) -> None:
    # Left out of the parsed arguments unless given, so that the library's defaults are the only ones.
    add = parser.add_argument_group("batch", argument_default=argparse.SUPPRESS).add_argument
    add("--csv", type=Path, default=None, metavar="ROWS", help="run once for each row of a CSV or .xlsx file")
    add("--key", action="append", metavar="COLUMN", help="the column that identifies a row; may be repeated")
    add("--group-by", metavar="COLUMN", help="make one run of the rows that have the same value in this column")
    add("--workers", type=int, metavar="N", help="how many rows run at once (default: 1, or a cluster's threads)")
    add("--cluster", metavar="ADDRESS", help="run the rows on the workers of this Dask scheduler")
    add("--dry-run", action="store_true", help="check the rows and say what would run, with no browser")
    add("--retry-failed", action="store_true", help="run again the failed rows that wrote nothing")
    add(
        "--same-batch",
        action="store_true",
        help="carry on with the journal although a --param or the spelling of rows has changed",
    )
    add("--stop-after", type=int, metavar="N", help="stop after N consecutive rows not done (default: 5; 0: never)")
    add("--journal", type=Path, metavar="PATH", help="the journal (default: NAME.journal.sqlite beside FILE)")
    add("--results", type=Path, metavar="PATH", help="the results file (default: ROWS.results.csv)")
    add("--delimiter", metavar="SIGN", help="what separates the cells, if it cannot be told from the header")
    add("--sheet", metavar="NAME", help="the sheet of a workbook, if several fit")
    add("--encoding", metavar="NAME", help="the encoding of ROWS, if it is not Unicode or Windows-1252")


def _run(args: argparse.Namespace) -> int:
    from anchor.automation.params import MissingSecret

    if args.verbose:
        logging.basicConfig(format="%(message)s")
        logging.getLogger("anchor").setLevel(logging.INFO)
    if not args.csv and (stray := [name for name in _BATCH_ONLY if name in args]):
        raise AnchorError(f"--{stray[0].replace('_', '-')} is for a batch, so it needs --csv")
    params = parse_params(args.param)
    while True:
        try:
            return _run_rows(args, params) if args.csv else _run_once(args, params)
        except MissingSecret as missing:
            may_ask = prompts.at_terminal() and not args.json and "cluster" not in args and missing.name not in params
            if not (may_ask and (secret := prompts.secret(missing.name))):
                raise
            params[missing.name] = secret


def _run_once(args: argparse.Namespace, params: dict[str, str]) -> int:
    from anchor.api.interrupts import Interrupted
    from anchor.api.run import run
    from anchor.batch.outputs import check_outputs_path, write_outputs
    from anchor.batch.signals import ENDING, as_ctrl_c, on_signals

    if args.outputs:
        if args.outputs.resolve() == args.file.resolve():
            raise AnchorError(f"{args.outputs}: the outputs would replace the automation")
        check_outputs_path(args.outputs)
    try:
        with on_signals(ENDING, as_ctrl_c):
            result = run(args.file, params=params, trace=args.trace, **_run_options(args))
    except Interrupted as interrupted:
        result = interrupted.result
    if args.json:
        print(json.dumps(result.to_dict(), indent=2))
    else:
        print_result(result, show_outputs=not args.outputs)
    if args.outputs and result.status == "done":
        try:
            write_outputs(result.outputs, args.outputs)
        except AnchorError as error:
            # Exit status 2 would say that nothing was done.
            warn(f"the run is done, but {error}. The outputs were {json.dumps(result.outputs)}")
            return EXIT_STATUS["failed"]
    return EXIT_STATUS[result.status]


def _run_rows(args: argparse.Namespace, params: dict[str, str]) -> int:
    from anchor.batch.run import BatchInterrupted, run_batch

    if args.outputs:
        raise AnchorError("a batch puts its outputs in the results file; use --results, not --outputs")
    if args.trace:
        raise AnchorError("--trace is for one run; give the row's values with --param")
    given = {name: getattr(args, name) for name in _BATCH_ONLY if name in args}
    try:
        batch = run_batch(args.file, args.csv, params=params, progress=not args.json, **given, **_run_options(args))
    except BatchInterrupted as interrupted:
        batch = interrupted.batch
    if args.json:
        print(json.dumps(batch.to_dict(), indent=2))
    else:
        unit = "group" if "group_by" in args else "row"
        print_batch(batch, args.file, dry_run="dry_run" in args, retried="retry_failed" in args, unit=unit)
    return EXIT_STATUS[batch.status]


def _run_options(args: argparse.Namespace) -> RunOptions:
    options: RunOptions = {
        "heal": not args.no_heal,
        "model": args.model,
        "lock": args.lock,
        "frozen": args.frozen,
        "guard": args.guard,
        "browser": browser_options(args),
        "screenshots": args.screenshots or _temporary_folder(),
    }
    if args.timeout:
        options["timeout"] = args.timeout
    if prompts.at_terminal() and not args.json and "cluster" not in args:
        options["approve"], options["choose"] = prompts.approve, prompts.choose
    if args.approve:
        options["approve"] = prompts.approve_all
    return options


def _temporary_folder() -> Path:
    """A private folder that is removed at exit unless a screenshot is in it."""
    folder = Path(tempfile.mkdtemp(prefix="anchor-"))
    atexit.register(_remove_if_empty, folder)
    return folder


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
