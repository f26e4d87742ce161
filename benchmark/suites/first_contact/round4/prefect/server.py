"""Starts one release of Prefect, and reads its database."""

from __future__ import annotations

from benchmark.suites.apps.changes import Records
from benchmark.suites.apps.process import DatabaseApplication
from benchmark.suites.first_contact.round4.programs import PROGRAMS, SHARED

# What each release needs beyond its own requirements, which admit libraries that came later and break it.
_PINS = {
    "2.10.19": "anyio<4 fastapi==0.99.1 httpx==0.24.1 sqlalchemy==2.0.18 alembic==1.11.1 aiosqlite==0.19.0"
    " griffe==0.30.1 pendulum==2.1.2 typer==0.9.0 uvicorn==0.22.0 websockets==11.0.3 coolname==2.2.0 apprise==1.4.0"
    " setuptools<80 importlib_metadata cachetools",
    "2.20.27": "",
    "3.4.25": "fastapi==0.119.1 sqlalchemy==2.0.44 pydantic==2.12.3 importlib_metadata",
    "3.9.9": "",
}
RELEASES = tuple(_PINS)

_LIMITS = "SELECT id, tag AS name, concurrency_limit AS slots FROM concurrency_limit"
_QUERIES = {
    # Later releases keep a value as JSON, so 500 and "500" read alike.
    "variable": "SELECT id, name, trim(value, '\"') AS value, tags FROM variable",
    "limit": _LIMITS,
    "work pool": "SELECT id, name, description, concurrency_limit AS slots, is_paused AS paused, type FROM work_pool",
    "work queue": "SELECT id, name, concurrency_limit AS slots, is_paused AS paused FROM work_queue",
    "flow": "SELECT id, name FROM flow",
    "deployment": "SELECT id, name, nullif(description, '') AS description, tags, work_queue_id FROM deployment",
    "flow run": "SELECT id, name FROM flow_run",
    "block": "SELECT id, name FROM block_document",
}
# Later releases have global limits too, and some keep a tag's limit among them, as "tag:NAME".
_LATER_QUERIES = {
    "limit": f"""{_LIMITS} UNION ALL
        SELECT id, substr(name, 5), "limit" FROM concurrency_limit_v2 WHERE name LIKE 'tag:%' AND active""",
    "global limit": """SELECT id, name, "limit" AS slots FROM concurrency_limit_v2
        WHERE name NOT LIKE 'tag:%' OR NOT active""",
}


class Prefect(DatabaseApplication):
    def __init__(self, release: str) -> None:
        requirements = [f"prefect=={release}", *_PINS[release].split()]
        super().__init__(str(PROGRAMS / "serve_prefect.py"), f"prefect-{release}", requirements, SHARED)
        self.secrets = {}
        self._queries = _QUERIES if release == RELEASES[0] else _QUERIES | _LATER_QUERIES

    def records(self) -> Records:
        return self.tables(self._queries)
