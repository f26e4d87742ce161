"""Serves the back office on one release of MUI, and the REST API behind it."""

from __future__ import annotations

import json
from copy import deepcopy
from functools import partial
from http import HTTPStatus
from itertools import count
from threading import Lock
from typing import Any

from benchmark.suites.apps.changes import Records
from benchmark.suites.apps.static import Files, StaticApplication
from benchmark.suites.first_contact.round3.mui.bundle import bundle
from benchmark.suites.first_contact.round3.mui.store import first_state


class _Handler(Files):
    def __init__(self, *args: Any, office: Mui, directory: str) -> None:
        self._office = office
        super().__init__(*args, directory=directory)

    def do_GET(self) -> None:
        if self.path.startswith("/api/"):
            self._call()
        else:
            super().do_GET()

    def _call(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        try:
            answer = self._office.answer(self.command, self.path.split("/")[2:], json.loads(body or "{}"))
        except (KeyError, ValueError):
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        content = json.dumps(answer).encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PATCH = do_DELETE = _call


class Mui(StaticApplication):
    def __init__(self, release: str) -> None:
        self._lock = Lock()
        self.reset()
        super().__init__(partial(_Handler, office=self, directory=str(bundle(release))))

    def reset(self) -> None:
        with self._lock:
            self._tables = first_state()
            self._keys = count(100)

    def records(self) -> Records:
        with self._lock:
            tables = deepcopy(self._tables)
        return {kind: dict(rows.items()) for kind, rows in tables.items()}

    def answer(self, method: str, path: list[str], fields: dict[str, Any]) -> list[dict[str, Any]]:
        """Carry out one call of the API, and give the collection as it then is."""
        with self._lock:
            match method, path:
                case "GET", [kind]:
                    pass
                case "POST", [kind]:
                    self._tables[kind][next(self._keys)] = {"name": fields["name"], **fields}
                case "PATCH", [kind, key]:
                    record = self._tables[kind][int(key)]
                    self._tables["saves"][next(self._keys)] = {"name": record["name"]}
                    record.update(fields)
                case "DELETE", [kind, key]:
                    del self._tables[kind][int(key)]
                case _:
                    raise ValueError(f"the API has no {method} {path}")
            return [{"id": number, **row} for number, row in self._tables[kind].items()]
