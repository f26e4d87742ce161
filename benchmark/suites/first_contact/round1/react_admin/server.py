"""Serves the back office on one release of react-admin, with its REST API."""

from __future__ import annotations

import json
from functools import partial
from http import HTTPStatus
from typing import Any

from benchmark.suites.apps.changes import Records
from benchmark.suites.apps.static import Files, StaticApplication
from benchmark.suites.first_contact.round1.react_admin.bundle import bundle
from benchmark.suites.first_contact.round1.react_admin.store import Store


class _Handler(Files):
    def __init__(self, *args: Any, store: Store, directory: str) -> None:
        self._store = store
        super().__init__(*args, directory=directory)

    def do_GET(self) -> None:
        if self.path.startswith("/api/"):
            self._call()
        else:
            super().do_GET()

    def _call(self) -> None:
        resource, _, key = self.path.removeprefix("/api/").partition("/")
        try:
            sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length") or 0)) or "{}")
            answer = json.dumps(self._store.answer(self.command, resource, int(key) if key else None, sent)).encode()
        except (KeyError, ValueError) as error:
            self.send_error(HTTPStatus.NOT_FOUND if isinstance(error, KeyError) else HTTPStatus.BAD_REQUEST)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(answer)

    do_POST = do_PUT = do_DELETE = _call


class ReactAdmin(StaticApplication):
    def __init__(self, release: str) -> None:
        self._store = Store()
        super().__init__(partial(_Handler, store=self._store, directory=str(bundle(release))))

    def reset(self) -> None:
        self._store.reset()

    def records(self) -> Records:
        return self._store.records()
