import subprocess
from pathlib import Path
from runpy import run_path

import pytest
from playwright.sync_api import BrowserType, Error, Locator, expect
from playwright.sync_api import TimeoutError as PlaywrightTimeout

import anchor
from anchor.automation.history import list_repairs, undo_repair
from tests.healing.library import SCRIPT, desk

READER = ("/readers", {"reader": "Ada Quinn", "branch": "s", "news": "on"})
PAGE_OBJECT = """\
from playwright.sync_api import expect

BRANCH = "#old-branch"


class Desk:
    def __init__(self, page):
        self.save = page.get_by_role(
            "button", name="Save", exact=True
        )  # Café.


def sign_up(page):
    desk = Desk(page)
    page.locator("form").get_by_label("Reader", exact=True).first.fill("Ada Quinn")
    assert page.select_option(BRANCH, label="South") == ["s"]
    page.get_by_test_id("old-news").check()
    desk.save.click()
    expect(page.get_by_role("status")).to_have_text("Done")"""


def done(page):
    expect(page.get_by_role("status")).to_have_text("Done")


def save(page):
    page.get_by_label("Reader").fill("Ada Quinn")
    page.click("#old-save")


def test_each_kind_of_locator_heals_and_the_patch_mends_the_source(library):
    source = Path("desk.py")
    source.write_bytes(PAGE_OBJECT.replace("\n", "\r\n").encode())
    library.run(run_path("desk.py")["sign_up"])
    learned, changed = library.lock.read_text(), desk(reader="Member", ids="new", save="Save reader")
    assert "Ada Quinn" not in learned

    healed = library.run(run_path("desk.py")["sign_up"], changed)
    assert library.stored == [READER]
    assert [(heal.place, heal.new) for heal in healed.heals] == [
        ("desk.py:15", 'locator("form").get_by_label("Member", exact=True)'),
        ("desk.py:16", 'locator("#new-branch")'),
        ("desk.py:17", 'get_by_test_id("new-news")'),
        ("desk.py:18", 'get_by_role("button", name="Save reader", exact=True)'),
    ]
    assert 'button "Save" is now button "Save reader"' in str(healed.heals[-1])
    assert [each.after for each in list_repairs(library.lock)] == [heal.new for heal in healed.heals]

    repaired = library.lock.read_text()
    again = library.run(run_path("desk.py")["sign_up"], changed)
    assert (again.heals, again.result.repairs, library.lock.read_text()) == (healed.heals, (), repaired)
    assert undo_repair(library.lock, step=1).target == "desk.py:15"
    assert [each.step for each in list_repairs(library.lock)] == [2, 3, 4]

    subprocess.run(["git", "apply"], input=again.patch().encode(), check=True)
    library.page.reload()
    run_path("desk.py")["sign_up"](library.page)
    assert library.stored == [READER, READER]


@pytest.mark.parametrize(
    "button",
    [
        lambda page, title: page.locator("tr", has_text=title).locator(".old-renew"),
        pytest.param(lambda page, title: page.locator(f'tr:has-text("{title}") .old-renew'), marks=pytest.mark.slow),
        pytest.param(
            lambda page, title: page.locator(f'//tr[td[text()="{title}"]]//button[@class="old-renew"]'),
            marks=pytest.mark.slow,
        ),
        pytest.param(
            lambda page, title: page.get_by_role("row", name=title).get_by_role("button", name="Renew"),
            marks=pytest.mark.slow,
        ),
    ],
)
def test_text_that_picks_a_record_is_data(library, button):
    library.run(lambda page: (button(page, "Dune").click(), done(page)))
    changed = desk(ids="new", renew="Extend loan", books={"Ulysses": 103, "Dune II": 104, "Emma": 101})
    library.run(lambda page: [button(page, title).click() for title in ("Emma", "Ulysses")], changed, frozen=True)
    library.page.wait_for_timeout(100)
    assert library.stored == [("/renewals", {"id": 101}), ("/renewals", {"id": 103})]
    with pytest.raises(PlaywrightTimeout, match="ANCHOR did not heal it"):
        library.run(lambda page: button(page, "Dune").click(timeout=300), changed)
    assert library.stored == []


def test_a_button_picked_by_position_heals_to_the_record_that_was_there(library):
    def code(page):
        page.locator(".old-renew").nth(1).click()
        done(page)

    library.run(code)
    healed = library.run(code, desk(ids="new", books={"Dune": 102, "Ulysses": 103, "Emma": 101}))
    assert library.stored == [("/renewals", {"id": 102})]
    assert "Dune" in healed.heals[0].new


def test_a_healed_click_that_would_send_another_write_is_withheld(library):
    library.run(save)
    learned = library.lock.read_text()
    with pytest.raises(Error, match="POST /readers/delete was withheld"):
        library.run(save, desk(ids="new", path="/readers/delete"))
    assert (library.stored, library.lock.read_text()) == ([], learned)
    assert library.healed.result.code == "write_blocked"


def test_after_a_heal_an_unbroken_action_is_guarded_too(library):
    def code(page):
        page.get_by_label("Reader").fill("Ada Quinn")
        page.keyboard.press("Enter")

    library.run(code)
    library.run(code, desk(reader="Member"), frozen=True)
    assert library.paths == ["/readers"]
    with pytest.raises(Error, match="withheld"):
        library.run(code, desk(reader="Member", path="/readers/delete"))
    assert library.stored == []


def test_a_healed_click_that_sends_nothing_is_no_success(library):
    library.run(save)
    with pytest.raises(Error, match="was not sent"):
        library.run(save, desk(ids="new").replace("lend('/readers'", "void ('/readers'"))


def test_mocks_errors_and_dialogs_are_the_callers_with_and_without_a_heal(library):
    def code(page):
        held = []
        page.route("**/readers", lambda route: held.append(route))
        page.once("dialog", lambda dialog: dialog.accept())
        save(page)
        expect(page.get_by_role("status")).to_be_empty()
        while not held:
            page.wait_for_timeout(10)
        held[0].fulfill(status=500)
        expect(page.get_by_role("status")).to_have_text("Went wrong")
        page.unroute("**/readers")

    for ids, heals in (("old", 0), ("old", 0), ("new", 1)):
        healed = library.run(code, desk(ids=ids).replace("lend('/readers'", "confirm('Sure?') && lend('/readers'"))
        assert (len(healed.heals), library.stored) == (heals, [])


def test_an_action_that_is_meant_to_fail_fails_as_it_does_without_healing(library):
    messages = []

    def code(page):
        page.click("#old-save")
        page.evaluate("document.querySelector('#old-save').id = 'other'")
        with pytest.raises(PlaywrightTimeout) as missing:
            page.click("#old-save", timeout=300)
        with pytest.raises(Error, match="strict mode violation") as several:
            page.get_by_role("button", name="Renew").click()
        messages.append((str(missing.value), str(several.value)))

    library.run(code)
    library.run(code)
    library.page.reload()
    code(library.page)
    assert messages[0] == messages[1] == messages[2]


def test_a_locator_that_has_become_ambiguous_heals_to_the_one_that_it_meant(library):
    def code(page):
        page.get_by_role("button", name="Save").click()
        done(page)

    library.run(code)
    draft = "<button type=button onclick=\"lend('/drafts', {})\">Save as draft</button>"
    healed = library.run(code, desk(extra=draft))
    assert (library.paths, healed.heals[0].new) == (["/readers"], 'get_by_role("button", name="Save", exact=True)')


def test_an_element_that_came_late_is_waited_for_and_its_lookalike_is_left_alone(library):
    late = """<form onsubmit="return false"><button onclick="lend('/other', {})">Send now</button></form><script>
      setTimeout(() => document.forms[0].innerHTML = `<button id=go onclick="lend('/go', {})">Send</button>`, 1000)
      </script>"""
    for _ in range(2):
        healed = library.run(lambda page: (page.click("#go"), done(page)), late + SCRIPT)
        assert (library.paths, healed.heals) == (["/go"], ())


def test_locators_heal_in_a_frame_and_in_a_pop_up(library):
    def code(page):
        frame = page.frame_locator("iframe")
        frame.get_by_role("button", name="Save", exact=True).click()
        done(frame)
        with page.expect_popup() as opened:
            page.get_by_role("link").click()
        opened.value.get_by_role("button", name="Save", exact=True).click()
        done(opened.value)
        opened.value.close()

    outer = "<iframe src=/inner width=700 height=400></iframe><a href=/inner target=_blank>Open</a>"
    for label in ("Save", "Save reader"):
        library.pages["/inner"] = desk(save=label)
        healed = library.run(code, outer)
    assert library.paths == ["/readers"] * 2
    assert healed.heals[0].new.startswith('locator("iframe").content_frame.get_by_role("button", name="Save reader"')


def test_a_password_stays_out_of_the_lock_and_out_of_a_field_that_shows_it(library):
    def code(page):
        page.get_by_label("Password").fill("tr0ub4dor&3", timeout=500)

    library.run(code, "<form><label>Password <input type=password name=pw></label></form>")
    healed = library.run(code, "<form><label>Passcode <input type=password name=pw></label></form>", frozen=True)
    assert len(healed.heals) == 1 and "tr0ub4dor" not in library.lock.read_text() + str(healed.result)
    with pytest.raises(Error, match="ANCHOR"):
        library.run(code, "<form><label>Passcode <input name=pw></label></form>")
    assert library.page.input_value("input") == ""


def test_a_known_locator_is_not_watched_and_nothing_is_left_behind(library):
    click, is_watched, seen = Locator.click, "Symbol.for('anchor.activity') in window", []
    for _ in range(2):
        library.run(lambda page: (save(page), seen.append(page.evaluate(is_watched))))
        assert not library.page.evaluate(is_watched)
    assert (seen, Locator.click) == ([True, False], click)


def test_other_browsers_get_a_clear_message(library, monkeypatch):
    monkeypatch.setattr(BrowserType, "name", "firefox")
    with pytest.raises(anchor.AnchorError, match="not supported in Firefox"):
        library.run(save)
    with pytest.warns(RuntimeWarning, match="Firefox is not supported"), anchor.Steps(library.page) as steps:
        steps.click("Save")
    assert "write guard" in steps.result.warnings[0]


def test_bad_arguments_are_named(library):
    with pytest.raises(anchor.AnchorError, match="must be a Playwright page, not BrowserContext"):
        anchor.healing(library.page.context, lock="x.json")
    with pytest.raises(anchor.AnchorError, match="lock must be"):
        anchor.healing(library.page, lock=None)
    with pytest.raises(anchor.AnchorError, match="no such lock"):
        list_repairs("missing.lock.json")
