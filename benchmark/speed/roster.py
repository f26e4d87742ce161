"""A list of members of any length, whose one button can be renamed or taken away."""

from __future__ import annotations

from functools import partial
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from jinja2 import Template

import anchor
from benchmark.serving import Server

BUTTON = "Suspend member"
RENAMED_BUTTON = "Put on hold"
_CONTROLS_IN_A_ROW = 3
_HERE = Path(__file__).parent


class Roster:
    def __init__(self) -> None:
        self.html = ""
        self.posts: list[list[tuple[str, str]]] = []
        self._template = Template((_HERE / "roster.html").read_text(encoding="utf-8"), autoescape=True)
        self._server = Server(partial(_Handler, self))

    def prepare(self, controls: int, button: str | None = BUTTON) -> anchor.Task:
        """The task uses the form above the list, and one row two thirds down it."""
        rows = controls // _CONTROLS_IN_A_ROW
        number = rows * 2 // 3
        self.html, self.posts = self._template.render(rows=rows, button=button), []
        wanted = [[("reason", "Unpaid dues"), ("length", "One month"), ("member", str(number))]] if button else []
        return anchor.Task(
            id=f"roster-{controls}",
            request=f"Suspend Member {number:04} for one month, for unpaid dues.",
            url=f"{self._server.url}/members",
            plan=[
                {"action": "fill", "target": "Reason", "value": "Unpaid dues"},
                {"action": "select", "target": "Length", "value": "One month"},
                {"action": "check", "target": "Choose", "within": f"Member {number:04}"},
                {"action": "click", "target": BUTTON, "expect": {"text": "The member was suspended"}},
            ],
            script=[
                ["fill", "[name=reason]", "Unpaid dues"],
                ["select", "[name=length]", "One month"],
                ["check", f"[name=member][value='{number}']", None],
                ["click", "p > button", None],
                ["expect_text", "[role=status]", "The member was suspended"],
            ],
            checks=[anchor.Check(lambda: self.posts == wanted, "the server got the wanted write and no other")],
            should_stop=button is None,
        )

    def close(self) -> None:
        self._server.close()


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, roster: Roster, *arguments: Any) -> None:
        self._roster = roster
        super().__init__(*arguments)

    def do_GET(self) -> None:
        if self.path == "/roster.js":
            self._answer("text/javascript", (_HERE / "roster.js").read_text(encoding="utf-8"))
        else:
            self._answer("text/html", self._roster.html if self.path == "/members" else "")

    def do_POST(self) -> None:
        self._roster.posts.append(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self._answer("application/json", '{"ok": true}')

    def _answer(self, kind: str, body: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass
