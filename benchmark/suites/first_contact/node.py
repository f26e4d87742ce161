"""Node.js and npm, for the families that are installed with them."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from anchor import AnchorError
from benchmark.cache import cached_folder

_ERROR_TAIL = 1500


def npm_tree(packages: Sequence[str], *options: str) -> Path:
    """Give a folder whose node_modules holds `packages` and what they need. None of their scripts is run."""

    def install(folder: Path) -> None:
        folder.mkdir()
        (folder / "package.json").write_text("{}")
        run_tool(folder, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", *options, *packages)

    return cached_folder("npm-trees", "-".join(packages), install)


def find_tool(name: str) -> str:
    if not (command := shutil.which(name)):
        raise AnchorError(f"{name} was not found. This family needs Node.js 20 or later, and npm")
    return command


def run_tool(folder: Path, name: str, *arguments: str) -> None:
    command = [find_tool(name), *arguments]
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise AnchorError(f"`{name} {' '.join(arguments)}` failed:\n{done.stderr.strip()[-_ERROR_TAIL:]}")
