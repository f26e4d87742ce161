"""TodoMVC: one application, written again in many frameworks."""

from benchmark.suites.apps.family import Family
from benchmark.suites.apps.todomvc.jobs import JOBS
from benchmark.suites.apps.todomvc.server import IMPLEMENTATIONS, TodoMvc

FAMILY = Family(name="todomvc", releases=IMPLEMENTATIONS, start=TodoMvc, jobs=JOBS)
