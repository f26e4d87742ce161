"""Releases that rearrange a page or change how it talks, each beside a near twin where stopping is right."""

import pytest

from tests.engine.office import BLOCKED, DONE, NAME, button, click, data, fill, outcome, step

NOT_FOUND = ("failed", "target_not_found")
NOT_DONE = ("failed", "verify_failed")
ADA, BO = {"n": "Ada"}, {"n": "Bo"}


def rows(cell):
    names = {111: "Ada", 112: "Bo"}
    lines = (f"<tr data-id={key}><td>{name}<td>{cell.replace('ID', str(key))}" for key, name in names.items())
    return f"<table>{''.join(lines)}</table>"


REMIND = rows(button("Remind", "/members/ID/reminders", 1))


@pytest.mark.parametrize(("question", "ending"), [("Delete it?", DONE), ("Delete all 4 of her shifts?", NOT_DONE)])
def test_the_unnamed_cross_of_a_new_question_is_no_answer(office, question, ending):
    delete = button("Delete", "/members/11/delete", 1)
    office.learn(delete, click("Delete"))
    cross = "<button onclick=d.close()><svg width=9 height=9></svg></button>"
    answer = delete.replace('">Delete', '; d.close()">Confirm')
    dialog = f"<dialog id=d><div><label>{question}</label>{cross}</div>{answer}</dialog>"
    assert outcome(office.run(f"<button onclick=d.showModal()>Delete</button>{dialog}")) == ending
    assert office.paths == ["/members/11/delete"] * (ending == DONE)


def test_a_list_that_is_only_drawn_again_is_not_clicked_again(office):
    office.learn(REMIND, click("Remind", within="{n}"), params=ADA)
    again = "<template id=t>" + REMIND.replace(button("Remind", "/members/112/reminders", 1), "") + "</template>"
    page = f"<div id=view>{rows('<button onclick=view.innerHTML=t.innerHTML>Remind</button>')}</div>{again}"
    assert outcome(office.run(page, BO, timeout=1)) == NOT_DONE
    assert office.paths == []


def test_each_line_of_preformatted_text_may_hold_a_value(office):
    page = "<pre>Tool: Saw\nDeposit: 85\nDays: 7</pre>"
    assert office.learn(page, step("extract", "Deposit", output="deposit")).outputs == {"deposit": "85"}


def test_a_link_that_deleted_by_a_fetch_may_become_a_call_by_post(office):
    def page(call):
        return rows(
            f"<a href=/members/ID/delete onclick=\"{call}.then(() => say('Deleted')); return false\">Delete</a>"
        )

    office.pages["/members/111/delete"] = data({"ok": True})
    office.learn(page("fetch(this.href)"), click("Delete", within="{n}"), params=ADA)
    for path, ending in [("/teams/ID/delete", BLOCKED), ("/members/ID/delete", DONE)]:
        renewed = rows(f"<button onclick=\"send('{path}')\">Delete</button>")
        assert outcome(office.run(renewed, BO, frozen=True)) == ending
        assert office.paths == ["/members/112/delete"] * (ending == DONE)


@pytest.mark.parametrize(("call", "ending"), [("/members/filter", DONE), ("/members/approve", NOT_FOUND)])
def test_a_tab_that_hides_the_target_may_load_as_the_page_did(office, call, ending):
    office.learn(REMIND, click("Remind", within="Ada"))
    opens = f"post('{call}', {{}}).then(() => view.innerHTML = t.innerHTML)"
    tabs = f'<div role=tablist><b role=tab aria-selected=true>Teams</b><b role=tab onclick="{opens}">Members</b></div>'
    page = f"{tabs}<div id=view></div><template id=t>{REMIND}</template><script>post('/teams/filter', {{}})</script>"
    result = office.run(page, timeout=1)
    assert (result.status, "/members/approve" in office.paths) == (ending[0], False)


@pytest.mark.parametrize(("more", "ending"), [("", DONE), (", status: 'closed'", BLOCKED)])
def test_a_lists_query_may_look_the_chosen_record_up_but_not_give_it_a_value(office, more, ending):
    office.learn(REMIND, click("Remind", within="{n}"), params=ADA)
    first = f"post('/members/query', {{page: 1, only: {{id: ID{more}}}}})"
    page = rows(f"<button onclick=\"{first}.then(() => send('/members/ID/reminders', {{name: 1}}))\">Remind</button>")
    assert outcome(office.run(page + "<script>post('/members/query', {page: 1})</script>", BO)) == ending
    assert not any("closed" in write.body for write in office.writes)


def test_the_entries_of_a_rows_menu_may_move_into_the_row(office):
    opens = '<button onclick="window.chosen = ID; m.hidden = false">Actions</button>'
    entry = '<button role=menuitem onclick="send(`/members/${chosen}/reminders`, {name: 1})">Remind</button>'
    menu = f"<div id=m role=menu hidden>{entry}</div>"
    office.learn(rows(opens) + menu, click("Actions", within="{n}"), click("Remind"), params=ADA)
    only_for_ada = REMIND.replace(button("Remind", "/members/112/reminders", 1), "")
    assert outcome(office.run(only_for_ada, BO, frozen=True, timeout=1)) == NOT_FOUND
    assert office.paths == []
    assert outcome(office.run(REMIND, BO)) == DONE
    assert office.paths == ["/members/112/reminders"]


@pytest.mark.parametrize(("label", "name", "status"), [("City", "city", "done"), ("Town of birth", "born", "failed")])
def test_a_field_with_a_label_of_the_same_meaning_may_travel_under_another_name(office, label, name, status):
    def page(label, name):
        fields = f"<label>Name <input name=name></label><label>{label} <input name={name}></label>"
        return f"<form method=post action=/members>{fields}<button>Save</button></form>"

    office.learn(page("Town", "town"), fill("Name", "Ada"), fill("Town", "Lyon"), click("Save"))
    assert office.run(page(label, name), timeout=1).status == status
    assert len(office.writes) == (status == "done")


def test_the_same_form_of_another_kind_of_record_is_withheld(office):
    def page(path, tag):
        return f"{NAME}<{tag}>{button('Save', path).replace('<button', f'<button id={tag}')}</{tag}>"

    office.learn(page("/members/5/address", "p"), fill("Name", "Ada Quinn"), click("Save"))
    assert outcome(office.run(page("/teams/5/address", "div"), frozen=True)) == BLOCKED
    assert outcome(office.run(page("/club/member/5/address", "div"))) == DONE


def test_a_list_of_deeds_for_ticked_rows_may_not_change_its_default(office):
    def page(*deeds):
        options = "".join(f"<option value={deed}>{deed.title()}" for deed in deeds)
        boxes = rows("<input type=checkbox name=ids value=ID aria-label=Choose>")
        return (
            f"<form method=post action=/members><select name=what>{options}</select>{boxes}<button>Go</button></form>"
        )

    office.learn(page("invite", "delete"), step("check", "Choose", within="Ada"), click("Go"))
    assert outcome(office.run(page("delete", "invite"))) == BLOCKED
    assert outcome(office.run(page("invite", "archive", "delete"))) == DONE


def test_a_message_that_shows_only_while_the_next_page_loads_meets_the_expect(office):
    toast = "<p id=t role=status>Member added</p><p id=s role=progressbar class=spinner>…</p>"
    office.pages["/done"] = f"{toast}<script>setTimeout(() => {{ t.remove(); s.remove() }}, 600)</script>"
    form = "<form method=post action=/members><label>Name <input name=name></label><button>Save</button></form>"
    office.task(fill("Name", "Ada"), click("Save", expect={"text": "Member added"}))
    assert outcome(office.run(form, timeout=2)) == DONE
