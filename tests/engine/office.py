"""A loopback site that a test writes page by page, and the automation that is run on it."""

import json
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import tomli_w
from attrs import field, frozen

import anchor

LAYOUT = Path(__file__).with_name("layout.html").read_text(encoding="utf-8")
NAME = "<label>Name <input id=name></label>"


@frozen
class Response:
    body: str = ""
    status: int = 200
    headers: dict = field(factory=dict)


@frozen
class Request:
    method: str
    path: str
    body: str
    cookie: str


DROP = object()
"""An answer: close the connection without a word."""
HANG = object()
"""An answer: say nothing until the test ends."""


def data(value, status=200):
    return Response(json.dumps(value), status, {"Content-Type": "application/json"})


def html(body, status=200):
    return Response(LAYOUT + body, status, {"Content-Type": "text/html; charset=utf-8"})


def redirect(path, status=303, **headers):
    return Response("", status, {"Location": path, **headers})


class Site:
    """`pages` answers reads and `answers` answers writes, by path: a response, markup, or a function of the request."""

    def __init__(self, prefix=""):
        self.pages = {"/done": "<p class=success>Saved</p>"}
        self.answers = {}
        self.writes = []
        self.prefix = prefix
        self.was_written_to = threading.Event()
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.base = f"http://127.0.0.1:{self._server.server_port}{prefix}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def paths(self):
        return [write.path for write in self.writes]

    def answer(self, request, *, is_form):
        path = urlsplit(request.path).path
        if request.method == "GET":
            found = self.pages.get(path, html("Not found", 404))
        else:
            self.writes.append(request)
            self.was_written_to.set()
            found = self.answers.get(path, redirect(f"{self.prefix}/done") if is_form else data({"ok": True}))
        found = found(request) if callable(found) else found
        return html(found) if isinstance(found, str) else found


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        request = Request(self.command, self.path.removeprefix(site.prefix), body, self.headers.get("Cookie", ""))
        response = site.answer(request, is_form=self.headers.get("Sec-Fetch-Mode") == "navigate")
        if response is HANG:
            site.closing.wait()
        if response in (HANG, DROP):
            return
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in {"Content-Length": len(response.body.encode()), **response.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(response.body.encode())

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_):
        pass


def button(label, path, name="typed()"):
    return f"<button onclick=\"send('{path}', {{name: {name}}})\">{label}</button>"


def step(action, target=None, value=None, **rest):
    return {key: each for key, each in dict(action=action, target=target, value=value, **rest).items() if each}


def click(target, **rest):
    return step("click", target, **rest)


def fill(target, value, **rest):
    return step("fill", target, value, **rest)


def write_automation(path, steps, **top):
    path.write_text(tomli_w.dumps({"format": 1, "url": "{base}/", **top, "steps": list(steps)}), encoding="utf-8")
    return path


class Office(Site):
    """A site with one automation, whose first page is `/`."""

    def __init__(self, folder, page=None):
        super().__init__()
        self.page = page
        self.file = folder / "task.toml"
        self.lock = folder / "task.lock.json"

    def task(self, *steps, **top):
        write_automation(self.file, steps, **top)

    def run(self, markup=None, params=None, **options):
        if markup is not None:
            self.pages["/"] = markup
        self.writes.clear()
        return anchor.run(self.file, page=self.page, params={"base": self.base, **(params or {})}, **options)

    def learn(self, markup, *steps, params=None, **top):
        self.task(*steps, **top)
        result = self.run(markup, params)
        assert result.status == "done", result.error
        return result

    def command(self, *arguments):
        """The command line of a run in a process and a browser of its own."""
        main = "import sys; from anchor.cli import main; sys.exit(main())"
        return [sys.executable, "-c", main, "run", str(self.file), "--param", f"base={self.base}", "--json", *arguments]


def outcome(result):
    return result.status, result.code


def states(result):
    return [write.state for write in result.writes]


DONE = ("done", None)
BLOCKED = ("failed", "write_blocked")
REFUSED = ("failed", "write_failed")
UNANSWERED = ("unknown", "write_unanswered")
