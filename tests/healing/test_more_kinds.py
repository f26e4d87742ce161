"""Less common actions and changes."""

import pytest
from playwright.sync_api import Error, expect

from tests.healing.library import SCRIPT, desk

pytestmark = pytest.mark.slow


def done(page):
    expect(page.get_by_role("status")).to_have_text("Done")


def test_a_field_that_has_moved_behind_a_tab_is_brought_into_view(library):
    def code(page):
        page.get_by_label("Notes").fill("Likes maps")
        page.get_by_role("button", name="Save").click()
        done(page)

    field, save = "<label>Notes <input id=n></label>", "<button onclick=\"lend('/notes', {n: n.value})\">Save</button>"
    library.run(code, field + save + SCRIPT)
    tab = "<button role=tab aria-controls=more onclick='more.hidden = false'>Details</button>"
    healed = library.run(code, f"{tab}<div role=tabpanel id=more hidden>{field}</div>{save}{SCRIPT}")
    assert library.stored == [("/notes", {"n": "Likes maps"})]
    assert 'pressed tab "Details"' in healed.heals[0].why and not healed.patch()


def test_typing_uploading_and_clicking_keep_their_options(library, tmp_path):
    def markup(ids):
        return f"""<label>Title <input id={ids}-title value=Old></label>
          <label>Cover <input type=file id={ids}-cover></label>
          <label><input type=checkbox id={ids}-rare checked> Rare</label>
          <button id={ids}-keep onclick="lend('/books', {{shift: event.shiftKey, rare: field(2).checked,
            title: field(0).value, cover: field(1).files[0].name}})"><b>Keep</b></button>
          <script>const field = at => document.querySelectorAll('input')[at]</script>{SCRIPT}"""

    def code(page):
        page.locator("#old-title").clear()
        page.locator("#old-title").press_sequentially("Emma")
        page.set_input_files("#old-cover", tmp_path / "cover.png")
        page.locator("#old-rare").set_checked(False)
        page.locator("#old-keep b").click(modifiers=["Shift"])
        done(page)

    (tmp_path / "cover.png").write_bytes(b"x")
    library.run(code, markup("old"))
    assert len(library.run(code, markup("new")).heals) == 5
    assert library.stored == [("/books", {"shift": True, "rare": False, "title": "Emma", "cover": "cover.png"})]


def test_a_row_that_is_named_by_all_its_cells_heals_to_itself_only(library):
    def code(page):
        page.get_by_role("row", name="Dune 1965 Renew Return").get_by_role("button").first.click(timeout=1500)
        done(page)

    def shelf(renew, *books):
        return desk(renew=renew, books={f"{title}</td><td>{year}": year for title, year in books})

    library.run(code, shelf("Renew", ("Emma", 1815), ("Dune", 1965)))
    library.run(code, shelf("Renew loan", ("Dune II", 1969), ("Dune", 1965), ("Emma", 1815)), frozen=True)
    assert library.stored == [("/renewals", {"id": 1965})]
    with pytest.raises(Error):
        library.run(code, shelf("Renew loan", ("Emma", 1815), ("Dune", 1984)))
    assert library.stored == []


def test_the_only_row_of_a_table_is_not_healed_to_another_record(library):
    def code(page):
        page.locator("[onclick*='102']").first.click(timeout=500)

    library.run(code, desk(books={"Dune": 102}))
    with pytest.raises(Error):
        library.run(code, desk(books={"Emma": 101}))
    assert library.stored == []


def test_a_control_outside_the_container_that_the_code_names_is_not_taken(library):
    def code(page):
        page.locator("#loans").get_by_role("button", name="Export").click(timeout=500)

    button = "<button onclick=\"lend('/exports', {})\">Export</button>"
    library.run(code, f"<div id=loans>Loans {button}</div>{SCRIPT}")
    with pytest.raises(Error, match=r'is not in what locator\("#loans"\) finds'):
        library.run(code, f"<div id=loans>Loans</div><div>{button}</div>{SCRIPT}")
    assert library.stored == []


def test_a_reworded_text_heals_and_a_write_is_learned_although_the_page_is_closed_at_once(library):
    def code(page):
        page.get_by_text("Reserve", exact=True).click()
        done(page)
        page.close()

    for label in ("Reserve", "Reserve now"):
        library.page = library.page.context.new_page()
        library.run(code, f"<span style='cursor: pointer' onclick=\"lend('/holds', {{}})\">{label}</span>{SCRIPT}")
        assert library.paths == ["/holds"] and '"holds"' in library.lock.read_text()
    library.page = library.page.context.pages[0]


def test_a_write_that_is_sent_a_moment_after_a_healed_click_is_still_held(library):
    def markup(ids, path):
        return f"<button id={ids} onclick=\"setTimeout(() => lend('{path}', {{}}), 400)\">Send</button>{SCRIPT}"

    library.run(lambda page: page.click("#old"), markup("old", "/letters"))
    library.run(lambda page: page.click("#old"), markup("new", "/letters"), frozen=True)
    assert library.paths == ["/letters"]
    with pytest.raises(Error, match="withheld"):
        library.run(lambda page: page.click("#old"), markup("new", "/letters/delete"))
    assert library.paths == []
