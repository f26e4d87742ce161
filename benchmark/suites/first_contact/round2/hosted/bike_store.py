"""The records of the bicycle workshop, in SQLite."""

import os
import sqlite3
from contextlib import closing

from shared import hosting

PRICES = {"Brake service": 35, "Full service": 90, "Full service plus": 130, "Puncture repair": 12, "Wheel truing": 25}
_JOBS = (
    ("Ines Duarte", "555-0141", "Full service"),
    ("Ines Duarte Silva", "555-0178", "Brake service"),
    ("Kofi Mensah", "555-0112", "Puncture repair"),
    ("Lena Berg", "555-0190", "Wheel truing"),
    ("Lena Bergman", "555-0163", "Full service plus"),
    ("Omar Aziz", "555-0127", "Brake service"),
)
# AUTOINCREMENT never uses an id twice. `save` shows a save that was repeated, or that changed nothing.
_TABLES = (
    "job (id INTEGER PRIMARY KEY AUTOINCREMENT, name, phone, service, price, express)",
    "deposit (id INTEGER PRIMARY KEY AUTOINCREMENT, name, amount)",
    "save (id INTEGER PRIMARY KEY, name)",
    "takings (name, amount)",
)


def query(sql: str, *values: object) -> list[sqlite3.Row]:
    with closing(sqlite3.connect(hosting.DATABASE, isolation_level=None)) as connection:
        connection.row_factory = sqlite3.Row
        return connection.execute(sql, values).fetchall()


def save_job(key: int | None, name: str, phone: str, service: str, express: bool) -> None:
    query("REPLACE INTO job VALUES (?, ?, ?, ?, ?, ?)", key, name, phone, service, PRICES[service], express)
    query("INSERT INTO save (name) VALUES (?)", name)


def add_deposit(reference: str, amount: float) -> None:
    query("INSERT INTO deposit (name, amount) VALUES (?, ?)", reference, f"{amount:.2f}")


def seed() -> None:
    for table in _TABLES:
        query(f"CREATE TABLE {table}")
    for name, phone, service in _JOBS:
        save_job(None, name, phone, service, express=False)
    query("DELETE FROM save")
    for takings in (("Card takings", "968.00"), ("Cash takings", os.environ["HOSTED_CASH"]), ("Cash float", "150.00")):
        query("INSERT INTO takings VALUES (?, ?)", *takings)
    add_deposit("Bag 1040", 356.75)
