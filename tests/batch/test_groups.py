"""`group_by`: what is one run, and that no group is entered twice or in part."""

import json
from itertools import product

import pytest

import anchor
from anchor import AnchorError
from anchor.batch.outcome import Outcome, unknown
from tests.batch.desk import read_rows
from tests.engine.office import click, fill, write_automation

LINES = ["A-1,Ada,Flour,012", "A-2,Bo,Salt,1", "A-1,Ada,Yeast,3"]


@pytest.fixture
def automation(tmp_path):
    each = {"for_each": "rows", "as": "line", "steps": [fill("Item", "{line.item}"), fill("Qty", "{line.qty}")]}
    return write_automation(tmp_path / "order.toml", [fill("Name", "{name}"), each, click("Save")], format=2)


@pytest.fixture
def enter(batch, rows):
    def enter(lines, **options):
        rows.write_text("\n".join(["Order,Name,Item,Qty", *lines]), encoding="utf-8")
        return batch(**{"group_by": "order", **options})

    return enter


def test_rows_with_one_value_are_one_run_wherever_they_stand(enter, runner):
    result = enter(LINES)
    assert [(each["name"], json.loads(each["rows"])) for each in runner.ran] == [
        ("Ada", [{"Item": "Flour", "Qty": "012"}, {"Item": "Yeast", "Qty": "3"}]),
        ("Bo", [{"Item": "Salt", "Qty": "1"}]),
    ]
    results = [(row["line"], row["Item"], row["status"], row["row_id"]) for row in read_rows(result.results)]
    assert results == [("2", "Flour", "done", "A-1"), ("4", "Yeast", "done", "A-1"), ("3", "Salt", "done", "A-2")]
    again = enter([line.replace("012", "12") for line in LINES])
    assert (again.status, again.ran, again.counts["done"]) == ("done", 0, 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("A-1,Ada,Yeast,", "cell D4, 'Qty', is empty"),
        ("A-1,Ada,Yeast,#N/A", "cell D4, 'Qty', holds the spreadsheet error"),
        ("A-1,Eve,Yeast,3", "cell B4, 'Name', differs from cell B3"),
        (",,Yeast,3", "cell A4, 'Order', is empty, and that row may belong to this group"),
    ],
)
def test_one_bad_row_holds_back_its_whole_group(enter, runner, line, message):
    result = enter([LINES[1], LINES[0], line])
    assert (runner.take_names(), result.status) == (["Bo"], "failed")
    assert message in result.problems[0].error
    assert [row["Item"] for row in read_rows(result.attention)] == ["Flour", "Yeast"]


def test_a_closing_total_holds_back_no_group(enter, runner):
    assert (enter([*LINES, ",,Total,16"]).counts["invalid"], runner.take_names()) == (1, ["Ada", "Bo"])


@pytest.mark.parametrize("edited", [[*LINES, LINES[2]], LINES[:2], [*LINES[:2], "A-1,Ada,Yeast,4"]])
def test_a_group_that_changed_after_it_was_entered_needs_attention(enter, runner, edited):
    enter(LINES)
    result = enter(edited)
    assert (result.status, result.changed, result.ran) == ("failed", 1, 0)


def test_a_refused_group_runs_again_once_a_line_is_taken_out(enter, runner):
    runner.outcomes["Ada"] = Outcome("failed", "there is no such item")
    enter(LINES)
    assert [enter(lines).ran for lines in (LINES, LINES[:2])] == [0, 1]


@pytest.mark.parametrize("ending", [unknown("no answer came"), Outcome("failed", "item 2 of rows", wrote=True)])
@pytest.mark.parametrize("is_grouped", [True, False], ids=["group", "row"])
def test_what_may_be_stored_never_runs_again_until_it_is_settled(enter, batch, runner, automation, ending, is_grouped):
    lines, how = (LINES, {"group_by": "order"}) if is_grouped else (LINES[:2], {"group_by": None, "key": "order"})
    if not is_grouped:
        write_automation(automation, [fill("Name", "{name}"), fill("Qty", "{qty}")])
    runner.outcomes["Ada"] = ending
    attention = enter(lines, **how).attention.rename(automation.with_name("again.csv"))
    runner.ran.clear()
    files = lines, lines[::-1], lines[:2], [line.replace("012", "7") for line in lines]
    for retry_failed, same_batch in product((False, True), repeat=2):
        flags = {"retry_failed": retry_failed, "same_batch": same_batch, "workers": 2, "stop_after": 0, **how}
        assert all(
            result.unsettled == 1 for result in [*(enter(each, **flags) for each in files), batch(attention, **flags)]
        )
    with pytest.raises(AnchorError, match="this journal knows rows by the key order"):
        enter(lines, **{name: each and "name" for name, each in how.items()})
    assert runner.ran == []
    anchor.settle_rows(automation, retry=["A-1"])
    assert (enter(lines, **how).ran, runner.take_names()) == (1, ["Ada"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group_by": None}, "needs --group-by"),
        ({"group_by": "invoice"}, "there is no column 'invoice'"),
        ({"key": "name"}, "leave out --key"),
    ],
)
def test_a_wrong_way_of_grouping_is_bad_input(enter, options, message):
    with pytest.raises(AnchorError, match=message):
        enter(LINES, **options)


def test_grouping_needs_a_loop_over_the_rows(enter, automation):
    write_automation(automation, [fill("Name", "{name}")])
    with pytest.raises(AnchorError, match="would be left out"):
        enter(LINES)
