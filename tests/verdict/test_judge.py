"""Verdicts on evidence that is written down, with no browser."""

import json

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from anchor.automation.lock import Effect, Learned
from anchor.verdict.evidence import Change, Evidence, Expectation, Notice, Question
from anchor.verdict.judge import judge
from anchor.writes.answer import Reply
from anchor.writes.ledger import Entry, stored_by
from anchor.writes.outline import answer_of
from anchor.writes.request import Sent
from anchor.writes.shape import shape_of
from anchor.writes.surroundings import Entered, Surroundings

TITLE = "Cannot print invoices"
AROUND = Surroundings(start="http://desk.test/", entered=(Entered("Title", "title", (TITLE,)),), label="Save")
POSTED = Sent("POST", "http://desk.test/tickets", "application/json", json.dumps({"title": TITLE}).encode())
THANKS = Notice(text="Saved", tone="success")
seeded = settings(derandomize=True, max_examples=400, deadline=None, database=None)


def said(data, status=200):
    return Reply(status=status, content_type="application/json", body=json.dumps(data))


def after_save(reply, *notices, good=None, expectation=None, **page):
    """The evidence of a click on Save. With `good`, it is a replay that has learned that answer."""
    shape = good and evolve(shape_of(POSTED, AROUND), answer=answer_of(good, AROUND.start, AROUND.data))
    write = Entry(serial=0, step=2, sent=POSTED, around=AROUND, role="work", reply=reply, matched=shape)
    return Evidence(
        step=2, action="click", subject="click", label="Save", commits=True, needs_effect=True, data=AROUND.data,
        change=Change(effect=Effect(changes_content=True), notices=notices, **page), writes=(write,),
        learned=good and Learned(writes=(shape,), effect=Effect(changes_content=True)), expectation=expectation,
    )  # fmt: skip


def ending(evidence):
    verdict = judge(evidence)
    return verdict.outcome, stored_by(verdict.writes)


def test_a_done_step_names_its_proof():
    assert judge(after_save(said({"id": 4}, 201), THANKS)).reason.startswith("POST /tickets was accepted with HTTP 201")


@pytest.mark.parametrize(
    ("good", "other"),
    [
        ({"kod": 0, "veri": {"no": 5}}, {"kod": 17, "veri": None}),
        ({"meldung": "Eintrag angelegt"}, {"meldung": "Titel schon vergeben"}),
        ({"nummer": 12}, {"fehler": "Titel schon vergeben"}),
        ({"gelukt": True}, {"gelukt": False}),
        ({}, {"hiba": "foglalt"}),
    ],
)
def test_an_answer_unlike_the_learned_one_needs_more_than_a_scripts_thanks(good, other):
    assert ending(after_save(said(good), THANKS, good=said(good))) == ("done", "yes")
    assert ending(after_save(said(other), THANKS, good=said(good))) == ("unknown", "maybe")
    assert ending(after_save(said(other), good=said(good), shows_record=True)) == ("done", "yes")


@pytest.mark.parametrize(
    "reply",
    [said({"id": 9}), said({"data": {"id": 9, "title": TITLE}}), said({"status": "created"}), Reply(status=204)],
)
def test_a_changed_answer_that_says_yes_by_itself_is_done(reply):
    assert ending(after_save(reply, good=said({"nummer": 12}))) == ("done", "yes")


@pytest.mark.parametrize(("is_new", "outcome"), [(True, "done"), (False, "unknown")])
def test_only_an_expect_that_has_just_become_true_outweighs_an_error(is_new, outcome):
    error = Notice(text="Over quota", tone="error")
    assert judge(after_save(said({}), error, expectation=Expectation(is_new=is_new))).outcome == outcome


@pytest.mark.parametrize(("text", "outcome"), [(f"{TITLE} was filed", "done"), (f"Cannot file {TITLE}", "unknown")])
def test_an_error_word_counts_only_outside_the_users_own_data(text, outcome):
    assert judge(after_save(said({}), Notice(text=text))).outcome == outcome


@pytest.mark.parametrize(("failed_reads", "outcome"), [(1, "done"), (0, "unknown")])
def test_an_error_beside_thanks_is_excused_by_another_request_that_failed(failed_reads, outcome):
    error = Notice(text="The inbox is unavailable", tone="error")
    assert judge(after_save(said({"id": 4}, 201), THANKS, error, failed_reads=failed_reads)).outcome == outcome


@pytest.mark.parametrize(("still_filled", "outcome"), [(True, "unknown"), (False, "done")])
def test_a_first_run_takes_an_alert_in_unknown_words_by_the_state_of_the_form(still_filled, outcome):
    alert = Notice(text="Otsikko on jo käytössä", is_alert=True)
    assert judge(after_save(said({}), alert, holds_values=still_filled)).outcome == outcome


@pytest.mark.parametrize(("button", "is_open"), [("Confirm", True), ("Subscribe", False)])
def test_a_page_that_offers_to_send_the_values_on_is_an_open_question(button, is_open):
    question = Question(text="Your ticket", buttons=(button,), carries_values=True)
    assert bool(judge(after_save(Reply(status=200), question=question)).open_question) is is_open


@pytest.mark.parametrize(
    ("status", "expected"),
    [(422, ("failed", "no")), (500, ("failed", "maybe")), (503, ("unknown", "maybe")), (522, ("unknown", "maybe"))],
)
def test_only_the_applications_own_refusal_leaves_nothing_stored(status, expected):
    assert ending(after_save(said({}, status), THANKS)) == expected


def test_a_write_that_the_page_repeats_after_a_refusal_is_one_write():
    evidence = after_save(said({}, 401))
    again = evolve(evidence.writes[0], serial=1, reply=said({"id": 4}, 201))
    assert ending(evolve(evidence, writes=(*evidence.writes, again))) == ("done", "yes")


REPLIES = [None, *(said({"id": 1}, status) for status in (200, 201, 400, 409, 500, 502, 524)), said({"ok": False})]
NOTICES = [THANKS, Notice(text="It went wrong", tone="error"), Notice(text="Huom", is_alert=True)]
writes = st.lists(
    st.fixed_dictionaries(
        {
            "reply": st.sampled_from(REPLIES),
            "objection": st.sampled_from([None, None, None, "another record"]),
            "role": st.sampled_from(["work", "work", "companion", "draft", "read", "background"]),
        }
    ),
    max_size=4,
).map(
    lambda parts: tuple(
        Entry(serial=at, step=2, sent=evolve(POSTED, url=f"{POSTED.url}/{at}"), around=AROUND, **part)
        for at, part in enumerate(parts)
    )
)
evidences = st.builds(
    lambda entries, notices, good, expectation, record: evolve(
        after_save(None, *notices, good=good, expectation=expectation, shows_record=record), writes=entries
    ),
    writes,
    st.lists(st.sampled_from(NOTICES), max_size=2),
    st.sampled_from([None, said({"id": 1})]),
    st.sampled_from([None, Expectation(is_new=True), Expectation(), Expectation(problem="it is not shown")]),
    st.booleans(),
)


@seeded
@given(evidences)
def test_no_evidence_with_work_that_was_refused_unanswered_or_withheld_is_done(evidence):
    all_went_well = all(each.state == "accepted" for each in evidence.writes if each.role == "work")
    assert all_went_well or judge(evidence).outcome != "done"


@seeded
@given(evidences)
def test_nothing_that_may_be_stored_is_safe_to_try_again(evidence):
    verdict = judge(evidence)
    left = [each for each in evidence.writes if each.left and each.role == "work"]
    was_turned_down = [each.reply and (each.reply.status in (400, 409) or "false" in each.reply.body) for each in left]
    assert all(was_turned_down) or stored_by(verdict.writes) != "no"
    assert not left or verdict.outcome != "retry"


@seeded
@given(evidences, st.sampled_from(REPLIES))
def test_background_traffic_changes_no_verdict(evidence, reply):
    poll = Sent("POST", "http://desk.test/unread")
    noise = Entry(serial=9, step=2, sent=poll, around=AROUND, role="background", by_action=False, reply=reply)
    assert ending(evolve(evidence, writes=(*evidence.writes, noise))) == ending(evidence)


@seeded
@given(evidences)
def test_an_expect_that_does_not_hold_is_never_done(evidence):
    assert judge(evolve(evidence, expectation=Expectation(problem="it is not shown"))).outcome != "done"


@pytest.mark.parametrize(("is_served", "outcome"), [(True, "done"), (False, "unknown")])
def test_thanks_on_a_page_that_was_loaded_anew_come_from_the_server(is_served, outcome):
    evidence = after_save(said({"nummer": None}), THANKS, good=said({"meldung": "Gut"}), is_a_new_document=is_served)
    assert judge(evidence).outcome == outcome


@pytest.mark.parametrize(
    ("commits", "is_gone", "outcome"), [(False, True, "done"), (False, False, "unknown"), (True, True, "unknown")]
)
def test_a_complaint_that_passes_while_a_view_is_drawn_refutes_nothing(commits, is_gone, outcome):
    evidence = after_save(Reply(status=200, body="view"), Notice(text="No button yet", tone="error", is_gone=is_gone))
    asks_for_a_view = evolve(evidence.writes[0], sent=Sent("SEND", "ws://desk.test/", body=b"tab 2", kind="socket"))
    assert judge(evolve(evidence, commits=commits, writes=(asks_for_a_view,))).outcome == outcome


@pytest.mark.parametrize(("buttons", "outcome"), [(("Delete", "Cancel"), "done"), (("Close",), "unknown")])
def test_a_frame_that_brings_up_a_question_needs_no_other_answer(buttons, outcome):
    evidence = after_save(None, question=Question(text="Delete it?", buttons=buttons, is_dialog=True))
    click = evolve(evidence.writes[0], sent=Sent("SEND", "ws://desk.test/", body=b"clicked 2", kind="socket"))
    verdict = judge(evolve(evidence, label="Delete", writes=(click,)))
    assert (verdict.outcome, verdict.open_question) == (outcome, "Delete it?" if outcome == "done" else None)


@pytest.mark.parametrize(
    ("other", "method", "commits", "outcome"),
    [
        ({"kind": "sync"}, "SEND", False, "done"),
        ({"kind": "sync"}, "POST", True, "done"),
        ({"kind": "sync"}, "SEND", True, "failed"),
        ({"kind": "store"}, "POST", True, "failed"),
    ],
)
def test_a_learned_frame_that_adds_nothing_to_what_was_sent_is_not_owed(other, method, commits, outcome):
    def message(fields, method="SEND"):
        kind = "socket" if method == "SEND" else "fetch"
        return Sent(method, "http://desk.test/live", body=json.dumps(fields).encode(), kind=kind)

    full = {"kind": "sync", "title": TITLE}
    shapes = shape_of(message(other), AROUND), shape_of(message(full), AROUND)
    evidence = after_save(said({"ok": True}))
    write = evolve(evidence.writes[0], sent=message(full, method), matched=shapes[1])
    assert judge(evolve(evidence, commits=commits, writes=(write,), learned=Learned(writes=shapes))).outcome == outcome


def test_a_refusal_in_a_whole_page_is_quoted_by_its_alert():
    body = "<nav>Tickets Reports</nav><p role=alert>The title is <b>taken</b></p><form>Title</form>"
    assert judge(after_save(Reply(status=422, body=body))).reason.endswith("HTTP 422: The title is taken")


@pytest.mark.parametrize(("fields", "outcome"), [({"client": "web"}, "done"), ({"output": "badge"}, "failed")])
def test_at_one_address_only_the_same_call_stands_in_for_a_learned_one(fields, outcome):
    def call(**given):
        return Sent("POST", "http://desk.test/call", "application/json", json.dumps(given).encode())

    evidence = after_save(said({"id": 4}), good=said({"id": 4}))
    learned = evolve(evidence.learned, writes=(*evidence.learned.writes, shape_of(call(output="list"), AROUND)))
    other = evolve(evidence.writes[0], serial=1, sent=call(**{"output": "list"} | fields), matched=None)
    assert judge(evolve(evidence, learned=learned, writes=(*evidence.writes, other))).outcome == outcome
