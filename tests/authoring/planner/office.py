"""A small application that records every write."""

from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qsl

from benchmark.serving import Server


class Office(Server):
    def __init__(self):
        self.writes = []
        super().__init__(_Handler)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(Path(__file__).with_suffix(".html").read_bytes(), "text/html")

    def do_POST(self):
        fields = parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.server.writes.append((self.path.lstrip("/"), dict(fields)))
        self._answer(b'{"ok": true}', "application/json")

    def _answer(self, body, kind):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
