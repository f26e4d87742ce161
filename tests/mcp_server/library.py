"""A lending library to be worked by an agent, and the official client that stands in for the agent."""

import json
import os
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from benchmark.serving import Server

PASSWORD = "c0rrect h0rse"
BOOKS = {"4101": "Winter Tides", "4102": "The Salt Road", "4103": "Paper Moons"}


def pages(site):
    rows = "".join(
        f"""<tr><td><a href="/books/{number}">{title}</a></td><td><form method="post" action="/{site.deed}">
        <input type="hidden" name="book" value="{number}"><button>Lend {title}</button></form></td></tr>"""
        for number, title in BOOKS.items()
    )
    return {
        "/": f"<h1>Books</h1><table><tr><th>Title</th><th></th></tr>{rows}</table>",
        "/login": """<h1>Staff</h1><form method="post" action="/session">
            <label>Password <input type="password" name="password"></label><button>Log in</button></form>""",
        "/thanks": f"<h1>Thank you</h1><p>We have: {' '.join(site.writes[-1][1].values()) if site.writes else ''}</p>",
        "/desk": """<h1>Desk</h1><label>Cover <input type="file"></label><a href="/stock.csv">Stock</a>
            <label><input type="checkbox" checked> Open</label>
            <label>Branch <select><option>North</option><option>South</option></select></label>""",
        "/links": f"""<h1>Elsewhere</h1><a href="{site.other}/">Plain</a> <a href="/away">Redirected</a>
            <a href="{site.other}/" target="_blank">New tab</a><iframe src="{site.other}/"></iframe>
            <form method="post" action="{site.other}/loans"><button>Send</button></form>""",
        **{
            f"/books/{number}": f"""<h1>{title}</h1><form method="post" action="/books/{number}/notes">
                <label>{site.note_label} <input name="note"></label><button>Save</button></form>"""
            for number, title in BOOKS.items()
        },
    }


@contextmanager
def serve_library(other=""):
    """`other` is the address that its links lead away to. `deed` is where the rows' forms are sent."""
    site = SimpleNamespace(requests=[], writes=[], other=other, deed="loans", note_label="Note")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = urlsplit(self.path).path
            site.requests.append(path)
            if path == "/away":
                self.answer(302, "", {"Location": f"{other}/"})
            elif path == "/stock.csv":
                self.answer(200, "title\n", {"Content-Disposition": "attachment; filename=stock.csv"})
            else:
                self.answer(200 if path in pages(site) else 404, f"<!doctype html>{pages(site).get(path)}", {})

        def do_POST(self):
            site.requests.append(self.path)
            site.writes.append(
                (self.path, dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())))
            )
            self.answer(303, "", {"Location": "/thanks"})

        def answer(self, status, text, headers):
            self.send_response(status)
            for name, value in {"Content-Type": "text/html", "Content-Length": len(text), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    server = Server(Handler)
    site.url = server.url
    try:
        yield site
    finally:
        server.close()


@contextmanager
def connect(folder, *flags):
    """Gives an object with one method for each tool. `said` holds the text of every answer."""
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "anchor", "mcp", "--timeout=3", *flags],
        env={**os.environ, "ANCHOR_SECRET_PASSWORD": PASSWORD},
        cwd=folder,
    )
    # On a thread of its own, since Playwright's fixtures may have an event loop on this one.
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(command)) as client:
        agent = SimpleNamespace(folder=folder, said=[], tools=portal.call(client.list_tools).tools)

        def call(tool, /, **arguments):
            reply = portal.call(client.call_tool, tool, arguments)
            agent.said.append(reply.content[0].text)
            answer = json.loads(agent.said[-1])
            assert reply.is_error == bool(answer.get("error"))
            return answer

        agent.call = call
        agent.look = lambda url=None, **more: call("look", url=url, **more)
        agent.do = lambda action, target=None, value=None, **more: call(
            "do", action=action, target=target, value=value, **more
        )
        agent.save = lambda path, **more: call("save", path=path, **more)
        agent.run = lambda path, **params: call("run", path=path, params=params)
        yield agent
