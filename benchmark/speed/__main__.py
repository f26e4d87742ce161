"""Times ANCHOR beside a plain Playwright script. Every timed run is judged, and one that fails is not counted."""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import sync_playwright

import anchor
from anchor.browser.launch import launch
from benchmark.runner import provenance
from benchmark.speed.figure import SPEED_HEAD, Figure, Measurement, write_measurement
from benchmark.speed.measures import MEASURES
from benchmark.speed.timing import Bench, WrongRun

DEFAULT_REPEAT = 5


def main(arguments: Sequence[str] | None = None) -> int:
    """Exits 1 if a run failed. A missed target is a figure, not an error."""
    parser = argparse.ArgumentParser(prog="python -m benchmark.speed", description=__doc__)
    parser.add_argument("--only", nargs="+", action="extend", choices=MEASURES, help="only these measures")
    parser.add_argument("--repeat", type=int, default=DEFAULT_REPEAT, metavar="N", help="rounds (default: %(default)s)")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write the figures and every sample as JSON")
    options = parser.parse_args(arguments)
    if options.repeat < 1:
        parser.error("--repeat must be 1 or more")
    if options.out and (options.out.is_dir() or not options.out.parent.is_dir()):
        parser.error(f"--out must name a file in a folder that exists, not {options.out}")
    try:
        measurement = measure(list(dict.fromkeys(options.only or MEASURES)), options.repeat)
        _print(measurement)
        if options.out:
            write_measurement(measurement, options.out)
    except (anchor.AnchorError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 1 if measurement.failures else 0


def measure(names: Sequence[str], repeat: int) -> Measurement:
    figures: list[Figure] = []
    commit = provenance.commit()
    with sync_playwright() as playwright, launch(playwright) as browser, tempfile.TemporaryDirectory() as folder:
        bench = Bench(browser, Path(folder), repeat)
        for name in names:
            print(f"Measuring {name}", file=sys.stderr, flush=True)
            try:
                figures.extend(MEASURES[name](bench))
            except WrongRun as wrong:
                bench.failures.append(str(wrong))
        return Measurement(
            commit=commit,
            machine=provenance.machine(),
            browser=f"Chromium {browser.version}",
            repeat=repeat,
            figures=tuple(figures),
            failures=tuple(bench.failures),
        )


def _print(measurement: Measurement) -> None:
    lines = [SPEED_HEAD, *(figure.cells() for figure in measurement.figures)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for title, *cells in lines:
        print(title.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
    print(f"\n{measurement.caption()}")
    for failure in measurement.failures:
        print(f"failed: {failure}", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
