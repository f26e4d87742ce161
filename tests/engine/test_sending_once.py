"""A step's write leaves through Playwright's client. The server and the page must not be able to tell."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import anchor
from tests.engine.office import click, write_automation

PAGES = {
    "form": "<form method=post action=/notes><input type=hidden name=note value=é><button>Save</button></form>",
    "fetch": """<button onclick="fetch('/notes', {method: 'POST', body: 'é'}).then((answer) => answer.text())
        .then((text) => document.body.innerHTML = text)">Save</button>""",
}
PAGES["no referrer"] = "<meta name=referrer content=no-referrer>" + PAGES["form"]
COMPARED = ("Cookie", "Origin", "Referer", "User-Agent", "Content-Type", "Sec-Fetch-Site", "Sec-Fetch-Mode", "X-Team")


class KeptAlive(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.answer(f"<meta charset=utf-8>{self.server.page}", "seat=12; HttpOnly; SameSite=Strict")

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.posts.append((body, {name: self.headers[name] for name in COMPARED}))
        if self.server.hangs_up:
            self.close_connection = True
        else:
            self.answer("<p role=status>Saved</p>", "receipt=7")

    def answer(self, text, cookie):
        self.send_response(200)
        for header in (("Content-Type", "text/html"), ("Content-Length", len(text.encode())), ("Set-Cookie", cookie)):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(params=PAGES)
def server(request):
    with ThreadingHTTPServer(("127.0.0.1", 0), KeptAlive) as server:
        server.page, server.posts, server.hangs_up = PAGES[request.param], [], False
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def save(server, page, folder):
    task = write_automation(folder / "task.toml", [click("Save")])
    return anchor.run(task, page=page, params={"base": f"http://127.0.0.1:{server.server_port}"}, frozen=True)


def test_it_is_the_request_that_the_browser_would_send_and_is_sent_once(server, page, tmp_path, monkeypatch):
    page.set_extra_http_headers({"X-Team": "north"})
    assert save(server, page, tmp_path)
    assert {cookie["name"] for cookie in page.context.cookies()} == {"seat", "receipt"}

    page.context.clear_cookies()
    with monkeypatch.context() as patch:
        patch.setenv("ANCHOR_WRITES_FROM_BROWSER", "1")
        assert save(server, page, tmp_path)
    assert server.posts[0] == server.posts[1]

    server.hangs_up = True
    result = save(server, page, tmp_path)
    assert (result.status, result.stored, len(server.posts)) == ("unknown", "maybe", 3)
