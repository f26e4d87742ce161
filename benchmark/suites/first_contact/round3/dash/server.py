"""Starts the stock room on one release of Dash and reads its database."""

from __future__ import annotations

from benchmark.suites.apps.changes import Records
from benchmark.suites.first_contact.round3.programs import Program

_COMPANIONS = {
    "1.21.0": "flask<2.1 werkzeug<2.1 jinja2<3.1 flask-compress<1.14 plotly<6 setuptools<80",
    "2.18.2": "plotly<6 setuptools<80",
    "3.4.0": "plotly<7",
    "4.5.2": "plotly<7",
}
RELEASES = tuple(_COMPANIONS)

_QUERIES = {
    "product": "SELECT id, name, category, printf('%.2f', price) AS price, fragile FROM product",
    "order of": "SELECT id, customer AS name, status FROM orders",
    "declaration for": "SELECT id, category AS name, printf('%.2f', amount) AS amount FROM declaration",
    "save of": "SELECT id, name FROM save",
}


class Dash(Program):
    def __init__(self, release: str) -> None:
        super().__init__("serve_dash.py", f"dash-{release}", [f"dash=={release}", *_COMPANIONS[release].split()])
        self.secrets = {}

    def records(self) -> Records:
        return self.tables(_QUERIES)
