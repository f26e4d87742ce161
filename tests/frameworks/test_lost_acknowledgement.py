"""The Socket.IO server stores the member, and the page never hears so."""

import pytest

from tests.frameworks.club import SECOND


# A silent server costs the 30 s that every write's answer is given.
@pytest.mark.parametrize("answer", ["hang_up", pytest.param("silence", marks=pytest.mark.slow)])
def test_a_save_that_is_never_acknowledged_is_unknown_and_is_not_sent_again(club, answer):
    club.learn("socketio")
    club.release(answer=answer)
    result = club.add("socketio", SECOND, timeout=2)
    assert (result.status, club.changes) == ("unknown", [f"create {SECOND}"]), result.error
