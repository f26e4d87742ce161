"""Flask-Admin: three releases on three generations of Bootstrap."""

from benchmark.suites.apps.family import Family
from benchmark.suites.apps.flask_admin.jobs import JOBS
from benchmark.suites.apps.flask_admin.server import RELEASES, FlaskAdmin

FAMILY = Family(name="flask", releases=tuple(RELEASES), start=FlaskAdmin, jobs=JOBS)
