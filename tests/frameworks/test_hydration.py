"""The server draws the React form, and its script comes a while after the page has loaded."""

from tests.frameworks.club import FIRST, SECOND

LATE_MS = 1000


def test_a_first_run_waits_for_late_hydration(club):
    club.release(script_delay_ms=LATE_MS)
    result = club.add("react", FIRST)
    assert (result.status, club.changes) == ("done", [f"create {FIRST}"]), result.error


def test_a_replay_waits_for_hydration_that_has_become_late(club):
    club.learn("react")
    club.release(script_delay_ms=LATE_MS)
    result = club.add("react", SECOND)
    assert (result.status, club.changes) == ("done", [f"create {SECOND}"]), result.error


def test_a_replay_is_not_done_when_the_page_is_never_hydrated(club):
    club.learn("react")
    club.release(script_delay_ms=None)
    result = club.add("react", SECOND, timeout=2)
    assert result.status != "done"
    assert club.changes == []
