"""The families of round 3."""

from typing import Any

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round3 import dash, mui, roundup

FAMILIES: tuple[Family[Any], ...] = (roundup.FAMILY, dash.FAMILY, mui.FAMILY)
