"""Dash: one stock room on four major versions."""

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round3.dash.jobs import JOBS
from benchmark.suites.first_contact.round3.dash.server import RELEASES, Dash

FAMILY = Family(name="dash", releases=RELEASES, start=Dash, jobs=JOBS)
