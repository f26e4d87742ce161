"""Ant Design: a purchasing back office on four major releases."""

from benchmark.suites.apps.family import Family
from benchmark.suites.first_contact.round2.antd.bundle import RELEASES
from benchmark.suites.first_contact.round2.antd.jobs import JOBS
from benchmark.suites.first_contact.round2.antd.server import AntDesign

FAMILY = Family(name="antd", releases=RELEASES, start=AntDesign, jobs=JOBS)
