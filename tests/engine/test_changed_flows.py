"""Redesigns that change more than a label, and near twins of them where stopping is right."""

import pytest

from tests.engine.office import BLOCKED, DONE, click, data, fill, outcome, step

SEND = "send('/members', {name: typed()})"
OPEN_FORM = f'<label>Name <input id=name></label><button type=button onclick="{SEND}">Try it</button>'


def locked_form(unlocks_with, then="", field="disabled"):
    unlock = f"name_.disabled = name_.hidden = go.hidden = false; this.textContent = 'Cancel'; {then}"
    return (
        f"<script>addEventListener('load', () => window.name_ = document.getElementById('name'))</script>"
        f'<button type=button onclick="{unlock}">{unlocks_with}</button><input id=name aria-label=Name {field}>'
        f'<button type=button id=go hidden onclick="{SEND}">Execute</button>'
    )


def test_a_button_that_now_only_unlocks_the_form_hands_its_work_to_the_one_that_comes_up(office):
    office.learn(OPEN_FORM, fill("Name", "Ada"), click("Try it"))
    assert outcome(office.run(locked_form("Try it"))) == DONE
    assert [write.body for write in office.writes] == ['{"name":"Ada"}']


def test_a_button_pressed_to_unlock_a_form_sends_nothing_not_even_a_get(office):
    fetched = []
    office.pages["/purge"] = lambda request: fetched.append(request) or data({})
    office.learn(OPEN_FORM, fill("Name", "Ada"), click("Try it"))
    office.run(locked_form("Try it", then="fetch('/purge'); post('/purge', {})"))
    assert fetched == [] and "/purge" not in office.paths


def test_a_dialog_that_every_row_opens_is_not_opened_by_just_any_row(office):
    rows = "".join(
        f"<tr><td>{name}<td><a href=# data-bs-target=#ask title=Open onclick='ask.hidden = false'>Open</a>"
        for name in ("Ada", "Bo")
    )
    dialog = "<div id=ask hidden><button onclick=\"send('/remove', {})\">Delete</button></div>"
    office.task(click("Delete"))
    assert outcome(office.run(f"<table>{rows}</table>{dialog}")) == ("failed", "target_not_found")
    assert office.writes == []


def test_a_search_for_a_better_fit_does_not_close_the_dialog_that_the_run_is_in(office):
    def page(label):
        return (
            "<button onclick='ask.showModal()'>Invite</button><button aria-expanded=false>More</button>"
            f"<dialog id=ask><h2>Guest</h2><label>{label} <input required></label>"
            "<button onclick=\"send('/invite', {})\">Send</button><button onclick='ask.close()'>Close</button></dialog>"
        )

    office.learn(page("Nickname"), click("Invite"), fill("Nickname", "Ada"), click("Send"))
    assert outcome(office.run(page("Known as"))) == DONE


def test_a_renamed_opener_is_not_taken_for_the_button_of_its_dialog(office):
    def page(label):
        dialog = "<dialog><button onclick=&quot;send('/remove', {})&quot;>Delete</button></dialog>"
        opens = f"document.body.insertAdjacentHTML('beforeend', `{dialog}`); document.body.lastChild.showModal()"
        return f'<button onclick="{opens}">{label}</button>'

    office.learn(page("Delete selected"), click("Delete selected"), click("Delete"))
    assert outcome(office.run(page("Delete"))) == DONE
    assert office.paths == ["/remove"]


def test_a_confirmation_that_is_new_is_quoted_and_left_unanswered(office):
    office.learn("<button onclick=\"send('/remove', {})\">Delete</button>", click("Delete"))
    asking = "<button onclick='ask.showModal()'>Delete</button><dialog id=ask>Also the 40 orders?</dialog>"
    assert 'the page now asks "Also the 40 orders?"' in office.run(asking, timeout=1).error


def stock_form(button="Save", extra=""):
    rows = "".join(
        f"<tr><td>{name}<td><input type=hidden name=line-{n}-id value={n + 7}><input name=line-{n}-stock value=1>"
        for n, name in enumerate(("Mug", "Lamp", "Desk"))
    )
    table = f"<table><tr><th>Product<th>Stock{rows}</table>"
    return f"<form method=post action=/stock>{table}{extra}<button id=save>{button}</button></form>"


def test_a_form_of_numbered_rows_is_the_same_write_for_any_row(office):
    steps = fill("Stock", "{stock}", within="{product}"), click("Save")
    office.learn(stock_form(extra="<input type=hidden name=line-__new__-id value=4>"), *steps, params=MUG)
    assert outcome(office.run(stock_form("Store"), {"product": "Desk", "stock": "35"})) == DONE
    assert "line-2-stock=35" in office.writes[0].body


MUG = {"product": "Mug", "stock": "12"}


@pytest.mark.parametrize(("shown", "hidden", "ends"), [("31.00", "31.00", DONE), ("29.00", "290.00", BLOCKED)])
def test_a_hidden_amount_must_be_one_that_the_page_shows(office, shown, hidden, ends):
    def page(label, shown, hidden):
        amount = f"<p>Total: ${shown}</p><input type=hidden name=amount value={hidden}>"
        return f"<form method=post action=/pay>{amount}<button>{label}</button></form>"

    office.learn(page("Pay now", "29.00", "29.00"), click("Pay now"))
    assert outcome(office.run(page("Complete purchase", shown, hidden))) == ends


def test_a_custom_drop_down_may_send_the_key_that_the_native_one_did(office):
    def page(widget):
        return f"<form method=post action=/roles><label for=role>Role</label>{widget}<button>Save</button></form>"

    native = "<select id=role name=role><option value=1>Viewer<option value=2>Editor</select>"
    choose = "key.value = event.target.dataset.key; shown.textContent = event.target.textContent; this.hidden = true"
    custom = (
        "<input type=hidden id=key name=role value=1><button type=button id=shown role=combobox aria-label=Role"
        f" aria-controls=roles onclick='roles.hidden = false'>Viewer</button><ul id=roles role=listbox hidden"
        f' onclick="{choose}"><li role=option data-key=1>Viewer<li role=option data-key=2>Editor</ul>'
    )
    office.learn(page(native), step("select", "Role", "Editor"), click("Save"))
    assert outcome(office.run(page(custom))) == DONE
    assert [write.body for write in office.writes] == ["role=2"]


def test_a_button_that_stores_something_else_than_it_used_to_is_not_done(office):
    def page(label, edit):
        start = "localStorage.todo = JSON.stringify([{done: false, due: 1}])"
        change = f"const [one] = JSON.parse(localStorage.todo); {edit}; localStorage.todo = JSON.stringify([one])"
        return f"<script>{start}</script><button id=act onclick=\"{change}; say('Noted')\">{label}</button>"

    office.learn(page("Tick off", "one.done = true"), click("Tick off"))
    assert outcome(office.run(page("Strike out", "one.done = true"), frozen=True)) == DONE
    assert outcome(office.run(page("Not today", "one.due++"))) == ("failed", "verify_failed")


@pytest.mark.parametrize(
    ("markup", "target"),
    [
        ("<div><h2>Pool</h2><p><input placeholder=Filter></p><textarea name=it></textarea></div>", "Pool"),
        ("<table><tr><th>Name<th>Value<tr><td>author <i>string</i><td><input name=it></table>", "author"),
        ("<label for=it>Launch</label><p>Date: <input id=it name=it><br>Time: <input name=other>", "Date"),
        ("<label><b>Nickname</b> <p>Shown to all of your team.</p><input name=it></label>", "Nickname"),
        ("<label>Nickname (optional) <input name=it></label><label for=''>Other</label>", "Nickname"),
    ],
)
def test_a_field_is_known_by_what_a_person_would_call_it(office, markup, target):
    office.task(fill(target, "Ada"), click("Save"))
    result = office.run(f"<form method=post action=/members>{markup}<button>Save</button></form>", heal=False)
    assert result.error is None and "it=Ada" in office.writes[0].body


def test_a_target_found_by_its_address_under_a_reworded_heading_needs_no_second_repair(office):
    def page(heading):
        return f"<section><h2>{heading}</h2><a href=/done>Open</a></section><p><a href=/help>Open</a>"

    office.learn(page("Billing"), click("Open", within="Billing"))
    runs = [office.run(page("Faturamento")) for _ in range(2)]
    assert [(outcome(each), each.recoveries) for each in runs] == [(DONE, 1), (DONE, 0)]


def test_a_lookalike_of_the_target_is_not_pressed_to_see_what_it_shows(office):
    office.task(click("Show results"))
    result = office.run("<button onclick='window.pressed = true'>Show results from the web</button>")
    assert (result.code, office.page.evaluate("window.pressed")) == ("target_not_found", None)


RENAME = click("Rename"), fill("New name", "Minutes"), click("Apply")
RENAMED_IN_A_DIALOG = (
    "<p>Draft</p><button onclick='ask.showModal()'>Rename</button><dialog id=ask><input id=name aria-label='New name'>"
    "<button onclick=\"send('/files/rename', {name: typed()}); ask.close()\">Apply</button></dialog>"
)


def editor_in_place(address, value="Draft"):
    """It closes unsaved when it loses the focus."""
    return f"""<p id=file>Draft</p><button aria-expanded=false>More</button><button onclick='edit()'>Rename</button>
    <script>function edit() {{
      const box = Object.assign(document.createElement('input'), {{id: 'name', value: '{value}'}});
      box.onblur = () => setTimeout(() => box.remove());
      box.onkeydown = (event) => event.key === 'Enter' && send('{address}', {{name: box.value}});
      file.replaceChildren(box); box.focus();
    }}</script>"""


@pytest.mark.parametrize(("address", "sent"), [("/files/rename", ['{"name":"Minutes"}']), ("/folders/create", [])])
def test_a_dialog_that_has_become_an_editor_is_committed_with_enter_if_it_sends_the_same(office, address, sent):
    office.learn(RENAMED_IN_A_DIALOG, *RENAME)
    assert bool(office.run(editor_in_place(address), timeout=1)) == bool(sent)
    assert [write.body for write in office.writes] == sent


def test_an_expected_text_may_stand_in_a_new_editor_but_not_in_a_field_that_was_typed_into(office):
    office.task(click("Rename", expect={"text": "Untitled"}))
    assert outcome(office.run(editor_in_place("/", "Untitled"))) == DONE
    office.task(fill("Title", "Untitled"), click("Rename", expect={"text": "Untitled"}))
    page = "<input aria-label=Title>" + editor_in_place("/", "Untitled")
    assert outcome(office.run(page, timeout=1)) == ("failed", "verify_failed")


@pytest.mark.parametrize(("address", "is_done"), [("/loans", True), ("/write-offs", False)])
def test_a_target_that_is_a_parameter_is_in_doubt_when_its_form_goes_elsewhere(office, address, is_done):
    def page(action):
        forms = (
            f"<form method=post action={action}><button name=book value={n}>{title}</button></form>"
            for n, title in enumerate(("Emma", "Ulysses"), 701)
        )
        return "".join(forms)

    office.learn(page("/loans"), click("{title}"), params={"title": "Emma"})
    assert bool(office.run(page(address), params={"title": "Ulysses"}, timeout=1)) == is_done
    assert office.paths == [address] * is_done


def test_a_button_whose_write_was_withheld_is_not_replaced_by_a_mere_guess(office):
    def page(address, other=""):
        return f"<button onclick=\"send('{address}', {{}})\">Add product</button>{other}"

    office.learn(page("/products"), click("Add product"))
    result = office.run(
        page("/products/delete", "<button onclick=\"document.title = 'pressed'\">Add</button>"), timeout=1
    )
    assert (outcome(result), office.page.title(), office.writes) == (BLOCKED, "Office", [])
