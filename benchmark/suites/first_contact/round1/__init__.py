"""The families of round 1."""

from typing import Any

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round1 import react_admin, starlette_admin, streamlit

FAMILIES: tuple[Family[Any], ...] = (starlette_admin.FAMILY, streamlit.FAMILY, react_admin.FAMILY)
