"""Gives the programs in this folder the `hosting` module of the `apps` suite."""

import importlib
import os
import sys

sys.path.append(os.environ["HOSTED_SHARED"])
hosting = importlib.import_module("hosting")
