import pytest
from attrs import evolve

import anchor
from anchor.core.judging import brief_for
from anchor_executors import adaptive, replay
from anchor_executors.locator import Codegen
from anchor_executors.script import Script
from benchmark.serving import serve_folder

FORM = """<!doctype html><main><h1>Team</h1><label>Note <input id=note></label>
<iframe id=prefs srcdoc="<label>Size <select id=size><option>S<option>M</select></label>"></iframe>
<ul><li><b>Ada</b> <a id=Ada href=#Ada>Open Ada</a><li><b>Rui</b> <a id=Rui href=#Rui>Open Rui</a>
<li><b>Rui Jr</b> <a id=junior href=#junior>Edit</a></ul>
<button id=save class=primary
  onclick="if (confirm('Sure?')) out.value = 'Kept ' + note.value + location.hash">Save</button>
<output id=out></output></main>"""
SCRIPT = [
    ["fill", "#note", "{{a}}"],
    ["select", "iframe#prefs >>> #size", "M"],
    ["click", "#{who}", None],
    ["click", "#save", None, {"dialog": "accept"}],
    ["expect_url", "", "#{who}"],
    ["expect_value", "#note", "{{a}}"],
    ["expect_count", "li", 3],
    ["expect_no_text", ".error", "Failed"],
    ["expect_text", "output", "Kept"],
]
PAGES = {
    "original": FORM,
    "new_id": FORM.replace("id=save", "id=keep"),
    "new_label": FORM.replace(">Save<", ">Store<"),
    "dead": FORM.replace("confirm('Sure?')", "false"),
}


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page()
    yield page
    page.close()


@pytest.fixture(scope="module")
def task_on(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for name, html in PAGES.items():
        (folder / f"{name}.html").write_text(html)
    server = serve_folder(folder)
    yield lambda name, who="Ada": anchor.Task(
        id="note",
        request="Save a note",
        url=f"{server.url}/{name}.html",
        script=SCRIPT,
        params={"who": who},
        checks=[f"out.value === 'Kept {{a}}#{who}'"],
    )
    server.close()


@pytest.mark.parametrize(
    ("executor", "survives"),
    [(Script(), ["new_label"]), (Codegen(), ["new_id"]), (adaptive.Adaptive(), ["new_id", "new_label"])],
)
def test_each_baseline_survives_the_changes_that_its_way_of_finding_allows(executor, survives, task_on, page, tmp_path):
    if hasattr(executor, "learn"):
        page.goto(task_on("original").url)
        executor.learn(brief_for(task_on("original"), workdir=tmp_path), page)
    for name in ("new_id", "new_label"):
        row = anchor.judge(task_on(name, "Rui"), executor, page, workdir=tmp_path)
        assert (row.success, row.claimed_success) == (name in survives, name in survives), row.error
        assert row.success or row.error.startswith("step 4: click #save")
        assert row.success or ("get_by_role" if executor.name == "locator" else 'locator("#save")') in row.error


def test_the_closing_assertion_keeps_a_script_from_a_false_success(task_on, page):
    row = anchor.judge(task_on("dead"), Script(), page)
    assert (row.claimed_success, row.steps[-1]["action"], row.steps[-1]["status"]) == (False, "expect_text", "failed")


def test_with_no_original_page_the_locators_come_from_the_plan(task_on, page):
    plan = [
        ["fill", "Note", "{{a}}"],
        {"action": "click", "target": "link", "within": "{who}"},
        {"action": "click", "target": "Save", "dialog": "accept", "expect": {"text": "Kept"}},
    ]
    assert anchor.judge(evolve(task_on("new_id", "Rui"), plan=plan), Codegen(), page).clean


def test_a_locator_that_cannot_follow_a_parameter_gives_way_to_the_script_s_selector(task_on, page, tmp_path):
    page.goto(task_on("original").url)
    Codegen().learn(brief_for(task_on("original", "junior"), workdir=tmp_path), page)
    assert anchor.judge(task_on("original", "Rui"), Codegen(), page, workdir=tmp_path).clean


def test_an_empty_script_claims_nothing(page, tmp_path):
    assert not replay.replay([], page, replay.Finder(), tmp_path).done


def test_scrapling_says_which_extra_it_needs(monkeypatch):
    monkeypatch.setattr(adaptive, "find_spec", lambda name: None)
    assert "anchor-web[scrapling]" in adaptive.Adaptive().unavailable
