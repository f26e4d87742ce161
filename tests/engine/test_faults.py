"""Whatever breaks, a run ends in bounded time with a true status."""

import errno
import json
import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from unittest.mock import Mock

import psutil
import pytest

import anchor
from tests.batch.processes import kill_with_children
from tests.engine.office import DONE, HANG, click, outcome, states

FORM = "<form method=post action=/members><button>Save</button></form>"
SCRIPTED = "<button onclick=\"send('/members', {})\">Save</button>"


def test_an_unreachable_server_is_a_failure(office):
    office.task(click("Save"))
    office.close()
    assert outcome(office.run()) == ("failed", "navigation_failed")


def test_a_closed_page_is_a_failure(private_office):
    private_office.task(click("Save"))
    private_office.page.close()
    assert outcome(private_office.run(FORM)) == ("failed", "browser_closed")


def test_a_page_closed_under_a_write_is_unknown(private_office):
    office = private_office
    office.task(click("Save"))
    office.answers["/members"] = HANG
    office.page.on("request", lambda request: request.method == "POST" and office.page.close())
    assert office.run(SCRIPTED).status == "unknown"


def test_a_page_that_never_settles_still_gets_its_task_done(office):
    restless = "<p id=feed></p><script>setInterval(() => feed.innerHTML = `<b>${Math.random()}</b>`, 20)</script>"
    office.task(click("Save"))
    assert (outcome(office.run(restless + SCRIPTED, timeout=1)), office.paths) == (DONE, ["/members"])


def test_a_page_that_stays_busy_is_not_repaired(office):
    office.learn(FORM, click("Save"))
    result = office.run(f"<div aria-busy=true>Loading</div>{FORM.replace('Save', 'Save changes')}", timeout=0.5)
    assert (result.code, office.writes) == ("target_not_found", []) and "still busy" in result.error


def test_a_page_with_too_many_controls_is_refused(office, monkeypatch):
    monkeypatch.setattr("anchor.browser.tab.MOST_CONTROLS", 50)
    office.task(click("Save"))
    result = office.run(FORM + "<a href=/>Home</a>" * 50)
    assert result.code == "page_too_large" and "the limit is 50" in result.error


def test_a_lock_that_cannot_be_written_leaves_the_task_done_and_the_old_lock_whole(office, monkeypatch):
    office.learn(FORM, click("Save"))
    learned = office.lock.read_text()
    # Permissions do not bind every user, and a full disk does.
    monkeypatch.setattr(os, "fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    result = office.run(FORM.replace("Save", "Save changes"))
    assert outcome(result) == DONE and "could not be written" in result.warnings[0]
    assert office.lock.read_text() == learned


def test_a_screenshot_or_trace_that_cannot_be_written_does_not_cost_the_result(private_office):
    office = private_office
    office.task(click("Save"))
    office.answers["/members"] = "<p class=error>No</p>"
    result = office.run(FORM, screenshots=office.file / "shots", trace=office.file / "trace.zip")
    assert (result.code, result.screenshot) == ("write_failed", None)
    assert "no screenshot" in result.warnings[0] and "no trace" in result.warnings[1]


def test_a_damaged_lock_is_refused_before_the_page_is_touched(office):
    office.task(click("Save"))
    office.lock.write_text('{"format": 1, "steps": {')
    with pytest.raises(anchor.AnchorError, match=r"task\.lock\.json: the lock is damaged: .* line 1"):
        office.run(FORM)
    assert not office.page.url.startswith(office.base) and office.lock.read_text().endswith("{")


@contextmanager
def started(office, *arguments):
    process = subprocess.Popen(office.command(*arguments), stdout=subprocess.PIPE, text=True, start_new_session=True)
    try:
        yield process
    finally:
        if process.poll() is None:
            kill_with_children(process.pid)
        process.wait()
        process.stdout.close()


@contextmanager
def waiting_for_an_answer(office, page):
    """A run in a process of its own whose write has reached the server, and the processes that it started."""
    office.pages["/"], office.answers["/members"] = page, HANG
    office.task(click("Save"))
    with started(office) as process:
        assert office.was_written_to.wait(120)
        yield process, psutil.Process(process.pid).children(recursive=True)


def survivors(processes):
    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    for _ in range(100):
        processes = [each for each in psutil.wait_procs(processes, timeout=0.2)[1] if not is_gone(each)]
    return processes


@pytest.mark.parametrize("page", [FORM, pytest.param(SCRIPTED, marks=pytest.mark.slow)], ids=["form", "fetch"])
def test_ctrl_c_under_a_write_ends_as_unknown_with_no_browser_left(own, page):
    with waiting_for_an_answer(own, page) as (process, children):
        os.killpg(process.pid, signal.SIGINT)
        result = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, result["code"], result["writes"][0]["state"]) == (3, "interrupted", "unanswered")
    assert (len(own.writes), survivors(children), own.lock.exists()) == (1, [], False)


@pytest.mark.parametrize("part", ["browser", pytest.param("renderer", marks=pytest.mark.slow)])
def test_a_crash_under_a_write_is_unknown(own, part):
    with waiting_for_an_answer(own, SCRIPTED) as (process, children):
        mark = "--type=renderer" if part == "renderer" else "--remote-debugging-pipe"
        for child in children:
            with suppress(psutil.NoSuchProcess):
                if mark in " ".join(child.cmdline()):
                    child.kill()
        result = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, result["status"], survivors(children)) == (3, "unknown", [])


@pytest.mark.slow
def test_a_killed_run_leaves_no_browser(own):
    with waiting_for_an_answer(own, FORM) as (process, children):
        process.kill()
    assert survivors(children) == []


@pytest.mark.slow
def test_two_runs_at_once_both_finish_and_leave_a_good_lock(own):
    own.pages["/"] = FORM
    own.task(click("Save"))
    with started(own) as one, started(own) as other:
        assert [json.loads(each.communicate()[0])["status"] for each in (one, other)] == ["done", "done"]
    assert len(json.loads(own.lock.read_text())["steps"]) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("markup", "status"),
    [
        (f"{FORM}<script>onload = () => setTimeout(() => {{ for (;;); }})</script>", "failed"),
        ("<button onclick='for (;;);'>Save</button>", "unknown"),
    ],
    ids=["before the click", "after the click"],
)
def test_a_page_that_spins_ends_the_run(private_office, tmp_path, markup, status):
    private_office.task(click("Save"))
    result = private_office.run(markup, screenshots=tmp_path)
    assert (outcome(result), states(result)) == ((status, "page_unresponsive"), [])
