"""Serves the back office built with one release of Ant Design, and the REST API behind it."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Any

from benchmark.suites.apps.changes import Records
from benchmark.suites.apps.static import Files, StaticApplication
from benchmark.suites.first_contact.round2.antd.bundle import RELEASES, bundle
from benchmark.suites.first_contact.round2.antd.store import Store

# The figure that a task reads. It differs after the oldest release, so that remembering it is not enough.
UNSPENT, LATER_UNSPENT = "742.60", "518.35"

_API = "/api/"
_KINDS = {"supplier": "suppliers", "request": "requests", "transfer": "transfers", "save of": "saves"}


class _Handler(Files):
    def __init__(self, *args: Any, store: Store, directory: str) -> None:
        self._store = store
        super().__init__(*args, directory=directory)

    def do_GET(self) -> None:
        if self.path.startswith(_API):
            self._answer(self._read)
        else:
            super().do_GET()

    def do_POST(self) -> None:
        self._answer(self._write)

    do_PATCH = do_POST

    def _read(self, resource: str) -> object:
        if resource == "budget":
            return self._store.budget
        return [{"id": key, **row} for key, row in self._store.rows(resource).items()]

    def _write(self, resource: str) -> object:
        kind, _, key = resource.partition("/")
        fields = json.loads(self.rfile.read(int(self.headers.get("Content-Length") or 0)))
        return self._store.save(kind, int(key) if key else None, fields)

    def _answer(self, handle: Callable[[str], object]) -> None:
        try:
            body = json.dumps(handle(self.path.removeprefix(_API))).encode()
        except (KeyError, TypeError, ValueError):
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)


class AntDesign(StaticApplication):
    def __init__(self, release: str) -> None:
        self._store = Store(UNSPENT if release == RELEASES[0] else LATER_UNSPENT)
        super().__init__(partial(_Handler, store=self._store, directory=str(bundle(release))))

    def reset(self) -> None:
        self._store.reset()

    def records(self) -> Records:
        return {kind: dict(self._store.rows(table).items()) for kind, table in _KINDS.items()}
