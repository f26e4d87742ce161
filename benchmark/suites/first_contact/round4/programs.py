"""Where this round keeps the programs that serve its releases."""

from pathlib import Path

from benchmark.suites.apps.process import HOSTED

PROGRAMS = Path(__file__).resolve().parent / "hosted"
# Tells a program where the `hosting` module is.
SHARED = {"SHARED": str(HOSTED)}
