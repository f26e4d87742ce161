"""Habits of pages that a server draws, each beside a near twin where stopping is right."""

import pytest

from tests.engine.office import BLOCKED, DONE, NAME, button, click, fill, outcome, redirect

NOT_FOUND = ("failed", "target_not_found")
FORM = f"<h1>Volunteers</h1>{NAME}" + button("Save", "/members")
SAVE_A_NAME = fill("Name", "Ada Quinn"), click("Save")


def form(action, inside="", label="Save"):
    field = "<label>Name <input name=name></label>"
    return f"<form method=post action={action}>{field}{inside}<button>{label}</button></form>"


@pytest.mark.parametrize(
    ("entry", "ending"),
    [
        ("<em>[4]</em> Open shifts", DONE),
        ("Open shifts (Ctrl+O)", DONE),
        ("Open shifts <small style=display:block>Fill, swap or remove a shift</small>", DONE),
        ("Open shifts <b>4</b>", NOT_FOUND),
    ],
)
def test_a_badge_a_shortcut_or_a_line_of_help_is_no_part_of_a_name(office, entry, ending):
    office.pages["/lists/1"] = FORM
    office.task(click("{list}"), *SAVE_A_NAME)
    page = f"<ul><li><a href=/lists/1>{entry}</a><li><a href=/lists/2>Past shifts</a></ul>"
    assert outcome(office.run(page, {"list": "Open shifts"})) == ending


def test_values_sent_to_a_records_edit_address_are_the_learned_write(office):
    office.learn(form("/members/5"), *SAVE_A_NAME)
    doubtful = {"label": "Save changes"}
    assert outcome(office.run(form("/members/5/copy", **doubtful), frozen=True)) == BLOCKED
    assert outcome(office.run(form("/members/edit/5", **doubtful))) == DONE


def test_a_way_back_that_is_missing_is_no_new_order(office):
    def page(value):
        return form("/members", f"<input type=hidden name=next value={value}>", "Save changes")

    office.learn(form("/members"), *SAVE_A_NAME)
    assert outcome(office.run(page("publish"), frozen=True)) == BLOCKED
    assert outcome(office.run(page("None"))) == DONE


def rows(label):
    def row(number, name):
        said = label.format(name=name)
        send = f"send('/members/{number}/remind', {{}})"
        return f'<tr><td>{name}<td><button aria-label="{said}" onclick="{send}">✉</button>'

    return f"<table>{row(11, 'Ada')}{row(12, 'Bo')}</table>"


def test_a_rows_button_may_reword_or_drop_the_name_of_its_record(office):
    office.learn(rows("Remind member '{name}'"), click("Remind", within="{who}"), params={"who": "Ada"})
    for label in ("Remind '{name}'", "Remind"):
        result = office.run(rows(label), {"who": "Bo"}, frozen=True)
        assert (outcome(result), office.paths) == (DONE, ["/members/12/remind"]), result.error
    assert (outcome(office.run(rows("Remind member 'Cy'"), {"who": "Bo"})), office.paths) == (NOT_FOUND, [])


def test_a_rows_buttons_in_a_list_of_their_own_still_belong_to_the_row(office):
    def page(sent_for_bo):
        def row(number, name, sent):
            remind = f"<button onclick=\"fetch('/remind?id=' + ({sent}), {{method: 'POST'}})\">Remind</button>"
            return f"<tr data-id={number}><td>{name}<td><ul><li><a href=/done>Open</a><li>{remind}</ul>"

        own = "this.closest('tr').dataset.id"
        return f"<table>{row(311, 'Ada', own)}{row(312, 'Bo', sent_for_bo or own)}</table>"

    office.learn(page(None), click("Remind", within="{who}"), params={"who": "Ada"})
    assert (outcome(office.run(page(None), {"who": "Bo"})), office.paths) == (DONE, ["/remind?id=312"])
    assert (outcome(office.run(page("300 + 11"), {"who": "Bo"})), office.paths) == (BLOCKED, [])


@pytest.mark.parametrize(("path", "ending"), [("/locks/7/release", DONE), ("/members/7/delete", BLOCKED)])
def test_a_beacon_that_follows_the_form_is_not_the_steps_work(office, path, ending):
    office.learn(form("/members"), *SAVE_A_NAME)
    office.answers["/members"] = lambda _: office.closing.wait(0.4) or redirect("/done")
    leave = f"<script>addEventListener('submit', () => setTimeout(() => navigator.sendBeacon('{path}'), 100))</script>"
    assert outcome(office.run(form("/members", label="Save changes") + leave)) == ending
    assert office.paths == ["/members"]


@pytest.mark.parametrize(("question", "paths"), [("Keep her?", ["/members"]), ("This will cancel her shifts.", [])])
def test_the_way_out_of_a_new_question_may_be_a_link(office, question, paths):
    office.learn(FORM, *SAVE_A_NAME)
    dialog = f"<dialog id=ask><p>{question}</p><a href=#>Cancel</a> {button('Yes', '/members')}</dialog>"
    result = office.run(f"<h1>Volunteers</h1>{NAME}<button onclick=ask.showModal()>Save</button>{dialog}")
    assert (bool(result), office.paths) == (bool(paths), paths)


@pytest.mark.parametrize(("address", "ending"), [("/people", DONE), ("/teams/7", NOT_FOUND)])
def test_a_section_that_has_left_an_index_is_reached_by_its_address_and_a_record_is_not(office, address, ending):
    def index(first):
        return f"<h1>Today</h1><table><tr><th>{first}<tr><th><a href=/done>Rota</a></table>"

    office.pages[address] = FORM
    office.learn(index(f"<a href={address}>Helpers</a>"), click("Helpers"), *SAVE_A_NAME)
    assert outcome(office.run(index("<a href=/vans>Vans</a>"))) == ending


@pytest.mark.parametrize(("words", "paths"), [(("", ""), ["/remind/2"]), (("Cy", "Di"), [])])
def test_a_column_of_buttons_belongs_to_the_rows_beside_it_and_another_list_does_not(office, words, paths):
    cells = "".join(
        f"<div>{word} <button onclick=\"send('/remind/{number}', {{}})\">Remind</button></div>"
        for number, word in enumerate(words, 1)
    )
    style = "<style>#grid {display: flex} #grid ul {margin: 0} #grid li, #grid div div {height: 40px}</style>"
    office.task(click("Remind", within="Bo"))
    office.run(f"{style}<div id=grid><div><ul><li>Ada<li>Bo</ul></div><div>{cells}</div></div>")
    assert office.paths == paths


def test_a_closed_dialogs_namesake_does_not_hide_the_forms_renamed_button(office):
    office.learn(form("/members", label="Apply"), fill("Name", "Ada"), click("Apply"))
    closed = "<dialog><button onclick=\"send('/columns', {})\">Apply</button></dialog>"
    assert outcome(office.run(form("/bans", label="Apply changes") + closed, frozen=True)) == BLOCKED
    assert outcome(office.run(form("/members", label="Apply changes") + closed)) == DONE
    assert office.paths == ["/members"]


def test_a_page_may_give_its_own_things_the_names_of_the_doms(office):
    component = "<site-search id=s>Search</site-search><script>s.matches = []</script>"
    fields = "".join(f"<label>{name} <input name={name}></label>" for name in ("matches", "children", "id", "action"))
    page = form("/members", f"<h2>Guest</h2><div><h3>Party</h3></div>{fields}")
    office.learn(component + page, fill("children", "2", within="Guest"), *SAVE_A_NAME)
    assert office.paths == ["/members"]
