"""Bundles client/ with one release of react-admin."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
from pathlib import Path

from anchor import AnchorError
from benchmark.cache import cached_folder

_COMPANIONS = {
    "3.19.12": "react@17.0.2 react-dom@17.0.2 @material-ui/core@4.12.4 @material-ui/icons@4.11.3",
    "4.16.20": "react@18.3.1 react-dom@18.3.1 @mui/material@5.16.14 @mui/icons-material@5.16.14",
    "5.15.7": "react@19.1.0 react-dom@19.1.0 @mui/material@7.3.1 @mui/icons-material@7.3.1"
    " react-router@6.30.1 react-router-dom@6.30.1",
}
RELEASES = tuple(_COMPANIONS)
_CLIENT = Path(__file__).parent / "client"
_ERROR_TAIL = 1500


def bundle(release: str) -> Path:
    """Give a folder with index.html and its script. It is built again when the client or a pin changes."""
    packages = [f"react-admin@{release}", "esbuild@0.28.2", *_COMPANIONS[release].split()]
    entry = "render.jsx" if release.startswith("3.") else "root.jsx"

    def build(folder: Path) -> None:
        shutil.copytree(_CLIENT, folder)
        (folder / "package.json").write_text("{}")
        _npm(folder, "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", *packages)
        options = ("--bundle", "--minify", "--define:global=window", "--outfile=office.js")
        _npm(folder, "exec", "--no", "--", "esbuild", entry, *options)
        # The icons alone are tens of thousands of files.
        shutil.rmtree(folder / "node_modules")

    sources = b"".join(file.read_bytes() for file in sorted(_CLIENT.iterdir()))
    digest = hashlib.sha256(" ".join(packages).encode() + sources).hexdigest()[:8]
    return cached_folder("bundles", f"react-admin-{release}-{digest}", build)


def _npm(folder: Path, *arguments: str) -> None:
    if not (npm := shutil.which("npm")):
        raise AnchorError("react-admin is built with npm, which was not found. Install Node.js")
    command = [npm, "--no-update-notifier", "--loglevel=error", *arguments]
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise AnchorError(f"`npm {' '.join(arguments)}` failed:\n{(done.stderr or done.stdout).strip()[-_ERROR_TAIL:]}")
