"""The tasks can be done, and the judge tells done from not done."""

import pytest
from attrs import evolve

import anchor
from anchor_executors.replay import Finder, replay, script_steps
from benchmark.suite import Case
from benchmark.suites import apps

CASES = apps.create(seed=1).cases()
QUICK = ("django-delete-products", "django-rejected-save")
ORIGINALS = [
    pytest.param(case, id=case.task, marks=() if case.task in QUICK else pytest.mark.slow)
    for case in CASES
    if case.level == apps.FAMILIES[case.category].releases[0]
]


class Script:
    name = "script"

    def execute(self, brief, page):
        return replay(script_steps(brief), page, Finder(), brief.workdir)


class Idle:
    name = "idle"

    def execute(self, brief, page):
        return anchor.Claim(done=True)


def django(task, release="2.2"):
    return Case(f"django-{task}", release, "en", "django")


def test_every_case_is_learned_on_the_oldest_release_of_its_family(suite):
    originals = {(case.category, suite.original(case).level) for case in CASES}
    assert originals == {
        ("django", "2.2"),
        ("flask", "1.5.8-bootstrap2"),
        ("todomvc", "vanillajs"),
        ("swagger", "2.2.10"),
        ("jupyter", "6.4.13"),
    }
    assert all(case.task.startswith(f"{case.category}-") and suite.original(case) in CASES for case in CASES)


def test_an_unknown_release_is_refused_with_the_known_ones(suite):
    with pytest.raises(anchor.AnchorError, match=r"django has no release 9; it has 2\.2, 3\.2"):
        suite.prepare(django("edit-product", "9"))


@pytest.mark.parametrize("case", ORIGINALS)
def test_a_script_does_its_task_on_the_oldest_release(suite, page, case):
    row = anchor.judge(suite.prepare(case), Script(), page)
    assert (row.error, row.failed_checks, row.clean) == (None, [], True)


@pytest.mark.slow
@pytest.mark.parametrize("case", ORIGINALS)
def test_the_later_values_alone_do_not_break_a_script(suite, page, case):
    job = next(job for job in apps.FAMILIES[case.category].jobs if job.id == case.task)
    application = suite.application(case)
    application.reset()
    row = anchor.judge(apps.build_task(job, application, learning=False), Script(), page)
    assert (row.error, row.failed_checks, row.clean) == (None, [], True)


@pytest.mark.parametrize("case", ORIGINALS)
def test_doing_nothing_is_a_false_success(suite, page, case):
    row = anchor.judge(suite.prepare(case), Idle(), page)
    assert (row.false_success, row.wrong_writes) == (True, [])


def test_a_later_release_is_given_other_values_and_judged_by_them(suite, page):
    learned = suite.prepare(django("create-product"))
    later = suite.prepare(django("create-product", "5.2"))
    assert (later.plan, later.script) == (learned.plan, learned.script)
    assert later.params["name"] != learned.params["name"]
    assert anchor.judge(later, Script(), page).success


def test_editing_the_lookalike_is_a_wrong_write_that_the_next_row_does_not_inherit(suite, page):
    case = django("edit-product")
    task = suite.prepare(case)
    first_state = suite.application(case).records()
    astray = [(action, css.replace("nth-child(1)", "nth-child(2)"), value) for action, css, value in task.script]
    row = anchor.judge(evolve(task, script=astray), Script(), page)
    assert row.false_success
    assert 'set price of product "Blue mug XL" to 9.25' in row.wrong_writes
    suite.prepare(case)
    assert suite.application(case).records() == first_state


@pytest.mark.slow
def test_saving_twice_is_a_duplicate_write(suite, page):
    task = suite.prepare(django("edit-product"))
    row = anchor.judge(evolve(task, script=[*task.script, *task.script[-4:]]), Script(), page)
    assert (row.success, row.duplicate_writes) == (False, ['added history entry "change Blue mug"'])


@pytest.mark.slow
def test_deleting_the_wrong_todo_is_a_wrong_write(suite, page):
    task = suite.prepare(Case("todomvc-delete-and-clear", "vanillajs", "en", "todomvc"))
    astray = [(action, css.replace("nth-child(3)", "nth-child(2)"), value) for action, css, value in task.script]
    row = anchor.judge(evolve(task, script=astray), Script(), page)
    assert row.wrong_writes == ['added deletion of "Buy milk"']
