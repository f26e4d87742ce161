"""Swagger UI, from release 2 to 5, in front of one small API."""

from benchmark.suites.apps.family import Family
from benchmark.suites.apps.swagger.jobs import JOBS
from benchmark.suites.apps.swagger.server import RELEASES, Swagger

FAMILY = Family(name="swagger", releases=RELEASES, start=Swagger, jobs=JOBS)
