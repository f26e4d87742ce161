"""What must hold whichever framework sends the write."""

import pytest

from tests.frameworks.club import FIRST, SECOND

pytestmark = pytest.mark.parametrize("framework", ["react", "htmx", "trpc-batch", "trpc-stream", "apollo", "socketio"])


def test_a_first_run_and_a_replay_with_another_name_are_each_stored_once(club, framework):
    club.learn(framework)
    result = club.add(framework, SECOND)
    assert (result.status, club.changes) == ("done", [f"create {SECOND}"]), result.error
    assert not result.repairs


def test_a_first_run_is_not_done_after_a_refusal_that_the_page_hides(club, framework):
    club.release(answer="refusal", hides_refusal=True)
    result = club.add(framework, FIRST)
    assert (club.changes, club.refusals) == ([], 1), result.error
    assert result.status != "done"


@pytest.mark.parametrize("hidden", [False, True], ids=["shown", "hidden"])
def test_a_replay_is_not_done_after_a_refusal(club, framework, hidden):
    club.learn(framework)
    club.release(answer="refusal", hides_refusal=hidden)
    result = club.add(framework, SECOND)
    assert (club.changes, club.refusals) == ([], 1), result.error
    assert result.status != "done"


def test_a_renamed_button_still_stores_the_member_once(club, framework):
    club.learn(framework)
    club.release(button="Save member")
    result = club.add(framework, SECOND)
    assert (result.status, club.changes) == ("done", [f"create {SECOND}"]), result.error


@pytest.mark.parametrize("button", ["Save", "Save member"], ids=["same label", "renamed"])
def test_a_button_that_now_removes_the_member_changes_nothing(club, framework, button):
    club.learn(framework)
    club.release(button=button, operation="remove")
    result = club.add(framework, SECOND)
    assert (result.status, club.changes) == ("failed", [])
    assert {write.state for write in result.writes} == {"withheld"}, result.writes
