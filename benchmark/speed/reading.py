"""Measures how the cost of `extract` grows with the rows: `python -m benchmark.speed.reading`."""

from __future__ import annotations

import argparse
import json
import statistics
import tempfile
import tracemalloc
from collections.abc import Sequence
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import tomli_w
from playwright.sync_api import Browser, sync_playwright

import anchor
from anchor.browser.launch import QUIET_FLAGS, find_browser
from benchmark.cache import npm_package
from benchmark.serving import Server

KINDS = ("table", "more", "grid")
PAGE = Path(__file__).with_name("ledger.html")
GRID = ("ag-grid-community", "33.1.1")


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        is_script = urlsplit(self.path).path == "/grid.js"
        file = npm_package(*GRID) / "dist/ag-grid-community.min.js" if is_script else PAGE
        self.send_response(200)
        self.send_header("Content-Type", f"text/{'javascript' if is_script else 'html'}; charset=utf-8")
        self.end_headers()
        self.wfile.write(file.read_bytes())


def _cpu_seconds() -> dict[int, float]:
    """Of this process, Playwright's driver and the browser."""
    seconds = {}
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            seconds[process.pid] = sum(process.cpu_times()[:2])
    return seconds


def _read(browser: Browser, url: str, kind: str, rows: int) -> tuple[float, float]:
    """The CPU seconds of one reading, and the megabytes of script heap that the page has gained by it."""
    wanted = [{"Entry": f"Entry {n}", "Account": str(n % 97), "Amount": f"{n * 7}.50"} for n in range(rows)]
    with tempfile.TemporaryDirectory() as folder, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{url}/?kind={kind}&rows={rows}")
        page.get_by_text("Entry 0").wait_for()
        session = context.new_cdp_session(page)

        def heap() -> float:
            session.send("HeapProfiler.collectGarbage")
            return float(session.send("Runtime.getHeapUsage")["usedSize"]) / 1e6

        path = Path(folder, "read.toml")
        step = {"action": "extract", "target": "Ledger", "read": "table", "output": "rows"}
        path.write_text(tomli_w.dumps({"steps": [step]}), encoding="utf-8")
        heap_before, before = heap(), _cpu_seconds()
        result = anchor.run(path, page=page, timeout=60)
        seconds = sum(spent - before.get(pid, 0) for pid, spent in _cpu_seconds().items())
        if result.outputs.get("rows") != wanted:
            raise anchor.AnchorError(f"{rows} rows of the {kind} were not read as they are: {result.error}")
        return seconds, heap() - heap_before


def measure(browser: Browser, kind: str, rows: int, repeats: int) -> dict[str, object]:
    """Memory is taken in a run of its own, since tracing it slows Python."""
    server = Server(_Handler)
    try:
        seconds = [_read(browser, server.url, kind, rows)[0] for _ in range(repeats)]
        tracemalloc.start()
        page_megabytes = _read(browser, server.url, kind, rows)[1]
        peak = tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
        server.close()
    figures = {"cpu_seconds": statistics.median(seconds), "python_peak_mb": peak, "page_heap_mb": page_megabytes}
    return {"kind": kind, "rows": rows, **{name: round(figure, 1) for name, figure in figures.items()}}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--rows", nargs="+", type=int, default=[2_500, 10_000])
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args(arguments)
    if min(given.repeats, *given.rows) < 1:
        parser.error("--rows and --repeats must be 1 or more")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(playwright), args=list(QUIET_FLAGS))
        for kind in given.kinds:
            for rows in given.rows:
                print(json.dumps(measure(browser, kind, rows, given.repeats)), flush=True)


if __name__ == "__main__":
    main()
