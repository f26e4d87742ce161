"""A step waits for the page's own work, and not for what runs in the background."""

import json
import threading
import time

import pytest
import tomli_w

import anchor
from tests.engine.office import DONE, NAME, Response, click, data, fill, outcome

STEPS = fill("Name", "{name}"), click("Save")
ADA, GRACE = {"name": "Ada Quinn"}, {"name": "Grace Okafor"}
SAVE = "<button onclick=\"send('/members', {name: typed()})\">Save</button>"


def sent(office):
    return [json.loads(write.body) for write in office.writes if write.path == "/members"]


@pytest.mark.parametrize(
    "later",
    [
        "clearTimeout(window.timer); timer = setTimeout(keep, 350)",
        "const timer = setInterval(() => (clearInterval(timer), keep()), 350)",
        "const { port1, port2 } = new MessageChannel(); port1.onmessage = () => setTimeout(keep, 350);"
        "port2.postMessage(0)",
    ],
    ids=["timeout", "interval", "handed to another task"],
)
def test_a_debounced_value_is_in_the_form_before_it_is_sent(office, later):
    def page(on_input):
        script = f"<script>const keep = () => window.kept = typed(); oninput = () => {{ {on_input} }}</script>"
        return NAME + SAVE.replace("typed()", "window.kept") + script

    office.learn(page("keep()"), *STEPS, params=ADA)
    assert (outcome(office.run(page(later), GRACE)), sent(office)) == (DONE, [GRACE])


def test_a_replay_waits_for_a_late_script_and_the_record_that_it_loads(office):
    delay = 0
    script = "const record = await (await fetch('/record')).json(); document.getElementById('name').value = record.name"
    office.pages["/form.js"] = lambda _: time.sleep(delay) or Response(script, 200, {"Content-Type": "text/javascript"})
    office.pages["/record"] = lambda _: time.sleep(delay) or data({"name": "Old name"})
    office.learn(f"{NAME}{SAVE}<script>onload = () => import('/form.js')</script>", *STEPS, params=ADA)
    delay = 0.4
    assert (outcome(office.run(params=GRACE)), sent(office)) == (DONE, [GRACE])
    assert office.page.input_value("#name") == GRACE["name"]


def test_an_error_that_comes_late_and_goes_again_is_not_missed(office):
    flash = "document.body.insertAdjacentHTML('beforeend', '<p id=t role=alert>It could not be saved</p>')"
    then = f"setTimeout(() => {{ {flash}; setTimeout(() => t.remove(), 300) }}, 300)"
    office.task(*STEPS)
    page = f"{NAME}<button onclick=\"post('/members', {{name: typed()}}).then(() => {then})\">Save</button>"
    result = office.run(page, ADA)
    assert (result.status, result.stored) == ("unknown", "maybe")


def test_clocks_and_failing_polls_neither_delay_nor_fail_a_run(office):
    office.answers["/unread"] = data({}, 503)
    background = (
        "<p id=now></p><script>(function tick() { now.textContent = Date.now(); setTimeout(tick, 900) })();"
        "setInterval(() => post('/unread', {}), 40)</script>"
    )
    office.learn(NAME + SAVE + background, *STEPS, params=ADA)
    result = office.run(params=GRACE, guard="always", timeout=30)
    assert (outcome(result), sent(office)) == (DONE, [GRACE]) and result.seconds < 15
    assert {write.role for write in result.writes if write.path == "/unread"} == {"background"}


@pytest.mark.slow
def test_a_long_poll_is_waited_for_once_and_then_known(office):
    over = threading.Event()
    office.pages["/news"] = lambda _: over.wait(60) and data({})
    office.learn(f"{NAME}{SAVE}<script>fetch('/news')</script>", *STEPS, params=ADA)
    result = office.run(params=GRACE)
    over.set()
    assert outcome(result) == DONE and result.seconds < 5


def test_the_pages_own_functions_are_put_back(office):
    keep = "<script>window.wrapped = [fetch, setTimeout, WebSocket]</script>"
    office.learn(NAME + SAVE + keep, *STEPS, params=ADA)
    assert office.page.evaluate("[fetch, setTimeout, WebSocket].some((each) => wrapped.includes(each))") is False
    office.page.reload()
    assert office.page.evaluate("Object.getOwnPropertySymbols(window).map(String).join()").count("anchor") == 0


def test_a_request_that_began_before_the_run_is_waited_for_too(office):
    office.pages["/record"] = lambda _: time.sleep(0.6) or data({"name": "Old name"})
    load = "fetch('/record').then((answer) => answer.json()).then((record) => f[0].value = record.name)"
    office.pages["/"] = f"<form id=f>{NAME}</form>{SAVE}<script>{load}</script>"
    office.page.goto(office.base)
    office.file.write_text(tomli_w.dumps({"format": 1, "steps": list(STEPS)}))
    assert anchor.run(office.file, page=office.page, params=ADA, frozen=True)
    office.page.wait_for_load_state("networkidle")
    assert (sent(office), office.page.input_value("#name")) == ([ADA], ADA["name"])
