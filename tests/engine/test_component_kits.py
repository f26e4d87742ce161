"""Markup of the kinds that component libraries draw."""

import pytest

from tests.engine.office import DONE, click, outcome, step

EXTRACT = step("extract", "Members", read="table", output="rows")


def saved(office, markup, *steps):
    office.task(*steps, click("Save"))
    result = office.run(f"<form method=post action=/members>{markup}<p><button>Save</button></form>")
    assert result.error is None
    return office.writes[0].body


def test_a_table_whose_header_is_a_table_of_its_own_is_read_as_one(office):
    office.task(EXTRACT, step("expect", expect={"cell": "Porto", "row": "Bo", "column": "City"}))
    head = "<div><table><thead><tr><th>Name<th>City</table></div>"
    result = office.run(f"<h1>Members</h1><div>{head}<div><table><tr><td>Bo<td>Porto</table></div></div>")
    assert (outcome(result), result.outputs) == (DONE, {"rows": [{"Name": "Bo", "City": "Porto"}]})


@pytest.mark.parametrize(
    ("forward", "names"),
    [
        ("<li title='Next Page'><button onclick='turn(this)' aria-label=right>⇨</button>", ["Ada", "Bo"]),
        ("<li><button onclick='turn(this)' aria-label='Go to next page'>⇨</button>", ["Ada", "Bo"]),
        ("", []),
    ],
)
def test_a_pager_is_followed_or_the_extraction_fails(office, forward, names):
    office.task(EXTRACT)
    script = "<script>function turn(button) { who.textContent = 'Bo'; button.disabled = true }</script>"
    pager = f"<ul><li><a>1</a><li><a>2</a>{forward}</ul>"
    result = office.run(f"<h1>Members</h1><table><tr><th>Name<tr><td id=who>Ada</table>{pager}{script}")
    assert [row["Name"] for row in result.outputs.get("rows", [])] == names
    assert bool(result) == bool(names)


def test_radio_buttons_that_are_cut_off_are_chosen_by_their_labels(office):
    style = "position: absolute; clip: rect(0, 0, 0, 0); pointer-events: none; left: 300px"
    radios = "".join(
        f"<input type=radio name=plan id={plan} value={plan} style='{style}'><label for={plan}>{plan}</label> "
        for plan in ("Monthly", "Yearly")
    )
    markup = f"<fieldset><legend>Billing</legend>{radios}</fieldset>"
    assert saved(office, markup, step("select", "Billing", "Yearly")) == "plan=Yearly"


def test_a_drop_down_with_an_invisible_input_is_opened_by_its_box(office):
    choose = "shown.textContent = plan.value = event.target.textContent; this.hidden = true"
    markup = (
        "<label for=keys>Plan</label><div style='border: solid; width: 9em' onclick='plans.hidden = false'>"
        "<input id=keys role=combobox readonly aria-controls=plans style='opacity: 0; width: 1px; height: 1px;"
        " padding: 0; border: 0'><span id=shown>Free</span></div><input type=hidden id=plan name=plan>"
        f'<ul id=plans role=listbox hidden onclick="{choose}"><li role=option>Free<li role=option>Pro</ul>'
    )
    assert saved(office, markup, step("select", "Plan", "Pro")) == "plan=Pro"


@pytest.mark.parametrize(("label", "is_found"), [("Plan", True), ("Floor", False)])
def test_a_drop_down_whose_name_holds_its_value_goes_by_its_label(office, label, is_found):
    choose = "shown.textContent = plan.value = event.target.textContent; this.hidden = true"
    markup = (
        f"<div><label>{label}</label><div style='border: solid; width: 9em' onclick='plans.hidden = false'>"
        f"<span id=shown>Free</span><input role=combobox aria-label='Selected Free. {label}' aria-controls=plans"
        " readonly style='width: 2px'></div></div><input type=hidden id=plan name=plan>"
        f'<ul id=plans role=listbox hidden onclick="{choose}"><li role=option>Free<li role=option>Pro</ul>'
    )
    office.task(step("select", "Plan", "Pro"), click("Save"))
    office.run(f"<form method=post action=/members>{markup}<p><button>Save</button></form>")
    assert [write.body for write in office.writes] == ["plan=Pro"] * is_found


def test_a_button_with_only_an_icon_goes_by_the_word_that_the_icon_is_drawn_from(office):
    icons = "".join(
        f"<button onclick=\"send('/{word}/{{0}}', {{{{}}}})\"><i class=material-icons>{word}</i></button>"
        for word in ("edit", "delete")
    )
    rows = "".join(f"<tr><td>{name}<td>{icons.format(name)}" for name in ("Ada", "Bo"))
    office.task(click("Delete", within="Bo"))
    assert outcome(office.run(f"<table>{rows}</table>")) == DONE
    assert office.paths == ["/delete/Bo"]


def test_a_drop_down_inside_its_label_is_not_named_after_its_value(office):
    choose = "shown.textContent = plan.value = event.target.textContent; this.hidden = true"
    markup = (
        "<label style='display: block' onclick='plans.hidden = false'><div><div style='width: 9em'>"
        "<span id=shown>Free</span><input style='opacity: 0; width: 1px'></div><div>Plan</div></div></label>"
        f'<input type=hidden id=plan name=plan><ul id=plans hidden onclick="{choose}"><li>Basic<li>Pro</ul>'
    )
    assert saved(office, markup, step("select", "Plan", "Pro")) == "plan=Pro"


def test_a_block_of_a_side_bar_is_not_the_whole_row_of_the_table_that_lays_out_the_page(office):
    def block(name):
        links = "".join(f"<a href=/{name}/{number}>View {number}</a><br>" for number in range(7))
        return f"<div class={name}><b>{name}</b><br><button onclick=\"send('/{name}', {{}})\">Add</button>{links}</div>"

    office.task(click("Add", within="Tags"))
    assert outcome(office.run(f"<table><tr><td>{block('Cases')}{block('Tags')}<td>Welcome</table>")) == DONE
    assert office.paths == ["/Tags"]
