"""The project as a user gets it: installed, and used from a folder that is not the checkout."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.batch.desk import copy_automations, open_desk

ROOT = Path(__file__).parents[1]
ONE_ROW_EACH = (
    "--suite resilience traps --task p-jobs-01 longer_label --level L0 twin",
    "--suite recovery --task login --resume",
)


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def from_wheel(environment, scratch):
    venv.create(environment, symlinks=True)
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", scratch, cwd=ROOT)
    (wheel,) = scratch.glob("*.whl")
    run(find_uv_bin(), "pip", "install", "--offline", "--no-deps", "--python", environment, wheel, cwd=scratch)
    # The dependencies are borrowed. A folder named in a .pth file has its own left unread, and so the checkout's too.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))


def from_git(environment, scratch):
    venv.create(environment, symlinks=True, with_pip=True)
    run(environment / "bin/python", "-m", "pip", "install", f"git+{ROOT.as_uri()}", cwd=scratch)


@pytest.mark.parametrize("install", [from_wheel, pytest.param(from_git, marks=pytest.mark.slow)])
@pytest.mark.timeout(900)
def test_the_command_and_the_benchmark_work_outside_the_checkout(install, tmp_path):
    environment, home = tmp_path / "environment", tmp_path / "home"
    home.mkdir()
    install(environment, tmp_path)
    python = environment / "bin/python"

    packages = "anchor, anchor_executors, anchor_site, benchmark"
    places = run(python, "-c", f"import {packages}; print(*(p.__file__ for p in ({packages})), sep='\\n')", cwd=home)
    assert [Path(place).is_relative_to(environment) for place in places.splitlines()] == [True] * 4

    with open_desk() as desk:
        params = (f"--param=base={desk.url}", "--param=name=Ada", "--param=zip=01310")
        output = run(environment / "bin/anchor", "run", copy_automations(home), *params, "--json", cwd=home)
    assert (json.loads(output)["status"], desk.names()) == ("done", ["Ada"])

    for selection in ONE_ROW_EACH:
        run(
            python,
            "-m",
            "benchmark.run",
            *selection.split(),
            "--executors=anchor",
            "--workers=1",
            "--out=out",
            cwd=home,
        )
    rows = [json.loads(line) for line in (home / "out/runs.jsonl").read_text().splitlines()]
    assert {row["suite"] for row in rows if row["success"]} == {"recovery", "resilience", "traps"}
    assert (home / "out/index.html").is_file()


def test_importing_the_library_does_not_import_playwright():
    program = "import sys, anchor; anchor.AnchorError, anchor.Task; print('playwright' in sys.modules)"
    assert run(sys.executable, "-c", program, cwd=ROOT).strip() == "False"
