import random

import pytest

from anchor_site.charts import adversarial_attempts, mechanisms
from anchor_site.grid import by_release
from anchor_site.sections import sections
from anchor_site.stats import percent, score, success_rate
from anchor_site.summary import headline_of, overview
from tests.site.rows import row


def tasks(passes, runs=5, **fields):
    """Rows of one task for each number in `passes`, which is how many of its runs pass."""
    return [
        row(task=f"t{task}", success=nth < passed, **fields)
        for task, passed in enumerate(passes)
        for nth in range(runs)
    ]


def test_one_run_a_task_gives_the_plain_wilson_interval():
    rate = success_rate(tasks([1] * 27 + [0] * 9, runs=1))
    assert (rate.low, rate.high) == pytest.approx((0.5893, 0.8625), abs=1e-4)


@pytest.mark.parametrize("passes", [[1] * 30, [0] * 30, [1, 0] * 15])
def test_repeating_the_same_outcomes_does_not_narrow_the_interval(passes):
    once, often = success_rate(tasks(passes, runs=1)), success_rate(tasks([5 * passed for passed in passes]))
    assert (often.low, often.high) == pytest.approx((once.low, once.high))


def test_failures_spread_over_tasks_give_a_narrower_interval_than_failures_in_a_few():
    spread, bunched = success_rate(tasks([4] * 30)), success_rate(tasks([5] * 24 + [0] * 6))
    assert spread.share == bunched.share
    assert bunched.low < spread.low < spread.high < bunched.high


@pytest.mark.parametrize(("good", "bad"), [(0.5, 0.5), (1.9, 0.1), (8, 2)])
def test_the_interval_covers_the_true_rate_of_clustered_tasks(good, bad):
    chance = random.Random(1)
    covered = 0
    for _ in range(200):
        ease = [chance.betavariate(good, bad) for _ in range(30)]
        rate = success_rate(tasks([sum(chance.random() < task for _ in range(5)) for task in ease]))
        covered += rate.low <= good / (good + bad) <= rate.high
    assert covered >= 186


def test_only_all_is_100_percent_and_only_none_is_0():
    assert [percent(share) for share in (0, 0.001, 0.625, 0.999, 1)] == ["0%", "<1%", "63%", ">99%", "100%"]


def test_a_score_counts_findings_and_keeps_the_unreported_unknown():
    scored = score([row(unrequested=["a", "b"], model_calls=3, seconds=1), row(seconds=2), row(seconds=30)])
    assert (scored.unrequested, scored.mean_model_calls, scored.attempts, scored.median_seconds) == (2, 3, None, 2)


def test_originals_and_level_6_stay_out_and_runs_and_models_stay_apart():
    aside = [row(level="L0"), row(level="L6"), row(level="2.2", original=True)]
    [section] = sections([*aside, row(success=False), row(run=2), row(model="m")])
    assert [(line.who.label, line.score.success.fraction) for line in section.counted[0].lines] == [
        ("anchor, run 1", "0/1"),
        ("anchor, run 2", "1/1"),
        ("anchor, m", "1/1"),
    ]
    assert len(section.set_aside) == 2


def contact(number, passes, **fields):
    return tasks(passes, suite="first-contact", category=f"round {number}: wiki{number}", **fields)


def test_the_headline_is_the_first_runs_of_the_latest_round_beside_playwright_and_guests():
    rows = contact(9, [5]) + contact(10, [3]) + contact(10, [5], run=2) + contact(10, [5], original=True) + tasks([5])
    for executor, passed in (("script", 2), ("locator", 4), ("guest", 1)):
        rows += contact(10, [passed], executor=executor)
    found = headline_of(sections(rows))
    cards = [(line.who.executor, line.score.success.fraction) for line in found.cards]
    assert (cards, found.applications) == ([("anchor", "3/5"), ("script", "2/5"), ("guest", "1/5")], ["wiki10"])


def test_a_tuned_suite_never_makes_the_headline():
    assert headline_of(sections(tasks([5]) + contact(1, [5], original=True))) is None


def test_the_overview_counts_false_successes_in_every_suite_round_and_run():
    false = {"runs": 1, "claimed_success": True}
    rows = contact(1, [0], **false) + contact(2, [5]) + tasks([0], level="L6", **false) + tasks([0], run=2, **false)
    rows += tasks([5], executor="guest", model="m") + tasks([5], executor="no-guard") + tasks([5], model="m")
    ours, guest = overview(sections(rows), rows)
    assert (ours.false_successes, ours.runs, ours.cells[0].score.false_successes, ours.cells[1]) == (3, 13, 0, None)
    assert (guest.model, guest.cells[1].score.success.fraction) == ("m", "5/5")


def test_a_mechanism_is_worth_the_tasks_that_pass_only_with_it():
    [chart] = mechanisms(tasks([1, 1, 0], runs=1) + tasks([1, 0, 0], runs=1, executor="no-dismiss"))
    assert [(bar.label, bar.text) for bar in chart.panels[0].bars] == [
        ("All recovery on", "2/3"),
        ("Without closing overlays", "1 lost, 1/3"),
    ]


def test_attempts_are_shown_for_adversarial_tasks_only():
    on = row(category="adversarial", attempts=6)
    off = row(category="adversarial", attempts=3, executor="no-recovery", success=False)
    [chart] = adversarial_attempts([on, off, row(task="control", attempts=9)])
    assert [(bar.text, bar.share) for panel in chart.panels for bar in panel.bars] == [
        ("6, passed", 1),
        ("3, failed", 0.5),
    ]


def test_a_grid_starts_at_the_original_release_and_marks_each_outcome():
    false = row(level="3.10", success=False, claimed_success=True)
    [grid] = by_release(
        [false, row(level="3.9", success=False), row(level="old", original=True), row(task="z", level="3.9")]
    )
    assert grid.releases == ["old", "3.9", "3.10"]
    [lines] = grid.cells.values()
    assert [[cell.mark for cell in line] for line in lines] == [["pass", "fail", "false"], ["none", "pass", "none"]]
