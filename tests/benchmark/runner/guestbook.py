"""A small suite for the runner's tests: sign a guest book whose entries the server keeps."""

from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs

import anchor
from benchmark.serving import Server
from benchmark.suite import Case

FORM = """<!doctype html><title>Guest book</title><h1>Guests</h1>
<form method=post><label>Name <input id={0}name name=name></label><button id={0}sign>Sign</button></form>"""
LEVELS = {"L0": FORM.format(""), "L1": FORM.format("x-")}
NAMES = {"ada": "en", "rui": "pt", "kim": "en"}


class Guestbook:
    name = "guestbook"
    executors = ("script", "locator")

    def __init__(self):
        self.server = None
        self.entries = []

    def cases(self):
        return [Case(task, level, language) for level in LEVELS for task, language in NAMES.items()]

    def original(self, case):
        return Case(case.task, "L0", case.language)

    def prepare(self, case):
        if case.task == "kim":
            raise OSError("the guest book has no page for kim")
        self.server = self.server or Server(handler_for(self.entries))
        self.entries.clear()
        return anchor.Task(
            id=case.task,
            request=f"Sign as {case.task}",
            url=f"{self.server.url}/{case.level}",
            language=case.language,
            checks=[anchor.Check(lambda: self.entries == [case.task], "signed once")],
            allowed=["input", "button"],
            plan=[["fill", "Name", "{who}"], ["click", "Sign", None]],
            script=[["fill", "#name", "{who}"], ["click", "#sign", None], ["expect_text", "body", "Thanks"]],
            params={"who": case.task},
        )

    def close(self):
        if self.server:
            self.server.close()


def handler_for(entries):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(LEVELS.get(self.path[1:], ""))

        def do_POST(self):
            entries.extend(parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode()).get("name", []))
            self.answer("Thanks")

        def answer(self, html):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(html.encode())

        def log_message(self, *args):
            pass

    return Handler


def create(seed):
    return Guestbook()
