"""The club's records, in memory."""

from __future__ import annotations

import threading
from copy import deepcopy
from itertools import count
from typing import Any

from benchmark.suites.apps.changes import Records

Row = dict[str, Any]

_MEMBER_FIELDS = ("name", "email", "plan", "newsletter", "paid", "due")
_MEMBERS = (
    ("Ana Lima", "ana@example.test", "Standard", True, 180, 45),
    ("Ana Lima Costa", "costa@example.test", "Family", False, 320, 110),
    ("Ben Okafor", "ben@example.test", "Student", False, 90, 28),
    ("Ben Okafor Jr", "junior@example.test", "Student", True, 60, 15),
    ("Chen Wei", "chen@example.test", "Standard Plus", True, 260, 72),
    ("Dara Singh", "dara@example.test", "Standard", False, 150, 0),
    ("Dara Singhal", "singhal@example.test", "Family", True, 400, 36),
)
# What a request may set, and what the other fields of a new record are.
_WRITABLE = {"members": ("name", "email", "plan", "newsletter"), "invoices": ("name", "amount")}
_DEFAULTS: dict[str, Row] = {"members": {"paid": 0, "due": 0}, "invoices": {}}


class Store:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.reset()

    def reset(self) -> None:
        members = {key: dict(zip(_MEMBER_FIELDS, row, strict=True)) for key, row in enumerate(_MEMBERS, 1)}
        with self._lock:
            self._tables: dict[str, dict[Any, Row]] = {
                "members": members,
                "invoices": {1: {"name": "Chen Wei", "amount": 72}},
            }
            # Shows a save that was repeated, or that changed nothing.
            self._saves: list[Row] = []
            self._keys = count(len(members) + 1)

    def records(self) -> Records:
        with self._lock:
            tables = {resource.removesuffix("s"): rows for resource, rows in self._tables.items()}
            return deepcopy({**tables, "save of": dict(enumerate(self._saves))})

    def answer(self, method: str, resource: str, key: int | None, sent: Row) -> Row | list[Row]:
        """Carry out one call of the API. An unknown resource or key raises KeyError."""
        with self._lock:
            rows = self._tables[resource]
            fields = {field: sent.get(field) for field in _WRITABLE[resource]}
            if method == "GET" and key is None:
                return [{"id": each, **row} for each, row in rows.items()]
            if method == "POST":
                key = next(self._keys)
                rows[key] = {**_DEFAULTS[resource], **fields}
            elif method == "PUT":
                self._saves.append({"name": rows[key]["name"]})
                rows[key].update(fields)
            return {"id": key, **(rows.pop(key) if method == "DELETE" else rows[key])}
