"""Runs a program from this round's hosted/ folder."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from benchmark.suites.apps import process

HOSTED = Path(__file__).parent / "hosted"


class OpenApplication(process.DatabaseApplication):
    """A hosted application with no login."""

    def __init__(self, program: str, name: str, requirements: Sequence[str]) -> None:
        super().__init__(str(HOSTED / program), name, requirements, {"SHARED": str(process.HOSTED)})
        self.secrets = {}
