"""Serves one implementation of TodoMVC, and reads its list from the page."""

from __future__ import annotations

from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmark.cache import npm_package
from benchmark.suites.apps.changes import Records
from benchmark.suites.apps.static import Files, StaticApplication

if TYPE_CHECKING:
    from playwright.sync_api import Page

# After the one without a framework come the package's first twenty in the order of their names' SHA-256,
# so that ease plays no part. Those that do not run from the package's own files are passed over.
IMPLEMENTATIONS = (
    "vanillajs", "ariatemplates", "flight", "knockoutjs_require", "angularjs_require", "kendo", "canjs_require",
    "batman", "knockoutjs", "cujo", "lavaca_require", "react", "somajs", "mithril", "extjs_deftjs", "troopjs_require",
    "backbone_require", "epitome", "vue", "durandal", "olives",
)  # fmt: skip
_HISTORY = Path(__file__).parent / "history.js"


class _Handler(Files):
    def do_GET(self) -> None:
        index = Path(self.translate_path(self.path), "index.html")
        if not index.is_file():
            super().do_GET()
            return
        page = index.read_bytes().replace(b"</head>", b"<script>" + _HISTORY.read_bytes() + b"</script></head>", 1)
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(page)))
        self.end_headers()
        self.wfile.write(page)


class TodoMvc(StaticApplication):
    """The state lives in the browser, so `records` gives what the last `read` found."""

    def __init__(self, implementation: str) -> None:
        folder = npm_package("todomvc", "0.1.1") / "examples"
        self._history: dict[str, Any] = {}
        super().__init__(partial(_Handler, directory=str(folder)))
        # Some implementations load their files by way of their folder's name.
        self.url += f"/{implementation}"

    def reset(self) -> None:
        self._history = {}

    def read(self, page: Page) -> list[tuple[str, bool]]:
        """Give each todo that is shown, and whether it is completed."""
        self._history = page.evaluate("readTodoHistory()")
        return [(todo["name"], todo["completed"]) for todo in self._history["list"]]

    def records(self) -> Records:
        kinds = {"todo": "added", "tick on": "ticked", "deletion of": "gone"}
        return {
            kind: {number: {"name": name} for number, name in enumerate(self._history.get(key, ()))}
            for kind, key in kinds.items()
        }
