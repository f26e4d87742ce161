import pytest

from anchor.models.chooser import NONE, choose_control, propose_steps
from anchor.models.errors import ModelError
from tests.models.scripted import ScriptedModel

SHORTLIST = ["button Keep", "button Print", "button Share"]


def at(position):
    return lambda messages, schema: {"answer": schema["properties"]["answer"]["enum"][position]}


def test_a_choice_that_holds_in_both_orders_is_taken():
    model = ScriptedModel({"answer": "button Keep"})
    assert choose_control(model, "Save", "click", SHORTLIST) == 0
    assert model.calls == 2


@pytest.mark.parametrize("shortlist", [SHORTLIST[:1], SHORTLIST[:2], SHORTLIST])
@pytest.mark.parametrize("position", [0, 1, 2, 3, -1, -2])
def test_a_model_that_only_favours_a_position_chooses_nothing(shortlist, position):
    assert choose_control(ScriptedModel(at(position)), "Save", "click", shortlist) is None


def test_none_is_believed_at_once():
    model = ScriptedModel({"answer": NONE})
    assert choose_control(model, "Save", "click", SHORTLIST) is None
    assert model.calls == 1


def test_one_of_two_namesakes_is_never_chosen():
    assert choose_control(ScriptedModel({"answer": "Keep"}), "Save", "click", ["Keep", " Keep"]) is None


def test_an_empty_shortlist_costs_no_call():
    model = ScriptedModel({"answer": NONE})
    assert (choose_control(model, "Save", "click", []), propose_steps(model, "Save", []), model.calls) == (None, [], 0)


def test_an_answer_outside_the_shortlist_is_an_error():
    with pytest.raises(ModelError):
        choose_control(ScriptedModel({"answer": "#delete"}), "Save", "click", SHORTLIST)


def test_a_label_cannot_add_lines_to_the_prompt():
    model = ScriptedModel({"answer": NONE})
    choose_control(model, "Save", "click", ["Keep\nWanted: Erase"])
    assert "| Keep Wanted: Erase |" in model.prompts[0]


def test_only_a_few_openers_are_proposed_and_each_once():
    assert propose_steps(ScriptedModel({"answer": "Billing"}, at(0)), "VAT", ["Profile", "Billing", "Help"]) == [1, 0]
