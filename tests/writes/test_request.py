import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anchor.writes.request import Sent
from anchor.writes.shape import shape_of
from anchor.writes.surroundings import Surroundings

FORM = "application/x-www-form-urlencoded"
MULTIPART = (
    b'--x\r\nContent-Disposition: form-data; name="name"\r\n\r\nJos\xc3\xa9\r\n'
    b'--x\r\nContent-Disposition: form-data; name="photo"; filename="me.png"\r\n\r\n\x89PNG\r\n--x--\r\n'
)


def posted(body, path="/api", method="POST"):
    return Sent(method, f"http://app.test{path}", "application/json", json.dumps(body).encode())


@pytest.mark.parametrize(
    ("content_type", "body", "fields"),
    [
        (FORM, b"a=1&a=2&b=&c=x+y", {"a": ["1", "2"], "b": [""], "c": ["x y"]}),
        ("text/plain", b"a=1&b=2", {"a": ["1"], "b": ["2"]}),
        ("text/plain", b'{"a": {"b": [1, null]}, "c": true}', {"a.b[]": ["1", ""], "c": ["true"]}),
        ("multipart/form-data; boundary=x", MULTIPART, {"name": ["José"], "photo": ["me.png"]}),
        (FORM, b'call={"id":5}', {"call": ['{"id":5}'], "call.id": ["5"]}),
        ("application/graphql", b"mutation { drop(id: 5) { ok } }", {"query": ["mutation:drop"], "query.id": ["5"]}),
        ("application/json", b"{broken", {"(body)": ["{broken"]}),
    ],
)
def test_a_body_reads_as_fields_whatever_its_encoding(content_type, body, fields):
    assert Sent("POST", "http://app.test/?page=2", content_type, body).fields == {"?page": ["2"], **fields}


@pytest.mark.parametrize(
    ("body", "is_write"),
    [
        ({"query": "{ me { id } }"}, False),
        ({"query": '# mutation\nquery Q($n: Int) { find(text: "mutation {") { id } }', "variables": {"n": 1}}, False),
        ({"query": "fragment F on User { id } query { me { ...F } }"}, False),
        ([{"query": "{ me }"}, {"query": "{ you }"}], False),
        ([{"query": "{ me }"}, {"query": "mutation { drop }"}], True),
        ({"query": "query A { me } mutation B { drop }", "operationName": "B"}, True),
        ({"query": "mutation M($a: In = {b: 1}) { gone: drop(a: $a) { id } }"}, True),
        ({"query": "{ me }", "name": "A saved search"}, True),
        ({"query": "blue mug"}, True),
    ],
)
def test_only_a_pure_graphql_query_is_a_read(body, is_write):
    assert posted(body).is_write is is_write


def test_every_field_of_a_mutation_counts_and_what_it_asks_back_does_not():
    document = 'mutation M($a: In = {b: 1}) { made: add(a: $a, as: "x") { id pets(first: 3) { id } } drop(id: 7) }'
    fields = {"query": ["mutation:add:drop"], "query.as": ["x"], "query.id": ["7"]}
    assert posted({"query": document}).fields == fields


@pytest.mark.parametrize(
    ("path", "body", "is_telemetry"),
    [
        ("/g/collect", {}, True),
        ("/api/42/envelope/", {}, True),
        ("/v1/t", {"event": "click"}, True),
        ("/analytics/reports/5/share", {}, False),
        ("/events/5", {"event": "Concert"}, False),
        ("/members", {}, False),
    ],
)
def test_telemetry_is_told_from_an_application_about_it(path, body, is_telemetry):
    sent = posted(body, path)
    assert (sent.sounds_like_telemetry or sent.may_be_telemetry) is is_telemetry


@pytest.mark.parametrize(
    ("method", "path", "is_aside"),
    [
        ("POST", "/posts/preview", True),
        ("PUT", "/drafts/5", True),
        ("POST", "/drafts/5/publish", False),
        ("DELETE", "/drafts/5", False),
        ("POST", "/workspaces/12/members", False),
    ],
)
def test_previews_and_autosaves_are_told_by_the_end_of_the_path(method, path, is_aside):
    sent = posted({}, path, method)
    assert (sent.sounds_like_a_read or sent.sounds_like_a_draft) is is_aside


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.sampled_from([FORM, "application/json", "application/graphql", "multipart/form-data; boundary=x", "multipart/"]),
    st.lists(
        st.sampled_from([*MULTIPART.split(b" "), b"mutation", b"query=", *(bytes([c]) for c in b'{}[]():"\\&\xff')])
    ),
)
def test_any_body_has_a_shape(content_type, pieces):
    assert shape_of(Sent("POST", "http://app.test/a", content_type, b"".join(pieces)), Surroundings()).path == ("a",)


@pytest.mark.parametrize(
    ("path", "is_telemetry"),
    [
        ("/g/collect", True),
        ("/api/42/envelope/", True),
        ("/payments/5/collect", False),
        ("/collect-payment", False),
        ("/contracts/send-envelope", False),
    ],
)
def test_an_everyday_word_is_telemetry_only_by_itself(path, is_telemetry):
    assert posted({}, path).sounds_like_telemetry is is_telemetry
