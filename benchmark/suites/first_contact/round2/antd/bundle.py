"""Builds the back office with one release of Ant Design, from pinned npm packages."""

from __future__ import annotations

import hashlib
import shutil
from pathlib import Path

from benchmark.cache import cached_folder
from benchmark.suites.first_contact.node import npm_tree, run_tool

_REACT = {"3.26.20": "16.14.0", "4.24.16": "17.0.2", "5.29.3": "18.3.1", "6.7.5": "19.3.1"}
RELEASES = tuple(_REACT)

_ESBUILD = "esbuild@0.28.2"
_CLIENT = Path(__file__).parent / "client"


def bundle(release: str) -> Path:
    """Give a folder that holds the page, `app.js` and `app.css`. A change to the client makes a new one."""

    def build(folder: Path) -> None:
        modules = npm_tree(_pins(release)) / "node_modules"
        shutil.copytree(_CLIENT, folder / "source")
        (folder / "source" / "node_modules").symlink_to(modules, target_is_directory=True)
        run_tool(
            folder / "source",
            str(modules / ".bin" / "esbuild"),
            "main.jsx",
            "--bundle",
            "--minify",
            f"--alias:kit=./kit{release.partition('.')[0]}.jsx",
            "--define:global=window",
            "--outfile=../app.js",
            "--log-level=error",
        )
        shutil.copy(_CLIENT / "index.html", folder)
        shutil.rmtree(folder / "source")

    sources = b"".join(file.read_bytes() for file in sorted(_CLIENT.iterdir()))
    digest = hashlib.sha256(sources + " ".join(_pins(release)).encode()).hexdigest()[:8]
    return cached_folder("bundles", f"antd-{release}-{digest}", build)


def _pins(release: str) -> list[str]:
    return [f"antd@{release}", f"react@{_REACT[release]}", f"react-dom@{_REACT[release]}", _ESBUILD]
