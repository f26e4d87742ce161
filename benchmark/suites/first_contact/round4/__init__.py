"""The families of round 4."""

from typing import Any

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round4 import adminjs, changedetection, prefect

FAMILIES: tuple[Family[Any], ...] = (changedetection.FAMILY, adminjs.FAMILY, prefect.FAMILY)
