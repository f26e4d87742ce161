"""Where this round keeps the programs that run in a release's own environment."""

from __future__ import annotations

from pathlib import Path


def program(name: str) -> str:
    """The path is absolute, so `HostedApplication` takes it in place of one in its own folder."""
    return str(Path(__file__).resolve().parent / "hosted" / name)
