import json

import pytest

from anchor.writes.answer import Reply, is_login, refusal
from anchor.writes.outline import answer_of, departure

START = "http://app.test/"


def said(data, status=200):
    return Reply(status=status, content_type="application/json", body=json.dumps(data))


def redirected(path):
    return Reply(status=302, location=f"http://app.test{path}")


@pytest.mark.parametrize(
    "data",
    [
        {"ok": False},
        {"success": 0},
        {"error": "no room"},
        {"errors": {"name": ["taken"]}},
        {"status": "FAILED"},
        {"statusCode": 422},
        {"result": {"ok": False}},
        {"data": {"addMember": {"userErrors": [{"message": "taken"}]}}},
        [{"result": 1}, {"error": {"code": -1}}],
    ],
)
def test_an_error_inside_a_200_is_a_refusal(data):
    assert json.dumps(data) in refusal(said(data))


@pytest.mark.parametrize(
    "data",
    [
        {"ok": True, "error": None},
        {"errors": []},
        {"errors": {"name": []}},
        {"data": {"addMember": {"userErrors": []}}},
        {"id": 5, "lastJob": {"status": "failed", "error": "disk full"}},
        {"title": "error"},
        [],
    ],
)
def test_a_record_that_speaks_of_errors_is_not(data):
    assert refusal(said(data)) is None


def test_an_error_page_is_quoted_without_its_markup():
    page = "<head><title>x</title></head><script>y</script><h1>No\n room</h1>"
    assert refusal(Reply(status=500, body=page)) == "HTTP 500: No room"


@pytest.mark.parametrize(
    ("address", "answer"),
    [
        ("http://app.test/accounts/login/?next=/", True),
        ("http://app.test/users/sign_in", True),
        ("http://app.test/wp-login.php", True),
        ("http://id.test/oauth2/v2.0/authorize?client=1", True),
        ("http://login.app.test/members", False),
        ("http://app.test/admin/login-attempts/", False),
        ("http://app.test/sso/admin/members", False),
        ("http://app.test/payments/5/authorize", False),
        ("http://app.test/members?from=/login", False),
    ],
)
def test_a_login_page_is_told_by_the_end_of_its_path(address, answer):
    assert is_login(address) is answer


@pytest.mark.parametrize(
    ("learned", "seen", "departs"),
    [
        (redirected("/members/5"), redirected("/members/6"), False),
        (said({"ok": True}), said({"ok": True}, 201), False),
        (redirected("/5"), redirected("/login"), True),
        (redirected("/members"), redirected("/terms"), True),
        (redirected("/members"), Reply(status=200), True),
        (said({}), said({}, 202), True),
        (said({"ok": True}), said({"challenge": "sms"}), True),
    ],
)
def test_an_answer_is_compared_with_the_learned_one(learned, seen, departs):
    assert bool(departure(answer_of(learned, START), answer_of(seen, START))) is departs


def test_a_status_that_the_request_set_is_no_refusal():
    reply = said({"id": 5, "status": "denied"}, 201)
    assert refusal(reply, {"status": ["denied"]}) is None
    assert refusal(reply, {"status": ["approved"], "note": ["denied"]})
