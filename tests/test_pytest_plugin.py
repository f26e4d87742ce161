import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.batch.desk import open_desk

TESTS = """
import os

import pytest


def add(anchored, name, **options):
    anchored.goto(os.environ["DESK"] + "/members")
    anchored.fill("Name", name)
    anchored.click("Save", **options)


@pytest.mark.parametrize("name", ["Ada/Quinn", "ada quinn"])
def test_passes(anchored, name):
    add(anchored, name, expect=f"{name} was added")


def test_fails_later(anchored):
    anchored.goto(os.environ["DESK"] + "/members")
    assert False


@pytest.fixture
def breaks_in_teardown():
    yield
    raise RuntimeError


def test_breaks_in_teardown(breaks_in_teardown, anchored):
    anchored.goto(os.environ["DESK"] + "/members")


@pytest.mark.anchor(timeout=0.2)
def test_types_a_secret(anchored):
    anchored.goto(os.environ["DESK"] + "/members")
    anchored.fill("Note", os.environ["TOKEN"], secret=True, expect={"value": "other"})
"""


@pytest.fixture
def project(tmp_path):
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    (tmp_path / "test_desk.py").write_text(TESTS)
    return tmp_path


def run_pytest(project, desk, *arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    environment |= {"DESK": desk.url, "TOKEN": "s3cret-token", "COLUMNS": "200"}
    command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", *arguments]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True).stdout


def locks(project):
    return {path.name: path.read_text() for path in (project / "anchor_locks/test_desk").iterdir()}


def test_each_passing_test_has_a_lock_and_a_repair_is_listed_or_fails_it(project):
    with open_desk() as desk:
        output = run_pytest(project, desk)
        assert re.search(r"2 failed, 3 passed, (\d+ warnings?, )?1 error", output)
        assert "ANCHOR repairs" not in output and "s3cret" not in output
        learned = locks(project)
        assert [name.split("-")[0] for name in learned] == ["test_passes"] * 2

        desk.save_label = "Store"
        output = run_pytest(project, desk, "-k", "Ada/Quinn", "--anchor-fail-on-repair")
        assert "1 failed" in output and "a target was repaired" in output
        assert locks(project) == learned

        output = run_pytest(project, desk, "-k", "passes", "-n", "2")
        assert "2 passed" in output
        assert output.partition("ANCHOR repairs")[2].count('is now button "Store"') == 2
        assert all("Store" in lock for lock in locks(project).values())


@pytest.mark.slow
def test_frozen_locks_are_not_written(project):
    with open_desk() as desk:
        assert "2 passed" in run_pytest(project, desk, "-k", "passes", "--anchor-frozen")
    assert not (project / "anchor_locks").exists()


def test_loading_the_plugin_loads_neither_the_engine_nor_playwright():
    program = (
        "import sys, anchor.pytest_plugin; print(*sorted(m for m in sys.modules if m.startswith(('anchor', 'playw'))))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == [
        "anchor",
        "anchor.pytest_plugin",
    ]
