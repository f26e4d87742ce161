"""Writes whose outcome comes after their answer, and fields as tools for data apps draw them."""

import json
import time

import pytest

from tests.engine.office import DONE, NAME, REFUSED, Response, click, data, fill, outcome, step

TICKET = "5d41402abc4b2a76b9719d911017c592"
LISTENERS = {
    "fetch": "fetch('/news').then((answer) => answer.body.pipeTo(new WritableStream()))",
    "source": "{ const news = new EventSource('/news'); news.onmessage = () => news.close() }",
}


@pytest.mark.parametrize(
    ("listener", "event", "ending"),
    [
        ("fetch", {"job": TICKET, "success": True}, (DONE, "yes")),
        ("fetch", {"job": TICKET, "success": False}, (REFUSED, "maybe")),
        ("source", {"job": TICKET, "success": False}, (REFUSED, "maybe")),
        ("source", {"job": "7" * 32, "success": False}, (DONE, "yes")),
    ],
)
def test_an_outcome_that_is_published_under_the_writes_ticket_counts(office, listener, event, ending):
    stream = Response(f"data: {json.dumps(event)}\n\n", headers={"Content-Type": "text/event-stream"})
    office.answers["/jobs"] = data({"job": TICKET})
    office.pages["/news"] = lambda _: time.sleep(0.4) or stream
    post = "fetch('/jobs', {method: 'POST', body: JSON.stringify({name: typed()})}).then((answer) => answer.json())"
    office.task(fill("Name", "Ada Quinn"), click("Save"))
    result = office.run(f'{NAME}<button onclick="{post}.then(() => {LISTENERS[listener]})">Save</button>')
    assert (outcome(result), result.stored) == ending


def form(markup):
    return f"<form method=post action=/members>{markup}<p><button>Save</button></form>"


@pytest.mark.parametrize(("second", "is_found"), [("Nickname", True), ("Full name", False)])
def test_a_field_goes_by_the_first_line_of_its_label(office, second, is_found):
    office.task(fill("Full name", "Ada"), click("Save"))
    office.run(
        form(
            "<label><span>Full name</span><div>As in the passport</div><input name=a></label>"
            f"<label><span>{second}</span><div>As on the badge</div><input name=b></label>"
            "<label hidden>Full <input></label>"
        )
    )
    assert [each.body for each in office.writes] == ["a=Ada&b="] * is_found


@pytest.mark.parametrize(("most", "bodies"), [(10, ["level=8"]), (99, [])])
def test_a_slider_and_its_number_box_are_one_field(office, most, bodies):
    office.task(fill("Volume", "8"), click("Save"))
    box = f"<input type=number min=0 max={most} value=5 aria-label='number for Volume' oninput='level.value=value'>"
    slider = "<input type=range id=level name=level min=0 max=10 value=5 aria-label='slider for Volume'>"
    office.run(form(f"<div><div><label for=level>Volume</label>{box}</div>{slider}</div>"))
    assert [each.body for each in office.writes] == bodies


@pytest.mark.parametrize(("shown", "name"), [("5", "Volume"), ("2", "Volume: 2")])
def test_a_sliders_own_value_is_no_part_of_its_name(office, shown, name):
    office.task(fill(name, "8"), click("Save"))
    office.run(form(f"<div><div>Volume: <b>{shown}</b></div><input type=range name=level max=10 value=5></div>"))
    assert f'"near": "{name}"' in json.dumps(json.loads(office.lock.read_text()))


def test_an_option_that_is_chosen_already_owes_no_write(office):
    options = "<option>Free<option>Pro<option>Team"
    if_changed = "selectedIndex && send('/plan', {name: this.value})"
    saving = f'<label>Plan <select onchange="{if_changed}">{options}</select></label>'
    office.learn(saving, step("select", "Plan", "{plan}"), params={"plan": "Pro"})
    assert (outcome(office.run(params={"plan": "Free"})), office.writes) == (DONE, [])
    mute = f"<label>Plan <select>{options}</select></label>"
    assert outcome(office.run(mute, {"plan": "Team"}, timeout=0.5)) == ("failed", "verify_failed")
