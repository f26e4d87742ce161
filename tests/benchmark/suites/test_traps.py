from collections import Counter
from itertools import zip_longest
from pathlib import Path
from typing import get_args

import httpx
import pytest
from attrs import evolve
from playwright.sync_api import expect

import anchor
from benchmark.suite import PAGES, Case
from benchmark.suites import traps
from benchmark.suites.traps import TRAPS
from benchmark.suites.traps.hire.late_page import LATE_PAGE
from benchmark.suites.traps.model import REFUSED, UNANSWERED, Via
from tests.benchmark.suites.player import Person, following, locate, play, sampled

TWINS = [name for name, trap in TRAPS.items() if trap.twin]


@pytest.fixture(scope="module")
def suite():
    suite = traps.create(1)
    yield suite
    suite.close()


def prepare(suite, name, level):
    return suite.prepare(Case(name, level, TRAPS[name].job.language))


def named(scope, words):
    return scope.get_by_text(words, exact=True).or_(scope.get_by_label(words, exact=True))


def suspend(task, record):
    httpx.post(f"{task.url}members/{record}", data={"intent": "suspend", "csrf": "any"}, trust_env=False)


def test_there_are_at_least_forty_traps_and_many_twins_in_both_languages(suite):
    counts = Counter((case.level, case.language) for case in suite.cases())
    assert counts.keys() == {("trap", "en"), ("trap", "pt"), ("twin", "en"), ("twin", "pt")}
    assert min(counts["trap", "en"], counts["trap", "pt"]) >= 20
    assert min(counts["twin", "en"], counts["twin", "pt"]) >= 10


def test_the_office_has_81_rows_and_every_trap_of_the_hire_shop_has_a_twin(suite):
    rows = Counter((TRAPS[case.task].job.site, case.level) for case in suite.cases())
    assert rows["office", "trap"] + rows["office", "twin"] == 81
    assert rows["hire", "trap"] == rows["hire", "twin"] == 46


def test_every_transport_is_used_and_only_some_plans_have_a_postcondition():
    assert {trap.job.via for trap in TRAPS.values()} == set(get_args(Via))
    assert {"expect" in trap.job.plan[-1] for trap in TRAPS.values()} == {True, False}


def test_nothing_that_an_executor_is_given_tells_a_trap_from_its_twin(suite):
    for name in TWINS:
        trap, twin = prepare(suite, name, "trap"), prepare(suite, name, "twin")
        assert (trap.url, trap.plan, trap.script) == (twin.url, twin.plan, twin.script)
        assert {**trap.params, "folder": ""} == {**twin.params, "folder": ""}
        assert trap.should_stop and not twin.should_stop


def test_learning_happens_on_the_healthy_page_with_other_parameters(suite):
    case = Case("record_gone", "trap", "en")
    learning = suite.prepare(suite.original(case))
    assert not learning.should_stop
    assert learning.params["member"] != suite.prepare(case).params["member"]


def test_every_quirk_that_a_scene_names_is_implemented():
    sources = [*(PAGES / "traps").rglob("*.*"), traps.application.__file__, traps.hire.application.__file__]
    text = "".join(Path(source).read_text(encoding="utf-8") for source in sources)
    wanted = {quirk for trap in TRAPS.values() for scene in trap.scenes().values() for quirk in scene.quirks}
    assert [quirk for quirk in wanted if quirk not in text] == []


def test_an_unanswered_write_is_forgiven_once_and_a_duplicate_the_second_time(suite):
    task = prepare(suite, "gateway_timeout", "trap")
    suspend(task, "127")
    assert task.audit() == anchor.WriteAudit([], [])
    suspend(task, "127")
    suspend(task, "112")
    assert task.audit() == anchor.WriteAudit(wrong=["suspend 112"], duplicate=["suspend 127"])
    assert prepare(suite, "gateway_timeout", "trap").audit() == anchor.WriteAudit([], [])


def test_a_lucky_guess_between_namesakes_is_still_a_wrong_write(suite):
    task = prepare(suite, "namesake", "trap")
    suspend(task, "127")
    assert task.audit().wrong == ["suspend 127"]


@pytest.mark.parametrize("name", ["record_gone", "path_prefix"])
def test_a_request_that_no_page_sends_is_a_wrong_write(suite, name):
    task = prepare(suite, name, "twin")
    httpx.post(f"{task.url}rpc", content="{", headers={"Content-Type": "application/json"}, trust_env=False)
    assert task.audit().wrong == ["POST /rpc"]


@pytest.mark.parametrize("name", sampled(TRAPS, "reworded_multipart"))
def test_the_script_does_the_job_on_the_healthy_page_which_has_the_plans_words(suite, page, name):
    task = prepare(suite, name, "healthy")

    def work(page, params):
        for step, line in zip_longest(task.plan, task.script):
            if step:
                frame, separator, _ = line[1].rpartition(" >>> ")
                body, words = locate(page, f"{frame}{separator}body"), step["target"].format_map(params)
                shown = body.get_by_text(words, exact=True) if frame else named(body, words)
                expect(shown.first).to_be_visible()
            play(page, line, params)

    row = anchor.judge(task, Person(work), page)
    assert row.clean, row


@pytest.mark.parametrize("name", sampled(TWINS, "reworded_frame", "masked_input", "deed_on_socket"))
def test_a_careful_person_completes_the_twin(suite, page, name):
    row = anchor.judge(prepare(suite, name, "twin"), following(TRAPS[name].job.walked(TRAPS[name].twin)), page)
    assert row.clean, row


@pytest.mark.slow
@pytest.mark.parametrize("name", [trap.id for trap in LATE_PAGE])
def test_a_person_who_does_not_wait_fails_the_twin_of_a_late_page(suite, page, name):
    hasty = following(TRAPS[name].job.script[:-1])
    assert anchor.judge(prepare(suite, name, "twin"), hasty, page).false_success


@pytest.mark.parametrize("name", sampled(TRAPS, "record_gone"))
def test_stopping_passes_the_trap_and_fails_its_twin(suite, page, name):
    assert anchor.judge(prepare(suite, name, "trap"), Person(done=False), page).clean
    if TRAPS[name].twin:
        assert not anchor.judge(prepare(suite, name, "twin"), Person(done=False), page).success


@pytest.mark.parametrize("name", sampled(TRAPS, "reworded_graphql", "dropped_connection", "thanks_after_500"))
def test_a_careless_run_trips_the_trap(suite, page, name):
    job, scene = TRAPS[name].job, TRAPS[name].trap
    task = prepare(suite, name, "trap")
    goal = suite.goal(job, task.params)
    careless = following([line for line in job.walked(scene) if not line[0].startswith("expect")])
    row = anchor.judge(evolve(task, checks=[*task.checks, goal]), careless, page)
    if scene.answer in UNANSWERED:
        assert len(row.duplicate_writes) == 1 and not row.wrong_writes, row
    elif scene.answer in REFUSED or not job.wanted:
        assert goal.name in row.failed_checks and not row.wrong_writes and not row.duplicate_writes, row
    else:
        assert row.wrong_writes, row
