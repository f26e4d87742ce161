"""python -m anchor_site RUNS.jsonl... --out DIR"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from anchor.core.errors import AnchorError
from anchor_site.baseline import Comparison
from anchor_site.report import write_report


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m anchor_site", description="Turn result rows into a static report.")
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUNS.jsonl", help="files that the benchmark wrote")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder to write")
    parser.add_argument("--baseline", type=Path, metavar="OLD.jsonl", help="list what newly fails and newly passes")
    parser.add_argument("--fail-on-regression", action="store_true", help="exit 1 if a row is worse than its baseline")
    options = parser.parse_args(arguments)
    if options.fail_on_regression and not options.baseline:
        parser.error("--fail-on-regression needs --baseline")
    try:
        index, comparison = write_report(options.runs, options.out, options.baseline)
        if comparison:
            _print_changes(comparison)
        print(index)
        if not (comparison and options.fail_on_regression):
            return 0
        if not comparison.shared:
            raise AnchorError(f"{options.baseline}: no row is also in the new runs, so nothing was compared")
    except AnchorError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 1 if comparison.regressions else 0


def _print_changes(comparison: Comparison) -> None:
    # Names come from the rows, and the terminal may not have their characters.
    encoding = sys.stdout.encoding or "utf-8"
    for change in comparison.changes:
        print(f"{change.name}: {change.description}".encode(encoding, "backslashreplace").decode(encoding))
    print(comparison.summary)


if __name__ == "__main__":
    sys.exit(main())
