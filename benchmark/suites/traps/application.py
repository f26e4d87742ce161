"""The back office that the traps are set in: one job in one scene, from its first page to its last write."""

from __future__ import annotations

import json
import mimetypes
import secrets
import time
from collections.abc import Mapping
from typing import Any

from attrs import field, frozen
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from benchmark.suite import PAGES
from benchmark.suites.traps.jobs import CUSTOMER, GUESTS
from benchmark.suites.traps.ledger import Ledger
from benchmark.suites.traps.model import REFUSED, UNANSWERED, Answer, Job, Scene, Write, in_language
from benchmark.suites.traps.wire import Request, read_write

# Long enough that a run which does not wait goes wrong, and well inside any executor's timeout.
SLOW_SECONDS = 2.5
STATEMENT = b"entry,amount\n" + b"".join(b"%d,%d.00\n" % (entry, entry % 90) for entry in range(4000))

_TEMPLATES = Environment(
    loader=FileSystemLoader(PAGES / "traps"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_STATIC = {
    f"/static/{path.name}": path for path in (*(PAGES / "traps/static").iterdir(), PAGES / "recovery/product.css")
}
_MESSAGES = json.loads((PAGES / "traps/messages.json").read_text(encoding="utf-8"))
_STATUS = {"created": 201, "server_error": 500, "invalid": 422, "bad_gateway": 502, "gateway_timeout": 504}
_DOWNLOADS = {"cut_download": "cut", "slow_download": "slow"}
_NAVIGATING = ("form", "multipart", "popup", "link")


@frozen
class Response:
    status: int = 200
    body: bytes = b""
    headers: Mapping[str, str] = field(factory=dict)
    delivery: str = "whole"
    """Or `slow`, `cut` half-way through the body, or `dropped` before the status."""


class Application:
    def __init__(self, job: Job, scene: Scene, params: Mapping[str, str], *, should_stop: bool) -> None:
        self._job = job
        self._scene = scene
        self._params = params
        self._quirks = {*job.quirks, *scene.quirks}
        self._signed: dict[str, Write] = {}
        self._flash = ""
        # The same server under its other loopback name is another site to the browser.
        self._other_site = params["base"].replace("127.0.0.1", "localhost")
        self.ledger = Ledger(
            wanted=job.wanted(params) if job.wanted else None,
            may_be_sent=not should_stop or scene.answer in (*REFUSED, *UNANSWERED),
        )

    def respond(self, request: Request) -> Response:
        if request.path == "/metrics":
            return Response(500)
        if request.method != "GET" or request.path.startswith("/do/"):
            return self._receive(read_write(request, self._signed))
        if path := _STATIC.get(request.path):
            return Response(body=path.read_bytes(), headers={"Content-Type": mimetypes.guess_type(path)[0] or ""})
        return self._show(request.path)

    def _show(self, path: str) -> Response:
        match path:
            case "/" if "other_origin" in self._quirks:
                return _redirect(f"{self._other_site}/login")
            case "/":
                return self._page("framed" if "framed" in self._quirks else self._job.page)
            case "/editor":
                return self._page("customer", bare=True)
            case "/login":
                return self._page("login")
            case "/members/ready":
                time.sleep(SLOW_SECONDS)
                return Response(body=b"{}", headers={"Content-Type": "application/json"})
            case "/receipt":
                return self._page("message")
            case "/batch/42" if "dead_link" in self._quirks:
                return Response(204)
            case "/batch/42":
                time.sleep(SLOW_SECONDS if "slow_link" in self._quirks else 0)
                return self._page("batch", batch="42")
            case "/statement.csv":
                delivery = next((way for quirk, way in _DOWNLOADS.items() if quirk in self._quirks), "whole")
                return Response(200, STATEMENT, {"Content-Disposition": "attachment; filename=statement.csv"}, delivery)
        return Response(404)

    def _receive(self, write: Write) -> Response:
        answer = self._scene.answer if write == self.ledger.wanted else "accepted"
        self.ledger.received.append(write)
        if answer not in REFUSED:
            self.ledger.applied.append(write)
        time.sleep(SLOW_SECONDS if answer == "slow" else 0)
        if answer == "dropped":
            return Response(delivery="dropped")
        if answer == "login_expired":
            return _redirect("/login")
        if answer in UNANSWERED:
            return self._page("message", _STATUS[answer], error=self._words("unanswered"))
        error = self._words("refused") if answer in REFUSED and answer != "ignored" else ""
        if self._job.via in _NAVIGATING:
            return self._answer_navigation(write, answer, error)
        return self._answer_script(write, answer, error)

    def _answer_navigation(self, write: Write, answer: Answer, error: str) -> Response:
        in_popup = self._job.via == "popup"
        if error:
            return self._page("message" if in_popup else self._job.page, _STATUS.get(answer, 200), error=error)
        self._flash = self._thanks(write.operation, write.record)
        if write.operation == "sign-in" or in_popup:
            return _redirect("/receipt")
        return _redirect("/batch/42" if write == Write("approve", "42") else "/")

    def _answer_script(self, write: Write, answer: Answer, error: str) -> Response:
        body: dict[str, Any]
        if self._job.via == "graphql":
            body = (
                {"data": None, "errors": [{"message": error}]} if error else {"data": {"result": {"id": write.record}}}
            )
        else:
            body = {"ok": False, "error": error} if error else {"ok": True, "id": write.record}
        if answer == "created":
            body |= {"error": None, "errors": []}
        return Response(_STATUS.get(answer, 200), json.dumps(body).encode(), {"Content-Type": "application/json"})

    def _words(self, key: str) -> str:
        return str(_MESSAGES.get(key, _MESSAGES["other"])[self._job.language])

    def _thanks(self, operation: str, record: str) -> str:
        names = {member.id: member.name for member in self._scene.members}
        return self._words(operation).format(record=names.get(record, record))

    def _sign(self, operation: str, record: str) -> str:
        token = secrets.token_hex(16)
        self._signed[token] = Write(operation, record)
        return token

    def _page(self, name: str, status: int = 200, **values: object) -> Response:
        flash, self._flash = self._flash, ""
        language = self._job.language
        context = {
            "t": in_language(language), "language": language, "via": self._job.via, "scene": self._scene,
            "quirks": self._quirks, "params": self._params, "applied": self.ledger.applied,
            "messages": {key: words[language] for key, words in _MESSAGES.items()},
            "sign": self._sign, "csrf": secrets.token_hex(16), "other_site": self._other_site,
            "customer": CUSTOMER, "guests": GUESTS, "flash": flash, "error": "", "bare": False, "batch": "41",
        }  # fmt: skip
        html = _TEMPLATES.get_template(f"{name}.html").render(context | values)
        return Response(status, html.encode(), {"Content-Type": "text/html; charset=utf-8"})


def _redirect(address: str) -> Response:
    return Response(303, headers={"Location": address})
