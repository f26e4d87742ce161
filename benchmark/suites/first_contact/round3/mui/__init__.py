"""MUI: one back office on four major versions."""

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round3.mui.bundle import RELEASES
from benchmark.suites.first_contact.round3.mui.jobs import JOBS
from benchmark.suites.first_contact.round3.mui.server import Mui

FAMILY = Family(name="mui", releases=RELEASES, start=Mui, jobs=JOBS)
