"""Which writes the guard lets through: with no doubt, and after one."""

import json

import pytest
from attrs import evolve

from anchor.writes.answer import Reply
from anchor.writes.policy import Permit, filed, objection
from anchor.writes.request import FRAME, Sent
from anchor.writes.shape import shape_of
from anchor.writes.surroundings import Entered, Surroundings

GUEST = "Noor Haddad"
AROUND = Surroundings(
    start="http://inn.test/", entered=(Entered("Guest", "guest", (GUEST,)),), label="Save", submitter="go",
    visible=frozenset({"guest", "floor"}),
)  # fmt: skip
UUIDS = "7b1e0c52-90aa-4c3e-8d11-52f0a6c3d901", "c04d77e1-2b6f-4a58-9e20-1d3b8f6a7c42"


def call(path="/api/v1/stays", method="POST", headers=None, **fields):
    body = json.dumps({"guest": GUEST, **fields}).encode()
    return Sent(method, f"http://inn.test{path}", "application/json", body, headers=headers or {})


def frame(**fields):
    return Sent(FRAME, "ws://inn.test/live", body=json.dumps({"guest": GUEST, **fields}).encode(), kind="socket")


def passes(learned, tried, before=AROUND, now=None):
    """Whether it may leave with no doubt, and after one."""
    permit = Permit(step=2, around=now or before, learned=(shape_of(learned, before),), has_acted=True)
    permits = permit, evolve(permit, is_strict=True)
    return tuple(objection(filed(0, tried, each, []), each, [])[0] is None for each in permits)


@pytest.mark.parametrize(
    ("learned", "tried"),
    [
        (call(), call("/stays")),
        (call(), call("/backend/api/v3/stays")),
        (call("/stays/create"), call("/stays/new")),
        (call("/stays/41", "PUT"), call("/stays/41", "PATCH")),
        (call("/stays/edit/41"), call("/stays/edit?id=41")),
        (call(), call(go="save")),
        (call(), call(floor="ground")),
        (call(id=UUIDS[0]), call(id=UUIDS[1])),
        (call(jsonrpc="2.0", id=4, method="stays.add"), call(jsonrpc="2.0", id=9, method="stays.add")),
        (frame(type="stay.add", ref=4), frame(type="stay.add", ref=11)),
    ],
)
def test_drift_passes_even_after_a_doubt(learned, tried):
    assert passes(learned, tried) == (True, True)


@pytest.mark.parametrize(
    ("learned", "tried"),
    [
        (call(), call("/api/v1/visitors")),
        (call(), call(every_branch=True)),
        (call("/stays/41", "PUT"), call("/stays/42", "PUT")),
        (call(headers={"next-action": "a1" * 20}), call(headers={"next-action": "b2" * 20})),
    ],
)
def test_a_write_that_is_only_unlike_the_learned_one_is_withheld_after_a_doubt(learned, tried):
    assert passes(learned, tried) == (True, False)


@pytest.mark.parametrize(
    ("learned", "tried"),
    [
        (call(), call(guest="")),
        (call(), call(go="delete")),
        (call("/stays/41", "PUT"), call("/stays/41", "DELETE")),
        (call("/stays/41/extend"), call("/stays/41/approve")),
        (call("/stays?/update"), call("/stays?/remove")),
        (call(headers={"x-http-method-override": "PUT"}), call(headers={"x-http-method-override": "DELETE"})),
        (call(__EVENTTARGET="main$btnSave"), call(__EVENTTARGET="main$btnPublish")),
        (frame(type="stay.add"), frame(type="stay.evict")),
    ],
)
def test_a_lost_value_or_another_deed_is_always_withheld(learned, tried):
    assert passes(learned, tried) == (False, False)


def test_a_bulk_write_may_name_no_row_but_the_ticked_ones():
    def ticked(number):
        tick = Entered("Tick", "stays", (number,), is_tick=True)
        return evolve(AROUND, entered=(tick,), row=frozenset([number]), row_only=frozenset([number]), varies=True)

    learned = call(stays=[301])
    assert passes(learned, call(stays=[302]), ticked("301"), ticked("302")) == (True, True)
    assert passes(learned, call(stays=[302, 305]), ticked("301"), ticked("302")) == (False, False)


@pytest.mark.parametrize(("status", "may_leave"), [(401, True), (201, False), (504, False)])
def test_a_write_may_be_sent_again_only_after_a_refusal(status, may_leave):
    permit = Permit(step=2, around=AROUND, learned=(shape_of(call(), AROUND),), has_acted=True)
    first = evolve(filed(0, call(), permit, []), reply=Reply(status=status))
    assert (objection(filed(1, call(), permit, [first]), permit, [first])[0] is None) is may_leave


def test_what_a_page_keeps_putting_without_us_is_not_a_steps_work():
    layout = Sent("PUT", "http://inn.test/views/main", "application/json", b'{"panel": "left"}')
    loading, clicked = Permit(step=0, around=AROUND), Permit(step=1, around=AROUND, has_acted=True)
    assert filed(0, layout, clicked, []).role == "work"
    assert filed(1, layout, clicked, [filed(0, layout, loading, [])]).role == "background"


def test_a_binary_frame_must_spell_out_a_text_but_may_pack_a_number():
    def packed(guest):
        return Sent(FRAME, "ws://inn.test/live", body=b"\x0a\x02180\x12" + guest.encode() + b"\x18\x37", kind="socket")

    def entered(nights):
        return evolve(AROUND, entered=(*AROUND.entered, Entered("Nights", "", (nights,))))

    assert passes(packed(GUEST), packed(GUEST), entered("180"), entered("55")) == (True, True)
    assert passes(packed(GUEST), packed(""), entered("180"), entered("55")) == (False, False)


@pytest.mark.parametrize(("row", "role"), [({"draft.txt"}, "work"), (set(), "draft")])
def test_the_chosen_records_name_in_a_path_is_no_hint_of_a_role(row, role):
    permit = Permit(step=2, around=evolve(AROUND, row_only=frozenset(row)), has_acted=True)
    assert filed(0, call("/files/draft.txt", "PATCH"), permit, []).role == role


@pytest.mark.parametrize(
    ("tried", "agrees"),
    [
        (call("/queue/join", handler=4, session_hash="kq7rbw", widget=20), True),
        (call("/queue/join", handler=4, guest="Someone Else"), False),
        (call("/queue/delete", handler=4), False),
        (call("/stays/41", handler=4), False),
        (call("/queue/join", handler=4, every_branch=True), False),
        (call("/queue/join", handler=4, id=7), False),
        (call("/visitors"), False),
    ],
)
def test_a_call_may_move_from_a_socket_to_a_post_if_it_says_the_same(tried, agrees):
    assert passes(frame(handler=4, session_hash="sbstbx"), tried)[1] == agrees


@pytest.mark.parametrize(
    ("inner", "is_matched"),
    [({"name": "pressed"}, True), ({"name": "hovered"}, False), ({"name": "pressed", "then": "delete"}, False)],
)
def test_a_frame_whose_words_have_moved_to_other_fields_is_the_learned_one(inner, is_matched):
    learned = shape_of(frame(kind="ui", event_name="pressed"), AROUND)
    permit = Permit(step=2, around=AROUND, learned=(learned,), has_acted=True)
    assert (filed(0, frame(kind="ui", inner=inner), permit, []).matched is learned) == is_matched


@pytest.mark.parametrize(("by_parameter", "allowed"), [(True, (True, True)), (False, (True, False))])
def test_an_option_that_a_parameter_chose_may_travel_by_a_key_that_the_page_never_shows(by_parameter, allowed):
    def chose(label):
        return evolve(AROUND, entered=(*AROUND.entered, Entered("Room", "", (label,), may_go_by_a_key=by_parameter)))

    assert passes(call(room="dbl"), call(room="ste"), chose("Double"), chose("Suite")) == allowed


def test_a_field_of_the_body_whose_name_begins_with_a_sign_is_a_field_like_any_other():
    def form(token, action="edit"):
        return call(**{"@csrf": token, "@action": action, "@seen": "2026-01-05.10:00:0" + token[-1]})

    learned = form("Q7x" * 10 + "1")
    assert "Q7x" not in str(shape_of(learned, AROUND))
    assert passes(learned, form("Z9k" * 10 + "2")) == (True, True)
    assert passes(learned, form("Z9k" * 10 + "2", "delete")) == (False, False)


def passes_as_named(learned, tried, around=AROUND):
    """After a doubt of the markup or the way, and after a guess."""
    return tuple(passes(learned, tried, around, evolve(around, is_as_named=each))[1] for each in (True, False))


@pytest.mark.parametrize(
    ("learned", "tried"),
    [
        (call(), call(client="web", widget_id=12, breakfast=True, show_delete_button=False)),
        (call(), call(remarks="Cancel the cot and send towels")),
        (call(grouped_by="floor", forms=3), call()),
        (call(grouped_by="floor"), call(grouped_by="")),
        (call("/stays/add"), call("/desk/stays/new/quick")),
        (call("/admin/stay/add"), call("/api/stays")),
        (call("/stays/41/delete"), call("/stays/41", "DELETE")),
    ],
)
def test_what_names_no_record_or_deed_is_shape_unless_the_control_was_guessed(learned, tried):
    assert passes_as_named(learned, tried) == (True, False)


@pytest.mark.parametrize(
    ("learned", "tried"),
    [
        (call(), call(all_branches=True)),
        (call(), call(notify="on")),
        (call(), call(then="publish")),
        (call(), call(guest="")),
        (call(draft=True), call()),
        (call(room_id=5), call()),
        (call(list="stays"), call(list="bans")),
        (call(), call("/api/v1/visitors")),
        (call(), call("/api/v1/group-stays")),
        (call(), call("/api/v1/stays/all")),
        (call(), call("/api/v1/stays/77")),
        (call("/stays/41/delete"), call("/stays/41", "PUT")),
        (call("/stays/41", "PUT"), call("/desk/stays/42/edit")),
    ],
)
def test_another_record_or_deed_is_withheld_although_nothing_was_guessed(learned, tried):
    assert passes_as_named(learned, tried) == (False, False)


@pytest.mark.parametrize(("other", "allowed"), [("301", True), ("305", False)])
def test_a_new_field_may_name_the_chosen_row_but_no_other(other, allowed):
    in_row = evolve(AROUND, row=frozenset(["301"]), row_only=frozenset(["301"]), page=frozenset(["301", "305"]))
    assert passes_as_named(call(), call(stay_id=other), in_row)[0] is allowed


@pytest.mark.parametrize(
    ("path", "is_as_named", "allowed"),
    [("/stays/overview", True, True), ("/stays/overview", False, False), ("/stays/approve", True, False)],
)
def test_a_control_that_never_wrote_may_begin_to_load_its_page_by_post(path, is_as_named, allowed):
    around = Surroundings(start="http://inn.test/", label="Stays", is_as_named=is_as_named)
    permit = Permit(step=2, around=around, learned=(), has_acted=True, is_strict=True)
    assert (objection(filed(0, Sent("POST", f"http://inn.test{path}"), permit, []), permit, [])[0] is None) is allowed


@pytest.mark.parametrize(("typed", "allowed"), [(("41", "47"), True), (("2", "3"), False)])
def test_a_short_id_in_the_path_may_change_only_if_it_was_typed(typed, allowed):
    before, now = (
        evolve(AROUND, params={"n": each}, varies=True, only_values_vary=True, entered=(Entered("No.", "", (each,)),))
        for each in typed
    )
    assert passes(call("/stays/41", "PUT"), call("/stays/47", "PUT"), before, now) == (True, allowed)


@pytest.mark.parametrize("last", ["search", "autosave", "validate"])
def test_a_request_that_comes_before_the_save_is_not_taken_for_it(last):
    around = evolve(AROUND, is_as_named=True)
    permit = Permit(step=2, around=around, learned=(shape_of(call(), around),), has_acted=True, is_strict=True)
    assert filed(0, call(f"/api/v1/stays/{last}"), permit, []).matched is None


def test_a_record_with_an_http_method_of_its_own_is_no_read():
    permit = Permit(step=2, around=AROUND, has_acted=True)
    assert [filed(0, call(action=each), permit, []).role for each in ("GET", "getStay")] == [
        "work",
        "read",
    ]


@pytest.mark.parametrize(
    ("editable", "now", "allowed"), [({"view"}, "garden", True), ({"view"}, "cancel", False), (set(), "garden", False)]
)
def test_a_default_may_change_in_a_field_that_a_person_could_set(editable, now, allowed):
    around = evolve(AROUND, editable=frozenset(editable))
    assert passes_as_named(call(view="street"), call(view=now), around) == (allowed, False)
