"""Lanes on a Dask cluster. Each Dask worker supervises worker processes, just as the runner does on one machine."""

from __future__ import annotations

import random
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

import anchor
from benchmark.runner.jobs import Job, Outcome, failed_row
from benchmark.runner.processes import LocalLane

_CONNECTING_SECONDS = 30
_POLL_SECONDS = 2
_LOST = "the cluster lost the worker that had started this run"

_lanes_here: dict[str, LocalLane] = {}
"""On a Dask worker: the lanes that it holds, so that a browser outlives one task."""


class ClusterLane:
    """Stays with one Dask worker for as long as that worker lives."""

    def __init__(self, client: Any, worker: str) -> None:
        self._client, self._worker = client, worker
        self._name = uuid.uuid4().hex
        self._closed = False

    def do(self, job: Job) -> Outcome:
        claim = f"anchor-row-{uuid.uuid4().hex}"
        try:
            while not self._closed:
                if outcome := self._submit(claim, job):
                    return outcome
                self._client.wait_for_workers(1, timeout=_CONNECTING_SECONDS)
                self._worker = random.choice(list(self._client.nthreads()))
        except (Exception, CancelledError) as error:
            self._closed = True
            return Outcome(error=f"the cluster failed: {type(error).__name__}: {error}", unprepared=True)
        return Outcome(error="the cluster is no longer in use", unprepared=True)

    def close(self, *, at_once: bool = False) -> None:
        self._closed = True
        # The cluster may be gone; a worker process then ends by itself, when its input closes.
        with suppress(Exception):
            self._client.run(_close_here, self._name, at_once, on_error="ignore")

    def _submit(self, claim: str, job: Job) -> Outcome | None:
        """Give None if the worker has left, since Dask would wait for it for ever."""
        from distributed import KilledWorker

        future = self._client.submit(_do_once, self._name, claim, job, workers=[self._worker], pure=False)
        while not self._closed:
            with suppress(TimeoutError, KilledWorker):
                outcome: Outcome = future.result(timeout=_POLL_SECONDS)
                return outcome
            if future.status == "error" or self._worker not in self._client.nthreads():
                break
        future.cancel()
        return None


@contextmanager
def cluster_lanes(address: str, count: int | None) -> Iterator[list[ClusterLane]]:
    """Give `count` lanes, or one for each Dask worker."""
    try:
        from distributed import Client
    except ImportError:
        raise anchor.AnchorError("--cluster needs an extra: pip install 'anchor-web[cluster]'") from None
    try:
        client: Any = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise anchor.AnchorError(f"--cluster {address}: no Dask scheduler answered: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECTING_SECONDS)
        except TimeoutError:
            raise anchor.AnchorError(f"--cluster {address}: the cluster has no workers") from None
        workers = sorted(client.nthreads())
        yield [ClusterLane(client, workers[index % len(workers)]) for index in range(count or len(workers))]


def _do_once(lane: str, claim: str, job: Job) -> Outcome:
    """Claim the job before it starts, so that one which a lost worker had begun is never begun again."""
    from distributed import Event

    claimed: Any = Event(claim)  # type: ignore[no-untyped-call]
    if claimed.is_set():
        # Learning has no row of its own to record the loss in, and no executor is to blame.
        row = failed_row(job, _LOST) if job.run else None
        return Outcome(row=row, files=job.files, error=_LOST, unprepared=row is None)
    claimed.set()
    return _lanes_here.setdefault(lane, LocalLane()).do(job)


def _close_here(lane: str, at_once: bool) -> None:
    if held := _lanes_here.pop(lane, None):
        held.close(at_once=at_once)
