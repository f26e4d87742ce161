"""The families of round 1."""

from typing import Any

from benchmark.suites.apps.family import Family

FAMILIES: tuple[Family[Any], ...] = ()
