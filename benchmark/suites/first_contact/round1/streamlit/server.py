"""Starts the expenses application on one release of Streamlit, and reads its database."""

from __future__ import annotations

from benchmark.suites.apps.changes import Records
from benchmark.suites.first_contact.round1.process import OpenApplication

_COMPANIONS = {
    "1.12.2": "altair<5 numpy<2 pyarrow<15 pandas<2 setuptools<80",
    "1.28.2": "numpy<2 pyarrow<15 pandas<2.2",
    "1.45.1": "",
    "1.69.0": "",
}
RELEASES = tuple(_COMPANIONS)
_QUERIES = {
    "claim": "SELECT id, name, employee, amount, receipt, status FROM claim",
    "payout to": "SELECT id, employee AS name, amount FROM payout",
    "save of": "SELECT id, name FROM save",
}


class Streamlit(OpenApplication):
    def __init__(self, release: str) -> None:
        requirements = [f"streamlit=={release}", *_COMPANIONS[release].split()]
        super().__init__("serve_streamlit.py", f"streamlit-{release}", requirements)

    def records(self) -> Records:
        return self.tables(_QUERIES)
