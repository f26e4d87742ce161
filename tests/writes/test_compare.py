import json
from urllib.parse import urlencode

import pytest
from attrs import evolve

from anchor.writes.compare import difference, with_varying_ids
from anchor.writes.contradiction import lost_value, other_record
from anchor.writes.drift import disagreement
from anchor.writes.request import Sent
from anchor.writes.shape import shape_of
from anchor.writes.surroundings import Entered, Surroundings

PLAIN = Surroundings(start="http://app.test/")


def form(path="/save", base="http://app.test", **fields):
    return Sent("POST", base + path, "application/x-www-form-urlencoded", urlencode(fields, doseq=True).encode())


def differs(learned, tried, before=PLAIN, now=None):
    assert difference(shape_of(learned, before), learned, before) is None
    return difference(shape_of(learned, before), tried, now or before)


def lost_values(shape, sent, around):
    return other_record(shape, sent, around) or lost_value(shape, [sent], around)


def typed(value, field="name"):
    return evolve(PLAIN, entered=(Entered("Name", field, (value,)),), shown=frozenset([value]))


def in_row(*own, name="Ada Quinn"):
    row = frozenset(own)
    return evolve(PLAIN, params={"member": name}, varies=True, row=row | {"td", "1"}, row_only=row)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("csrfmiddlewaretoken", "abc", "def"),
        ("form_key", "abc", "def"),
        ("state", "aB3xk9Qm2LpZ7wRt5YvN8c", "Zq81mmPo0Ik3Uj7Yh2Tg6R"),
        ("sent", "2026-01-02T10:00:00Z", "2026-03-04T11:00:00Z"),
        ("when", "1767348000", "1767349999"),
        ("updatedAt", "5", "6"),
        ("elapsed_ms", "120", "340"),
        ("t", "17", "18"),
        ("next", "/members/", "/members/?page=2"),
        ("comment", "", "anything"),
    ],
)
def test_what_varies_by_itself_is_no_difference(name, old, new):
    assert differs(form(**{name: old}), form(**{name: new})) is None


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("op", "save", "delete"),
        ("_method", "PATCH", "DELETE"),
        ("t", "archive", "delete"),
        ("next", "review", "publish"),
        ("format", "draft", "final"),
        ("seat", "12", "13"),
        ("timeslot_id", "4", "5"),
        ("order_id", "1234567890", "1234567891"),
        ("record", "0a1b2c3d-0000-4000-8000-000000000001", "0a1b2c3d-0000-4000-8000-000000000002"),
        ("action", "export_selected_orders_v2", "delete_selected_orders_v2"),
        ("ids", ["1", "2"], ["1", "2", "3"]),
        ("call", '{"op": "save"}', '{"op": "drop"}'),
        ("query", "mutation { drop(id: 5) }", "mutation { drop(id: 6) }"),
    ],
)
def test_another_operation_or_record_is_a_difference(name, old, new):
    assert name in differs(form(**{name: old}), form(**{name: new}))


def test_fields_may_be_added_only_when_they_say_nothing():
    assert differs(form(op="save"), form(op="save", note="", news="false", xsrf="a")) is None
    assert differs(form(op="save"), form(op="save", cascade="all")) == "it has a new field, cascade"
    assert differs(form(op="save"), form()) == "it lacks the field op"


def test_a_submitter_keeps_its_name_and_may_translate_its_label():
    button = evolve(PLAIN, submitter="_save", label="Save")
    assert differs(form(_save="Save"), form(_save="Salvar"), button) is None
    assert differs(form(_save="Save"), form(_publish="Save"), button) == "it lacks the field _save"


def test_a_typed_value_must_travel_in_its_own_field():
    learned = form(name="Ada Quinn", city="")
    assert differs(learned, form(name="Grace", city=""), typed("Ada Quinn"), typed("Grace")) is None
    assert "Name" in differs(learned, form(name="", city="Grace"), typed("Ada Quinn"), typed("Grace"))
    assert "Name" in differs(learned, form(name="5", city=""), typed("Ada Quinn"), typed("-5"))


def test_what_is_made_from_a_typed_value_is_neither_stored_nor_compared():
    learned = form(name="Widget", filter="name:Widget")
    assert "Widget" not in repr(shape_of(learned, typed("Widget")))
    assert differs(learned, form(name="Gadget", filter="name:Gadget"), typed("Widget"), typed("Gadget")) is None


def test_json_that_was_typed_is_data():
    old, new = '{"colour": "red"}', '{"size": 4}'
    assert differs(form(name=old), form(name=new), typed(old), typed(new)) is None


@pytest.mark.parametrize(
    "write",
    [
        lambda id: form(f"/members/{id}/suspend"),
        lambda id: form(f"/suspend?member={id}"),
        lambda id: form(member_id=id),
        lambda id: Sent("POST", "http://app.test/rpc", "application/json", json.dumps({"ids": [id]}).encode()),
    ],
    ids=["path", "query", "form", "json"],
)
@pytest.mark.parametrize("ids", [("11", "12", "13"), ("acme", "globex", "initech")])
def test_an_id_that_follows_a_parameter_must_be_in_the_chosen_row(write, ids):
    old, right, wrong = ids
    now = in_row(right, name="Grace Okafor")
    assert differs(write(old), write(right), in_row(old), now) is None
    assert "not in the chosen row" in differs(write(old), write(wrong), in_row(old), now)
    assert "not in the chosen row" in lost_values(shape_of(write(old), in_row(old)), write(wrong), now)


def test_an_id_that_every_row_holds_by_chance_is_not_tied_to_the_row():
    assert differs(form("/members/1"), form("/members/2"), in_row("Ada"), in_row("Grace")) is None


def test_ids_seen_to_vary_keep_their_number():
    shape = with_varying_ids(shape_of(form(ids=[1, 2]), PLAIN), shape_of(form(ids=[8, 9]), PLAIN))
    assert difference(shape, form(ids=[4, 5]), PLAIN) is None
    assert "3 records instead of 2" in difference(shape, form(ids=[4, 5, 6]), PLAIN)


def test_a_shape_depends_on_no_host_port_or_base_path():
    staging = evolve(PLAIN, start="https://staging.test:8443/app/v2/members")
    moved = form("/api/save", base="https://staging.test:8443/app/v2")
    assert shape_of(moved, staging) == shape_of(form("/api/save"), PLAIN)
    assert differs(form("/api/save"), moved, PLAIN, staging) is None
    assert differs(form("/api/save"), form("/api/drop")) == "its path differs"


def test_a_body_that_cannot_be_read_matches_only_one_that_could_not():
    stream = Sent("POST", "http://app.test/save", body=None)
    assert differs(form(op="save"), stream) == "its body cannot be read"
    assert differs(stream, stream) is None


def test_a_watched_write_may_move_a_value_but_not_lose_it():
    shape = shape_of(form(name="Ada Quinn"), typed("Ada Quinn"))
    assert lost_values(shape, form("/v2/people", full_name="Grace"), typed("Grace")) is None
    assert "Name" in lost_values(shape, form("/v2/people", full_name=""), typed("Grace"))
    assert "Name" in lost_values(shape, form(name="Ada Quinn"), typed("Grace"))
    assert "no record" in lost_values(shape_of(form("/members/11/suspend"), PLAIN), form("/visit"), PLAIN)


def test_a_deed_that_the_query_only_echoes_may_come_and_go():
    once, twice = form("/goal", action="delete"), form("/goal?action=delete", action="delete")
    assert disagreement(shape_of(twice, PLAIN), once, PLAIN) is None
    assert disagreement(shape_of(once, PLAIN), twice, PLAIN) is None
    assert disagreement(shape_of(twice, PLAIN), form("/goal", action="edit"), PLAIN)
    assert disagreement(shape_of(once, PLAIN), form("/goal?action=purge", action="delete"), PLAIN)
    assert disagreement(shape_of(form("/goal?action=check", action="delete"), PLAIN), once, PLAIN)
