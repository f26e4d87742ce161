"""Batches in a real browser, judged by what the server received."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

import anchor
from tests.batch.desk import PASSWORD, copy_automations, read_rows, statuses, write_rows
from tests.batch.processes import kill_with_children


def test_a_batch_logs_in_once_and_accounts_for_every_row(desk, rows, tmp_path, monkeypatch):
    monkeypatch.setenv("ANCHOR_SECRET_PASSWORD", PASSWORD)
    desk.needs_login, desk.refused, desk.members = True, {"Cy"}, [{"name": "Bo", "zip": "1"}]
    automation = copy_automations(tmp_path, login=True)
    result = anchor.run_batch(automation, write_rows(rows, "Ada", "Bo", "Cy", "Di"), params={"base": desk.url})
    assert [(row["status"], row["number"]) for row in read_rows(result.results)] == [
        ("done", "2"), ("skipped", ""), ("failed", ""), ("done", "3"),
    ]  # fmt: skip
    assert (desk.logins, desk.names(), desk.posts[0]["zip"]) == (1, ["Ada", "Cy", "Di"], "00065")
    assert "write_failed" in read_rows(result.attention)[0]["error"]
    assert not [path for path in tmp_path.iterdir() if b"c0rrect" in path.read_bytes()]

    desk.refused, desk.save_label = set(), "Submit"
    write_rows(rows, "Ada", "Bo", "Cy", "Di", "Ed")
    result = anchor.run_batch(automation, rows, params={"base": desk.url}, retry_failed=True)
    assert (result.status, result.repairs, desk.names()[3:]) == ("done", 1, ["Cy", "Ed"])


def test_after_a_kill_the_same_command_goes_on_and_enters_no_row_twice(desk, automation, rows):
    desk.held = {"Bo"}
    write_rows(rows, "Ada", "Bo", "Cy")
    command = [
        sys.executable,
        "-m",
        "anchor",
        "run",
        automation,
        "--csv",
        rows,
        "--param",
        f"base={desk.url}",
        "--json",
    ]
    with subprocess.Popen(command) as first:
        try:
            assert desk.holding.wait(120)
        finally:
            kill_with_children(first.pid)
    second = subprocess.run(command, capture_output=True, text=True)
    assert (second.returncode, json.loads(second.stdout)["ran"], desk.names()) == (3, 1, ["Ada", "Bo", "Cy"])
    assert statuses(rows.with_suffix(".results.csv")) == {"Ada": "done", "Bo": "unknown", "Cy": "done"}


@pytest.mark.slow
def test_a_browser_that_dies_is_replaced_and_its_row_is_unknown(desk, automation, rows):
    desk.held = {"Ada"}
    write_rows(rows, "Ada", "Bo")
    command = [sys.executable, "-m", "anchor", "run", automation, "--csv", rows, "--param", f"base={desk.url}"]
    with subprocess.Popen(command) as batch:
        assert desk.holding.wait(120)
        (driver,) = psutil.Process(batch.pid).children()
        kill_with_children(driver.children()[0].pid)
    assert (batch.returncode, desk.names()) == (3, ["Ada", "Bo"])
    assert statuses(rows.with_suffix(".results.csv")) == {"Ada": "unknown", "Bo": "done"}


@pytest.mark.slow
def test_ctrl_c_at_a_terminal_lets_the_row_in_flight_end(desk, automation, rows):
    desk.held = {"Ada"}
    write_rows(rows, "Ada", "Bo")
    command = [sys.executable, "-m", "anchor", "run", automation, "--csv", rows, "--param", f"base={desk.url}"]
    with subprocess.Popen(command, start_new_session=True) as batch:
        assert desk.holding.wait(120)
        os.killpg(batch.pid, signal.SIGINT)
        time.sleep(1)
        desk.release.set()
    assert (batch.returncode, statuses(rows.with_suffix(".results.csv"))) == (1, {"Ada": "done", "Bo": "pending"})


@pytest.mark.slow
def test_two_workers_share_the_rows_and_browsers_are_renewed(desk, rows, tmp_path, monkeypatch):
    monkeypatch.setattr("anchor.batch.runner.ROWS_PER_BROWSER", 2)
    desk.needs_login = True
    names = ["Ada", "Bo", "Cy", "Di", "Ed"]
    params = {"base": desk.url, "password": PASSWORD}
    result = anchor.run_batch(
        copy_automations(tmp_path, login=True), write_rows(rows, *names), params=params, workers=2
    )
    assert (result.status, sorted(desk.names()), desk.logins) == ("done", names, 3)


def test_a_browser_that_cannot_start_is_bad_input_and_claims_no_row(automation, rows):
    options = {"params": {"base": "http://127.0.0.1"}, "browser": anchor.BrowserOptions(executable="no-such-browser")}
    with pytest.raises(anchor.AnchorError, match="there is no browser at"):
        anchor.run_batch(automation, write_rows(rows, "Ada"), **options)
    assert anchor.run_batch(automation, rows, dry_run=True, **options).counts["pending"] == 1


def test_a_tab_that_crashes_is_replaced(desk, automation, rows):
    desk.held = {"Ada"}
    write_rows(rows, "Ada", "Bo")
    command = [sys.executable, "-m", "anchor", "run", automation, "--csv", rows, "--param", f"base={desk.url}"]
    with subprocess.Popen(command) as batch:
        assert desk.holding.wait(120)
        for child in psutil.Process(batch.pid).children(recursive=True):
            with suppress(psutil.Error):
                if "--type=renderer" in " ".join(child.cmdline()):
                    child.kill()
        desk.release.set()
    assert (desk.names(), statuses(rows.with_suffix(".results.csv"))["Bo"]) == (["Ada", "Bo"], "done")
