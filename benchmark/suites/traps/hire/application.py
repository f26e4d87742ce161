"""The hire shop's server: one job in one scene."""

from __future__ import annotations

import itertools
import json
import mimetypes
import time
from collections.abc import Iterator, Mapping

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from benchmark.suite import PAGES
from benchmark.suites.traps.application import Response
from benchmark.suites.traps.hire.jobs import registered
from benchmark.suites.traps.hire.records import BORROWER, DUE, GUARANTOR, KITS, LOANS, SUPPLIER_HIRES
from benchmark.suites.traps.hire.wire import read_message, read_request, resource_of
from benchmark.suites.traps.ledger import Ledger
from benchmark.suites.traps.model import REFUSED, UNANSWERED, Answer, Job, Scene, Write, in_language
from benchmark.suites.traps.wire import Request

# Long enough that a run which does not wait goes wrong.
LATE_SECONDS = 1.5

_TEMPLATES = Environment(
    loader=FileSystemLoader(PAGES / "traps/hire"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_STATIC = {
    f"static/{path.name}": path for path in (*(PAGES / "traps/hire/static").iterdir(), PAGES / "recovery/product.css")
}
_HTML = {"Content-Type": "text/html; charset=utf-8"}
_START = {
    "catalogue": "/catalogue",
    "borrower": "/borrowers/58",
    "loans": "/loans",
    "kits": "/kits",
    "renewals": "/renewals",
}
# Stored records get other numbers on every run, as they do in a real database.
_NUMBERS = itertools.count(700)


class HireShop:
    def __init__(self, job: Job, scene: Scene, params: Mapping[str, str], *, should_stop: bool) -> None:
        self._job = job
        self._scene = scene
        self._params = params
        self._quirks = {*job.quirks, *scene.quirks}
        self._t = in_language(job.language)
        self._flash: dict[str, str] = {}
        self._has_token = "stale_token" not in self._quirks
        self._polls = itertools.count()
        self._ticket: object = {}
        self.ledger = Ledger(
            wanted=job.wanted(params) if job.wanted else None,
            may_be_sent=not should_stop or scene.answer in (*REFUSED, *UNANSWERED),
        )

    def respond(self, request: Request) -> Response:
        resource = resource_of(request.path)
        if request.method == "GET" and "_event" not in request.query:
            return self._read(resource) if request.path != f"/{resource}" else self._show(resource)
        # These three are sent by POST and change no record.
        match resource:
            case "presence":
                return Response(503) if "failing_poll" in self._quirks and next(self._polls) % 2 else _json({"at": 2})
            case "tools/search":
                return _json({"matches": []})
            case "token":
                self._has_token = self._scene.answer != "login_expired"
                return _json({"expires_in": 600})
        if resource == "loans/query":
            return self._query(request)
        if not self._has_token:
            return _json({}, 401)
        write = read_request(request)
        answer = self._receive(write)
        if answer == "proxy_timeout":
            return Response(524, b"<h1>A timeout occurred</h1>", _HTML)
        if self._job.via in ("form", "hidden"):
            return self._answer_form(write, answer)
        return self._answer_script(write, answer)

    def reply(self, message: str) -> Iterator[str]:
        """Answer a message on the socket."""
        ref, write = read_message(message)
        refused = self._receive(write) in REFUSED
        if "other_news" in self._quirks:
            yield json.dumps({"topic": "repairs", "event": "news", "payload": {"tool": "Hoist", "test": "failed"}})
        response = {"reason": self._refusal(write)} if refused else {"id": next(_NUMBERS)}
        yield json.dumps({"ref": ref, "status": "error" if refused else "ok", "response": response})

    def _show(self, resource: str) -> Response:
        if resource == "static/hire.js" and "late_script" in self._quirks:
            if "lost_script" in self._quirks:
                return Response(404)
            time.sleep(LATE_SECONDS)
        if path := _STATIC.get(resource):
            return Response(body=path.read_bytes(), headers={"Content-Type": mimetypes.guess_type(path)[0] or ""})
        match resource:
            case "" if self._job.page == "overview" or "new_start_page" in self._quirks:
                return self._page("overview")
            case "":
                return _redirect(_START[self._job.page])
            case "catalogue" if "catalogue" not in self._scene.gone:
                return self._page("catalogue", collection="tools")
            case "wishes":
                return self._page("catalogue", collection="wishes")
            case "borrowers/58" if "address_page" in self._quirks:
                return self._page("account", guarantor=GUARANTOR)
            case "borrowers/58":
                return self._page("borrower", number=58)
            case "borrowers/58/address" if "address_page" in self._quirks and "address" not in self._scene.gone:
                return self._page("borrower", number=58)
            case "borrowers/61/address" if "address_page" in self._quirks:
                return self._page("borrower", number=61, borrower=GUARANTOR)
            case "renewals":
                return self._page(resource, due=SUPPLIER_HIRES if "supplier_hires" in self._quirks else DUE)
            case "loans" if "bulk_actions" in self._quirks:
                return self._page("bulk_loans")
            case "loans" | "kits":
                return self._page(resource)
        return Response(404, b"<h1>Not found</h1>", _HTML)

    def _read(self, resource: str) -> Response:
        if "failing_reads" in self._quirks:
            return Response(502)
        if resource == "borrowers/58":
            time.sleep(LATE_SECONDS)
            return _json(BORROWER)
        return _json(self._ticket if resource.startswith("tickets/") else {})

    def _query(self, request: Request) -> Response:
        """List the loans that are due. A query with a `set` clause changes one first."""
        if b'"set"' in request.body:
            self._receive(read_request(request))
        return _json({"rows": self._page("due_rows", due=DUE).body.decode(), "total": len(DUE)})

    def _receive(self, write: Write) -> Answer:
        answer = self._scene.answer if write == self.ledger.wanted else "accepted"
        self.ledger.received.append(write)
        if answer not in REFUSED:
            self.ledger.applied.append(write)
        return answer

    def _answer_form(self, write: Write, answer: Answer) -> Response:
        if answer == "held_for_review":
            return self._page("summary", stored=False, fields=write.fields)
        thanks = registered(self._job.language).format(name=write.fields.get("name"))
        self._flash = {"error": self._refusal(write)} if answer in REFUSED else {"flash": thanks}
        if "receipt_page" in self._quirks:
            return self._page("summary", stored=True, fields=write.fields)
        return _redirect("/wishes" if write.record == "wishes" else "/catalogue")

    def _answer_script(self, write: Write, answer: Answer) -> Response:
        number = None if answer in REFUSED else next(_NUMBERS)
        longer = "longer_answer" in self._quirks
        if answer == "server_error":
            return Response(500)
        if self._job.via == "terse":
            line = f"K|{number}{'|desk-2' if longer else ''}" if number else "Q|0|R6"
            return Response(body=line.encode(), headers={"Content-Type": "text/plain"})
        if self._job.via == "batch":
            result = {"id": number} | ({"errors": [], "failed": 0} if longer else {})
            first = {"result": result} if number else {"error": {"code": -32010, "message": self._refusal(write)}}
            return _json([{"jsonrpc": "2.0", "id": 1, **first}, {"jsonrpc": "2.0", "id": 2, "result": True}])
        body = {"id": number, "note": self._refusal(write) if answer == "error_in_200" else ""}
        if "queued" in self._quirks:
            self._ticket = body
            return _json({"ticket": next(_NUMBERS)}, 202)
        return _json(body)

    def _refusal(self, write: Write) -> str:
        words = self._t("There is no shelf left for {}", "Não sobrou prateleira para {}")
        return words.format(write.fields.get("name"))

    def _page(self, name: str, **values: object) -> Response:
        flash, self._flash = self._flash, {}
        context = {
            "t": self._t, "via": self._job.via, "scene": self._scene, "quirks": self._quirks, "params": self._params,
            "applied": self.ledger.applied, "thanks": registered(self._job.language),
            "loans": LOANS, "kits": KITS, "borrower": BORROWER, "flash": "", "error": "",
        }  # fmt: skip
        html = _TEMPLATES.get_template(f"{name}.html").render(context | flash | values)
        return Response(200, html.encode(), _HTML)


def _json(body: object, status: int = 200) -> Response:
    return Response(status, json.dumps(body).encode(), {"Content-Type": "application/json"})


def _redirect(address: str) -> Response:
    return Response(303, headers={"Location": address})
