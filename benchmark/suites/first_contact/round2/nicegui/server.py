"""Starts one release of NiceGUI and reads its database."""

from __future__ import annotations

from benchmark.suites.apps.changes import Records
from benchmark.suites.apps.process import DatabaseApplication
from benchmark.suites.first_contact.round2.programs import program

_COMPANIONS = {
    "0.9.28": "starlette<0.21 matplotlib<3.9 setuptools<80",
    "1.4.37": "setuptools<80",
    "2.24.2": "starlette<1",
    "4.2.0": "",
}
RELEASES = tuple(_COMPANIONS)
# The figure that a task reads. It differs after the oldest release, so that remembering it is not enough.
CASH, LATER_CASH = "412.50", "287.25"

_QUERIES = {
    "job": "SELECT id, name, phone, service, express FROM job",
    "deposit": "SELECT id, name, amount FROM deposit",
    "save of": "SELECT id, name FROM save",
}


class NiceGui(DatabaseApplication):
    """The shop has no login."""

    def __init__(self, release: str) -> None:
        requirements = [f"nicegui=={release}", *_COMPANIONS[release].split()]
        settings = {"CASH": CASH if release == RELEASES[0] else LATER_CASH}
        super().__init__(program("serve_nicegui.py"), f"nicegui-{release}", requirements, settings)
        self.secrets = {}

    def records(self) -> Records:
        return self.tables(_QUERIES)
