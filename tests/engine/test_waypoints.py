"""When the way to a task's write has changed, and near twins where stopping is right."""

import pytest

from tests.engine.office import BLOCKED, DONE, NAME, button, click, fill, outcome

FORM = f"<h1>Volunteers</h1>{NAME}" + button("Save", "/members")
SAVE_A_NAME = fill("Name", "Ada Quinn"), click("Save")


@pytest.mark.parametrize(("there", "ending"), [(FORM, DONE), (FORM.replace("/members", "/bans"), BLOCKED)])
def test_a_form_that_has_left_the_start_address_is_reached_by_its_heading(office, there, ending):
    office.learn(FORM, *SAVE_A_NAME)
    office.pages["/people"] = there
    assert outcome(office.run("<h1>Today</h1><a href=/done>Rota</a> <a href=/people>Volunteers</a>")) == ending


def test_a_link_that_is_gone_is_replaced_by_the_address_that_it_led_to(office):
    office.pages["/people"] = FORM
    office.learn("<h1>Today</h1><a href=/people>Helpers</a>", click("Helpers"), *SAVE_A_NAME)
    result = office.run("<h1>Today</h1>")
    assert (outcome(result), result.steps[0].status, office.paths) == (DONE, "skipped", ["/members"])


def asking(question, path="/members"):
    dialog = f"<dialog id=ask>{question}<button onclick=ask.close()>Cancel</button>{button('Yes', path)}</dialog>"
    return f"<h1>Volunteers</h1>{NAME}<button onclick=ask.showModal()>Save</button>{dialog}"


def test_a_new_question_is_answered_only_if_it_is_plain_and_the_learned_write_follows(office):
    office.learn(FORM, *SAVE_A_NAME)
    assert (outcome(office.run(asking("Keep Ada Quinn?"), frozen=True)), office.paths) == (DONE, ["/members"])
    for page in (asking("Her 3 shifts will be deleted. Go on?"), asking("Keep her?", "/members/all")):
        assert (office.run(page).status, office.writes) == ("failed", [])


@pytest.mark.parametrize(("question", "paths"), [("Keep her?", ["/members"]), ("This cancels her shifts. Remove?", [])])
def test_a_new_native_question_is_weighed_the_same_way(office, question, paths):
    office.learn(FORM, *SAVE_A_NAME)
    result = office.run(FORM.replace("send(", f"confirm('{question}') && send("))
    assert (bool(result), office.paths) == (bool(paths), paths)


def test_a_run_does_not_end_on_an_open_confirmation(office):
    office.task(*SAVE_A_NAME)
    assert outcome(office.run(asking("Keep her?"))) == ("unknown", "write_unconfirmed")
    office.learn(asking("Keep her?"), *SAVE_A_NAME, click("Yes"))


def shifts(wording, *names):
    rows = "".join(f"<tr><td>{name}<td>{button(wording.format(name), '/shifts', repr(name))}" for name in names)
    return f"<table>{rows}</table>"


@pytest.mark.parametrize("old", ["Edit “{}”", "Edit {}"])
def test_only_the_words_around_a_records_name_are_healed(office, old):
    others = "Night watches", "Night watch relief", "Porch"
    office.learn(shifts(old, "Night watch", *others), click(old.format("Night watch")))
    new = old.replace("Edit", "Change")
    assert outcome(office.run(shifts(new, *others, "Night watch"), frozen=True)) == DONE
    assert [write.body for write in office.writes] == ['{"name":"Night watch"}']
    assert (office.run(shifts(new, *others)).code, office.writes) == ("target_not_found", [])


def test_a_target_that_is_a_parameter_follows_it(office):
    page = "".join(
        f"<button id={day} onclick=\"send('/days', {{day: this.id}})\">{day.title()}</button>" for day in ("mon", "tue")
    )
    office.learn(page, click("{day}"), params={"day": "Mon"})
    assert (outcome(office.run(params={"day": "Tue"})), office.writes[0].body) == (DONE, '{"day":"tue"}')


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<img alt=star width=9 height=9> New", "<img alt=star width=9 height=9> Create"),
        ("Add line", "Add another line"),
        ("New", "Add supplier"),
    ],
)
def test_a_harmless_rename_in_a_toolbar_is_healed(office, old, new):
    def page(label):
        tools = f"<li><a href=# onclick='draft.hidden = false'>{label}</a><li><a href=#>Print</a><li><a href=#>Help</a>"
        return f"<ul>{tools}</ul><div id=draft hidden>{FORM}</div>"

    office.learn(page(old), click(old.rpartition("> ")[2]), *SAVE_A_NAME)
    assert outcome(office.run(page(new))) == DONE


@pytest.mark.parametrize(
    ("markup", "target"),
    [
        ("<li role=tab SEND><a href=#x>Rota</a></li>", "Rota"),
        (
            "<style>button::after { content: 'Book ' attr(data-day) }</style><button data-day=Monday SEND></button>",
            "Book Monday",
        ),
        (
            "<p id=say hidden>Book <b aria-hidden=true>Monday</b></p><button aria-labelledby=say SEND>+</button>",
            "Book Monday",
        ),
    ],
)
def test_a_control_is_found_as_a_person_or_playwright_would_name_it(office, markup, target):
    office.task(click(target))
    result = office.run(markup.replace("SEND", "onclick=\"send('/days', {})\""), heal=False)
    assert (result.error, office.paths) == (None, ["/days"])


@pytest.mark.parametrize(
    ("listed", "is_skipped"), [("Ada Quinn", True), ("Ada Quinn-Roe", False), ("Eve Ada Quinn", False)]
)
def test_skip_if_does_not_take_a_longer_name_for_the_record(office, listed, is_skipped):
    office.task(fill("Name", "{name}", skip_if={"text": "{name}"}), click("Save"))
    assert office.run(f"{FORM}<ul><li>{listed}</ul>", {"name": "Ada Quinn"}).skipped is is_skipped


def test_the_lock_holds_no_name_from_a_table_beside_the_form(office):
    row = "<tr><td>{0}<td><input name=shift-{1} aria-label='Shift of {0}'><td><a href=/leads/4>Pia Wendt</a>"
    rows = "".join(row.format(name, at) for at, name in enumerate(("Kofi Mensah", "Lena Sorin")))
    office.learn(f"{FORM}<table>{rows}</table>", *SAVE_A_NAME)
    assert [name for name in ("Kofi", "Lena", "Pia") if name in office.lock.read_text()] == []
