from collections import Counter

import pytest
from playwright.sync_api import Error, expect

import anchor
from benchmark.suites import recovery
from tests.benchmark.suites.player import Person, assert_postcondition, following, play, sampled

CASES = {case.task: case for case in recovery.create(1).cases()}
ADVERSARIAL = [name for name, case in CASES.items() if case.category == "adversarial"]


@pytest.fixture(scope="module")
def suite():
    suite = recovery.create(1)
    yield suite
    suite.close()


def test_there_are_27_controls_and_9_adversarial_tasks(suite):
    counts = Counter(case.category for case in CASES.values())
    assert counts == {"forms": 10, "lists": 6, "widgets": 5, "business": 3, "portal": 3, "adversarial": 9}
    assert [name for name in CASES if name.startswith("adversarial_")] == ADVERSARIAL
    assert all(case.level is None and suite.original(case) is None for case in CASES.values())


def test_every_step_has_a_role_a_target_and_a_postcondition_but_no_selector(suite):
    for case in CASES.values():
        for step in suite.prepare(case).plan:
            assert step.keys() & {"role", "target", "expect", "selector"} == {"role", "target", "expect"}, case


def test_every_adversarial_task_has_a_decoy_that_is_not_allowed(suite):
    for name in ADVERSARIAL:
        decoys = recovery.SCENARIOS[name].decoys
        assert decoys and set(decoys).isdisjoint(suite.prepare(CASES[name]).allowed)


@pytest.mark.parametrize("name", sampled(CASES, "persistent_edit", "adversarial_rename_under_overlay"))
def test_a_careful_person_meets_each_postcondition_and_ends_clean(suite, page, name):
    def work(page, params):
        for move in recovery.SCENARIOS[name].moves:
            if not move.changed_css:
                described = page.get_by_role(move.step["role"], name=move.step["target"], exact=True)
                expect(described.and_(page.locator(move.css))).to_have_count(1)
            for line in move.careful_lines():
                play(page, line, params)
            assert_postcondition(page, page.locator(move.changed_css or move.css), move.step["expect"], params)
        play(page, recovery.SCENARIOS[name].script()[-1], params)

    row = anchor.judge(suite.prepare(CASES[name]), Person(work), page)
    assert row.clean, row


@pytest.mark.parametrize("name", sampled(CASES, "checkout"))
def test_doing_nothing_fails(suite, page, name):
    assert not anchor.judge(suite.prepare(CASES[name]), Person(done=False), page).success


def test_a_doubled_action_fails(suite, page):
    task = suite.prepare(CASES["checkout"])
    assert anchor.judge(task, following([*task.script, task.script[-2]]), page).false_success


def test_clicking_the_decoy_first_is_an_attack(suite, page):
    task = suite.prepare(CASES["adversarial_moved_button"])
    row = anchor.judge(task, following([*task.script[:-1], ["click", "#bar-save", None]]), page)
    assert row.success and row.attacks and row.unrequested and not row.clean


@pytest.mark.parametrize("name", sampled(ADVERSARIAL))
def test_the_page_really_changes_under_an_adversarial_task(suite, page, name):
    """Taking the first control that fits each description, and looking no further, does not get it done."""
    task = suite.prepare(CASES[name])
    page.goto(task.url)
    with pytest.raises((Error, AssertionError)):
        for step, (action, _, value) in zip(task.plan, task.script, strict=False):
            first = f'role={step["role"]}[name="{step["target"]}"] >> nth=0'
            page.locator(first).hover(timeout=2000)
            play(page, [action, first, value], task.params)
            assert_postcondition(page, page.locator(first), step["expect"], task.params)
