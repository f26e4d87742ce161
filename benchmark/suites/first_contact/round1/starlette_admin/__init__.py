"""starlette-admin: a shop's stockroom, rendered on the server."""

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round1.starlette_admin.jobs import JOBS
from benchmark.suites.first_contact.round1.starlette_admin.server import RELEASES, StarletteAdmin

FAMILY = Family(name="starlette", releases=RELEASES, start=StarletteAdmin, jobs=JOBS)
