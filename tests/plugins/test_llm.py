import re
from itertools import pairwise

import pytest

import anchor
from anchor_executors import llm
from tests.models.scripted import ScriptedModel

PAGE = """
<label>Name <input></label> <label>Password <input type=password></label>
<label>Team <select><option>Sales<option>IT</select></label>
<ul><li>Ada <button onclick="log.textContent = 'Ada removed'">Remove</button>
    <li>Bo <button onclick="log.textContent = 'Bo removed'">Remove</button></ul>
<div style="cursor: pointer">Clock in</div> <button hidden>Unseen</button> <p id=log></p>
"""
DONE = "done"


@pytest.fixture
def drive(page, monkeypatch):
    monkeypatch.setattr(llm, "SETTLE_MILLISECONDS", 0)
    page.set_content(PAGE)

    def drive(*actions, sees_plan=False, **brief):
        model = ScriptedModel(*({"next": action} for action in actions))
        executor = llm.ModelInControl("llm", sees_plan)
        return executor.execute(anchor.Brief("Tidy up", page.url, model=model, **brief), page), model

    return drive


def test_the_model_sees_the_page_and_each_of_its_actions_is_carried_out(drive, page):
    claim, model = drive(
        {"fill": "textbox Name", "value": "Cy"},
        {"select": "combobox Team", "value": "IT"},
        {"click": "button Remove (Bo)"},
        DONE,
    )
    assert (claim.done, claim.model_calls, len(claim.steps)) == (True, 4, 3)
    for seen in ("textbox Name = Cy", "combobox Team = IT", "[Sales, IT]", "clickable Clock in", "Bo removed"):
        assert seen in model.prompts[-1]
    assert "Unseen" not in model.prompts[-1]
    # A model reads only what is new if each prompt begins with the one before.
    assert all(later.startswith(earlier) for earlier, later in pairwise(model.prompts))
    assert model.prompts[-1].count("clickable Clock in") == 1


def test_only_llm_plan_is_shown_the_plan_and_neither_is_shown_a_secret(drive, page):
    brief = {
        "plan": [{"action": "fill", "target": "Name", "value": "{who}"}, {"action": "fill", "value": "{pin}"}],
        "params": {"who": "Cy", "pin": "hunter2"},
        "secrets": ["pin"],
    }
    assert "fill Name" not in drive(DONE, **brief)[1].prompts[0]
    _, model = drive({"fill": "textbox Password", "value": "{pin}"}, DONE, sees_plan=True, **brief)
    assert "1. fill Name, value Cy" in model.prompts[0]
    assert page.input_value("[type=password]") == "hunter2"
    assert "hunter2" not in "".join(model.prompts)


def test_the_model_is_told_of_a_dialog_and_of_the_page_that_comes_back(drive, page):
    page.set_content(
        "<button onclick=box.showModal()>Open</button><dialog id=box><button onclick=box.close()>Shut</button></dialog>"
    )
    _, model = drive({"click": "button Open"}, {"click": "button Shut"}, DONE)
    assert re.findall("the only controls are: (.*)", model.prompts[-1]) == ["button Shut", "button Open"]


def test_a_model_that_goes_round_in_circles_is_stopped_without_a_claim(drive):
    claim, _ = drive({"click": "clickable Clock in"})
    assert (claim.done, claim.model_calls) == (False, llm.MOST_REPEATS)


def test_a_model_that_gives_no_usable_answer_makes_no_claim(drive):
    claim, _ = drive({"click": "button Unseen"})
    assert not claim.done
    assert "no usable answer" in claim.error
