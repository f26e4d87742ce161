"""Starts one release of starlette-admin and reads its database."""

from __future__ import annotations

from benchmark.suites.apps.changes import Records
from benchmark.suites.first_contact.round1.process import OpenApplication

_COMPANIONS = {
    "0.8.2": "starlette==0.25.0 sqlalchemy<2 python-multipart==0.0.6",
    "0.12.2": "starlette==0.32.0 sqlalchemy<2.1 python-multipart==0.0.6",
    "0.17.1": "starlette<2 sqlalchemy<2.1",
    "1.0.3": "starlette<2 sqlalchemy<2.1",
}
RELEASES = tuple(_COMPANIONS)
_QUERIES = {
    "product": """
        SELECT product.id, product.name, code, stock, featured, supplier.name AS supplier
        FROM product LEFT JOIN supplier ON supplier.id = supplier_id""",
    "supplier": "SELECT id, name FROM supplier",
    "transfer": "SELECT id, name, quantity FROM transfer",
    "save of": "SELECT id, name FROM save",
}


class StarletteAdmin(OpenApplication):
    """The admin is at `url + "/admin/"`."""

    def __init__(self, release: str) -> None:
        requirements = [f"starlette-admin=={release}", "uvicorn==0.34.0", *_COMPANIONS[release].split()]
        super().__init__("serve_starlette.py", f"starlette-admin-{release}", requirements)

    def records(self) -> Records:
        return self.tables(_QUERIES)
