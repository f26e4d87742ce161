"""Flask-AppBuilder: an equipment register on four major releases."""

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round2.appbuilder.jobs import JOBS
from benchmark.suites.first_contact.round2.appbuilder.server import RELEASES, AppBuilder

FAMILY = Family(name="appbuilder", releases=RELEASES, start=AppBuilder, jobs=JOBS)
