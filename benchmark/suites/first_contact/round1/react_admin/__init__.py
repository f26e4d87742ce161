"""react-admin: a sports club's office, as a single page on three generations of Material UI."""

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round1.react_admin.bundle import RELEASES
from benchmark.suites.first_contact.round1.react_admin.jobs import JOBS
from benchmark.suites.first_contact.round1.react_admin.server import ReactAdmin

FAMILY = Family(name="react-admin", releases=RELEASES, start=ReactAdmin, jobs=JOBS)
