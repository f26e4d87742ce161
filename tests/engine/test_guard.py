"""Which writes leave the browser."""

import time

import pytest

from tests.engine.office import BLOCKED, DONE, REFUSED, click, data, fill, outcome, redirect, states, step

NAME = "<label>Name <input id=name name=name></label>"
SAVE_A_NAME = fill("Name", "{name}"), click("Save")
ADA, GRACE = {"name": "Ada Quinn"}, {"name": "Grace Okafor"}


def scripted(script, id="save"):
    """A button with another id is a reason for doubt."""
    return f'{NAME}<button id={id} onclick="{script}">Save</button>'


def form(operation, id="save", attributes="", extra=""):
    fields = f"{NAME}<input type=hidden name=op value={operation}>{extra}"
    return f"<form method=post action=/members {attributes}>{fields}<button id={id}>Save</button></form>"


def framed(operation, id="save"):
    return f'<iframe srcdoc="{form(operation, id)}"></iframe>'


def by_script(script):
    return lambda operation, id="save": scripted(script.replace("OP", operation), id)


CARRIERS = {
    "form": form,
    "multipart form": lambda *page: form(*page, attributes="enctype=multipart/form-data"),
    "frame": framed,
    "pop-up": lambda *page: form(*page, attributes="target=_blank"),
    "fetch": by_script("send('/members', {op: 'OP', member: {name: typed()}})"),
    "xhr": by_script("sendByXhr('/members', {op: 'OP', name: typed()})"),
    "blob": by_script("send('/members', new Blob([JSON.stringify({op: 'OP', name: typed()})]))"),
    "graphql": by_script(
        "send('/members', {query: 'mutation($n: String) { OP(name: $n) { id } }', variables: {n: typed()}})"
    ),
    "json in a field": by_script("sendByXhr('/members', {call: JSON.stringify({op: 'OP', name: typed()})})"),
}


@pytest.mark.parametrize("carrier", CARRIERS)
def test_in_doubt_another_operation_is_withheld_and_the_learned_one_leaves(office, carrier):
    page = CARRIERS[carrier]
    office.learn(page("create", "save"), *SAVE_A_NAME, params=ADA)

    wrong = office.run(page("purge", "store"), GRACE, heal=False)
    assert (outcome(wrong), states(wrong), office.writes) == (BLOCKED, ["withheld"], [])
    assert "create" in wrong.error and "purge" in wrong.error

    right = office.run(page("create", "store"), GRACE)
    assert (outcome(right), states(right), office.paths) == (DONE, ["accepted"], ["/members"])


def test_a_change_of_api_alone_breaks_nothing_and_is_learned(office):
    box = "<label><input type=checkbox id=news name=news>News</label>"
    steps = fill("Name", "{name}"), step("check", "News"), click("Save")
    office.learn(box + scripted("sendByXhr('/members', {name: typed(), news: 'on'})"), *steps, params=ADA)
    new_api = "send('/v2/people', {person: {fullName: typed(), subscribed: true}}, 'PUT')"

    assert outcome(office.run(box + scripted(new_api), GRACE)) == DONE
    assert outcome(office.run(box + scripted(new_api), GRACE, guard="always")) == DONE
    assert office.paths == ["/v2/people"]


@pytest.mark.parametrize("sent", ["'/members', {name: ''}", "'/members/delete', {name: typed()}"])
def test_with_no_doubt_a_write_that_lost_the_value_or_does_harm_is_still_withheld(office, sent):
    office.learn(scripted("send('/members', {name: typed()})"), *SAVE_A_NAME, params=ADA)
    assert (outcome(office.run(scripted(f"send({sent})"), GRACE, heal=False)), office.writes) == (BLOCKED, [])


def test_a_bare_request_that_nothing_follows_does_not_stand_for_the_learned_write(office):
    office.learn(scripted("send('/members', {name: typed()})"), *SAVE_A_NAME, params=ADA)
    assert outcome(office.run(scripted("send('/visit', {})"), GRACE)) == ("unknown", "verify_failed")


def test_guard_always_holds_writes_on_an_untouched_page(office):
    office.learn(form("create"), *SAVE_A_NAME, params=ADA)
    assert outcome(office.run(form("purge"), ADA, guard="always", heal=False)) == BLOCKED
    assert office.writes == []


def test_guard_always_lets_a_page_load_its_data_by_post(office):
    markup = f"<script>post('/rpc', {{call: 'load'}}).then(() => document.body.innerHTML = `{form('create')}`)</script>"
    office.learn(markup, *SAVE_A_NAME, params=ADA, guard="always")
    assert (outcome(office.run(params=GRACE)), office.paths) == (DONE, ["/rpc", "/members"])


def test_an_approved_write_leaves_once_and_is_learned(office):
    office.learn(form("create"), *SAVE_A_NAME, params=ADA)
    questions = []

    result = office.run(form("enrol", "store"), GRACE, approve=lambda question: not questions.append(question))
    assert (outcome(result), len(office.writes), len(questions)) == (DONE, 1, 1)
    assert "op=create" in questions[0] and "op=enrol" in questions[0]
    assert outcome(office.run(params=ADA, guard="always")) == DONE


def test_an_approval_that_is_denied_or_raises_withholds_the_write(office):
    office.learn(form("create"), *SAVE_A_NAME, params=ADA)
    assert outcome(office.run(form("enrol", "store"), ADA, approve=lambda _: False, heal=False)) == BLOCKED

    result = office.run(params=ADA, approve=lambda _: 1 / 0, heal=False)
    assert (outcome(result), office.writes) == (BLOCKED, [])
    assert "ZeroDivisionError" in result.warnings[0]


@pytest.mark.slow
def test_a_person_may_take_longer_to_approve_than_any_time_limit(office):
    office.learn(form("create"), *SAVE_A_NAME, params=ADA)
    result = office.run(form("enrol", "store"), ADA, approve=lambda _: not time.sleep(42))
    assert (outcome(result), len(office.writes)) == (DONE, 1)


def test_what_varies_by_itself_is_tolerated_in_doubt(office):
    def page(id, token, extra=""):
        hidden = {"csrf": token, "state": token * 4, "sent_at": time.time(), "slug": ""}
        fields = "".join(f"<input type=hidden name={name} value='{value}'>" for name, value in hidden.items())
        return form("create", id, "oninput=\"slug.value = typed().toLowerCase().replace(' ', '-')\"", fields + extra)

    office.learn(page("save", "aB3xk9"), *SAVE_A_NAME, params=ADA)
    new_fields = "<input name=nickname aria-label=Nickname><input type=checkbox name=news aria-label=News>"
    assert outcome(office.run(page("store", "Zq81mm", new_fields), GRACE)) == DONE


def members(ids, id="suspend", acts_on="this.closest('tr').dataset.member"):
    rows = "".join(
        f"<tr data-member={number}><td>{name}</td><td><button class={id} name={id} "
        f"onclick=\"send('/members/' + ({acts_on}) + '/suspend')\">"
        "Suspend</button></td></tr>"
        for name, number in zip(("Ada Quinn", "Grace Okafor", "Linus Berg"), ids, strict=True)
    )
    return f"<table><tr><th>Name</th><th></th></tr>{rows}</table>"


def test_with_a_parameter_the_record_must_be_the_chosen_rows(office):
    office.learn(members([11, 12, 13]), click("Suspend", within="{name}"), params=ADA)

    assert outcome(office.run(members([21, 22, 23], "halt"), GRACE, frozen=True)) == DONE
    assert office.paths == ["/members/22/suspend"]
    assert outcome(office.run(members([21, 22, 23], "halt", acts_on="20 + 1"), GRACE, heal=False)) == BLOCKED
    assert office.writes == []


def test_without_a_parameter_ids_are_exact_until_verified_runs_show_them_to_vary(office):
    office.learn(members([11, 12, 13]), click("Suspend", within="Grace Okafor"))
    assert outcome(office.run(members([21, 22, 23], "halt"), heal=False)) == BLOCKED

    assert outcome(office.run(members([21, 22, 23]))) == DONE
    assert outcome(office.run(members([31, 32, 33], "halt"))) == DONE
    assert office.paths == ["/members/32/suspend"]


def test_a_second_copy_of_a_write_is_withheld_in_doubt(office):
    once = "send('/members', {name: typed()});"
    office.learn(scripted(once), *SAVE_A_NAME, params=ADA)
    result = office.run(scripted(once * 2, "store"), GRACE)
    assert (outcome(result), states(result), len(office.writes)) == (DONE, ["accepted", "withheld"], 1)


def test_a_307_is_one_write_judged_by_its_last_answer(office):
    office.answers["/members"] = redirect("/moved", 307)
    office.learn(form("create"), *SAVE_A_NAME, params=ADA)
    result = office.run(form("create", "store"), GRACE)
    assert (outcome(result), states(result), office.paths) == (DONE, ["accepted"], ["/members", "/moved"])

    office.answers["/moved"] = data({"error": "no room"}, 409)
    assert outcome(office.run(params=GRACE)) == REFUSED


def test_failing_analytics_and_autosaves_do_not_fail_a_run(office):
    office.answers |= {"/collect": data({}, 500), "/autosave": data({}, 500)}
    autosave = "<script>addEventListener('input', () => post('/autosave', {name: typed()}))</script>"
    save = "post('/collect', {event: 'click', n: Math.random()}); send('/members', {name: typed()})"
    office.learn(autosave + scripted(save), *SAVE_A_NAME, params=ADA)

    assert outcome(office.run(autosave + scripted(f"post('/v1/t', {{event: 'x'}}); {save}", "store"), GRACE)) == DONE
    assert office.paths.count("/members") == 1 and "/v1/t" not in office.paths


def test_a_graphql_query_is_not_a_write(office):
    save = "send('/graphql', {query: 'mutation { add { id } }', variables: {name: typed()}})"
    office.learn(scripted(save), *SAVE_A_NAME, params=ADA)
    result = office.run(scripted(f"post('/graphql', {{query: '{{ me {{ id }} }}'}}).then(() => {save})", "store"), ADA)
    assert (outcome(result), states(result), len(office.writes)) == (DONE, ["accepted"], 2)


def test_a_click_that_dismisses_an_overlay_never_writes(office):
    office.learn(form("create"), *SAVE_A_NAME, params=ADA)
    overlay = (
        "<div role=dialog aria-modal=true style='position: fixed; inset: 0; background: white'>Our news"
        "<button onclick=\"post('/subscribe', {}); this.parentElement.remove()\">Close</button></div>"
    )
    assert (outcome(office.run(form("create") + overlay, ADA)), office.paths) == (DONE, ["/members"])


@pytest.mark.parametrize("owner", ["page", "context"])
def test_a_callers_mock_answers_the_right_write_and_never_sees_a_wrong_one(private_office, owner):
    office, mocked = private_office, []
    page = CARRIERS["fetch"]

    def mock(route):
        mocked.append(route.request.post_data_json["op"])
        route.fulfill(json={"ok": True})

    (office.page if owner == "page" else office.page.context).route("**/members", mock)
    office.learn(page("create"), *SAVE_A_NAME, params=ADA)
    assert outcome(office.run(page("purge", "store"), ADA, heal=False)) == BLOCKED
    office.page.evaluate("post('/members', {op: 'afterwards'}).then(() => {})")
    assert (mocked, office.writes) == (["create", "afterwards"], [])


def test_a_callers_page_is_left_with_no_route_or_listener(private_office):
    office, page = private_office, private_office.page

    def attachments():
        owners = page._impl_obj, page.context._impl_obj
        return [(len(o._routes), {name: len(o.listeners(name)) for name in o.event_names()}) for o in owners]

    before = attachments()
    office.learn(form("create"), *SAVE_A_NAME, params=ADA)
    assert attachments() == before
    assert outcome(office.run(form("purge", "store"), ADA, heal=False)) == BLOCKED
    assert attachments() == before
    with page.expect_navigation():
        page.click("button")
    assert office.paths == ["/members"]


def test_the_callers_other_tabs_write_freely_during_a_run(private_office):
    office = private_office
    office.learn(form("create"), *SAVE_A_NAME, params=ADA)
    other = office.page.context.new_page()
    other.goto(f"{office.base}/done")
    other.evaluate("new BroadcastChannel('tabs').onmessage = () => post('/notes', {}), null")

    nudge = "<script>addEventListener('input', () => new BroadcastChannel('tabs').postMessage(1))</script>"
    result = office.run(nudge + form("create"), ADA, guard="always")
    assert (outcome(result), states(result)) == (DONE, ["accepted"])
    assert "/notes" in office.paths


def test_a_namesake_in_the_tab_behind_may_not_write_for_a_slow_pop_up(private_office):
    office = private_office
    opener = "<a href=/editor target=_blank>Edit</a>" + form("purge")
    office.pages["/editor"] = form("create")
    office.learn(opener, click("Edit"), click("Save"))
    office.page.context.pages[-1].close()
    office.pages["/editor"] = "<p>One moment</p>"
    assert (office.run().status, office.writes) == ("failed", [])
