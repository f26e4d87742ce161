"""A real browser is driven as a person would drive it, and what was recorded is run again."""

import json
import tomllib

import pytest

import anchor
from tests.authoring.club.server import PASSWORD, serve_club


@pytest.fixture
def club():
    with serve_club() as club:
        yield club


@pytest.fixture
def task(club, page, tmp_path):
    class Task:
        path = tmp_path / "task.toml"
        lock = tmp_path / "task.lock.json"

        def record(self, start, perform, name_value=None, **params):
            self.draft = anchor.record(
                club.url + start,
                self.path,
                page=page,
                perform=perform,
                params={"base": club.url, **params},
                name_value=name_value,
            )
            self.recorded, club.writes = club.writes, []
            return tomllib.loads(self.path.read_text(encoding="utf-8"))["steps"]

        def run(self, **params):
            # With every write held, a run ends done only if the recorded lock has each of them right.
            return anchor.run(self.path, page=page, params={"base": club.url, **params}, guard="always")

        def replays(self, **params):
            result = self.run(**params)
            assert (result.error, result.recoveries, club.writes) == (None, 0, self.recorded)

    return Task()


def type_into(page, field, text):
    field.click()
    page.keyboard.type(text)


def join(page):
    page.get_by_text("New member").click()
    type_into(page, page.get_by_label("Full name"), "Cy Yuong")
    type_into(page, page.get_by_label("Email"), "cy@example.test")
    page.get_by_label("Full name").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("Cy Young")
    page.get_by_role("heading").click()
    page.get_by_label("Plan").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    page.get_by_text("Newsletter").click()
    page.get_by_text("Save").click()


def test_a_form_is_recorded_in_plain_steps_and_its_lock_serves_a_redesigned_page(task, club):
    assert task.record("/members", join, name="Cy Young") == [
        {"action": "click", "target": "New member"},
        {"action": "fill", "target": "Full name", "value": "{name}"},
        {"action": "fill", "target": "Email", "value": "cy@example.test"},
        {"action": "select", "target": "Plan", "value": "Full year"},
        {"action": "check", "target": "Newsletter"},
        {"action": "click", "target": "Save"},
    ]
    sent = {"name": "Cy Young", "email": "cy@example.test", "plan": "full", "news": "on"}
    assert (task.recorded, task.draft.notes) == ([("/join", sent)], ())
    assert not any(text in task.lock.read_text() for text in ("Cy Young", "cy@example", "Ada", club.url))
    club.redesigned = True
    result = task.run(name="Di Marsh")
    assert (result.error, club.writes) == (None, [("/join", sent | {"name": "Di Marsh"})])
    assert result.repairs


@pytest.mark.slow
def test_the_recorded_lock_is_the_one_that_a_first_run_learns(task):
    task.record("/members", join, name="Cy Young")
    recorded = json.loads(task.lock.read_text())
    task.lock.unlink()
    task.replays(name="Cy Young")
    assert recorded == json.loads(task.lock.read_text())


def suspend(page):
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_role("row").filter(has_text="Bo Lind").get_by_role("button").click()


def test_a_row_gets_its_within_and_the_recorded_write_guards_the_first_run(task, club):
    steps = task.record("/members", suspend, member="Bo Lind")
    assert steps == [{"action": "click", "target": "Suspend", "within": "{member}", "dialog": "accept"}]
    club.redesigned, club.suspend_path = True, "delete"
    assert (task.run(member="Ada Quinn").code, club.writes) == ("write_blocked", [])
    club.suspend_path = "suspend"
    assert (task.run(member="Ada Quinn").error, club.writes) == (None, [("/members/11/suspend", {})])


@pytest.mark.slow
def test_the_only_row_is_named_too_and_values_can_be_named_at_the_end(task, club):
    club.members = {"13": "Bo Lind"}
    answers, questions = ["2 bad", "member"], []
    steps = task.record("/members", suspend, name_value=lambda question: questions.append(question) or answers.pop(0))
    assert steps[0]["within"] == "{member}"
    assert questions[0] == 'For the row: "Bo Lind".'
    assert "cannot name a parameter" in questions[1]


def test_a_password_is_a_secret_even_when_shown_and_a_refused_attempt_is_left_out(task):
    def sign_in(page):
        type_into(page, page.get_by_label("User"), "marta")
        page.keyboard.press("Tab")
        page.keyboard.type("mistyped")
        page.keyboard.press("Enter")
        page.get_by_text("Invalid password").wait_for()
        type_into(page, page.get_by_label("User"), "marta")
        page.get_by_text("Show").click()
        type_into(page, page.get_by_label("Password"), PASSWORD)
        page.keyboard.press("Enter")

    steps = task.record("/login", sign_in)
    assert steps == [
        {"action": "fill", "target": "User", "value": "marta"},
        {"action": "fill", "target": "Password", "value": "{password}"},
        {"action": "click", "target": "Show"},
        {"action": "press", "target": "Password", "value": "Enter"},
    ]
    assert task.draft.automation.secrets == ("password",)
    assert "refused" in str(task.draft.notes[0])
    assert not any(text in path.read_text() for text in ("tr0ub4dor", "mistyped") for path in (task.path, task.lock))
    task.replays(password=PASSWORD)


@pytest.mark.slow
def test_a_corrected_form_is_sent_once(task):
    def correct(page):
        page.get_by_text("Save").click()
        type_into(page, page.get_by_label("Full name"), "Cy {Young}")
        type_into(page, page.get_by_label("Email"), "cy")
        page.get_by_text("Save").click()
        page.get_by_text("The email is invalid").wait_for()
        page.get_by_label("Email").fill("cy@example.test")
        page.get_by_text("Save").press("Enter")

    assert task.record("/join", correct) == [
        {"action": "fill", "target": "Full name", "value": "Cy {{Young}}"},
        {"action": "fill", "target": "Email", "value": "cy@example.test"},
        {"action": "click", "target": "Save"},
    ]


@pytest.mark.slow
def test_nothing_is_learned_from_a_write_that_was_refused(task):
    def give_up(page):
        type_into(page, page.get_by_label("Full name"), "Cy")
        page.get_by_text("Save").click()
        page.get_by_text("The email is invalid").wait_for()

    task.record("/join", give_up)
    assert [key.split()[0] for key in json.loads(task.lock.read_text())["steps"]] == ["fill"]
    assert task.path.read_text().startswith("# step 2: what this step sent was refused")


@pytest.mark.slow
def test_frames_pop_ups_and_a_typed_address_are_followed(task, club):
    def write_notes(page):
        page.goto(f"{club.url}/desk")
        frame = page.frame_locator("iframe")
        type_into(page, frame.get_by_label("Note"), "Two\nlines")
        frame.get_by_text("Send").click()
        frame.get_by_text("Note sent").wait_for()
        with page.expect_popup() as opened:
            page.get_by_text("Write in a window").click()
        with opened.value.expect_event("close"):
            type_into(opened.value, opened.value.get_by_label("Note"), "In the window")
            opened.value.get_by_text("Send").click(no_wait_after=True)

    steps = task.record("/members", write_notes)
    assert [step["action"] for step in steps] == ["goto", "fill", "click", "click", "fill", "click"]
    assert (steps[0]["value"], len(task.recorded)) == ("{base}/desk", 2)
    task.replays()


@pytest.mark.slow
def test_namesakes_custom_lists_uploads_and_downloads(task, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "photo.txt").write_text("a likeness")

    def fill_addresses(page):
        type_into(page, page.locator("[name=work]"), "2 Mill Lane")
        page.get_by_role("combobox").click()
        page.get_by_text("Garden").click()
        with page.expect_file_chooser() as chooser:
            page.get_by_label("Photo").click()
        chooser.value.set_files("photo.txt")
        page.get_by_text("Save addresses").click()
        with page.expect_download():
            page.get_by_text("Export").click()

    assert task.record("/desk", fill_addresses) == [
        {"action": "fill", "target": "Street", "within": "Work", "value": "2 Mill Lane"},
        {"action": "select", "target": "Room", "value": "Garden"},
        {"action": "upload", "target": "Photo", "value": "photo.txt"},
        {"action": "click", "target": "Save addresses"},
        {"action": "download", "target": "Export"},
    ]
    task.replays()
    assert (tmp_path / "members.csv").read_text() == "name\nAda Quinn\n"


@pytest.mark.slow
def test_saving_on_leaving_a_field_a_double_click_and_twins(task):
    def tinker(page):
        type_into(page, page.get_by_label("Motto"), "Onward")
        with page.expect_response("**/api/motto"):
            page.mouse.click(900, 650)
        with page.expect_response("**/api/greeting"):
            page.get_by_text("Welcome").dblclick()
        page.get_by_text("Ring").last.click()

    steps = task.record("/desk", tinker)
    assert steps[1:3] == [
        {"action": "press", "target": "Motto", "value": "Tab"},
        {"action": "double_click", "target": "Welcome"},
    ]
    assert "nth-of-type(2)" in steps[3]["selector"]
    assert [(note.step, "position" in note.text) for note in task.draft.notes] == [(4, True)]
    task.replays()


def test_enter_adds_items_and_a_rows_unnamed_controls_get_their_within(task):
    def keep_list(page):
        for chore in ("Sweep", "Dust"):
            type_into(page, page.get_by_label("Chore"), f"{chore}\n")
        page.get_by_role("checkbox").last.click()
        page.get_by_text("Sweep").hover()
        page.get_by_text("Remove").first.click()
        page.get_by_text("Dust").dblclick()
        type_into(page, page.get_by_label("Chat"), "Done\n")

    assert [tuple(step.values()) for step in task.record("/chores", keep_list)] == [
        ("fill", "Chore", "Sweep"),
        ("press", "Chore", "Enter"),
        ("fill", "Chore", "Dust"),
        ("press", "Chore", "Enter"),
        ("check", "checkbox", "Dust"),
        ("hover", "Sweep"),
        ("click", "Remove", "Sweep"),
        ("double_click", "Dust", "span"),
        ("fill", "Chat", "Done"),
        ("press", "Chat", "Enter"),
    ]
    task.replays()


def test_an_empty_recording_writes_nothing_and_leaves_the_page_alone(task, page):
    with pytest.raises(anchor.AnchorError, match="nothing was recorded"):
        task.record("/members", lambda page: page.get_by_role("heading").click())
    assert not task.path.exists()
    assert page.evaluate("confirm.toString().includes('native code')")


@pytest.mark.parametrize("name", ["task.toml", "task.lock.json"])
def test_an_existing_file_is_refused_before_a_browser_opens(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(anchor.AnchorError, match="already exists"):
        anchor.record("http://127.0.0.1/", tmp_path / "task.toml", browser=anchor.BrowserOptions(executable="none"))
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.slow
def test_a_file_that_appears_during_the_recording_is_kept(task):
    with pytest.raises(tomllib.TOMLDecodeError):
        task.record("/members", lambda page: (task.path.write_text("mine"), suspend(page)))
    assert (task.path.read_text(), task.draft.automation.path.name) == ("mine", "task-2.toml")
