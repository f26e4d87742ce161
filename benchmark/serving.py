"""Loopback HTTP servers that run in a thread."""

from __future__ import annotations

import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Protocol


class HandlerFactory(Protocol):
    def __call__(self, request: Any, client_address: Any, server: Any, /) -> BaseHTTPRequestHandler: ...


class Server(ThreadingHTTPServer):
    """Serves on a free loopback port from the moment that it is made."""

    request_queue_size = 64

    def __init__(self, handler: HandlerFactory) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def handle_error(self, request: Any, client_address: Any) -> None:
        # Browsers drop connections as a matter of course.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve_folder(folder: Path) -> Server:
    return Server(partial(_QuietFiles, directory=str(folder)))
