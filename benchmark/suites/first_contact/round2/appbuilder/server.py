"""Starts one release of Flask-AppBuilder and reads its database."""

from __future__ import annotations

from benchmark.suites.apps.changes import Records
from benchmark.suites.apps.process import DatabaseApplication
from benchmark.suites.first_contact.round2.programs import program

_OLD_FLASK = "flask<2 werkzeug<1 jinja2<3 markupsafe<2.1 wtforms<2.3 sqlalchemy<1.4 flask-sqlalchemy<2.5 flask-wtf<1"
_COMPANIONS = {
    "2.3.4": f"{_OLD_FLASK} sqlalchemy-utils<0.37 marshmallow-sqlalchemy<0.24 setuptools<80",
    "3.4.5": f"{_OLD_FLASK} sqlalchemy-utils<0.39 setuptools<80",
    "4.8.1": "flask<3 werkzeug<3 wtforms<3.2 marshmallow<4 setuptools<80",
    "5.3.1": "flask<4 wtforms<4 sqlalchemy<3 flask-sqlalchemy<4",
}
RELEASES = tuple(_COMPANIONS)
# The figure that a task reads. It differs after the oldest release, so that remembering it is not enough.
PROJECTOR_PRICE, LATER_PROJECTOR_PRICE = "870", "935"

_QUERIES = {
    "asset": """
        SELECT asset.id, asset.name, serial_number, purchase_price, insured, notes, office.name AS office
        FROM asset LEFT JOIN office ON office.id = office_id""",
    "office": "SELECT id, name, city FROM office",
    "claim": "SELECT id, name, amount FROM claim",
    "save of": "SELECT id, name FROM save",
}


class AppBuilder(DatabaseApplication):
    username = "manager"

    def __init__(self, release: str) -> None:
        requirements = [f"flask-appbuilder=={release}", *_COMPANIONS[release].split()]
        price = PROJECTOR_PRICE if release == RELEASES[0] else LATER_PROJECTOR_PRICE
        settings = {"USERNAME": self.username, "PROJECTOR_PRICE": price}
        super().__init__(program("serve_appbuilder.py"), f"flask-appbuilder-{release}", requirements, settings)

    def records(self) -> Records:
        return self.tables(_QUERIES)
