"""Builds the back office with one release of Ant Design, from pinned npm packages."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
from pathlib import Path

from anchor import AnchorError
from benchmark.cache import cached_folder

_REACT = {"3.26.20": "16.14.0", "4.24.16": "17.0.2", "5.29.3": "18.3.1", "6.7.5": "19.3.1"}
RELEASES = tuple(_REACT)

_ESBUILD = "esbuild@0.28.2"
_CLIENT = Path(__file__).parent / "client"
_ERROR_TAIL = 1500


def bundle(release: str) -> Path:
    """Give a folder that holds the page, `app.js` and `app.css`. A change to the client makes a new one."""

    def build(folder: Path) -> None:
        modules = _packages(release) / "node_modules"
        shutil.copytree(_CLIENT, folder / "source")
        (folder / "source" / "node_modules").symlink_to(modules, target_is_directory=True)
        _run(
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


def _packages(release: str) -> Path:
    def install(folder: Path) -> None:
        folder.mkdir()
        (folder / "package.json").write_text("{}")
        _run(folder, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", *_pins(release))

    return cached_folder("npm-trees", "-".join(_pins(release)), install)


def _run(folder: Path, name: str, *arguments: str) -> None:
    if not (command := shutil.which(name)):
        raise AnchorError(f"{name} was not found. The Ant Design back office is built with Node.js 20 and npm")
    done = subprocess.run(
        [command, *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise AnchorError(f"`{name} {' '.join(arguments)}` failed:\n{done.stderr.strip()[-_ERROR_TAIL:]}")
