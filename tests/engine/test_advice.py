"""What a model or a person may decide once code has given up, and what is never put to them."""

import json

import pytest

from anchor.models.chooser import NONE
from tests.engine.office import DONE, NAME, button, click, fill, outcome
from tests.models.scripted import ScriptedModel

GONE = ("failed", "target_not_found")
SAVE = button("Save", "/members")
OLD_CONTROLS = "<a href=#help onclick=\"document.title = 'pressed'\">Help</a>"


def prefers(label):
    return ScriptedModel(lambda _, schema: {"answer": label if json.dumps(label) in json.dumps(schema) else NONE})


def test_a_model_picks_between_new_names_and_the_next_run_needs_no_model(office):
    office.learn(NAME + button("Enrol", "/members"), fill("Name", "Ada"), click("Enrol"))
    renamed = NAME + button("Ponder", "/drafts") + button("Matriculate", "/members")
    assert office.run(renamed).status == "failed"

    result = office.run(model=prefers("Matriculate"))
    assert (outcome(result), office.paths) == (DONE, ["/members"])
    assert [repair.evidence for repair in result.repairs] == ["the model's choice"]
    again = office.run(model=prefers("Ponder"))
    assert (outcome(again), again.model_calls, office.paths) == (DONE, 0, ["/members"])


def test_the_write_of_a_models_wrong_pick_is_withheld(office):
    office.learn(NAME + button("Enrol", "/members"), fill("Name", "Ada"), click("Enrol"))
    result = office.run(NAME + button("Ponder", "/drafts") + button("Muse", "/notes"), model=prefers("Ponder"))
    assert result.status == "failed" and office.writes == []
    assert [write.state for write in result.writes][:1] == ["withheld"]


def test_a_model_names_a_step_that_is_new_and_the_next_run_needs_no_model(office):
    office.learn(OLD_CONTROLS + NAME + SAVE, fill("Name", "Ada"), click("Save"))
    begin = "<button onclick='this.outerHTML = rest.innerHTML'>Newcomer</button>"
    begin += f"<template id=rest>{NAME}{SAVE}</template>"
    assert outcome(office.run(OLD_CONTROLS + begin)) == GONE

    model = prefers("Newcomer")
    assert (outcome(office.run(model=model)), office.paths) == (DONE, ["/members"])
    assert "Help" not in model.prompts[-1]
    again = office.run(model=model)
    assert (outcome(again), again.model_calls) == (DONE, 0)


@pytest.mark.parametrize("left", [NAME, SAVE], ids=["button gone", "field gone"])
def test_a_control_that_was_always_there_is_not_offered_as_a_new_step(office, left):
    office.learn(OLD_CONTROLS + NAME + SAVE, fill("Name", "Ada"), click("Save"))
    result = office.run(OLD_CONTROLS + left, model=prefers("Help"))
    assert (outcome(result), result.model_calls) == (GONE, 0)
    assert office.page.title() != "pressed"


def test_a_persons_choice_between_namesakes_is_remembered(office):
    page = NAME + "".join(
        f"<section><h2>{title}</h2>{button('Add', f'/{title.lower()}')}</section>" for title in ("Guests", "Members")
    )
    office.task(fill("Name", "Ada"), click("Add"))
    assert outcome(office.run(page)) == ("failed", "ambiguous_target")
    assert outcome(office.run(choose=lambda question, labels: None)) == ("failed", "ambiguous_target")

    result = office.run(choose=lambda question, labels: labels.index('button "Add" in Members'))
    assert (outcome(result), office.paths) == (DONE, ["/members"])
    assert (outcome(office.run()), office.paths) == (DONE, ["/members"])
