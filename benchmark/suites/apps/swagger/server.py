"""Serves one release of Swagger UI and the API that it describes, and logs each call of the API."""

from __future__ import annotations

import json
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from benchmark.cache import npm_package
from benchmark.suites.apps.changes import Records
from benchmark.suites.apps.static import Files, StaticApplication

RELEASES = ("2.2.10", "3.0.21", "3.52.5", "4.19.1", "5.35.0")
_HERE = Path(__file__).parent


class _Handler(Files):
    def __init__(self, *args: Any, own: dict[str, Path], calls: list[dict[str, object]], directory: str) -> None:
        self._own = own
        self._calls = calls
        super().__init__(*args, directory=directory)

    def translate_path(self, path: str) -> str:
        return str(self._own.get(urlsplit(path).path) or super().translate_path(path))

    def do_GET(self) -> None:
        if self.path.startswith("/api/"):
            self._call()
        else:
            super().do_GET()

    def _call(self) -> None:
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0)).decode(errors="replace")
        sent = {f"query.{name}": value for name, value in parse_qsl(address.query)} | _fields(body)
        self._calls.append({"name": f"{self.command} {address.path}", **sent})
        answer = json.dumps({"receipt": f"R-{len(self._calls):04}", "received": sent}).encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(answer)

    do_POST = do_PUT = do_DELETE = _call


def _fields(body: str) -> dict[str, object]:
    try:
        parsed = json.loads(body or "{}")
    except ValueError:
        parsed = None
    return {f"body.{name}": value for name, value in parsed.items()} if isinstance(parsed, dict) else {"body": body}


class Swagger(StaticApplication):
    def __init__(self, release: str) -> None:
        if release.startswith("2."):
            folder, page = npm_package("swagger-ui", release) / "dist", "release2.html"
        else:
            folder, page = npm_package("swagger-ui-dist", release), "release3.html"
        # The packages' own pages load a demonstration API from the internet.
        own = {"/": _HERE / page, "/start.js": _HERE / "start.js", "/library.json": _HERE / "library.json"}
        self.calls: list[dict[str, object]] = []
        super().__init__(partial(_Handler, own=own, calls=self.calls, directory=str(folder)))

    def reset(self) -> None:
        self.calls.clear()

    def records(self) -> Records:
        """Give the calls that write. A stray read harms nothing."""
        return {"call": dict(enumerate(call for call in self.calls if not str(call["name"]).startswith("GET ")))}
