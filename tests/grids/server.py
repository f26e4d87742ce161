"""Serves the grids and lists in kits/, each drawn by a real library, and records what they send."""

import json
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from benchmark.serving import Server
from tests.browser.bundles import bundle

KITS = Path(__file__).with_name("kits")
KINDS = {".js": "text/javascript", ".css": "text/css", ".json": "application/json"}


class Depot:
    """Shows `page`. /rows answers a part of `rows` after `delay` seconds. `saved` has the body of each POST."""

    def __init__(self):
        self.page, self.rows, self.delay, self.saved = "", [], 0, []
        self.server = Server(lambda *args: _Handler(self, *args))
        self.url = self.server.url

    def draw(self, kit, rows, **design):
        """Have a library draw these rows. The kits say which keys `design` may have."""
        self.rows = rows
        bundle(kit, KITS)
        self.page = f"""<link rel=stylesheet href=/{kit}.css><h1>Stock</h1><div id=root></div>
            <script>const design = {json.dumps({"rows": rows, **design})}</script><script src=/{kit}.js></script>"""


def stock(rows, columns=3):
    return [
        {"Part": f"Part {row + 1}", **{f"Week {column}": str(row * 100 + column) for column in range(1, columns)}}
        for row in range(rows)
    ]


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, depot, *args):
        self.depot = depot
        super().__init__(*args)

    def log_message(self, *_):
        pass

    def do_GET(self):
        address = urlsplit(self.path)
        file, query = Path(address.path), dict(parse_qsl(address.query))
        if file.name == "rows":
            threading.Event().wait(self.depot.delay)
            self._answer(json.dumps(self.depot.rows[int(query["from"]) : int(query["to"])]).encode(), ".json")
        elif file.suffix in KINDS:
            self._answer((bundle(file.stem, KITS) / file.name).read_bytes(), file.suffix)
        else:
            self._answer(f"<!doctype html><html lang=en><title>Depot</title>{self.depot.page}".encode())

    def do_POST(self):
        self.depot.saved.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self._answer(b'{"ok": true}', ".json")

    def _answer(self, body, suffix=""):
        self.send_response(200)
        self.send_header("Content-Type", f"{KINDS.get(suffix, 'text/html')}; charset=utf-8")
        self.send_header("Cache-Control", "max-age=600" if suffix in (".js", ".css") else "no-store")
        self.end_headers()
        self.wfile.write(body)
