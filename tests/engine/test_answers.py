"""What the answer to a write makes of a run."""

import pytest

from tests.engine.office import (
    DONE,
    DROP,
    HANG,
    REFUSED,
    UNANSWERED,
    Response,
    click,
    data,
    fill,
    html,
    outcome,
    redirect,
    states,
    step,
)  # fmt: skip

NAME = "<label>Name <input id=name name=name></label>"
FORM = f"<form method=post action=/members>{NAME}<button>Save</button></form>"
LOGIN = "<form><label>Password <input type=password></label><button>Log in</button></form>"
SAVE_A_NAME = fill("Name", "Ada Quinn"), click("Save")


def scripted(script="send('/members', {name: typed()})"):
    return f'{NAME}<button onclick="{script}">Save</button>'


def test_a_refusal_outranks_the_pages_thanks_on_a_first_run_and_on_later_ones(office):
    refusals = [data({"detail": "no room"}, 500), data({"ok": False, "why": "no room"}), Response("Error: no room")]
    office.task(fill("Name", "Ada Quinn"), click("Save", expect={"text": "Saved"}))
    office.answers["/members"] = refusals[0]
    assert outcome(office.run(scripted())) == REFUSED
    assert not office.lock.exists()

    office.answers.clear()
    assert outcome(office.run()) == DONE
    for office.answers["/members"] in refusals:
        result = office.run()
        assert (outcome(result), states(result), len(office.writes)) == (REFUSED, ["refused"], 1)
        assert "no room" in result.error


def test_a_refusal_is_read_even_when_the_page_moves_on_without_reading_it(office):
    office.learn(scripted("post('/members', {name: typed()}).then(() => location = '/done')"), *SAVE_A_NAME)
    office.answers["/members"] = data({"ok": False})
    assert office.run().status != "done"


def test_a_form_that_comes_back_has_failed(office):
    office.learn(FORM, *SAVE_A_NAME)
    office.answers["/members"] = f"<p class=error>That name is taken</p>{FORM}"
    assert "That name is taken" in office.run().error

    office.answers["/members"] = FORM.replace("name=name", "name=name value=Ada")
    assert outcome(office.run()) == REFUSED


@pytest.mark.parametrize("page", [FORM, scripted()], ids=["form", "fetch"])
def test_an_expired_login_is_not_a_success(office, page):
    office.learn(page, *SAVE_A_NAME)
    office.pages["/login"] = LOGIN
    office.answers["/members"] = redirect("/login?next=/members")
    result = office.run()
    assert outcome(result) == REFUSED and "login" in result.error


def test_a_login_page_is_not_taken_for_the_new_record(office):
    office.pages |= {"/7": "<h1>Ada Quinn</h1>", "/login": LOGIN}
    office.answers["/members"] = redirect("/7")
    office.learn(FORM, *SAVE_A_NAME)
    office.answers["/members"] = redirect("/login")
    assert outcome(office.run()) == REFUSED


def test_a_redirect_to_somewhere_new_is_unknown_unless_something_confirms_it(office):
    office.learn(FORM, *SAVE_A_NAME)
    office.pages |= {"/terms": "<h1>Our new terms</h1>", "/list": "<p class=success>Saved</p>"}
    office.answers["/members"] = redirect("/terms")
    assert outcome(office.run()) == ("unknown", "write_unconfirmed")
    office.answers["/members"] = redirect("/list")
    assert outcome(office.run()) == DONE


@pytest.mark.parametrize("page", [FORM, scripted()], ids=["form", "fetch"])
def test_a_write_with_no_answer_is_unknown_and_is_not_sent_again(office, page):
    office.learn(page, *SAVE_A_NAME)
    for office.answers["/members"] in (DROP, html("Gateway Timeout", 504)):
        result = office.run()
        assert (outcome(result), states(result), len(office.writes)) == (UNANSWERED, ["unanswered"], 1)


@pytest.mark.slow
@pytest.mark.parametrize("page", [FORM, scripted()], ids=["form", "fetch"])
def test_a_write_that_hangs_is_unknown(private_office, tmp_path, page):
    office = private_office
    office.learn(page, *SAVE_A_NAME)
    office.answers["/members"] = HANG
    result = office.run(screenshots=tmp_path)
    assert (outcome(result), len(office.writes)) == (UNANSWERED, 1)


@pytest.mark.parametrize("body", ["{name: typed()}", "{}"])
def test_a_write_sent_after_the_thanks_is_judged_and_learned(office, body):
    # The write leaves just before the text that the last step waits for, well after the click seemed done.
    later = f"post('/members', {body}).then(() => say('Finished'))"
    office.task(*SAVE_A_NAME, {"action": "expect", "expect": {"text": "Finished"}})
    office.answers["/members"] = data({}, 500)
    assert outcome(office.run(scripted(f"say('Saved'); setTimeout(() => {later}, 900)"))) == REFUSED

    office.answers.clear()
    assert outcome(office.run()) == DONE
    result = office.run()
    assert (outcome(result), [write.step for write in result.writes]) == (DONE, [2])


def test_what_a_page_sends_before_the_click_is_not_learned_as_the_clicks_write(office):
    button = "<button onclick=say(1234)>Show details</button>"
    late_load = f"<script>setTimeout(() => post('/rpc', {{}}).then(() => document.body.innerHTML = `{button}`), 300)"
    office.learn(f"{late_load}</script>", click("Show details"))
    assert outcome(office.run(button)) == DONE


def test_thanks_without_the_learned_write_is_a_failure(office):
    office.learn(scripted(), *SAVE_A_NAME)
    result = office.run(scripted("say('Saved')"), timeout=1)
    assert outcome(result) == ("failed", "verify_failed") and "was not sent" in result.error


def test_a_click_with_no_effect_is_not_done(office):
    office.task(*SAVE_A_NAME)
    assert outcome(office.run(scripted(""))) == ("failed", "verify_failed")


def test_a_second_write_that_completes_the_first_must_be_accepted_too(office):
    office.learn(scripted("post('/members', {name: typed()}).then(() => send('/commit', {}))"), *SAVE_A_NAME)
    office.answers["/commit"] = data({}, 500)
    result = office.run()
    assert (outcome(result), states(result)) == (REFUSED, ["accepted", "refused"])


def test_with_no_submit_every_fields_own_save_must_be_accepted(office):
    fields = "".join(
        f"<label>{name} <input onchange=\"post('/profile/{name}', {{value: this.value}}, 'PUT')\"></label>"
        for name in ("City", "Street")
    )
    office.learn(fields, fill("City", "Lisbon"), fill("Street", "Rua Nova"))
    assert outcome(office.run(guard="always")) == DONE
    assert office.paths == ["/profile/City", "/profile/Street"]

    office.answers["/profile/City"] = data({}, 500)
    assert outcome(office.run()) == REFUSED


def test_a_step_that_should_be_rejected_is_done_only_when_the_application_says_no(office):
    taken = f"<p class=error>That name is taken</p>{FORM}"
    office.answers["/members"] = taken
    rejected = click("Save", outcome="rejected", expect={"text": "That name is taken"})
    assert states(office.learn(FORM, fill("Name", "Ada Quinn"), rejected)) == ["refused"]
    assert outcome(office.run(guard="always")) == DONE

    office.answers["/members"] = html(taken, 500)
    assert outcome(office.run()) == REFUSED
    office.answers.clear()
    result = office.run()
    assert outcome(result) == ("failed", "verify_failed") and "should have been rejected" in result.error


def test_an_undeclared_confirm_is_dismissed_and_quoted(office):
    page = scripted("confirm('Really?') && send('/members', {})")
    office.task(click("Save"))
    result = office.run(page)
    assert (result.code, office.writes) == ("unexpected_dialog", []) and "Really?" in result.error

    office.learn(page, click("Save", dialog="accept"))
    assert office.paths == ["/members"]


@pytest.mark.parametrize("answer", [data({"job": "j9"}, 202), data({"ok": True, "requires_code": True})])
def test_an_answer_that_now_only_promises_is_unknown_whatever_the_page_says(office, answer):
    office.learn(scripted(), *SAVE_A_NAME)
    office.answers["/members"] = answer
    assert outcome(office.run()) == ("unknown", "write_unconfirmed")


def test_a_warning_in_place_of_the_learned_thanks_is_unknown(office):
    office.learn(FORM, *SAVE_A_NAME)
    office.pages["/done"] = "<p>Members</p>"
    assert outcome(office.run(frozen=True)) == DONE
    office.pages["/done"] = "<p class=notice>Your plan allows 50 members.</p>"
    assert outcome(office.run()) == ("unknown", "write_unconfirmed")


def test_a_mutation_that_now_gives_null_is_refused(office):
    office.answers["/graphql"] = data({"data": {"add": {"id": 4}}})
    office.learn(scripted("send('/graphql', {query: 'mutation { add { id } }', name: typed()})"), *SAVE_A_NAME)
    office.answers["/graphql"] = data({"data": {"add": None}})
    assert outcome(office.run()) == REFUSED


def test_an_empty_answer_is_no_web_page_whatever_its_type(office):
    office.learn(scripted(), *SAVE_A_NAME)
    office.answers["/members"] = Response("", 204, {"Content-Type": "text/html"})
    assert outcome(office.run()) == DONE


def test_a_renamed_operation_is_a_repair_and_another_harm_or_a_copy_is_withheld(office):
    def page(operation, times=1):
        return scripted(f"send('/orders', {{op: '{operation}'}});" * times)

    office.learn(page("archiveOrder"), click("Save"))
    renamed = office.run(page("orderArchive"), frozen=True)
    assert outcome(renamed) == DONE and "op=orderArchive" in renamed.repairs[0].after
    assert (office.run(page("cancelOrder")).code, office.writes) == ("write_blocked", [])
    assert (states(office.run(page("archiveOrder", times=2))), len(office.writes)) == (["accepted", "withheld"], 1)


def test_a_login_page_behind_a_fetch_is_a_refusal_on_a_first_run_too(office):
    office.task(*SAVE_A_NAME)
    office.answers["/members"] = LOGIN
    assert outcome(office.run(scripted())) == REFUSED


@pytest.mark.parametrize(("status", "ending"), [(422, DONE), (401, REFUSED), (429, REFUSED)])
def test_an_expired_login_or_a_rate_limit_is_no_rejection_of_the_input(office, status, ending):
    office.answers["/members"] = data({}, status)
    office.task(fill("Name", "Ada Quinn"), click("Save", outcome="rejected", expect={"text": "Not saved"}))
    assert outcome(office.run(scripted("post('/members', {name: typed()}).then(() => say('Not saved'))"))) == ending


def test_an_earlier_steps_alert_does_not_meet_a_later_expectation(office):
    alerting = click("Save", expect={"text": "Ada"})
    office.task(alerting, step("goto", value="/done", expect={"no_text": "Ada"}))
    assert outcome(office.run(scripted("alert('Saved Ada')"))) == DONE
    office.task(alerting, step("goto", value="/done", expect={"text": "Ada"}))
    assert outcome(office.run(timeout=1)) == ("failed", "verify_failed")


def test_space_on_a_button_is_verified_as_a_click_is(office):
    office.task(step("press", "Save", "Space"))
    assert outcome(office.run(scripted("send('/members', {})"))) == DONE
    office.lock.unlink()
    assert outcome(office.run("<button>Save</button>")) == ("failed", "verify_failed")
