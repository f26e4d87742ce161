"""What a model or a person may decide once code has given up, and what is never put to them."""

import pytest

from tests.engine.office import DONE, NAME, button, click, fill, outcome, step
from tests.models.scripted import ScriptedModel, prefers

GONE = ("failed", "target_not_found")
SAVE = button("Save", "/members")
OLD_CONTROLS = "<a href=#help onclick=\"document.title = 'pressed'\">Help</a>"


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
    begin = "<button onclick='this.outerHTML = rest.innerHTML'>Newcomer</button><button>Muse</button>"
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


LINKS = "<a href=/rota>Rota</a> <a href=/claims>What you can claim</a> <a href=/purge>Delete my account</a>"


def test_a_link_that_the_model_favours_counts_only_if_its_page_is_headed_as_the_target(office):
    office.pages |= {"/claims": "<h1>Expense policy</h1>", "/rota": "<h1>Expense policy archive</h1>"}
    office.task(click("Expense policy link"))
    wrong = office.run(LINKS, model=(model := prefers("Rota")))
    assert outcome(wrong) == GONE and "no heading" in wrong.error
    assert "Delete" not in model.prompts[0]

    assert outcome(office.run(model=prefers("claim"))) == DONE
    again = office.run(model=prefers("Rota"))
    assert (outcome(again), again.model_calls) == (DONE, 0)


@pytest.mark.parametrize(
    ("does", "is_done"),
    [("box.showModal()", True), ("this.append(1)", False), ("send('/purge', {}); box.showModal()", False)],
    ids=["opens the form", "opens nothing", "writes"],
)
def test_a_first_run_tries_a_button_only_as_the_way_to_the_next_field(office, does, is_done):
    office.task(click("Guests"), fill("Name", "Ada"), click("Save"))
    page = f'<button>Muse</button><button id=open-guests onclick="{does}">Roll</button>'
    result = office.run(f"{page}<dialog id=box>{NAME}{SAVE}</dialog>", model=prefers("Roll"))
    assert (result.status == "done", office.paths) == (is_done, ["/members"] * is_done)
    assert result.model_calls == 1


def test_a_first_run_presses_what_an_identifier_names_only_if_the_model_agrees(office):
    office.task(click("Save"))
    page = button("Muse", "/notes") + button("Tuck away", "/members").replace("<button", "<button id=save")
    assert (outcome(office.run(NAME + page, model=prefers("Muse"))), office.paths) == (("failed", "unsafe_repair"), [])
    assert (outcome(office.run(model=prefers("Tuck"))), office.paths) == (DONE, ["/members"])


def test_a_model_that_fails_leaves_a_warning_and_no_guess(office):
    office.learn(NAME + button("Enrol", "/members"), fill("Name", "Ada"), click("Enrol"))
    result = office.run(NAME + button("Ponder", "/drafts") + button("Muse", "/notes"), model=ScriptedModel("no"))
    assert (outcome(result), list(result.writes)) == (GONE, [])
    assert "the model could not help" in result.warnings[0]


def test_a_first_run_fills_the_dialog_that_it_opened_and_not_the_page_behind(office):
    office.task(click("Recover"), fill("Registered email field", "ada@example.com"))
    page = "<label>Email address <input id=email type=email></label> <button onclick=box.showModal()>Recover</button>"
    assert outcome(office.run(page + "<dialog id=box><label>Whither <input id=to type=email></label></dialog>")) == DONE
    assert (office.page.input_value("#email"), office.page.input_value("#to")) == ("", "ada@example.com")


def test_an_option_whose_value_is_the_targets_opposite_is_no_rival(office):
    office.task(step("check", "Not helpful option"))
    options = {"helpful": "Spiffing", "unhelpful": "They did not help"}
    page = "".join(f"<label><input type=radio name=r value={value}>{said}</label>" for value, said in options.items())
    assert outcome(office.run(page)) == DONE
    assert office.page.is_checked("[value=unhelpful]")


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
