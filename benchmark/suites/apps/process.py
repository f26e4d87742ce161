"""Runs a program from hosted/ in the environment of one release."""

from __future__ import annotations

import os
import secrets
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from anchor import AnchorError
from benchmark.cache import python_environment
from benchmark.suites.apps.family import LOOPBACK_ONLY

HOSTED = Path(__file__).parent / "hosted"
# The first start compiles the whole application, perhaps on a busy machine.
START_SECONDS = 150
STOP_SECONDS = 5
_LOG_TAIL = 2000


class ChildApplication:
    """A server in a child process, with a folder of its own.

    The child ends when its standard input closes, which also happens when this process is killed.
    """

    def __init__(self, command: Sequence[str | Path], name: str, settings: Mapping[str, str]) -> None:
        self.secrets: Mapping[str, str] = {"password": f"pw-{secrets.token_hex(8)}"}
        self.folder = Path(tempfile.mkdtemp(prefix="anchor-app-"))
        own = {"FOLDER": str(self.folder), "PASSWORD": self.secrets["password"], "POLICY": LOOPBACK_ONLY, **settings}
        with (self.folder / "log").open("wb") as log:
            self.process = subprocess.Popen(
                command,
                env={**os.environ, **{f"HOSTED_{key}": value for key, value in own.items()}},
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                # Out of reach of Ctrl-C and of signals to the worker's group, so that it tidies up after itself.
                start_new_session=True,
            )
        try:
            self.url = f"http://127.0.0.1:{self._wait_for_port(name)}"
        except BaseException:
            self.close()
            raise

    def alive(self) -> bool:
        return self.process.poll() is None

    def close(self) -> None:
        try:
            self.process.communicate(timeout=STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _wait_for_port(self, name: str) -> int:
        announcement = self.folder / "port"
        deadline = time.monotonic() + START_SECONDS
        while not announcement.exists():
            if not self.alive() or time.monotonic() > deadline:
                log = (self.folder / "log").read_text(errors="replace")[-_LOG_TAIL:]
                raise AnchorError(f"{name} did not start. Its log ends:\n{log}")
            time.sleep(0.02)
        return int(announcement.read_text())


class HostedApplication(ChildApplication):
    """A Python program, in an environment that holds `requirements`."""

    def __init__(self, program: str, name: str, requirements: Sequence[str], settings: Mapping[str, str]) -> None:
        # -E keeps the caller's PYTHONPATH out of the release's environment.
        super().__init__([python_environment(name, requirements), "-E", HOSTED / program], name, settings)


class DatabaseApplication(HostedApplication):
    """A hosted application that keeps its state in SQLite."""

    def __init__(self, program: str, name: str, requirements: Sequence[str], settings: Mapping[str, str]) -> None:
        super().__init__(program, name, requirements, settings)
        self.database = self.folder / "live.sqlite3"
        self._first_state = self.folder / "first.sqlite3"
        _copy_database(self.database, self._first_state)

    def reset(self) -> None:
        _copy_database(self._first_state, self.database)

    def query(self, sql: str, *values: object) -> list[dict[str, Any]]:
        with closing(sqlite3.connect(self.database, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(sql, values)]

    def tables(self, queries: Mapping[str, str]) -> dict[str, dict[object, dict[str, Any]]]:
        """Run queries that each select an `id` and a `name`, and key their rows by the id."""
        return {kind: {row.pop("id"): row for row in self.query(sql)} for kind, sql in queries.items()}


def _copy_database(source: Path, target: Path) -> None:
    # SQLite's own backup takes the locks, so the server's open connections stay valid.
    with closing(sqlite3.connect(source)) as reader, closing(sqlite3.connect(target)) as writer:
        reader.backup(writer)
