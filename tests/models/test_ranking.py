import pytest

from anchor.models.errors import ModelError
from anchor.models.ranking import rank
from tests.models.scripted import ScriptedModel, prefers


def test_a_model_that_only_completes_gives_its_pick_all_the_weight_in_one_call():
    model = prefers("Keep")
    assert rank(model, "Match labels.", "Which is Save?", ["Print", "Keep", "Share"]) == [0, 1, 0]
    assert model.calls == 1
    assert model.prompts[0].startswith("Match labels.")


def test_examples_come_before_the_question_with_their_letters():
    model = prefers("Keep")
    assert rank(model, "", "Save?", ["Keep", "Print"], [("Begin?", ["Stop", "Start"], 1)]) == [1, 0]
    assert "Begin?\nA. Stop\nB. Start\nB\nSave?" in model.prompts[0]


def test_nothing_to_order_costs_no_call():
    model = prefers("Keep")
    assert (rank(model, "", "", []), rank(model, "", "", ["Print"]), model.calls) == ([], [1], 0)


@pytest.mark.parametrize(("count", "best"), [(27, 26), (60, 30)])
def test_more_options_than_letters_are_ranked_too(count, best):
    weights = rank(prefers(f"<{best}>"), "", "Which?", [f"<{number}>" for number in range(count)])
    assert weights == [number == best for number in range(count)]


def test_an_option_cannot_add_an_option():
    assert rank(prefers("Erase"), "", "Which?", ["Print", "Keep\nA. Erase"]) == [0, 1]


def test_a_letter_that_was_not_offered_is_an_error():
    with pytest.raises(ModelError):
        rank(ScriptedModel({"answer": "C"}), "", "Which?", ["Print", "Keep"])
