"""Starts one release of AdminJS, and reads the file that holds its records."""

from __future__ import annotations

import json
from pathlib import Path

from benchmark.suites.apps.changes import Records
from benchmark.suites.apps.process import ChildApplication
from benchmark.suites.first_contact.node import find_tool, npm_tree
from benchmark.suites.first_contact.round4.programs import PROGRAMS

_PACKAGES = {
    "5.0.0": "@adminjs/express@4.0.3",
    "6.8.7": "@adminjs/express@5.1.0",
    # A newer release of this extension needs a newer editor than AdminJS pins.
    "7.8.17": "@adminjs/express@6.1.1 @tiptap/extension-horizontal-rule@2.1.13",
}
RELEASES = tuple(_PACKAGES)
_EXPRESS = ("express@4.21.2", "express-formidable@1.2.0", "express-session@1.18.1", "tslib@2.8.1")
_FIRST_STATE = Path(__file__).parent / "records.json"


class AdminJs(ChildApplication):
    email = "desk@example.test"

    def __init__(self, release: str) -> None:
        tree = npm_tree([f"adminjs@{release}", *_PACKAGES[release].split(), *_EXPRESS], "--legacy-peer-deps")
        command = [find_tool("node"), str(PROGRAMS / "serve_adminjs.mjs")]
        super().__init__(command, f"adminjs-{release}", {"TREE": str(tree), "EMAIL": self.email})
        self._file = self.folder / "records.json"
        self.reset()

    def reset(self) -> None:
        draft = self._file.with_suffix(".first")
        draft.write_bytes(_FIRST_STATE.read_bytes())
        draft.replace(self._file)

    def records(self) -> Records:
        tables = json.loads(self._file.read_text("utf-8"))
        customers = {row["id"]: row["name"] for row in tables["customers"]}
        for rental in tables["rentals"]:
            rental["customer"] = customers.get(rental["customer"])
        return {kind: {row.pop("id"): row for row in rows} for kind, rows in tables.items()}
