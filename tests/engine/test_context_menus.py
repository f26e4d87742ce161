"""Right clicks, held keys, and a row's context menu as a place where a target may have gone."""

import anchor
from tests.engine.office import BLOCKED, DONE, click, outcome, step

FILES = {"Budget": 311, "Site plan": 312, "Site plan notes": 313}
MENU = """<ul id=menu role=menu hidden style="position: fixed; background: white">
<li role=menuitem onclick="send(`/files/${chosen}/archive`); menu.hidden = true">Archive</ul><script>
var chosen;
oncontextmenu = (event) => {
  event.preventDefault();
  chosen = event.target.closest("tr").dataset.file;
  Object.assign(menu.style, {left: `${event.clientX}px`, top: `${event.clientY}px`});
  menu.hidden = false;
};</script>"""


def table(cell=""):
    rows = (f"<tr data-file={key}><td>{name}<td>{cell.format(key=key)}</tr>" for name, key in FILES.items())
    return f"<table>{''.join(rows)}</table>"


def test_a_right_click_chooses_the_row_that_the_write_must_name(office):
    office.learn(table() + MENU, step("right_click", "{file}"), click("Archive"), params={"file": "Budget"}, format=2)
    assert (outcome(office.run(params={"file": "Site plan"})), office.paths) == (DONE, ["/files/312/archive"])
    stuck = table() + MENU.replace("${chosen}", "313")
    assert (outcome(office.run(stuck, {"file": "Site plan"})), office.paths) == (BLOCKED, [])


def test_a_button_that_has_moved_into_the_context_menu_is_found_there(office):
    buttons = table("""<button onclick="send('/files/{key}/archive')">Archive</button>""")
    office.learn(buttons, click("Archive", within="{file}"), params={"file": "Budget"})
    for file in ("Site plan", "Budget"):
        result = office.run(table() + MENU, {"file": file})
        assert (outcome(result), office.paths) == (DONE, [f"/files/{FILES[file]}/archive"]), result.error
        assert "context menu" in result.steps[0].recoveries[0]


def test_keys_are_held_during_one_click_only(office):
    page = """<button onclick="send('/keys', [event.ctrlKey, event.shiftKey])">Pick</button>"""
    office.learn(page, click("Pick", modifiers=["ctrl", "Shift"]), click("Pick"), format=2)
    assert [write.body for write in office.writes] == ["[true,true]", "[false,false]"]


def test_a_right_click_and_a_held_key_are_recorded(office):
    def perform(page):
        page.get_by_text("Budget").click(button="right")
        page.get_by_text("Archive").click(modifiers=["Shift"])
        page.get_by_text("Saved").wait_for()

    office.pages["/"] = table() + MENU
    draft = anchor.record(f"{office.base}/", office.file, page=office.page, perform=perform, params={"file": "Budget"})
    steps = [(each.action, each.target, each.modifiers) for each in draft.automation.steps]
    assert steps == [("right_click", "{file}", ()), ("click", "Archive", ("Shift",))]
    assert (outcome(office.run(params={"file": "Site plan"})), office.paths) == (DONE, ["/files/312/archive"])
