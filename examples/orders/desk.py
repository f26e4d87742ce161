"""A small order desk to try the example on. It keeps everything in memory. Usage: python desk.py [PORT]"""

import sys
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

customers = ["Quay Bakery", "Mill Cafe Annex"]
orders = []

CUSTOMERS = """<h1>Customers</h1><table>{}</table>
<form method="post" action="/customers"><label>Customer <input name="name"></label> <button>Add customer</button>"""
NEW_ORDER = """<h1>Order for {}</h1><form method="post"><table id="lines"></table>
<button type="button" onclick="lines.append(line.content.cloneNode(true))">Add line</button>
<button>Save order</button></form><template id="line"><tr>
<td><label>Item <input name="item"></label></td><td><label>Quantity <input name="qty"></label></td></tr></template>"""


class Desk(BaseHTTPRequestHandler):
    def do_GET(self):
        kind, _, number = self.path.strip("/").partition("/")
        if kind == "customers":
            page = NEW_ORDER.format(escape(customers[int(number) - 1]))
        elif kind == "orders":
            page = f"<h1>Order {int(number)} was saved</h1><p>{escape(orders[int(number) - 1])}</p>"
        else:
            row = '<tr><td>{}</td><td><a href="/customers/{}">New order</a></td></tr>'
            page = CUSTOMERS.format("".join(row.format(escape(name), at) for at, name in enumerate(customers, 1)))
        self.answer(200, "Content-Type", "text/html; charset=utf-8")
        self.wfile.write(f"<!doctype html><title>Order desk</title>{page}".encode())

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        if self.path == "/customers":
            customers.append(form["name"][0])
            self.answer(303, "Location", f"/customers/{len(customers)}")
        else:
            lines = ", ".join(f"{qty} {item}" for item, qty in zip(form["item"], form["qty"], strict=True))
            orders.append(f"{customers[int(self.path.rpartition('/')[2]) - 1]}: {lines}")
            self.answer(303, "Location", f"/orders/{len(orders)}")

    def answer(self, status, header, value):
        self.send_response(status)
        self.send_header(header, value)
        self.end_headers()


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8000), Desk).serve_forever()
