"""AdminJS: the back office of a tool hire shop, on three major releases."""

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round4.adminjs.jobs import JOBS
from benchmark.suites.first_contact.round4.adminjs.server import RELEASES, AdminJs

FAMILY = Family(name="adminjs", releases=RELEASES, start=AdminJs, jobs=JOBS)
