"""Each thing that a recorder writes is carried over, or named in a note."""

from pathlib import Path

import pytest

import anchor
from tests.authoring.club.server import serve_club

GESTURES = Path(__file__).with_name("samples") / "codegen-gestures.txt"
"""What Playwright 1.66 wrote on the page of shelves."""


def on(kind, name, **more):
    return {"type": kind, "selectors": [[f"aria/{name}"]], **more}


def key(name):
    return [{"type": kind, "key": name} for kind in ("keyDown", "keyUp")]


def leads_to(path):
    return {"assertedEvents": [{"type": "navigation", "url": f"http://localhost{path}"}]}


def outline(steps):
    return [" ".join(filter(None, (step["action"], step.get("target"), step.get("value")))) for step in steps]


def test_the_generators_gestures_and_tabs_send_what_the_person_sent(page, tmp_path):
    draft = anchor.import_script(GESTURES, params={"base": "http://localhost:8000"})
    assert [(note.line, note.lost) for note in draft.notes] == [(11, False)]
    with serve_club() as club:
        for _ in ("learn", "replay"):
            with page.context.new_page() as fresh:
                result = anchor.run(draft.automation, page=fresh, params={"base": club.url}, lock=tmp_path / "lock")
            assert (result.error, result.repairs) == (None, ())
    sent = [value for _, fields in club.writes for value in fields.values()]
    assert sent == ["lower", "right", "Charts", "Atlases,Prints", "aside", "Second", "First 3"] * 2


def test_a_control_that_has_left_its_container_is_not_taken_for_another(imported, tmp_path, page):
    imported('page.get_by_role("complementary").get_by_role("button", name="Tidy").click()')
    page.set_content(
        "<aside><button onclick='this.remove()'>Empty</button></aside><button onclick='this.remove()'>Tidy"
    )
    result = anchor.run(tmp_path / "task.toml", page=page, heal=False, timeout=1)
    assert (result.code, page.get_by_role("button").count()) == ("target_not_found", 2)


def test_a_snapshot_holds_on_its_page_and_fails_on_another_value(imported, tmp_path, page):
    page.set_content("""<h1>Order: "A"</h1><p>It's paid: yes</p><label>City <input value="Natal"></label>
        <label><input type="checkbox" checked> Gift</label><a href="/next">Next</a>
        <select><option>A<option>B</select>""")
    _, notes = imported(f'expect(page.locator("body")).to_match_aria_snapshot({page.aria_snapshot()!r})')
    assert [note.lost for note in notes] == [False]
    assert anchor.run(tmp_path / "task.toml", page=page).error is None
    page.get_by_label("City").fill("Recife")
    assert "Recife" in anchor.run(tmp_path / "task.toml", page=page, timeout=0.3).error


@pytest.mark.parametrize(
    ("line", "step", "note"),
    [
        ('page.get_by_label("A").last.check()', {"action": "check", "target": "A", "nth": -1}, "position"),
        ('page.get_by_text("A").visible.hover()', {"action": "hover", "target": "A"}, None),
        ('page.get_by_role("img").click()', {"action": "click", "selector": ":is(img,svg,[role=img])"}, None),
        ('page.frame_locator().get_by_text("A").click()', {"action": "click", "target": "A"}, "frame"),
        (
            'page.locator("div").filter(has_text=re.compile(r"^A$")).nth(2).click()',
            {"action": "click", "target": "A"},
            "left out",
        ),
        (
            'page.get_by_role("link", name="A").click(button="middle")',
            {"action": "click", "target": "A", "role": "link", "modifiers": ["ControlOrMeta"]},
            None,
        ),
        ('page.get_by_text("A").drag_to(page.get_by_text("B"))', {"action": "drag", "target": "A", "value": "B"}, None),
        (
            "with page.expect_download() as saved:\n with page.expect_popup() as new:\n  page.get_by_text('A').click()",
            {"action": "download", "target": "A"},
            None,
        ),
        (
            'with page.expect_download() as saved:\n page.get_by_label("A").press("Enter")',
            {"action": "press", "target": "A", "value": "Enter"},
            "not carried over: the saving",
        ),
        (
            'expect(page.get_by_text("A")).to_have_text("B")',
            {"action": "expect", "expect": {"text": "B", "within": "A"}},
            "beside more text",
        ),
        (
            "def browser_context_args(browser_context_args):\n return {}\npage.get_by_text('A').click()",
            {"action": "click", "target": "A"},
            "line 1: browser settings",
        ),
    ],
)
def test_a_line_is_carried_over_with_a_note_of_what_differs(imported, line, step, note):
    steps, notes = imported(line)
    assert (steps, [note in str(each) for each in notes]) == ([step], [True] if note else [])


def test_a_return_from_a_tab_that_was_opened_by_hand_is_reported(imported):
    _, notes = imported('page.goto("/a")\npage1 = context.new_page()\npage1.goto("/b")\npage.get_by_text("A").click()')
    assert [(note.line, note.lost) for note in notes] == [(4, True)]


def test_two_fields_of_one_name_are_both_filled(imported):
    steps, _ = imported('page.get_by_label("A").first.fill("x")\npage.get_by_label("A").nth(1).fill("y")')
    assert [(step["nth"], step["value"]) for step in steps] == [(1, "x"), (2, "y")]


@pytest.mark.parametrize(
    ("between", "kept"),
    [
        (key("Tab"), []),
        ([*key("Tab"), *key("Backspace")], []),
        ([*key("Tab"), *key(" "), *key("Tab")], ["press Name Tab", "press Space"]),
        ([*key("Tab"), *key("ArrowRight"), on("click", "City")], ["press Name Tab", "press ArrowRight"]),
    ],
)
def test_a_key_between_two_fields_is_kept_if_it_worked_a_third_control(imported, between, kept):
    steps, _ = imported([on("change", "Name", value="Di"), *between, on("change", "City", value="Natal")])
    assert outline(steps) == ["fill Name Di", *kept, "fill City Natal"]


def test_a_tab_that_ends_one_tag_of_several_is_kept(imported):
    steps, _ = imported([on("change", "Tags", value="red"), *key("Tab"), on("change", "Tags", value="blue")])
    assert outline(steps) == ["fill Tags red", "press Tags Tab", "fill Tags blue"]


def test_a_recordings_buttons_held_keys_and_canvas(imported):
    down, up = key("Shift")
    canvas = {"type": "click", "selectors": [["div > canvas"]]}
    steps, notes = imported([down, on("click", "A"), up, on("click", "B", button="secondary"), canvas])
    assert steps == [
        {"action": "click", "target": "A", "modifiers": ["Shift"]},
        {"action": "right_click", "target": "B"},
    ]
    assert [note.lost for note in notes] == [True]


def test_a_recordings_tabs_are_followed_across_their_navigations(imported):
    first, second = "http://localhost/help", "http://localhost/faq"
    steps, _ = imported(
        [
            on("click", "Help"),
            on("click", "FAQ", target=first, **leads_to("/faq")),
            on("click", "More", target=second),
            on("click", "Save", target="main"),
            {"type": "close", "target": second},
            on("click", "Next", target="Main"),
            {"type": "close", "target": "main"},
        ]
    )
    assert outline(steps)[2:] == ["click More", "switch_tab 1", "click Save", "close_tab 2", "click Next"]


@pytest.mark.parametrize(
    ("path", "checked", "has_note"),
    [
        ("/thanks", {"url": "/thanks"}, False),
        ("/orders/1042/receipt", {"url": "/orders/"}, True),
        ("/members/di-lima?saved=yes&at=17", [{"url": "/members/"}, {"url": "saved=yes"}], True),
        ("/#/sent", {"url": "#/sent"}, False),
        ("/", None, True),
    ],
)
def test_an_asserted_navigation_is_checked_as_far_as_it_lasts(imported, path, checked, has_note):
    down, up = key("Enter")
    steps, notes = imported([on("change", "Name", value="Di Lima"), down | leads_to(path), up])
    assert (steps[-1].get("expect"), bool(notes)) == (checked, has_note)


@pytest.mark.parametrize(
    ("name", "is_secret"),
    [
        ("newpassword2", True),
        ("Contraseña", True),
        ("apiKey", True),
        ("pin1", True),
        ("Secretary", False),
        ("Passport", False),
    ],
)
def test_a_fields_name_says_whether_it_takes_a_secret(imported, name, is_secret):
    steps, _ = imported([on("change", name, value="hunter22")])
    assert (steps[0]["value"] != "hunter22") == is_secret
