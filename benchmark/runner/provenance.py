"""What a row says of where it was measured, and what it must not say."""

from __future__ import annotations

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

import psutil
from attrs import asdict

import anchor

_DISTRIBUTION = "anchor-web"
_CHECKOUT = Path(__file__).resolve().parents[2]


@cache
def version() -> str:
    return metadata.version(_DISTRIBUTION)


@cache
def commit() -> str | None:
    """Give the checkout's commit, or the one that an installation from git was built from."""
    if not (_CHECKOUT / ".git").exists():
        origin = json.loads(metadata.distribution(_DISTRIBUTION).read_text("direct_url.json") or "{}")
        return str(origin.get("vcs_info", {}).get("commit_id", ""))[:12] or None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.run(command, cwd=_CHECKOUT, capture_output=True, text=True, check=True).stdout.strip()
    return None


@cache
def machine() -> str:
    """Describe the hardware without naming the host."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    memory = round(psutil.virtual_memory().total / 2**30)
    return f"{platform.system()} {platform.machine()}, {cores} cores, {memory} GB, Python {platform.python_version()}"


def publishable(path: Path) -> str:
    """Name a file from the working folder, or by its name alone if it lies elsewhere."""
    path = path.resolve()
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name


def without_local_paths(row: anchor.Row, workdir: Path | None = None) -> anchor.Row:
    """Name this machine's folders by their purpose, since rows are published."""
    folders = [
        (workdir, "<workdir>"),
        (tempfile.gettempdir(), "<temp>"),
        (os.environ.get("ANCHOR_CACHE"), "<cache>"),
        (sys.prefix, "<python>"),
        (sys.base_prefix, "<python>"),
        (_CHECKOUT, "<anchor>"),
        (Path.cwd(), "."),
        (Path.home(), "~"),
    ]
    text = json.dumps(asdict(row), ensure_ascii=False)
    for folder, name in sorted(folders, key=lambda pair: -len(str(pair[0]))):
        if folder and Path(folder).is_absolute() and len(Path(folder).parts) > 1:
            # Not inside an address, whose path may begin like a folder's.
            written = re.escape(json.dumps(str(folder), ensure_ascii=False)[1:-1])
            text = re.sub(rf"(?:(?<![\w.])|(?<=\\n)){written}(?![\w-])", name, text)
    return anchor.Row(**json.loads(text))
