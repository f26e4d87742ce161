"""Makes the database of expenses.py, and serves that application with Streamlit."""

import os
import socket
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

from shared import hosting

# AUTOINCREMENT, so that a record that was deleted and made again does not look unchanged.
SCHEMA = """
CREATE TABLE claim (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, employee TEXT, amount INTEGER, receipt INTEGER, status TEXT
);
CREATE TABLE payout (id INTEGER PRIMARY KEY AUTOINCREMENT, employee TEXT, amount INTEGER);
-- Shows a save that was repeated, or that changed nothing.
CREATE TABLE save (id INTEGER PRIMARY KEY, name TEXT);
CREATE TRIGGER log_save AFTER UPDATE ON claim BEGIN INSERT INTO save (name) VALUES (old.name); END;
"""
CLAIMS = (
    ("Client lunch", "Ana Lima", 64, "Pending"),
    ("Client lunch in Porto", "Ana Lima Costa", 88, "Pending"),
    ("Hotel", "Chen Wei", 240, "Approved"),
    ("Hotel parking", "Ben Okafor", 36, "Approved"),
    ("Printer paper", "Chen Wei", 17, "Approved"),
    ("Taxi to airport", "Chen Wei", 42, "Pending"),
    ("Taxi to airport hotel", "Ben Okafor", 29, "Pending"),
    ("Train ticket", "Ben Okafor", 112, "Approved"),
)
OPTIONS = (
    "--server.address=127.0.0.1",
    "--server.headless=true",
    "--server.fileWatcherType=none",
    "--browser.gatherUsageStats=false",
)


def seed() -> None:
    with closing(sqlite3.connect(hosting.DATABASE)) as connection, connection:
        connection.executescript(SCHEMA)
        connection.executemany("INSERT INTO claim VALUES (NULL, ?, ?, ?, 1, ?)", CLAIMS)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def announce_when_listening(port: int) -> None:
    while True:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                break
        time.sleep(0.05)
    hosting.announce(port)


def main() -> None:
    hosting.end_with_parent()
    # Streamlit looks for its settings in the home folder and the working folder.
    os.environ["HOME"] = os.environ["USERPROFILE"] = str(hosting.FOLDER)
    os.chdir(hosting.FOLDER)
    from streamlit import version
    from streamlit.web import cli

    # Old releases look for an update on one start in ten, and no option turns that off.
    version.CHECK_PYPI_PROBABILITY = 0
    seed()
    port = free_port()
    threading.Thread(target=announce_when_listening, args=(port,), daemon=True).start()
    cli.main(["run", str(Path(__file__).with_name("expenses.py")), f"--server.port={port}", *OPTIONS])


main()
