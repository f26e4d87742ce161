"""What new releases of finished products do, each beside a near twin where stopping is right."""

import pytest

from tests.engine.office import BLOCKED, DONE, NAME, button, click, data, fill, outcome, redirect, step

NOT_FOUND = ("failed", "target_not_found")
NOT_DONE = ("failed", "verify_failed")
SAVE_A_NAME = fill("Name", "Ada Quinn"), click("Save")
FORM = NAME + button("Save", "/members")


def rows(cell):
    return f"<table><tr><td>Ada<td>{cell.format(id=11)}<tr><td>Bo<td>{cell.format(id=12)}</table>"


def test_a_link_that_deleted_by_a_get_may_become_a_form_whose_button_asks_first(office):
    def asking(question, action):
        ask = f"if (!this.asked) {{{{ this.asked = 1; this.textContent = '{question}'; return false }}}}"
        return rows(f'<form method=post action={action}><button onclick="{ask}">Delete</button></form>')

    office.pages["/members/11/delete"] = redirect("/done")
    office.learn(rows("<a href=/members/{id}/delete>Delete</a>"), click("Delete", within="{n}"), params={"n": "Ada"})
    for question, action, ending in [
        ("Her 4 shifts too?", "/members/{id}/delete", NOT_DONE),
        ("Are you sure?", "/teams/{id}/delete", BLOCKED),
        ("Are you sure?", "/members/{id}/delete", DONE),
    ]:
        assert outcome(office.run(asking(question, action), {"n": "Bo"}, frozen=True)) == ending
        assert office.paths == ["/members/12/delete"] * (ending == DONE)


def test_the_guard_decides_on_a_button_whose_object_is_reworded(office):
    office.learn(NAME + button("Invite selected", "/invitations"), fill("Name", "Ada"), click("Invite selected"))
    assert outcome(office.run(NAME + button("Invite managers", "/managers"), frozen=True)) == BLOCKED
    assert outcome(office.run(NAME + button("Invite rows", "/invitations"))) == DONE


def test_a_target_is_sought_behind_the_entry_of_the_navigation_that_speaks_of_it(office):
    office.pages["/form"] = FORM
    office.pages["/list"] = office.pages["/list/purge"] = "<a href=/form>New member</a>"
    office.learn(office.pages["/list"], click("New member"), *SAVE_A_NAME)
    del office.pages["/form"]
    office.pages["/list"], office.pages["/new"] = "<a href=/new>New member</a>", FORM
    assert outcome(office.run("<nav><a href=/list/purge>Members</a></nav>", frozen=True)) == NOT_FOUND
    assert outcome(office.run("<nav><a href=/help>Help</a> <a href=/list>Members</a></nav>")) == DONE


def test_a_records_page_may_be_split_into_several(office):
    office.pages["/members/11"] = NAME + button("Save", "/members/11")
    office.learn(rows("<a href=/members/{id}>Open</a>"), click("Open", within="Ada"), *SAVE_A_NAME)
    office.pages["/members/11/profile"] = office.pages["/profile"] = office.pages["/members/11"]
    for address, ending in [("/profile", NOT_FOUND), ("/members/11/profile", DONE)]:
        office.pages["/members/11"] = f"<nav><a href={address}>Profile</a></nav>"
        assert outcome(office.run(frozen=True)) == ending


@pytest.mark.parametrize(("markup", "ending"), [("<p>", DONE), ("<p role=alert>", NOT_DONE)])
def test_the_prose_of_the_next_page_is_no_error(office, markup, ending):
    office.task(click("Add member"), *SAVE_A_NAME)
    show = f"document.body.insertAdjacentHTML('beforeend', '{markup}A name cannot be changed.</p>')"
    assert outcome(office.run(f'<a href=#/new onclick="{show}">Add member</a>{FORM}')) == ending


def test_an_answer_may_drop_its_flag_if_it_keeps_its_words(office):
    office.answers["/members"] = data({"success": True, "message": "Now on the roll"})
    office.learn(FORM, *SAVE_A_NAME)
    for message, status in [("The roll is shut", "unknown"), ("Now on the roll", "done")]:
        office.answers["/members"] = data({"message": message})
        assert office.run(frozen=True).status == status


def test_a_word_in_the_prefix_of_an_api_is_no_deed(office):
    def page(path):
        return NAME + f"<div>{button('Save', path)}</div>".replace(
            "<button", f"<button id={path.split('/')[2]}{len(path)}"
        )

    office.learn(page("/preview/club/members/create"), *SAVE_A_NAME)
    assert outcome(office.run(page("/club/members/preview/create"), frozen=True)) == BLOCKED
    assert outcome(office.run(page("/club/members/create"))) == DONE


def test_what_a_tab_keeps_in_storage_is_not_the_tasks_work(office):
    def page(script):
        return f'<button onclick="{script}; f.hidden = false">People</button><div id=f hidden>{FORM}</div>'

    office.learn(page("localStorage.tab = Math.random()"), click("People"), *SAVE_A_NAME)
    assert outcome(office.run(page(""))) == DONE


def test_a_release_may_open_the_wanted_tab_by_itself(office):
    office.learn(
        f"<b role=tab onclick='f.hidden = false'>People</b><p id=f hidden>{FORM}", click("People"), *SAVE_A_NAME
    )
    assert outcome(office.run(f"<b role=tab aria-selected=true>People</b><p>{FORM}")) == DONE


def test_a_dialog_that_was_filled_in_is_not_closed_to_reach_a_namesake_of_its_button(office):
    office.task(click("Create"), fill("Name", "Ada"), click("Create"))
    form = "<form method=post action=/members><label>Name <input name=name></label><button>Save</button></form>"
    dialog = f"<dialog id=d>{form}<button onclick=d.close()>Close</button></dialog>"
    assert outcome(office.run(f"<button onclick=d.showModal()>Create</button>{dialog}")) == DONE
    assert office.paths == ["/members"]


@pytest.mark.parametrize(
    "field",
    [
        "<label>Name <a href=/help>?</a></label><div><div><div><input id=name placeholder=None></div></div></div>",
        "<label>Name</label><div><select><option>Ms<option>Mr</select><input id=name placeholder=None></div>",
    ],
)
def test_a_label_that_points_at_no_field_names_the_one_after_it(office, field):
    office.learn(f"<div>{field}</div><p><input placeholder=Town>" + button("Save", "/members"), *SAVE_A_NAME)
    assert "Ada Quinn" in office.writes[0].body


@pytest.mark.parametrize(
    "page",
    [
        "<dl><dt>Total<dd><div><textarea>42</textarea></div></dl>",
        "<table><thead><tr><th><button>Total</button><tbody><tr><td>42</table>",
    ],
)
def test_a_value_is_read_from_its_field_or_from_under_a_header_that_sorts(office, page):
    assert office.learn(page, step("extract", "Total", output="total")).outputs == {"total": "42"}


def test_a_caption_that_lets_the_pointer_through_is_clicked_on_its_shape(office):
    shape = "<rect width=90 height=30 onclick=\"send('/pumps', {})\" /><text y=20 pointer-events=none>Pump</text>"
    office.learn(f"<svg><g>{shape}</g></svg>", click("Pump"))
    assert office.paths == ["/pumps"]


@pytest.mark.parametrize(("tone", "status"), [("alert-info", "done"), ("alert", "unknown")])
def test_a_note_of_information_after_a_redirect_is_no_refusal(office, tone, status):
    form = "<form method=post action=/members><label>Name <input name=name></label><button>Save</button></form>"
    office.pages["/done"] = f"<p role=alert class={tone}>The roll has changed</p>{form}"
    office.task(*SAVE_A_NAME)
    assert office.run(form).status == status


def test_a_list_may_begin_to_number_its_records(office):
    def page(*names):
        cells = (f"<tr><td>{name}<td>" + button("Remind", f"/members/{at}", 1) for at, name in enumerate(names, 11))
        return f"<table>{''.join(cells)}</table>"

    office.learn(page("Ada", "Bo"), click("Remind", within="{n}"), params={"n": "Ada"})
    assert outcome(office.run(page("Ada", "2. Bo"), {"n": "Bo"})) == NOT_FOUND
    assert outcome(office.run(page("1. Ada", "2. Bo"), {"n": "Bo"})) == DONE
    assert office.paths == ["/members/12"]


def test_a_button_inside_a_link_may_become_that_link_in_a_menu(office):
    office.pages["/members/5/edit"] = FORM
    office.learn("<a href=/members/5/edit><button>Edit</button></a>", click("Edit"), *SAVE_A_NAME)
    assert outcome(office.run("<details><summary>Actions</summary><a href=/members/5/edit>Edit</a></details>")) == DONE


@pytest.mark.parametrize(("label", "ending"), [("Save", DONE), ("Archive", BLOCKED)])
def test_a_records_own_form_may_gain_a_key(office, label, ending):
    def page(inside):
        field = f"<label>Name <input name=name></label>{inside}"
        return f"<form method=post action=/members/11>{field}<button id=b{len(inside)}>{label}</button></form>"

    office.pages["/members/11"] = page("")
    steps = click("Open", within="Ada"), fill("Name", "Ada Quinn"), click(label)
    office.learn(rows("<a href=/members/{id}>Open</a>"), *steps)
    office.pages["/members/11"] = page("<input type=hidden name=team_id value=77>")
    assert outcome(office.run()) == ending


@pytest.mark.parametrize(("target", "ending"), [("Admin", DONE), ("ADMIN", ("failed", "ambiguous_target"))])
def test_of_two_links_the_one_in_the_same_case_is_meant(office, target, ending):
    office.pages["/admin"] = FORM
    office.task(click(target), *SAVE_A_NAME)
    assert outcome(office.run("<nav><a href=/me>admin</a> <a href=/admin>Admin</a></nav>")) == ending


@pytest.mark.parametrize(("call", "is_required"), [("/members/summary", False), ("/members/approve", True)])
def test_the_calls_that_fill_a_links_page_are_not_its_work(office, call, is_required):
    def page(loads):
        opens = f"history.pushState(0, '', this.href); {loads}; view.hidden = false; return false"
        return f'<a href=/members onclick="{opens}">Members</a><div id=view hidden>{FORM}</div>'

    office.learn(page(f"post('{call}', {{}})"), click("Members"), *SAVE_A_NAME)
    assert bool(office.run(page("0"), timeout=1)) is not is_required


def test_a_row_is_found_behind_a_tab_that_has_no_role(office):
    rows = "<table><tr><td>{}<td><button onclick=\"send('/remove', {{}})\">Remove</button><tr><td>Cy<td></table>"
    office.learn(rows.format("Ada"), click("Remove", within="Ada"))
    tabs = "<ul role=tablist><li>Guests<li onclick='view.innerHTML = staff.innerHTML'>Staff</ul>"
    page = f"{tabs}<div id=view>{rows.format('Bo')}</div><template id=staff>{rows.format('Ada')}</template>"
    assert outcome(office.run(page)) == DONE


def test_a_figure_is_read_at_its_learned_address_when_the_start_leads_elsewhere(office):
    office.pages["/tools"] = "<h1>Tools</h1><table><tr><th>Name<th>Deposit<tr><td>Saw<td>85<tr><td>Axe<td>20</table>"
    read = {"action": "extract", "target": "Deposit", "within": "Saw", "output": "deposit"}
    office.learn(lambda _: redirect("/tools"), read)
    assert office.run("<h1>Welcome</h1>", timeout=1).outputs == {"deposit": "85"}
