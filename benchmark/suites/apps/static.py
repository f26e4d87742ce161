"""Serves an application that is only files, from a thread of this process."""

from __future__ import annotations

from collections.abc import Mapping
from http.server import SimpleHTTPRequestHandler
from typing import Any

from benchmark.serving import HandlerFactory, Server
from benchmark.suites.apps.family import LOOPBACK_ONLY


class Files(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Content-Security-Policy", LOOPBACK_ONLY)
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class StaticApplication:
    def __init__(self, handler: HandlerFactory) -> None:
        self._server = Server(handler)
        self.url = self._server.url
        self.secrets: Mapping[str, str] = {}

    def alive(self) -> bool:
        return self._server.fileno() != -1

    def close(self) -> None:
        self._server.close()
