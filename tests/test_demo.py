"""What `make run` runs. It starts a browser of its own, so it needs a process of its own."""

import subprocess
import sys
from pathlib import Path

import pytest

DEMO = Path(__file__).parents[1] / "examples/shop/demo.py"
SCENES = "import pathlib, runpy, sys; sys.exit(not runpy.run_path(sys.argv[1])['show'](pathlib.Path(sys.argv[2])))"


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True)


@pytest.mark.timeout(600)
def test_the_upgrade_breaks_playwright_and_anchor_repairs_it_and_then_rightly_stops(tmp_path):
    done = python("-c", SCENES, DEMO, tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert 'repaired step 3: link "Choose" is now button' in done.stdout
    assert "stopped at step 1: target_not_found" in done.stdout
    again = python(DEMO, "--out", tmp_path)
    assert (again.returncode, "use another --out" in again.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_it_ends_with_a_benchmark_and_the_path_of_its_report(tmp_path):
    done = python(DEMO, "--out", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "plain Playwright" in Path(done.stdout.splitlines()[-1].removeprefix("Report: ")).read_text()
