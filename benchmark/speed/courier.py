"""Two pages that cost a careless engine time: one debounces its filter, and one loads many cacheable scripts."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from attrs import frozen
from jinja2 import Template
from playwright.sync_api import Page

import anchor
from benchmark.serving import Server

SCRIPTS = 100
DEBOUNCE_MS = 300
_TOWNS = ("Aldwick", "Brayford", "Colne", "Dunster", "Elmley")
_PARCELS = {number: _TOWNS[number % len(_TOWNS)] for number in range(500, 530)}
_TOWN, _STREET, _THANKS = "Colne", "14 Ferry Walk", "The van is booked"
_TO_THE_TOWN = [("parcel", str(number)) for number, town in _PARCELS.items() if town == _TOWN]


@frozen
class WrittenScript:
    """A Playwright script as a person writes it, with nothing to learn."""

    work: Callable[[Page], None]
    name: str = "plain-script"

    def learn(self, brief: anchor.Brief, page: Page) -> None:
        pass

    def execute(self, brief: anchor.Brief, page: Page) -> anchor.Claim:
        self.work(page)
        page.get_by_text(_THANKS).wait_for()
        return anchor.Claim(done=True)


def dispatch(page: Page) -> None:
    page.get_by_role("searchbox", name="Town").fill(_TOWN)
    # This looks on every frame. `expect` waits longer and longer between looks, which would flatter ANCHOR.
    page.wait_for_function("rows => document.querySelector('tbody').rows.length === rows", arg=len(_TO_THE_TOWN))
    page.get_by_role("checkbox", name="Select all").check()
    page.get_by_role("button", name="Dispatch").click()


def book_pickup(page: Page) -> None:
    page.get_by_role("link", name="New pickup").click()
    page.get_by_role("textbox", name="Street").fill(_STREET)
    page.get_by_role("button", name="Book").click()


class Courier:
    def __init__(self) -> None:
        self.posts: list[list[tuple[str, str]]] = []
        self.scripts_served: list[str] = []
        self.pages = {
            "/parcels": _render("parcels.html", parcels=_PARCELS, debounce_ms=DEBOUNCE_MS),
            "/pickups": _render("pickup.html", scripts=SCRIPTS, has_form=False),
            "/pickups/new": _render("pickup.html", scripts=SCRIPTS, has_form=True),
        }
        self._server = Server(partial(_Handler, self))

    def prepare_dispatch(self) -> anchor.Task:
        plan = [
            {"action": "fill", "target": "Town", "value": _TOWN},
            {"action": "check", "target": "Select all"},
            {"action": "click", "target": "Dispatch"},
        ]
        return self._task("parcels", f"Dispatch every parcel for {_TOWN}.", plan, _TO_THE_TOWN)

    def prepare_pickup(self) -> anchor.Task:
        """The first page fills the browser's cache before the clock starts. The second needs the same scripts."""
        plan = [
            {"action": "click", "target": "New pickup"},
            {"action": "fill", "target": "Street", "value": _STREET},
            {"action": "click", "target": "Book"},
        ]
        return self._task("pickups", f"Book a pickup at {_STREET}.", plan, [("street", _STREET)])

    def close(self) -> None:
        self._server.close()

    def _task(
        self, name: str, request: str, plan: Sequence[Mapping[str, Any]], wanted: list[tuple[str, str]]
    ) -> anchor.Task:
        self.posts, self.scripts_served = [], []
        return anchor.Task(
            id=name,
            request=request,
            url=f"{self._server.url}/{name}",
            plan=[*plan[:-1], {**plan[-1], "expect": {"text": _THANKS}}],
            checks=[anchor.Check(lambda: self.posts == [wanted], "the server got the wanted write and no other")],
        )


def _render(name: str, **values: object) -> str:
    template: Template = Template(Path(__file__).with_name(name).read_text(encoding="utf-8"), autoescape=True)
    return template.render(values)


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, courier: Courier, *arguments: Any) -> None:
        self._courier = courier
        super().__init__(*arguments)

    def do_GET(self) -> None:
        if self.path.startswith("/scripts/"):
            self._courier.scripts_served.append(self.path)
            self._answer("text/javascript", "window.loaded = (window.loaded ?? 0) + 1;", "max-age=86400, immutable")
        else:
            self._answer("text/html", self._courier.pages.get(self.path, ""))

    def do_POST(self) -> None:
        self._courier.posts.append(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self._answer("application/json", '{"ok": true}')

    def _answer(self, kind: str, body: str, caching: str = "no-store") -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body.encode())))
        self.send_header("Cache-Control", caching)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass
