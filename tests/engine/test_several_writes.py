"""Steps that send more or fewer writes than they used to, on a page that gives no reason for doubt."""

import pytest

from tests.engine.office import DONE, click, fill, outcome, states

STEPS = fill("Name", "Ada Quinn"), click("Save")
CREATE, SUBMIT = "post('/claims', {name: typed()})", "post('/claims/5/submit', {})"


def sending(*requests):
    script = "".join(f"await {request}; " for request in requests)
    name = "<label>Name <input id=name name=name></label>"
    return f"""{name}<button id=save onclick="(async () => {{ {script}say('Saved') }})()">Save</button>"""


def test_half_of_the_learned_writes_is_not_done_unless_a_person_says_so(office, monkeypatch):
    monkeypatch.setattr("anchor.verdict.judge.LONG_PATIENCE_SECONDS", 0.1)
    office.learn(sending(CREATE, SUBMIT), *STEPS)
    result = office.run(sending(CREATE))
    assert (outcome(result), states(result)) == (("failed", "verify_failed"), ["accepted"])
    assert "/submit" in result.error
    assert outcome(office.run(approve=lambda _: True)) == DONE
    assert outcome(office.run()) == DONE


def test_a_second_write_that_comes_late_is_waited_for(office):
    office.learn(sending(CREATE, SUBMIT), *STEPS)
    assert outcome(office.run(sending(CREATE, "post('/hit', {})", f"setTimeout(() => {SUBMIT}, 700)"))) == DONE
    assert office.paths == ["/claims", "/hit", "/claims/5/submit"]


def test_two_writes_that_have_become_one_are_a_change_of_api(office):
    office.learn(sending(CREATE, SUBMIT), *STEPS)
    result = office.run(sending("post('/v2/claims', {name: typed(), submit: true})"))
    assert outcome(result) == DONE and "another write" in result.warnings[0]


def test_one_of_two_writes_that_loses_a_value_is_withheld(office):
    office.learn(sending(CREATE, SUBMIT), *STEPS)
    assert office.run(sending("post('/claims', {name: ''}, 'PUT')", SUBMIT)).code == "write_blocked"
    assert office.writes == []


@pytest.mark.parametrize("before", [(), (CREATE,)])
@pytest.mark.parametrize("harm", ["post('/members/7', {}, 'DELETE')", "post('/account/delete', {})"])
def test_a_new_delete_is_withheld_and_is_not_learned(office, before, harm):
    office.learn(sending(*before), *STEPS)
    lock = office.lock.read_text()
    result = office.run(sending(*before, harm))
    assert (result.code, len(office.writes), office.lock.read_text()) == ("write_blocked", len(before), lock)


@pytest.mark.parametrize(
    ("before", "new"),
    [
        ((CREATE,), "post('/drafts/7', {}, 'DELETE')"),
        ((CREATE,), "post('/cart/clear', {})"),
        ((), "post('/checkout/payment', {name: typed()}, 'PUT')"),
    ],
)
def test_tidying_up_or_keeping_a_page_is_no_harm(office, before, new):
    office.learn(sending(*before), *STEPS)
    assert outcome(office.run(sending(*before, new))) == DONE
