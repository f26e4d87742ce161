"""Django admin: four releases, three skins and a second language."""

from benchmark.suites.apps.django_admin.jobs import JOBS
from benchmark.suites.apps.django_admin.server import RELEASES, DjangoAdmin
from benchmark.suites.apps.family import Family

__all__ = ["FAMILY", "DjangoAdmin"]

FAMILY = Family(name="django", releases=tuple(RELEASES), start=DjangoAdmin, jobs=JOBS)
