"""Spreads rows over Dask workers. Needs the extra `cluster`.

Dask runs the tasks of a lost worker again. So each row has one ticket on the scheduler, and only whoever takes it
may start the row.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from attrs import evolve
from distributed import Client, Queue, get_client

from anchor.automation.bundle import Bundle
from anchor.automation.lock import Lock, read_lock, update_lock
from anchor.batch.options import RunOptions
from anchor.batch.outcome import Outcome, unknown
from anchor.batch.station import Answer, Job, close_stations, run_row
from anchor.core.errors import AnchorError

_CONNECT_SECONDS = 10
# Long enough for a lost worker to be started again.
_NO_WORKERS_SECONDS = 60
_POLL_SECONDS = 2


class ClusterRunner:
    """Keeps one row at a time in flight on the cluster."""

    def __init__(self, client: Any, job: Job, lock: Path | None) -> None:
        self._client = client
        self._job = job
        self._lock = lock

    def prepare(self) -> None:
        # Once the scheduler is gone this raises, before a row is claimed.
        self._client.nthreads()

    def run(self, line: int, params: Mapping[str, str]) -> Outcome:
        name = f"anchor-{self._job.id}-{line}"
        sent = read_lock(self._lock) if self._lock else {}
        tickets = _tickets(name, self._client)
        tickets.put(line)
        # Bound beforehand, since Dask looks for its own keys inside plain arguments.
        task = partial(run_row, self._job, partial(_take_ticket, name), line, params, sent)
        try:
            outcome, learned = self._wait(self._client.submit(task, key=name))
        except Exception as error:  # Dask raises its own errors, and whatever the worker did.
            outcome, learned = Outcome("pending", f"the cluster failed: {type(error).__name__}: {error}"), sent
        # Only its ticket proves that a row was never started, here or on an earlier worker.
        if outcome.status == "pending" and not self._never_started(name):
            outcome = unknown(str(outcome.error))
        with suppress(Exception):
            tickets.close()
        self._keep(sent, learned)
        return outcome

    def close(self) -> None:
        """The browsers are the workers', and `cluster_runners` closes them."""

    def _never_started(self, name: str) -> bool:
        try:
            return _take_ticket(name, self._client)
        except Exception:
            return False

    def _wait(self, future: Any) -> Answer:
        last_seen = time.monotonic()
        while time.monotonic() - last_seen < _NO_WORKERS_SECONDS:
            try:
                answer: Answer = future.result(timeout=_POLL_SECONDS)
            except TimeoutError:
                if future.status == "error":
                    raise
                if self._client.nthreads():
                    last_seen = time.monotonic()
            else:
                return answer
        raise AnchorError("it has no workers left")

    def _keep(self, sent: Lock, learned: Lock) -> None:
        """Take what the row learned, for each step that no other row or run has changed since it was sent."""

        def merge(now: Lock) -> Lock:
            newer = {key: entry for key, entry in now.items() if entry != sent.get(key)}
            return learned | newer

        if self._lock and learned != sent:
            # The row's status must reach the journal whatever becomes of the lock.
            with suppress(OSError, AnchorError):
                update_lock(self._lock, merge)


@contextmanager
def cluster_runners(
    address: str, bundle: Bundle, options: RunOptions, secrets: frozenset[str], workers: int | None
) -> Iterator[list[ClusterRunner]]:
    """As many runners as `workers`, or else as the cluster has threads."""
    automation = evolve(bundle.automation, path=bundle.automation.path and bundle.automation.path.absolute())
    job = Job(uuid4().hex, automation, options, secrets, bundle.setup, bundle.setup_lock)
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise AnchorError(f"{address}: the cluster cannot be reached: {error}") from error
    try:
        try:
            client.wait_for_workers(1, timeout=_NO_WORKERS_SECONDS)
        except TimeoutError:
            raise AnchorError(f"{address}: the cluster has no workers") from None
        yield [ClusterRunner(client, job, bundle.lock_file) for _ in range(workers or sum(client.nthreads().values()))]
    finally:
        with suppress(Exception):
            client.run(_close_stations, job.id, on_error="ignore")
        client.close()


def _tickets(name: str, client: Any) -> Any:
    return Queue(name, client=client)  # type: ignore[no-untyped-call]


def _take_ticket(name: str, client: Any = None) -> bool:
    with closing(_tickets(name, client or get_client())) as tickets:
        # Asking for a batch empties the queue in one step, and does not wait.
        return bool(tickets.get(batch=True))


async def _close_stations(job_id: str) -> None:
    await asyncio.to_thread(close_stations, job_id)
