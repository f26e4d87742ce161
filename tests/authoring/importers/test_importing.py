"""The codegen samples are what Playwright 1.66 wrote on the club's pages. The Recorder's is model-written."""

from pathlib import Path

import pytest
from attrs import evolve

import anchor
from anchor.cli import main
from tests.authoring.club.server import PASSWORD, serve_club

SAMPLES = Path(__file__).with_name("samples")
BASE = {"base": "http://localhost:8000"}


def test_a_generated_script_does_its_task_once_its_dialog_is_answered(tmp_path, page, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draft = anchor.import_script(SAMPLES / "codegen-python.txt", "task.toml", params=BASE)
    assert "tr0ub4dor" not in Path("task.toml").read_text()
    assert [(note.line, note.lost, "dialog" in note.text) for note in draft.notes] == [
        (23, False, True),
        (26, False, False),
    ]
    steps = [evolve(s, dialog="accept") if "Bo Lind" in (s.within or "") else s for s in draft.automation.steps]
    with serve_club() as club:
        params = {"base": club.url, "password": PASSWORD}
        assert anchor.run(evolve(draft.automation, steps=tuple(steps)), page=page, params=params).error is None
    assert club.writes == [
        ("/login", {"user": "marta", "password": PASSWORD}),
        ("/join", {"name": "Cy {Young}", "email": "cy@example.test", "plan": "full", "news": "on"}),
        ("/members/13/suspend", {}),
        ("/api/notes?from=frame", {"note": "In the frame"}),
        ("/api/notes?from=popup", {"note": "In the window"}),
        ("/addresses", {"home": "", "work": "2 Mill Lane", "room": "", "photo": ""}),
    ]
    assert Path("members.csv").exists()


@pytest.mark.parametrize("target", ["python-async", "python-pytest"])
def test_every_python_target_gives_the_same_steps(target):
    plain, other = (anchor.import_script(SAMPLES / f"codegen-{name}.txt") for name in ("python", target))
    # The pytest target does not write that a tab was closed.
    closing = {anchor.Step(action="switch_tab", value="1"): anchor.Step(action="close_tab", value="2")}
    assert tuple(closing.get(step, step) for step in other.automation.steps) == plain.automation.steps
    assert not any(note.lost for note in other.notes)


@pytest.mark.slow
def test_a_chrome_recording_does_its_task(page):
    draft = anchor.import_script(SAMPLES / "devtools.json", params=BASE | {"name": "João Lima"})
    actions = [step.action for step in draft.automation.steps]
    assert actions == ["fill", "fill", "press", "click", "fill", "fill", "fill", "click", "click"]
    with serve_club() as club:
        result = anchor.run(draft.automation, page=page, params={"base": club.url, "password": PASSWORD, "name": "Di"})
    assert (result.error, draft.automation.secrets) == (None, ("password",))
    assert club.writes[1:] == [("/join", {"name": "Di", "email": "joao@example.test", "plan": "family", "news": "on"})]


@pytest.mark.parametrize(
    ("line", "step"),
    [
        ('page.get_by_test_id("go").dblclick()', {"action": "double_click", "selector": '[data-testid="go"]'}),
        ('page.click("text=Next")', {"action": "click", "target": "Next"}),
        ('page.fill("#city", "Natal")', {"action": "fill", "value": "Natal", "selector": "#city"}),
        ('page.get_by_label("City").clear()', {"action": "fill", "target": "City", "value": ""}),
        ('page.locator("body").press("Escape")', {"action": "press", "value": "Escape"}),
        ('page.get_by_label("A").select_option(["b", "c"])', {"action": "select", "target": "A", "value": ["b", "c"]}),
        ('page.get_by_label("A").fill(os.environ["CITY"])', {"action": "fill", "target": "A", "value": "{city}"}),
        (
            'li = page.locator("li").filter(has_text=re.compile(r"^Mug \\(blue\\)$")); li.get_by_label("Done").check()',
            {"action": "check", "target": "Done", "within": "Mug (blue)"},
        ),
        (
            'page.locator("#work").get_by_text("Edit").hover()',
            {"action": "hover", "target": "Edit", "selector": "#work *"},
        ),
        (
            'page.once("dialog", lambda d: d.accept()); page.get_by_text("Drop").click()',
            {"action": "click", "target": "Drop", "dialog": "accept"},
        ),
        (
            'expect(page.locator("#flash")).to_contain_text("Saved")',
            {"action": "expect", "expect": {"visible": "Saved", "selector": "#flash"}},
        ),
        ('expect(page.get_by_text("Bo")).not_to_be_visible()', {"action": "expect", "expect": {"no_text": "Bo"}}),
        (
            'expect(page.get_by_label("A")).not_to_be_checked()',
            {"action": "expect", "expect": {"checked": False, "target": "A"}},
        ),
    ],
)
def test_a_line_becomes_a_step(imported, line, step):
    assert imported(line) == ([step], ())


@pytest.mark.parametrize(
    "line",
    [
        'page.get_by_text("A").click(button="middle")',
        'page.locator("canvas").click(position={"x": 4, "y": 9})',
        'page.get_by_text("A").filter(visible=False).click()',
        'page.get_by_label("A").set_input_files([])',
        'page.get_by_text("A").drag_to(page.locator("#b"))',
        'page.locator("xpath=//a").click()',
        'page.get_by_text(re.compile("A.*")).click()',
        'page.get_by_label("A").fill(compute())',
        'for name in names: page.get_by_text("A").click()',
        'expect(page.locator("main")).to_match_aria_snapshot("- text")',
        'title = page.get_by_role("heading").inner_text()',
        'page.goto("")',
        'page.get_by_label("Password").press("k")',
    ],
)
def test_what_cannot_be_carried_over_is_reported_with_its_line(imported, line):
    steps, notes = imported(f'page.get_by_text("First").click()\n\n{line}\n')
    assert (len(steps), [(note.line, note.lost) for note in notes]) == (1, [(3, True)])


def test_a_click_on_a_fields_namesake_is_not_taken_for_a_focus_click(imported):
    steps, _ = imported('page.get_by_placeholder("Search").fill("mug")\npage.get_by_text("Search").click()')
    assert [step["action"] for step in steps] == ["fill", "click"]


def test_the_script_is_never_run(imported, tmp_path):
    _, notes = imported(f'open({str(tmp_path / "ran")!r}, "w")\npage.get_by_text("A").click()')
    assert (notes[0].lost, (tmp_path / "ran").exists()) == (True, False)


def test_a_password_is_written_nowhere(imported, tmp_path, monkeypatch):
    monkeypatch.setenv("ANCHOR_SECRET_KEY", "k-77219")
    steps, notes = imported(
        """
page.goto("https://marta:hunter22@localhost/login")
page.get_by_label("User").fill("hunter22")
page.locator("#txtSenha").fill("hunt")
page.locator("#txtSenha").press("CapsLock")
page.locator("#txtSenha").fill("hunter22")
expect(page.locator("#txtSenha")).to_have_value("hunter22")
page.locator("#again").fill("hunter22")
page.locator("#f2").fill("k-77219")
""",
        secrets=["key"],
    )
    assert [step["value"] for step in steps] == ["{user}", "{password}", "{secret}", "{key}"]
    assert not any(secret in f"{(tmp_path / 'task.toml').read_text()}{notes}" for secret in ("hunt", "77219"))


def test_a_parameter_replaces_whole_values_only(imported):
    steps, _ = imported(
        'page.get_by_text("Order 120 of Order 12").click()\npage.goto("/find?q=Order+12&r=Order+120")',
        params={"order": "Order 12"},
    )
    assert (steps[0]["target"], steps[1]["value"]) == ("Order 120 of {order}", "/find?q={order}&r=Order+120")


def test_a_recordings_entries_are_reported_with_their_lines(imported):
    steps, notes = imported(
        [
            {"type": "customStep"},
            {"type": "click", "selectors": [["xpath//a"]]},
            {"type": "click", "selectors": [["aria/Bo Lind", 'aria/[role="checkbox"]']]},
            {"type": "click"},
        ]
    )
    assert steps == [{"action": "click", "within": "Bo Lind", "role": "checkbox"}]
    assert [(note.line, note.lost) for note in notes] == [(3, True), (6, True), (23, True)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no step"),
        ("const a = require('playwright');", "line 1: this is neither Python nor JSON"),
        ('{"steps": [\n{"type": }]}', "line 2: not valid JSON"),
        ('{"steps": 3}', "not a recording"),
        ("[" * 5000, "not JSON"),
    ],
    ids=["empty", "javascript", "broken", "other", "deep"],
)
def test_a_file_of_another_kind_is_refused_with_the_cause(imported, text, cause):
    with pytest.raises(anchor.AnchorError, match=cause):
        imported(text)


def test_the_command_reports_losses_and_overwrites_only_when_told(tmp_path, capsys):
    source, out = tmp_path / "script.py", tmp_path / "task.toml"
    source.write_text('page.get_by_text("Ação").click()\r\npage.reload()\r\n', encoding="utf-16")
    assert main(["import", str(source), "-o", str(out)]) == 1
    assert capsys.readouterr().err == "line 2: not carried over: reload has no equivalent\n"
    assert anchor.load_automation(out).steps[0].target == "Ação"
    source.write_text('page.get_by_text("Other").click()')
    assert (main(["import", str(source), "-o", str(out)]), "Other" in out.read_text()) == (2, False)
    assert (main(["import", str(source), "-o", str(out), "--overwrite"]), "Other" in out.read_text()) == (0, True)
    assert main(["import", str(source), "-o", str(source), "--overwrite"]) == 2


@pytest.mark.parametrize(
    "source",
    [
        'page.get_by_text("Next").click()\n' * 2_100,
        f'long = "{"x" * 500_000}"\n' + 'page.get_by_label("A").fill(long)\npage.get_by_text("B").click()\n' * 500,
        "x = [" + "1," * 500_000 + "]",
        [{"type": "click", "selectors": ["aria/Next"]}] * 7_000,
    ],
    ids=["steps", "a text used many times", "values", "recorded clicks"],
)
def test_a_file_too_large_for_an_automation_is_refused_and_nothing_is_saved(imported, tmp_path, source):
    with pytest.raises(anchor.AnchorError, match="too large for one automation"):
        imported(source)
    assert not (tmp_path / "task.toml").exists()
