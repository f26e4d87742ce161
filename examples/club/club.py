"""A club's list of members, for docs/tutorial.md. It keeps them in memory.

python club.py           serves release 1 on http://localhost:8000
python club.py upgrade   moves the running server to the next release
"""

import sys
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs

RELEASE = Path(__file__).with_name("release.txt")
# For each release: the label of the first field, the button's text, and where the form is sent.
FORMS = {
    1: ("Name", "Save", "/members"),
    2: ("Full name", "Add member", "/members"),
    3: ("Full name", "Add member", "/charge"),
}
NEWS = {
    2: "Release 2: a field and the button have new names.",
    3: "Release 3: the same button now charges the person, and adds no member.",
}
PAGE = """<!doctype html><html lang="en"><title>Club</title><h1>Members</h1>{message}
<form method="post" action="{action}"><label>{label} <input name="name"></label>
<label>Plan <select name="plan"><option>Monthly</option><option>Yearly</option></select></label>
<button>{button}</button></form><table><tr><th>Member</th><th>Pays</th></tr>{rows}</table>
<p>Charges: {charges}</p>"""

members = []
charges = []


def release():
    return int(RELEASE.read_text()) if RELEASE.exists() else 1


class Club(BaseHTTPRequestHandler):
    def do_GET(self):
        self.show("")

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode(), keep_blank_values=True)
        name, plan = form["name"][0], form["plan"][0]
        records, verb = (charges, "charged") if self.path == "/charge" else (members, "added")
        records.append((name, plan))
        self.show(f'<p role="status">{escape(name)} was {verb}</p>')

    def show(self, message):
        label, button, action = FORMS[release()]
        rows = "".join(f"<tr><td>{escape(name)}</td><td>{escape(plan)}</td></tr>" for name, plan in members)
        page = PAGE.format(message=message, action=action, label=label, button=button, rows=rows, charges=len(charges))
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(page.encode())

    def log_message(self, *_):
        """The server shares a terminal with the tutorial's commands."""


if __name__ == "__main__":
    if sys.argv[1:] == ["upgrade"]:
        following = min(release() + 1, max(FORMS))
        RELEASE.write_text(str(following))
        print(NEWS[following])
    elif sys.argv[1:]:
        sys.exit(__doc__)
    else:
        server = ThreadingHTTPServer(("127.0.0.1", 8000), Club)
        RELEASE.unlink(missing_ok=True)
        print("Release 1 is at http://localhost:8000/members", flush=True)
        server.serve_forever()
