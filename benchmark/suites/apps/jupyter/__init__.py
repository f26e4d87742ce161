"""Jupyter Notebook's file browser, before and after it was rebuilt on JupyterLab."""

from benchmark.suites.apps.family import Family
from benchmark.suites.apps.jupyter.jobs import JOBS
from benchmark.suites.apps.jupyter.server import RELEASES, Jupyter

FAMILY = Family(name="jupyter", releases=tuple(RELEASES), start=Jupyter, jobs=JOBS)
