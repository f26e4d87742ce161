"""Gives the programs in this folder the `hosting` module of the apps suite."""

import importlib
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "apps" / "hosted"))
hosting = importlib.import_module("hosting")
