"""The records of the purchasing office, in memory."""

from __future__ import annotations

import threading
from copy import deepcopy

Row = dict[str, object]

_SUPPLIERS = (
    ("Atlas Paper", "orders@atlas.example.test", "Stationery", 30),
    ("Atlas Paper Mills", "sales@mills.example.test", "Packaging", 45),
    ("Brightwell", "hello@brightwell.example.test", "Cleaning", 14),
    ("Corvo Freight", "desk@corvo.example.test", "Transport", 30),
    ("Corvo Freight North", "north@corvo.example.test", "Transport", 60),
    ("Delta Crates", "info@delta.example.test", "Packaging materials", 30),
)
_REQUESTS = (
    ("Desk lamps", "Nadia Rahman", "240.00"),
    ("Office chairs", "Tom Weller", "1180.00"),
    ("Office chairs, annex", "Tom Weller", "590.00"),
    ("Printer toner", "Yuki Mori", "156.40"),
    ("Printer toner XL", "Nadia Rahman", "212.80"),
)


class Store:
    def __init__(self, unspent: str) -> None:
        self.budget = {"allocated": "9000.00", "spent": f"{9000 - float(unspent):.2f}", "unspent": unspent}
        self._lock = threading.Lock()
        self.reset()

    def reset(self) -> None:
        first: dict[str, list[Row]] = {
            "suppliers": [
                {"name": name, "email": email, "category": category, "terms": terms, "preferred": False}
                for name, email, category, terms in _SUPPLIERS
            ],
            "requests": [
                {"name": name, "requester": requester, "amount": amount, "status": "Pending"}
                for name, requester, amount in _REQUESTS
            ],
            "transfers": [{"name": "Trade fair stand", "amount": "400.00"}],
            # Shows a save that was repeated, or that changed nothing.
            "saves": [],
        }
        with self._lock:
            self._tables = {kind: dict(enumerate(rows, 1)) for kind, rows in first.items()}

    def rows(self, kind: str) -> dict[int, Row]:
        with self._lock:
            return deepcopy(self._tables[kind])

    def save(self, kind: str, key: int | None, fields: Row) -> Row:
        """Add a row, or change the one with this key. An unknown kind or key raises `KeyError`."""
        with self._lock:
            table, saves = self._tables[kind], self._tables["saves"]
            row = {**({} if key is None else table[key]), **fields}
            saves[len(saves) + 1] = {"name": row["name"]}
            table[key or len(table) + 1] = row
            return row
