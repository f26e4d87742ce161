"""changedetection.io: four releases of the page watcher."""

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round4.changedetection.jobs import JOBS
from benchmark.suites.first_contact.round4.changedetection.server import RELEASES, ChangeDetection

FAMILY = Family(name="changedetection", releases=RELEASES, start=ChangeDetection, jobs=JOBS)
