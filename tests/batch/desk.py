"""A small members' desk on loopback, whose list of posts is the judge of a batch."""

import csv
import threading
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl, urlsplit

from benchmark.serving import Server

HERE = Path(__file__).parent
PASSWORD = "c0rrect h&rse"


class Desk:
    def __init__(self):
        self.posts = []
        """Every member that was submitted, accepted or not."""
        self.members = []
        self.logins = 0
        self.needs_login = False
        self.save_label = "Save"
        self.save_path = "/members"
        self.refused = set()
        self.held = set()
        """Names that are saved, but whose answer waits for `release`."""
        self.holding = threading.Event()
        self.release = threading.Event()
        self.url = None

    def names(self):
        return [post["name"] for post in self.posts]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        desk, address = self.server.desk, urlsplit(self.path)
        if address.path == "/login":
            return self.page("login.html")
        if desk.needs_login and "session=1" not in self.headers.get("Cookie", ""):
            return self.redirect("/login")
        notice = ""
        if number := dict(parse_qsl(address.query)).get("added"):
            name = escape(desk.members[int(number) - 1]["name"])
            notice = f'<p role="status">{name} was added</p><label>Number <input readonly value="{number}"></label>'
        return self.form(notice)

    def do_POST(self):
        desk = self.server.desk
        fields = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode(), keep_blank_values=True))
        if self.path == "/login":
            desk.logins += 1
            return self.redirect("/members", "session=1" if fields["password"] == PASSWORD else "session=0")
        desk.posts.append(fields)
        if fields["name"] in desk.refused:
            return self.form('<p role="alert">That name is not allowed</p>', 422)
        desk.members.append(fields)
        number = desk.members.index(fields) + 1
        if fields["name"] in desk.held:
            desk.holding.set()
            desk.release.wait(120)
        return self.redirect(f"/members?added={number}")

    def form(self, notice, status=200):
        desk = self.server.desk
        rows = "".join(
            f"<tr><td>{escape(one['name'])}</td><td>{escape(one['zip'])}</td></tr>" for one in desk.members[-5:]
        )
        self.page("members.html", status, notice=notice, save=desk.save_label, path=desk.save_path, rows=rows)

    def page(self, name, status=200, **values):
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(Template((HERE / name).read_text()).substitute(values).encode())

    def redirect(self, path, cookie=None):
        self.send_response(303)
        self.send_header("Location", path)
        if cookie:
            self.send_header("Set-Cookie", cookie)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def open_desk():
    server = Server(_Handler)
    server.desk = desk = Desk()
    desk.url = server.url
    try:
        yield desk
    finally:
        desk.release.set()
        server.close()


def copy_automations(folder, *, login=False):
    """Put add-member.toml and login.toml in `folder`, and give the path of the first."""
    (folder / "login.toml").write_text((HERE / "login.toml").read_text())
    path = folder / "add-member.toml"
    path.write_text(('setup = "login.toml"\n' if login else "") + (HERE / path.name).read_text())
    return path


def write_rows(path, *names):
    path.write_text("name,zip\n" + "".join(f"{name},{ord(name[0]):05}\n" for name in names), encoding="utf-8")
    return path


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def statuses(path):
    return {row["name"]: row["status"] for row in read_rows(path)}
