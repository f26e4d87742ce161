"""A small club's office, to record and import tasks on. It keeps every write that it accepts."""

import json
from contextlib import contextmanager
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from jinja2 import Environment, FileSystemLoader

from benchmark.serving import Server

PASSWORD = "tr0ub4dor &3"
MEMBERS = {"11": "Ada Quinn", "12": "Ada Quinn Jr", "13": "Bo Lind"}
_pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)


@contextmanager
def serve_club():
    """`redesigned` changes words and markup; `members` are the rows that are listed."""
    club = SimpleNamespace(writes=[], redesigned=False, members=dict(MEMBERS), suspend_path="suspend")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = urlsplit(self.path).path.strip("/")
            if name == "members.csv":
                self.answer(200, "name\nAda Quinn\n", {"Content-Disposition": "attachment; filename=members.csv"})
            elif f"{name}.html" in _pages.list_templates():
                self.show(name)
            else:
                self.answer(404, "Not found")

        def do_POST(self):
            fields = self.fields()
            if self.path == "/login" and fields["password"] != PASSWORD:
                return self.show("login", error="Invalid password")
            if self.path == "/join" and "@" not in fields["email"]:
                return self.show("join", error="The email is invalid", **fields)
            club.writes.append((self.path, fields))
            if self.path.startswith("/api/"):
                return self.answer(200, '{"ok": true}', {"Content-Type": "application/json"})
            return self.answer(303, "", {"Location": "/members"})

        def fields(self):
            kind, body = self.headers.get("Content-Type", ""), self.rfile.read(int(self.headers["Content-Length"]))
            if "multipart" in kind:
                parts = message_from_bytes(f"Content-Type: {kind}\n\n".encode() + body).get_payload()
                return {p.get_param("name", header="content-disposition"): p.get_payload() for p in parts}
            return json.loads(body) if body.startswith(b"{") else dict(parse_qsl(body.decode(), keep_blank_values=True))

        def show(self, page, **values):
            self.answer(200, _pages.get_template(f"{page}.html").render(**vars(club), **values))

        def answer(self, status, text, headers=None):
            self.send_response(status)
            for name, value in {"Content-Type": "text/html; charset=utf-8", **(headers or {})}.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    server = Server(Handler)
    club.url = server.url
    try:
        yield club
    finally:
        server.close()
