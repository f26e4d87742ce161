"""The SQLite store of the stock room."""

import sqlite3
from contextlib import closing

from shared import hosting

CATEGORIES = ("Garden", "Kitchen", "Kitchen textiles", "Office")
PRODUCTS = (
    ("Blue mug", "Kitchen", 8.5, 40),
    ("Blue mug XL", "Kitchen", 11.25, 12),
    ("Desk lamp", "Office", 32.4, 7),
    ("Desk lamp mini", "Office", 19.9, 15),
    ("Steel kettle", "Kitchen", 27.35, 9),
    ("Tea towel", "Kitchen textiles", 4.2, 60),
    ("Watering can", "Garden", 14.75, 21),
)
ORDERS = (
    ("Alder Foods", "Blue mug", 24),
    ("Birch Labs East", "Desk lamp", 6),
    ("Birch Labs", "Desk lamp", 4),
    ("Cedar Works", "Tea towel", 30),
)
# `save` shows a save that was repeated, or that changed nothing.
SCHEMA = """
    CREATE TABLE product (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, category TEXT, price REAL, stock INTEGER, fragile DEFAULT 0);
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, product TEXT, quantity INTEGER, status DEFAULT 'Open');
    CREATE TABLE declaration (id INTEGER PRIMARY KEY, category TEXT, amount REAL);
    CREATE TABLE save (id INTEGER PRIMARY KEY, name TEXT);
"""


def run(sql: str, *values: object) -> list[dict]:
    with closing(sqlite3.connect(hosting.DATABASE, isolation_level=None)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(sql, values)]


def note_save(name: str) -> None:
    run("INSERT INTO save (name) VALUES (?)", name)


def seed() -> None:
    with closing(sqlite3.connect(hosting.DATABASE)) as connection, connection:
        connection.executescript(SCHEMA)
        connection.executemany("INSERT INTO product (name, category, price, stock) VALUES (?, ?, ?, ?)", PRODUCTS)
        connection.executemany("INSERT INTO orders (customer, product, quantity) VALUES (?, ?, ?)", ORDERS)
