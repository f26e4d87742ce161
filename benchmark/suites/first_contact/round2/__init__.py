"""The families of round 2."""

from typing import Any

from benchmark.suites.apps.family import Family

FAMILIES: tuple[Family[Any], ...] = ()
