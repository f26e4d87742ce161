"""NiceGUI: a bicycle workshop's job book, before and after the rewrite of release 1.0."""

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round2.nicegui.jobs import JOBS
from benchmark.suites.first_contact.round2.nicegui.server import RELEASES, NiceGui

FAMILY = Family(name="nicegui", releases=RELEASES, start=NiceGui, jobs=JOBS)
