"""Starts one release of Flask-Admin and reads its database."""

from __future__ import annotations

from benchmark.suites.apps.changes import Records
from benchmark.suites.apps.process import DatabaseApplication

RELEASES = ("1.5.8-bootstrap2", "1.5.8-bootstrap3", "1.6.1-bootstrap3", "1.6.1-bootstrap4", "2.2.1-bootstrap4")

_COMPANIONS = {
    "1.5.8": "flask<2.1 werkzeug<2.1 jinja2<3.1 wtforms<3 sqlalchemy<1.4 flask-sqlalchemy<3 setuptools<80",
    "1.6.1": "flask<3.1 wtforms<3.2 sqlalchemy<2 flask-sqlalchemy<3.1 setuptools<80",
    "2.2.1": "flask<4 wtforms<4 sqlalchemy<3 flask-sqlalchemy<4",
}
_QUERIES = {
    "customer": """
        SELECT customer.id, customer.name, email, city, newsletter, company.name AS company
        FROM customer LEFT JOIN company ON company.id = company_id""",
    "company": "SELECT id, name FROM company",
    "save of": "SELECT id, name FROM save",
}


class FlaskAdmin(DatabaseApplication):
    """The admin is at `url + "/admin/"`. Flask-Admin has no login of its own."""

    def __init__(self, release: str) -> None:
        version, _, bootstrap = release.partition("-bootstrap")
        requirements = [f"flask-admin=={version}", *_COMPANIONS[version].split()]
        super().__init__("serve_flask.py", f"flask-admin-{version}", requirements, {"BOOTSTRAP": bootstrap})
        self.secrets = {}

    def records(self) -> Records:
        return self.tables(_QUERIES)
