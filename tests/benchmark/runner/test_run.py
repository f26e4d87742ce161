import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import HTTPServer
from pathlib import Path

import httpx
import psutil
import pytest

from anchor.core.runs import read_rows
from benchmark.run import main
from tests.benchmark.runner.guestbook import handler_for

ROOT = Path(__file__).parents[3]
SUITE = "--suite tests.benchmark.runner.guestbook"
ONE_CASE = f"{SUITE} --task ada --level L1 --workers 1"


@pytest.fixture(autouse=True)
def unruly_plugin(tmp_path, monkeypatch):
    installed = tmp_path / "installed/unruly-1.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: unruly\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[anchor]\nunruly = tests.benchmark.runner.unruly\nbroken = absent\n")
    monkeypatch.syspath_prepend(installed.parent)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(installed.parent), str(ROOT)]))
    monkeypatch.setenv("NOTES", str(tmp_path))


@pytest.fixture
def run(tmp_path):
    def run(arguments, status=0):
        assert main([*shlex.split(arguments), "--out", str(tmp_path / "out")]) == status
        return read_rows(tmp_path / "out/runs.jsonl") if (tmp_path / "out/runs.jsonl").exists() else []

    return run


def eventually(holds):
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def all_ended(tmp_path):
    for pid in (tmp_path / "processes").read_text().split():
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def test_a_run_learns_once_writes_its_rows_and_resumes_after_a_torn_line(run, tmp_path, capsys):
    command = f"{SUITE} --executors student script agent --task ada --workers 2"
    rows = run(command)
    printed = capsys.readouterr()
    assert printed.out.endswith(f"{tmp_path}/out/index.html\n")
    assert "skipping agent: it needs a model" in printed.err
    assert "the plugin 'broken' (absent) failed to load" in printed.err
    assert (tmp_path / "lessons").read_text() == "L0\n"
    diaries = sorted((row.level, row.run, row.steps[0]["diary"]) for row in rows if row.executor == "student")
    assert diaries == [(level, *seen) for level in ("L0", "L1") for seen in [(1, "learned"), (2, "learned, ran")]]
    (failed,) = [row for row in rows if not row.success]
    assert (failed.executor, failed.level, failed.model, failed.seed) == ("script", "L1", None, 1)
    assert (tmp_path / "out" / failed.screenshot).read_bytes().startswith(b"\xff\xd8")
    assert all(row.version and row.browser and row.machine and row.original == (row.level == "L0") for row in rows)
    assert {row.original_page for row in rows} == {"ada@L0", None}
    assert {row.steps[0].get("in") for row in rows} == {"<workdir>/diary", None}

    path = tmp_path / "out/runs.jsonl"
    whole = path.read_bytes()
    run(command, status=2)
    assert path.read_bytes() == whole

    *kept, torn = sorted(whole.splitlines(keepends=True), key=lambda line: b"learned, ran" in line)
    path.write_bytes(b"".join(kept) + torn[:70])
    resumed = run(f"{command} --resume")
    assert path.read_bytes().startswith(b"".join(kept))
    assert (len(resumed), resumed[-1].run, resumed[-1].steps[0]["diary"]) == (len(rows), 2, "learned, ran")
    assert run(f"{failed.rerun.removeprefix('python -m benchmark.run')} --resume") == resumed


def test_an_executor_that_hangs_or_crashes_costs_its_own_row_and_leaves_no_browser(run, tmp_path):
    rows = run(f"{ONE_CASE} --executors hangs exits slow-learner bad-learner --timeout 4")
    assert {row.executor: row.error for row in rows if not row.success} == {
        "hangs": "the executor timed out after 4 s",
        "exits": "the executor ended its worker process",
        "slow-learner": "while learning on the original page, the executor timed out after 4 s",
        "bad-learner": "while learning on the original page, the executor raised ValueError: nothing to learn",
    }
    eventually(lambda: all_ended(tmp_path))


@pytest.mark.parametrize("stop", [signal.SIGINT, pytest.param(signal.SIGKILL, marks=pytest.mark.slow)])
def test_stopping_the_runner_ends_its_workers_and_blames_no_executor(stop, tmp_path):
    command = [sys.executable, "-m", "benchmark.run", *ONE_CASE.split(), "--executors", "hangs", "--out", tmp_path]
    # A test run in the background inherits an ignored SIGINT.
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as runner:
        eventually((tmp_path / "processes").exists)
        runner.send_signal(stop)
    eventually(lambda: all_ended(tmp_path))
    assert runner.returncode in (130, -signal.SIGKILL)
    assert not (tmp_path / "runs.jsonl").exists()


def test_an_asyncio_agent_in_a_tab_of_its_own_is_watched_like_any_other(run, tmp_path):
    (tmp_path / "models.toml").write_text('[profiles.small]\nmodel = "tiny:1b"\n')
    rows = run(f"{ONE_CASE} --executors agent locator --profiles {tmp_path / 'models.toml'}")
    agent, locator = sorted(rows, key=lambda row: row.executor)
    assert (agent.success, agent.unrequested) == (True, ['h1 "Guests"']), agent.error
    assert (agent.model, agent.steps) == ("small", [{"model": "tiny:1b"}])
    assert (locator.clean, locator.model) == (True, None)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux serves on every 127.x address")
def test_the_browser_reaches_no_other_address_and_a_page_that_cannot_start_gets_no_row(run, monkeypatch, capsys):
    # Our own server, on an address that the browser's rule treats as it does the outside world.
    with HTTPServer(("127.9.9.9", 0), handler_for([])) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("ELSEWHERE", f"http://127.9.9.9:{server.server_port}/L0")
        assert httpx.get(os.environ["ELSEWHERE"], trust_env=False).is_success
        rows = run(f"{SUITE} --executors wanderer --language en --level 1 --repeat 2 --workers 1", status=1)
        server.shutdown()
    assert [(row.task, row.repeat) for row in rows] == [("ada", 1), ("ada", 2)]
    assert all("ERR_NAME_NOT_RESOLVED" in row.error for row in rows)
    assert "no page for kim" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--suite nope", "there is no suite named 'nope'"),
        (f"{SUITE} --executors nope", "there is no executor named 'nope'"),
        (f"{SUITE} --task ada nope", "--task nope matches nothing; there are: ada, rui, kim"),
        (f"{SUITE} --task ada --language pt", "nothing to run"),
        ("--dataset nowhere", "needs data/tasks.jsonl"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(run, arguments, cause, capsys, tmp_path):
    run(arguments, status=2)
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_example_package_is_installed_and_benchmarked(run, tmp_path):
    install = ["pip", "install", "--offline", "--no-deps", "--no-build-isolation", "--no-cache", "-p", sys.executable]
    target = ["--target", tmp_path / "installed", ROOT / "examples/executor"]
    subprocess.run([sys.executable, "-m", "uv", *install, *target], check=True)
    (row,) = run(f"{ONE_CASE} --executors by-text")
    assert row.clean, row.error


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_runs_no_row_twice(run, tmp_path):
    from distributed import LocalCluster

    def kill_the_busy_worker():
        eventually((tmp_path / "processes").exists)
        psutil.Process(int((tmp_path / "processes").read_text().split()[0])).parent().kill()

    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        threading.Thread(target=kill_the_busy_worker, daemon=True).start()
        rows = run(f"{ONE_CASE} --executors hangs student --cluster {cluster.scheduler_address} --timeout 60")
    assert [(row.executor, row.success) for row in rows] == [("hangs", False), ("student", True), ("student", True)]
    assert "lost the worker" in rows[0].error
    eventually(lambda: all_ended(tmp_path))
