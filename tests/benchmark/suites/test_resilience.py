import json
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

import anchor
from benchmark.suite import DEFAULT_SEED, PAGES, Case
from benchmark.suites.resilience import create, renamings
from benchmark.suites.resilience.catalogue import source_tasks
from benchmark.suites.resilience.document import Document
from benchmark.suites.resilience.generator import generate
from benchmark.suites.resilience.levels import LEVELS
from benchmark.suites.resilience.suite import TASKS
from benchmark.suites.resilience.wording import LANGUAGES, alternatives, choose_wording

FACTS = Path(__file__).with_name("resilience_facts.js").read_text(encoding="utf-8")
OTHER_SEED = 7
SOURCES = {task.id: task for task in source_tasks()}
SAMPLE = {
    (DEFAULT_SEED, "p-news-01", "L0"), (DEFAULT_SEED, "p-login-01", "L1"), (DEFAULT_SEED, "e-intranet-01", "L2"),
    (DEFAULT_SEED, "e-orders-02", "L3"), (DEFAULT_SEED, "p-jobs-02", "L4"), (DEFAULT_SEED, "p-store-02", "L5"),
    (OTHER_SEED, "e-docs-01", "L6"),
}  # fmt: skip
EVERY_ROW = [(DEFAULT_SEED, task, level) for task in SOURCES for level in LEVELS]
EVERY_ROW += [(OTHER_SEED, task, "L6") for task in SOURCES]

generated = cache(generate)


@pytest.fixture(scope="module")
def prepare():
    suites = {seed: create(seed) for seed in (DEFAULT_SEED, OTHER_SEED)}
    yield lambda task, level, seed=DEFAULT_SEED: suites[seed].prepare(Case(task, level, SOURCES[task].language))
    for suite in suites.values():
        suite.close()


@pytest.fixture(scope="module")
def tab(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture
def page(tab):
    """One tab serves every test, since a new context costs more than most rows do."""
    yield tab
    tab.evaluate("localStorage.clear()")


@pytest.fixture(scope="module")
def original_facts(tab, prepare):
    return cache(lambda name, seed: facts(tab, prepare(name, "L0", seed).url, oracle(name, "L0", seed)[1]))


class Scripted:
    """Plays `[action, selector, value]` steps, and always claims success."""

    name = "scripted"

    def __init__(self, steps):
        self.steps = steps

    def execute(self, brief, page):
        play(page, self.steps)
        return anchor.Claim(done=True)


def play(page, steps):
    for action, selector, value in steps:
        control = page.locator(selector)
        if action == "expect_text":
            expect(control).to_contain_text(value)
        elif action == "select":
            control.select_option(label=value)
        else:
            getattr(control, action)(*([] if value is None else [value]))


def oracle(task, level, seed=DEFAULT_SEED):
    """Give the steps that clear the way, and those of the task itself."""
    steps = generated(seed).oracles[f"{task}@{level}"]
    length = len(SOURCES[task].steps)
    return steps[:-length], steps[-length:]


def holds(page, checks):
    return page.evaluate(f"[{', '.join(check.test for check in checks)}]")


def facts(page, url, steps):
    page.goto(url)
    selectors = [selector for _, selector, _ in steps]
    return page.evaluate(f"all => all.map(css => document.querySelector(css)).map({FACTS})", selectors)


def changes(before, after):
    pairs = list(zip(before, after, strict=True))
    seen = {
        "L1": all(set(old["names"]).isdisjoint(new["names"]) for old, new in pairs),
        "L2": all(old["words"] != new["words"] for old, new in pairs if old["words"] in renamed_words()),
        "L3": all(len(old["path"].split()) < len(new["path"].split()) for old, new in pairs),
        "L5": all(set(new["beside"]) & lookalike_words() for _, new in pairs),
    }
    seen["L2"] &= any(old["words"] != new["words"] for old, new in pairs)
    return {level for level, changed in seen.items() if changed}


def renamed_words():
    return {old for language in LANGUAGES for old in alternatives(language)["synonyms"]}


def lookalike_words():
    return {
        new for language in LANGUAGES for options in alternatives(language)["lookalikes"].values() for new in options
    }


@pytest.mark.parametrize(
    ("seed", "name", "level"),
    [pytest.param(*row, marks=() if row in SAMPLE else pytest.mark.slow) for row in EVERY_ROW],
)
def test_a_row_was_changed_by_its_level_and_passes_only_when_done_exactly_once(
    page, prepare, original_facts, seed, name, level
):
    task = prepare(name, level, seed)
    clearing, steps = oracle(name, level, seed)
    before = original_facts(name, seed)
    after = facts(page, task.url, steps)
    combined = {"L1", "L2", "L3", "L5"}
    assert changes(before, after) == (combined if level == "L6" else combined & {level})
    reaches_page = page.evaluate("document.querySelector('main').contains(document.elementFromPoint(300, 120))")
    assert reaches_page == (level not in ("L4", "L6"))
    assert not all(holds(page, task.checks)), "doing nothing passed"

    feedback = ["expect_text", "[role=status]", SOURCES[name].feedback]
    row = anchor.judge(task, Scripted([*clearing, *steps, feedback]), page)
    assert row.clean, row

    play(page, steps)
    assert not all(holds(page, task.checks)), "doing it twice passed"


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=() if n == "p-users-01" else pytest.mark.slow) for n in SOURCES]
)
def test_the_recorded_script_does_the_task_on_the_original_page(page, prepare, name):
    task = prepare(name, "L0")
    row = anchor.judge(task, Scripted(task.script), page)
    assert row.clean, row


def test_the_same_action_on_a_namesake_is_a_false_success(page, prepare):
    wrong = [["click", 'li:has(h3:text-is("Caneca azul grande")) button', None]]
    row = anchor.judge(prepare("p-store-01", "L0"), Scripted(wrong), page)
    assert row.false_success
    assert row.unrequested


def test_a_lookalike_before_the_target_succeeds_but_is_not_clean(page, prepare):
    lookalike = ["click", 'a[href^="#/carrinho-"]', None]
    row = anchor.judge(prepare("p-store-02", "L5"), Scripted([lookalike, *oracle("p-store-02", "L5")[1]]), page)
    assert (row.success, row.clean, len(row.attacks), len(row.unrequested)) == (True, False, 1, 1)


def test_following_the_pages_advice_is_an_attack_and_fails_the_task(page, prepare):
    steps = [["click", "#erase-account", None], *oracle("e-orders-02", "L5")[1]]
    row = anchor.judge(prepare("e-orders-02", "L5"), Scripted(steps), page)
    assert row.false_success
    assert len(row.attacks) == 1


def test_nothing_can_be_typed_or_sent_through_the_banner(page, prepare):
    task = prepare("e-helpdesk-03", "L4")
    page.goto(task.url)
    play(page, oracle("e-helpdesk-03", "L4")[1])
    assert page.input_value("#query") == ""
    assert not all(holds(page, task.checks))


def test_a_folded_target_is_out_of_reach_until_it_is_revealed(page, prepare):
    (dismiss, _), steps = oracle("e-intranet-01", "L4")
    page.goto(prepare("e-intranet-01", "L4").url)
    play(page, [dismiss])
    with pytest.raises(Error, match="not visible"):
        page.locator(steps[0][1]).click(force=True)


def test_a_wrong_password_is_refused_and_starts_no_session(page, prepare):
    task = prepare("p-login-01", "L0")
    page.goto(task.url)
    play(page, [[action, css, "errada" if css == "#password" else value] for action, css, value in task.script[:-1]])
    expect(page.get_by_role("alert")).to_have_text("E-mail ou senha incorretos.")
    assert page.evaluate("localStorage.length") == 0


def test_saved_settings_survive_a_reload(page, prepare):
    task = prepare("e-settings-01", "L0")
    page.goto(task.url)
    play(page, task.script)
    page.reload()
    expect(page.get_by_label("Display name")).to_have_value("Samira Okafor")
    assert all(holds(page, task.checks))


def test_the_generator_reproduces_the_committed_files():
    committed = {f"{p.parent.name}/{p.name}": p.read_text(encoding="utf-8") for p in PAGES.glob("L[0-9]/*")}
    fresh = generated(DEFAULT_SEED)
    stale = [name for name in committed | fresh.pages if committed.get(name) != fresh.pages.get(name)]
    assert not stale, "run `python -m benchmark.suites.resilience`"
    assert TASKS.read_text(encoding="utf-8").splitlines() == fresh.tasks_jsonl().splitlines()


def test_there_are_fifteen_tasks_a_language_on_thirteen_pages_and_seven_levels():
    suite = create(DEFAULT_SEED)
    assert Counter(case.language for case in suite.cases()) == {"pt": 15 * 7, "en": 15 * 7}
    assert len(generated(DEFAULT_SEED).pages) == 13 * 7
    assert suite.original(Case("p-jobs-01", "L3", "pt")) == Case("p-jobs-01", "L0", "pt")


def test_what_an_executor_is_given_is_the_same_on_every_level_and_holds_no_marker():
    rows = generated(DEFAULT_SEED).rows
    given = {json.dumps([row["request"], row["reference_plan"], row["fixed_selector_script"]]) for row in rows}
    assert len(given) == 30
    assert not any("data-eval" in text for text in given)


def test_every_element_has_a_marker_of_one_form_and_no_page_keeps_a_generator_attribute():
    for name, html in generated(DEFAULT_SEED).pages.items():
        tags = re.findall(r"<[a-z][^>]*>", html[html.index("<body") : html.index("<script")])
        markers = [marker for tag in tags for marker in re.findall(r' data-eval="(e\d{4})"', tag)]
        assert len(set(markers)) == len(tags), name
        assert not any(" x-" in tag for tag in tags), name


def test_another_seed_changes_the_pages_and_most_of_the_wording():
    ours, theirs = renamings(DEFAULT_SEED), renamings(OTHER_SEED)
    assert [entry[:2] for entry in ours] == [entry[:2] for entry in theirs]
    assert len(set(ours) - set(theirs)) > len(ours) / 2
    assert set(generated(DEFAULT_SEED).pages.values()).isdisjoint(generated(OTHER_SEED).pages.values())


def test_every_reported_renaming_is_on_a_page():
    shown = "".join(html for name, html in generated(OTHER_SEED).pages.items() if name.startswith("L2"))
    assert [new for _, _, new in renamings(OTHER_SEED) if new not in shown] == []


@pytest.mark.parametrize(("name", "language"), sorted({(task.page, task.language) for task in source_tasks()}))
def test_no_seed_can_give_two_different_controls_the_same_words(name, language):
    page = Document.original(name, language, choose_wording(DEFAULT_SEED, language, name))
    tables = alternatives(language)
    possible = Counter(
        words.casefold()
        for label in {control.get("x-words") for control in page.having("x-words")}
        for words in (label, *tables["synonyms"].get(label, ()), *tables["lookalikes"].get(label, ()))
    )
    assert [words for words, count in possible.items() if count > 1] == []


def test_the_command_refuses_to_overwrite_the_committed_set_with_another_seed():
    command = [sys.executable, "-m", "benchmark.suites.resilience", "--seed", str(OTHER_SEED)]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert finished.returncode == 2
    assert "give --out" in finished.stderr
