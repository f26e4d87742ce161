"""A row's menu or confirmation is drawn outside the row, and must still be about that row's record."""

from tests.engine.office import DONE, click, outcome

PEOPLE = ("Bo Lind", "Ada Quinn", "Cy Moss")
NOT_CLICKED = ("failed", "verify_failed")


def table(cell, script=""):
    rows = "".join(f"<tr><td>{name}<td>{cell.format(n=n)}" for n, name in enumerate(PEOPLE))
    return f"<table><thead><tr><th>Name<th></thead><tbody>{rows}</table><script>{script}</script>"


def confirming(on_open):
    """The dialog acts on whichever record `on_open` leaves in `row`."""
    script = f"let row; function open_(button) {{ row = button.closest('tr'); {on_open}; ask.showModal() }}"
    dialog = (
        "<dialog id=ask><p id=words>Sure?</p>"
        "<button onclick=\"send('/remove', {who: row.cells[0].textContent}); ask.close()\">Yes</button></dialog>"
    )
    return table("<button onclick='open_(this)'>Delete</button>", script) + dialog


def test_a_confirmation_is_given_only_while_it_is_about_the_chosen_record(office):
    names_it = "words.textContent = `Remove ${row.cells[0].textContent}?`"
    office.learn(confirming(names_it), click("Delete", within="Ada Quinn"), click("Yes"))
    assert outcome(office.run(confirming(""))) == DONE

    for spoil in (f"row = row.previousElementSibling; {names_it}", "row.cells[0].textContent = 'Di Park'"):
        assert outcome(office.run(confirming(spoil))) == NOT_CLICKED
        assert office.writes == []


def test_a_button_is_found_in_the_menu_of_its_own_row_and_of_no_other(office):
    button = "<button onclick=\"send('/members/{n}/suspend', {{}})\">Suspend</button>"
    office.learn(table(button), click("Suspend", within="Ada Quinn"))
    menus = "".join(f"<div id=menu{n} style='position: fixed' hidden>{button.format(n=n)}</div>" for n in range(3))
    touches_all = (
        "function show(n) { document.querySelectorAll('div').forEach((m, i) => { m.hidden = i != n; m.title = n }) }"
    )
    kebabs = table("<button aria-haspopup=menu aria-label=More onclick='show({n})'>⋮</button>", touches_all)
    assert outcome(office.run(kebabs + menus)) == DONE
    assert office.paths == ["/members/1/suspend"]
