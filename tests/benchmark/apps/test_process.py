import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest

from anchor import AnchorError
from benchmark.suite import Case
from benchmark.suites import apps
from benchmark.suites.apps.process import HostedApplication

WORKER = """
from benchmark.suites.apps.django_admin import DjangoAdmin
admin = DjangoAdmin("2.2")
print(admin.process.pid, admin.folder, flush=True)
input()
"""


def test_a_server_and_its_folder_do_not_outlive_a_killed_worker():
    with subprocess.Popen([sys.executable, "-c", WORKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        pid, folder = worker.stdout.readline().decode().strip().split(maxsplit=1)
        server = psutil.Process(int(pid))
        worker.kill()
    # Nothing may be there to collect an orphan, so a zombie counts as ended.
    for _ in range(600):
        if not psutil.wait_procs([server], timeout=0.1)[1] or server.status() == psutil.STATUS_ZOMBIE:
            break
    else:
        pytest.fail("the server is still running")
    assert not Path(folder).exists()


def test_a_server_that_died_is_replaced_and_closing_the_suite_stops_it():
    suite = apps.create(seed=1)
    case = Case("django-edit-product", "2.2", "en", "django")
    first = suite.application(case)
    first.process.kill()
    first.process.wait()
    assert httpx.get(suite.prepare(case).url, follow_redirects=True).status_code == 200
    second = suite.application(case)
    suite.close()
    assert not any(server.alive() or server.folder.exists() for server in (first, second))


def test_a_server_that_cannot_start_shows_its_log():
    with pytest.raises(AnchorError, match=r"(?s)did not start.*No module named 'absent_skin'"):
        HostedApplication(
            "serve_django.py", "django-2.2.28", ["django==2.2.28"], {"SKIN": "absent_skin", "LANGUAGE": "en"}
        )
