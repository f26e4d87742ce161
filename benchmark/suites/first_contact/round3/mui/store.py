"""The records behind the back office."""

from __future__ import annotations

from typing import Any

Tables = dict[str, dict[int, dict[str, Any]]]

_CLIENTS = (
    ("Alder Foods", "office@alderfoods.test", "Portugal", "Basic"),
    ("Alder Freight", "desk@alderfreight.test", "Ireland", "Team"),
    ("Birch Labs East", "east@birch.test", "Poland", "Basic"),
    ("Birch Labs", "hello@birch.test", "Poland", "Team Plus"),
    ("Cedar Works", "post@cedar.test", "India", "Team"),
    ("Cedar Works North", "north@cedar.test", "Iceland", "Basic"),
)
_INVOICES = (
    ("INV-104", "Alder Foods", "310.00", "Paid"),
    ("INV-105-B", "Birch Labs East", "74.20", "Open"),
    ("INV-105", "Birch Labs", "486.40", "Open"),
    ("INV-106", "Cedar Works", "129.95", "Open"),
    ("INV-107", "Alder Freight", "58.50", "Paid"),
)
_TAKINGS = (("Harbour", "412.60", "980.15"), ("Harbour West", "96.30", "240.00"), ("Station", "265.85", "733.40"))


def first_state() -> Tables:
    return {
        "clients": _table(_CLIENTS, "name", "email", "country", "plan", reminders=False),
        "invoices": _table(_INVOICES, "name", "client", "amount", "status"),
        "branches": _table(_TAKINGS, "name", "cash", "card"),
        "deposits": {},
        # Shows a save that was repeated, or that changed nothing.
        "saves": {},
    }


def _table(rows: tuple[tuple[str, ...], ...], *fields: str, **same: object) -> dict[int, dict[str, Any]]:
    return {key: dict(zip(fields, row, strict=True), **same) for key, row in enumerate(rows, 1)}
