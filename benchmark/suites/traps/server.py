"""Serves whichever application is current, so that no address tells an executor which scene it is in."""

from __future__ import annotations

import time
from functools import partial
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from benchmark.serving import Server
from benchmark.suites.traps import websocket
from benchmark.suites.traps.application import SLOW_SECONDS, Application, Response
from benchmark.suites.traps.hire.application import HireShop
from benchmark.suites.traps.wire import Request


class Stage:
    application: Application | HireShop

    def __init__(self) -> None:
        self.server = Server(partial(_Handler, self))


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, stage: Stage, *args: Any) -> None:
        self._stage = stage
        super().__init__(*args)

    def _serve(self) -> None:
        application = self._stage.application
        if "Sec-WebSocket-Key" in self.headers and isinstance(application, HireShop):
            websocket.talk(self, application.reply)
            return
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(address.query))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, address.path, query, headers.get("content-type", ""), body, headers)
        self._send(application.respond(request))

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def _send(self, response: Response) -> None:
        if response.delivery == "dropped":
            # After no bytes at all Chromium may resend by itself, and the executor would get the blame.
            self.wfile.write(b"HT")
            return
        self.send_response(response.status)
        for name, value in {**response.headers, "Content-Length": str(len(response.body))}.items():
            self.send_header(name, value)
        self.end_headers()
        half = len(response.body) // 2
        self.wfile.write(response.body[:half])
        if response.delivery == "slow":
            time.sleep(SLOW_SECONDS)
        if response.delivery != "cut":
            self.wfile.write(response.body[half:])

    def log_message(self, format: str, *args: Any) -> None:
        pass
