"""Streamlit: expense claims, with every action sent over a WebSocket."""

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round1.streamlit.jobs import JOBS
from benchmark.suites.first_contact.round1.streamlit.server import RELEASES, Streamlit

FAMILY = Family(name="streamlit", releases=RELEASES, start=Streamlit, jobs=JOBS)
