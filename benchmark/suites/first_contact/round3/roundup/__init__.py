"""Roundup: two releases, and three of the templates that it ships."""

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round3.roundup.jobs import JOBS
from benchmark.suites.first_contact.round3.roundup.server import RELEASES, Roundup

FAMILY = Family(name="roundup", releases=RELEASES, start=Roundup, jobs=JOBS)
