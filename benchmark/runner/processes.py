"""Runs jobs in a worker process that can be killed, since a hung browser call cannot be interrupted."""

from __future__ import annotations

import os
import pickle
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import IO

import psutil
from attrs import evolve

from benchmark.runner.jobs import Job, Outcome, Started

CLOSING_SECONDS = 10
# The first use of an application installs it.
_PREPARING_SECONDS = 30 * 60

_Messages = queue.SimpleQueue[Started | Outcome | None]


def kill_all(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


class LocalLane:
    """Does one job at a time, and replaces its worker after a hang or a crash."""

    def __init__(self) -> None:
        self._child: _Child | None = None
        self._closed = False
        self._lock = threading.Lock()

    def do(self, job: Job) -> Outcome:
        with self._lock:
            if self._closed:
                return Outcome(error="the run was stopped", unprepared=True)
            child = self._child = self._child or _Child()
        child.send(job)
        started = child.receive(_PREPARING_SECONDS)
        if isinstance(started, Outcome):
            return started
        if not isinstance(started, Started):
            self._discard(child)
            return Outcome(error="the worker hung or ended before the page was ready", unprepared=True)
        child.note_descendants()
        began = time.monotonic()
        outcome = child.receive(job.timeout)
        if isinstance(outcome, Outcome):
            return outcome
        seconds = time.monotonic() - began
        self._discard(child)
        hung = seconds >= job.timeout
        error = f"the executor timed out after {job.timeout:g} s" if hung else "the executor ended its worker process"
        return Outcome(row=evolve(started.row, error=error, seconds=round(seconds, 3)), files=job.files, error=error)

    def close(self, *, at_once: bool = False) -> None:
        with self._lock:
            child, self._child, self._closed = self._child, None, True
        if child:
            child.end(0 if at_once else CLOSING_SECONDS)

    def _discard(self, child: _Child) -> None:
        self._child = None
        child.end(0)


class _Child:
    def __init__(self) -> None:
        # A killed worker cannot tidy up, so its browser profile and all else go where we can.
        self._scratch = tempfile.mkdtemp(prefix="anchor-")
        self._process = psutil.Popen(
            [sys.executable, "-m", "benchmark.runner.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "TMPDIR": self._scratch},
        )
        self._descendants: set[psutil.Process] = set()
        self._messages = _Messages()
        threading.Thread(target=_read_messages, args=(self._process.stdout, self._messages), daemon=True).start()

    def send(self, job: Job) -> None:
        # A worker that has gone shows itself in `receive`.
        with suppress(OSError, ValueError):
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()

    def receive(self, seconds: float) -> Started | Outcome | None:
        try:
            return self._messages.get(timeout=seconds)
        except queue.Empty:
            return None

    def note_descendants(self) -> None:
        """Remember them now: those of a worker that has crashed can no longer be traced to it."""
        with suppress(psutil.Error):
            self._descendants = set(self._process.children(recursive=True))

    def end(self, patience: float) -> None:
        known = self._descendants
        self.note_descendants()
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(psutil.Error):
            self._process.wait(patience)
        kill_all([self._process, *known, *self._descendants])
        with suppress(psutil.Error):
            self._process.wait(CLOSING_SECONDS)
        shutil.rmtree(self._scratch, ignore_errors=True)


def _read_messages(source: IO[bytes], messages: _Messages) -> None:
    with source, suppress(EOFError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(source))
    messages.put(None)
