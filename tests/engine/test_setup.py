"""Logging in: `setup`, a storage state, a profile and a running browser."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs

import pytest

import anchor
from anchor.browser.launch import QUIET_FLAGS, find_browser
from tests.batch.processes import kill_with_children
from tests.engine.office import DONE, REFUSED, click, fill, outcome, redirect, write_automation

LOGIN = (
    "<form method=post action=/login><label>User <input name=user></label>"
    "<label>Password <input name=password type=password></label><button>Log in</button></form>"
)
DESK = "<script>post('/collect', {})</script><form method=post action=/members><button>Save</button></form>"
ADA, GRACE = {"user": "ada", "password": "tr0ub4dor"}, {"user": "grace", "password": "tr0ub4dor"}


def require_login(office, **top):
    """Gives the cookies that are logged in; clearing them makes every login expire."""
    sessions = set()

    def log_in(request):
        form = parse_qs(request.body)
        if form["password"] != ["tr0ub4dor"]:
            return f"<p class=error>Wrong password</p>{LOGIN}"
        sessions.add(cookie := f"user={form['user'][0]}")
        return redirect("/", **{"Set-Cookie": f"{cookie}; Max-Age=3600"})

    office.pages["/login"] = LOGIN
    office.pages["/"] = lambda request: DESK if request.cookie in sessions else redirect("/login")
    office.answers["/login"] = log_in
    office.answers["/members"] = lambda request: redirect("/done" if request.cookie in sessions else "/login")
    steps = fill("User", "{user}"), fill("Password", "{password}"), click("Log in")
    write_automation(office.file.with_name("login.toml"), steps, **{"url": "{base}/login", **top})
    office.task(click("Save"), setup="login.toml")
    return sessions


def work(office):
    return [(write.path, write.cookie) for write in office.writes if write.path != "/collect"]


def test_setup_runs_once_per_browser_and_again_when_the_login_has_expired(private_office):
    office = private_office
    sessions = require_login(office)
    assert outcome(office.run(params=ADA)) == DONE and work(office) == [("/login", ""), ("/members", "user=ada")]
    assert outcome(office.run(params=ADA)) == DONE and work(office) == [("/members", "user=ada")]

    sessions.clear()
    office.pages["/login"] = f"<script>post('/collect', {{}})</script>{LOGIN}"
    assert outcome(office.run(params=ADA)) == DONE
    assert [path for path, _ in work(office)] == ["/login", "/members"]


def test_a_login_that_expires_under_a_write_is_not_renewed_to_send_it_again(private_office):
    require_login(private_office)
    private_office.answers["/members"] = redirect("/login")
    assert outcome(private_office.run(params=ADA)) == REFUSED
    assert [path for path, _ in work(private_office)] == ["/login", "/members"]


def test_work_that_was_saved_in_the_browser_is_not_done_again_after_a_new_login(private_office):
    office = private_office
    require_login(office)
    save = "localStorage.saves = +(localStorage.saves || 0) + 1; say('Saved')"
    office.pages["/"] = f'<button onclick="{save}">Save</button><a href=/login>Reports</a>'
    office.task(click("Save"), click("Reports"), click("Export"), setup="login.toml")
    assert office.run(params=ADA, heal=False).status == "failed"
    assert office.page.evaluate("localStorage.saves") == "1"


def test_a_page_and_a_browser_are_not_both_taken(office):
    office.task(click("Save"))
    with pytest.raises(anchor.AnchorError, match="not both"):
        office.run(browser=anchor.BrowserOptions(headed=True))


def test_a_failed_login_is_tried_once_and_nothing_follows(private_office):
    require_login(private_office)
    result = private_office.run(params=ADA | {"password": "guessed"})
    assert (result.code, work(private_office)) == ("setup_failed", [("/login", "")])
    assert "Wrong password" in result.error


def test_each_run_works_as_its_own_user(private_office):
    require_login(private_office)
    for params in (ADA, GRACE, ADA):
        assert outcome(private_office.run(params=params)) == DONE
        assert work(private_office)[-1] == ("/members", f"user={params['user']}")


def test_a_run_stops_rather_than_work_as_the_user_before(private_office):
    require_login(private_office, url="{base}/")
    assert outcome(private_office.run(params=ADA)) == DONE
    result = private_office.run(params=GRACE)
    assert (result.code, work(private_office)) == ("setup_failed", []) and "log out first" in result.error


def test_the_password_of_setup_is_a_secret_in_later_runs_too(private_office):
    require_login(private_office)
    assert outcome(private_office.run(params=ADA)) == DONE
    private_office.answers["/members"] = "<p class=error>ada:tr0ub4dor may not do this</p>"
    assert "ada:***" in private_office.run(params=ADA).error


def run_alone(office, **browser):
    """A second Playwright needs a thread of its own."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(office.run, params=ADA, browser=anchor.BrowserOptions(**browser)).result()


def test_a_storage_state_stands_in_for_the_login(own, tmp_path):
    require_login(own, url="{base}/").add("user=ada")
    state = tmp_path / "state.json"
    cookie = {"name": "user", "value": "ada", "domain": "127.0.0.1", "path": "/"}
    state.write_text(json.dumps({"cookies": [cookie]}))
    assert outcome(run_alone(own, storage_state=state)) == DONE and work(own) == [("/members", "user=ada")]


@pytest.mark.parametrize("content", [None, "{", "[]"])
def test_a_missing_or_damaged_storage_state_is_named(own, tmp_path, content):
    require_login(own)
    if content:
        (tmp_path / "state.json").write_text(content)
    with pytest.raises(anchor.AnchorError, match=r"state\.json"):
        run_alone(own, storage_state=tmp_path / "state.json")


@pytest.mark.slow
def test_a_profile_keeps_the_login_between_runs(own, tmp_path):
    require_login(own, url="{base}/")
    assert outcome(run_alone(own, profile=tmp_path / "profile")) == DONE
    assert outcome(run_alone(own, profile=tmp_path / "profile")) == DONE and work(own) == [("/members", "user=ada")]


def test_a_running_browser_lends_its_login_and_is_left_running(own, tmp_path, playwright):
    require_login(own, url="{base}/")
    flags = ["--headless", "--no-sandbox", "--remote-debugging-port=0", f"--user-data-dir={tmp_path / 'profile'}"]
    command = [find_browser(playwright), *flags, *QUIET_FLAGS, "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
        try:
            address = next(line.split()[-1] for line in browser.stderr if "ws://" in line)
            assert outcome(run_alone(own, connect=address)) == DONE
            assert outcome(run_alone(own, connect=address)) == DONE and work(own) == [("/members", "user=ada")]
            assert browser.poll() is None
        finally:
            kill_with_children(browser.pid)
