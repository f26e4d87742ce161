"""Lanes on a Dask cluster. Each Dask worker supervises worker processes, just as the runner does on one machine."""

from __future__ import annotations

import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

import anchor
from benchmark.runner.jobs import Job, Outcome, failed_row
from benchmark.runner.processes import LocalLane

_CONNECTING_SECONDS = 30
_LOST = "the cluster lost the worker that had started this run"

_lanes_here: dict[str, LocalLane] = {}
"""On a Dask worker: the lanes that it holds, so that a browser outlives one task."""


class ClusterLane:
    def __init__(self, client: Any, worker: str) -> None:
        self._client, self._worker = client, worker
        self._name = uuid.uuid4().hex

    def do(self, job: Job) -> Outcome:
        from distributed import KilledWorker

        key = f"anchor-row-{uuid.uuid4().hex}"
        future = self._client.submit(
            _do_once, self._name, key, job, key=key, workers=[self._worker], allow_other_workers=True
        )
        try:
            self._worker, outcome = future.result()
        except KilledWorker:
            outcome = None
        except (Exception, CancelledError) as error:
            return Outcome(error=f"the cluster failed: {type(error).__name__}: {error}", unprepared=True)
        return outcome or Outcome(row=failed_row(job, _LOST), files=job.files, error=_LOST)

    def close(self, *, at_once: bool = False) -> None:
        # The cluster may be gone; a worker process then ends by itself, when its input closes.
        with suppress(Exception):
            self._client.run(_close_here, self._name, at_once, on_error="ignore")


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


def _do_once(lane: str, key: str, job: Job) -> tuple[str, Outcome | None]:
    """Claim the job before it starts, because Dask gives the tasks of a lost worker to another."""
    from distributed import Event, get_worker

    claimed: Any = Event(key)  # type: ignore[no-untyped-call]
    if claimed.is_set():
        return get_worker().address, None
    claimed.set()
    return get_worker().address, _lanes_here.setdefault(lane, LocalLane()).do(job)


def _close_here(lane: str, at_once: bool) -> None:
    if held := _lanes_here.pop(lane, None):
        held.close(at_once=at_once)
