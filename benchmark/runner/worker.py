"""A worker process: reads pickled jobs from its input and writes what became of them to its output."""

from __future__ import annotations

import os
import pickle
import queue
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

import psutil
from attrs import evolve
from playwright.sync_api import Error, Page

import anchor
from anchor.core.judging import brief_for, call_executor, plan_steps, secret_values
from anchor.core.redaction import redact
from benchmark.runner.browsers import Browsers, Tab
from benchmark.runner.jobs import Files, Job, Outcome, Started, SuiteSource, failed_row
from benchmark.runner.processes import CLOSING_SECONDS, kill_all
from benchmark.runner.provenance import machine, without_local_paths
from benchmark.suite import Suite

_SCREENSHOT_QUALITY = 35
_SCREENSHOT_MS = 3_000


class Worker:
    """Keeps its browser and its suite's applications from one job to the next."""

    def __init__(self, announce: Callable[[Started], None]) -> None:
        self._announce = announce
        self._registry = anchor.load_executors()
        self._browsers = Browsers()
        self._suites: dict[SuiteSource, Suite] = {}

    def do(self, job: Job) -> Outcome:
        with ExitStack() as stack:
            try:
                executor = self._registry.get(job.executor)
                if job.model:
                    anchor.open_model(job.model).load()  # Once in a process, and no part of any row's time.
                task = self._suite(job.source).prepare(job.case)
                needs_cdp = getattr(executor, "needs_cdp", False)
                tab = stack.enter_context(self._browsers.debuggable_tab() if needs_cdp else self._browsers.fresh_tab())
                blank = self._blank_row(job, task, tab)
            except Exception as error:
                return Outcome(error=f"{type(error).__name__}: {error}", unprepared=True)
            if job.learning_error:
                return Outcome(row=evolve(blank, error=f"while learning on the original page, {job.learning_error}"))
            workdir = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
            _unpack(job.files, workdir)
            self._announce(Started(blank))
            if job.run is None:
                return _learn(job, task, executor, tab, workdir)
            try:
                row = anchor.judge(
                    task, executor, tab.page, run=job.run, model=job.model, workdir=workdir, cdp_url=tab.cdp_url
                )
            except anchor.AnchorError as error:
                return Outcome(error=str(error), unprepared=True)
            row = evolve(without_local_paths(row, workdir), browser=blank.browser, machine=blank.machine)
            screenshot = None if row.clean else _screenshot(tab.page, secret_values(task))
            return Outcome(row=row, files=_pack(workdir), screenshot=screenshot)

    def close(self) -> None:
        self._browsers.close()
        self._close_suites()

    def _suite(self, source: SuiteSource) -> Suite:
        if source not in self._suites:
            self._close_suites()
            self._suites[source] = source.create()
        return self._suites[source]

    def _close_suites(self) -> None:
        while self._suites:
            self._suites.popitem()[1].close()

    def _blank_row(self, job: Job, task: anchor.Task, tab: Tab) -> anchor.Row:
        request, plan = redact([task.request, plan_steps(task)], secret_values(task))
        row = evolve(failed_row(job, ""), request=request, plan=plan, should_stop=task.should_stop)
        return evolve(without_local_paths(row), browser=f"Chromium {tab.version}", machine=machine())


def _learn(job: Job, task: anchor.Task, executor: Any, tab: Tab, workdir: Path) -> Outcome:
    try:
        if task.instrument:
            # It may change how the page behaves, and the executor must learn the page that it will be judged on.
            tab.page.context.add_init_script(task.instrument)
        tab.page.goto(task.url)
    except Error as error:
        return Outcome(error=redact(str(error), secret_values(task)), unprepared=True)
    try:
        call_executor(executor.learn, brief_for(task, workdir=workdir, model=job.model, cdp_url=tab.cdp_url), tab.page)
    except (Exception, SystemExit) as error:
        row = failed_row(job, redact(f"the executor raised {type(error).__name__}: {error}", secret_values(task)))
        return Outcome(error=without_local_paths(row, workdir).error)
    return Outcome(files=_pack(workdir))


def _screenshot(page: Page, secrets: list[str]) -> bytes | None:
    places = ["input", "textarea"] if secrets else []
    try:
        masks = [frame.locator(place) for frame in page.frames for place in places]
        masks += [frame.get_by_text(secret) for frame in page.frames for secret in secrets if secret]
        return page.screenshot(
            type="jpeg", quality=_SCREENSHOT_QUALITY, mask=masks, mask_color="#999", timeout=_SCREENSHOT_MS
        )
    except Error:
        return None


def _pack(folder: Path) -> Files:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def _unpack(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _read_jobs(source: IO[bytes], jobs: queue.SimpleQueue[Job | None]) -> None:
    """Queue jobs until the runner has finished or died, then see to it that even a hung worker ends."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            jobs.put(pickle.load(source))
    jobs.put(None)
    threading.Event().wait(CLOSING_SECONDS)
    kill_all(psutil.Process().children(recursive=True))
    os._exit(1)


def main() -> None:
    # Ctrl-C is the runner's to handle. A handler, unlike SIG_IGN, is not passed on to applications.
    signal.signal(signal.SIGINT, lambda *_: None)
    # The pipes move out of reach, so that an executor may print and cannot read a job.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(sys.stderr.fileno(), 1)

    def send(message: Started | Outcome) -> None:
        pickle.dump(message, sink)
        sink.flush()

    jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
    threading.Thread(target=_read_jobs, args=(source, jobs), daemon=True).start()
    worker = Worker(send)
    try:
        with suppress(BrokenPipeError):
            while job := jobs.get():
                send(worker.do(job))
    finally:
        worker.close()
        kill_all(psutil.Process().children(recursive=True))


if __name__ == "__main__":
    main()
