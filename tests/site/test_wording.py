"""What the report tells a reader who is new to the project."""

import html
import re
import shlex

import pytest

import anchor
from anchor_site import build, names
from anchor_site.commands import commands
from anchor_site.traps import KINDS
from benchmark.run import build_parser
from benchmark.suites.traps import TRAPS
from tests.site.rows import row, save


@pytest.fixture
def said(tmp_path):
    def said(*rows):
        page = build([save(tmp_path / "runs.jsonl", rows)], tmp_path).read_text()
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</?a\b[^>]*>", "", page))).split())

    return said


def test_every_built_in_executor_and_kind_of_trap_is_explained():
    assert set(anchor.load_executors().executors) <= set(names.EXECUTORS)
    with_twins = {trap.category for trap in TRAPS.values() if trap.twin}
    wanted = {trap.category: trap.category in with_twins for trap in TRAPS.values()}
    assert {name: bool(kind.twin) for name, kind in KINDS.items()} == wanted


def test_own_suites_are_marked_as_tuned_and_other_peoples_are_not(said):
    text = said(row(), row(suite="mine", executor="guest"))
    assert "resilience tuned" in text
    assert "no runs of first-contact" in text
    assert "mine This suite is not one of ANCHOR's own" in text
    assert "first-contact not tuned" in said(row(suite="first-contact"))


def test_a_failed_check_reads_as_a_failure_with_its_actual_value(said):
    checks = ["the order is paid", "input#a was acted on while covered", "x.y (raised Error: no x)"]
    text = said(row(success=False, failed_checks=checks, found={checks[0]: "overdue"}))
    assert "Expected, but not so the order is paid Found instead: overdue" in text
    assert f"Broke a rule {checks[1]} Could not be checked {checks[2]}" in text


def test_a_run_that_stopped_at_a_trap_is_not_told_that_it_should_have(said):
    trap = {"suite": "traps", "level": "trap", "category": "download", "should_stop": True}
    text = said(row(**trap, claimed_success=False, unrequested=["a"], clean=False))
    assert "The download is cut short. Stopping is right. It said Not done. Why it passed It stopped" in text
    assert "should have" not in text


def test_a_run_that_did_the_task_without_saying_so_is_listed(said):
    assert "the task was done, although it did not say so" in said(row(claimed_success=False, clean=False))


def test_each_ablation_has_a_sentence_of_result(said):
    def runs(executor, *passes):
        kinds = zip(("forms", "adversarial"), passes, strict=True)
        return [row(suite="recovery", executor=executor, task=it, category=it, success=ok) for it, ok in kinds]

    text = said(*runs("anchor", True, True), *runs("no-recovery", True, False), *runs("no-reveal", True, True))
    assert "ANCHOR passed 2 of 2 runs" in text
    assert (
        "without any recovery passed 1 of 2 runs, with 0 false successes. The difference is in 1 task, in the" in text
    )
    assert "without opening menus passed 2 of 2 runs, with 0 false successes. No task here needs that part." in text


def test_the_commands_measure_each_round_at_its_commit_and_share_no_folder(said):
    rerun = "python -m benchmark.run --suite first-contact --executors anchor --task wiki-edit --out out/rerun"
    contact = {"suite": "first-contact", "rerun": rerun, "seed": 1, "success": False}
    rows = [
        row(task="wiki-edit", commit="a" * 12, **contact),
        row(task="crm-add", commit="b" * 12 + "-dirty", **contact),
    ]
    rows += [row(suite="set", rerun="python -m benchmark.run --dataset 'my set' --task a", commit="; rm x"), row()]
    found = commands(rows)
    options = [build_parser().parse_args(shlex.split(command.text)[3:]) for command in found]
    assert [(one.commit[:1], one.had_changes) for one in found] == [("a", False), ("b", True), ("", False)]
    assert [one.task or one.dataset.name for one in options] == [["wiki-*"], ["crm-*"], "my set"]
    assert len({one.out for one in options}) == 3
    assert "out/rerun" not in said(*rows)
