"""Prefect: four releases of its server and web interface."""

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round4.prefect.jobs import JOBS
from benchmark.suites.first_contact.round4.prefect.server import RELEASES, Prefect

FAMILY = Family(name="prefect", releases=RELEASES, start=Prefect, jobs=JOBS)
