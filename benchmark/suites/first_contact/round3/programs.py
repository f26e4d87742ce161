"""Starts this round's programs with the `apps` suite's machinery."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from benchmark.suites.apps.process import HOSTED, DatabaseApplication

_PROGRAMS = Path(__file__).parent / "hosted"


class Program(DatabaseApplication):
    def __init__(self, program: str, name: str, requirements: Sequence[str], **settings: str) -> None:
        super().__init__(str(_PROGRAMS / program), name, requirements, {"SHARED": str(HOSTED), **settings})
