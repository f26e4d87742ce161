"""The families of round 2."""

from typing import Any

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round2 import antd, appbuilder, nicegui

FAMILIES: tuple[Family[Any], ...] = (appbuilder.FAMILY, nicegui.FAMILY, antd.FAMILY)
