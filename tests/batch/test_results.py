import json

import pytest

import anchor
from anchor import AnchorError
from anchor.batch.outcome import Outcome
from tests.batch.desk import read_rows, write_rows


def test_results_hold_no_formula_and_can_be_run_again_as_they_are(batch, rows, runner, tmp_path):
    rows.write_text("name,zip,status\n=1+1,-5,mine\n")
    runner.outcomes = {"=1+1": Outcome("failed", "@page said", {"number": "+cmd"})}
    result = batch()
    (row,) = read_rows(result.results)
    del row["row_id"]
    assert row == {
        "line": "2", "name": "'=1+1", "zip": "-5", "status": "mine", "anchor_status": "failed", "error": "'@page said",
        "number": "'+cmd",
    }  # fmt: skip
    batch(result.attention, retry_failed=True)
    assert runner.ran == [{"name": "=1+1", "zip": "-5"}] * 2


@pytest.mark.parametrize(("declared", "column"), [('secrets = ["pin"]\n', "pin"), ("", "password")])
def test_a_secret_column_is_typed_as_it_is_and_written_nowhere(batch, automation, rows, runner, declared, column):
    automation.write_text(declared + automation.read_text().replace("{zip}", f"{{{column}}}"))
    rows.write_text(f'name,{column}\nAda," hunter2"\n')
    runner.outcomes = {"Ada": Outcome("failed", "refused")}
    batch()
    assert runner.ran == [{"name": "Ada", column: " hunter2"}]
    assert [path for path in rows.parent.iterdir() if b"hunter2" in path.read_bytes()] == [rows]
    with pytest.raises(AnchorError, match="cannot be known by a secret"):
        batch(key=column)


def test_results_that_cannot_be_written_stop_the_batch_before_any_row(batch, rows, runner):
    write_rows(rows, "Ada")
    with pytest.raises(AnchorError, match="would replace this file"):
        batch(results=rows)
    with pytest.raises(AnchorError, match="cannot be written"):
        batch(results=rows / "results.csv")
    assert runner.ran == []


def test_results_that_cannot_be_written_at_the_end_lose_no_row(batch, rows, runner):
    results = rows.with_suffix(".results.csv")

    def block():
        results.unlink()
        results.mkdir()
        return Outcome("done")

    runner.outcomes = {"Ada": block}
    result = batch(write_rows(rows, "Ada"))
    assert (result.status, result.results, "cannot be written" in result.stopped) == ("done", None, True)
    results.rmdir()
    assert (batch().ran, read_rows(results)[0]["status"]) == (0, "done")


@pytest.mark.parametrize("option", [{"guard": "never"}, {"timeout": 0}, {"page": None}, {"stop_after": -1}])
def test_a_bad_option_is_refused_before_any_row(batch, rows, option):
    with pytest.raises(AnchorError, match=next(iter(option))):
        batch(write_rows(rows, "Ada"), **option)


def test_outputs_are_written_as_csv_or_json(tmp_path):
    outputs = {"shop": "São Paulo", "tags": ["=a"], "stock": [{"Item": "Mug", "Left": "-2"}, {"Item": "Pen"}]}
    anchor.write_outputs(outputs, tmp_path / "out.json")
    anchor.write_outputs(outputs, tmp_path / "out.csv")
    assert json.loads((tmp_path / "out.json").read_text(encoding="utf-8")) == outputs
    assert read_rows(tmp_path / "out.csv") == [
        {"shop": "São Paulo", "tags": "'=a", "Item": "Mug", "Left": "-2"},
        {"shop": "São Paulo", "tags": "", "Item": "Pen", "Left": ""},
    ]


def test_tables_with_the_same_headings_both_reach_the_csv(tmp_path):
    anchor.write_outputs({"old": [{"Item": "Mug"}], "new": [{"Item": "Pen"}], "none": []}, tmp_path / "out.csv")
    assert read_rows(tmp_path / "out.csv") == [{"old.Item": "Mug", "new.Item": "Pen", "none": ""}]


@pytest.mark.parametrize("header", ["name,zip,note", "name,zip,status"])
def test_running_an_attention_file_replaces_its_verdicts(batch, rows, runner, header):
    rows.write_text(f"{header}\nAda,1,mine\n")
    runner.outcomes = {"Ada": Outcome("failed", "first")}
    first = batch().attention
    runner.outcomes = {"Ada": Outcome("failed", "second")}
    again = batch(first, retry_failed=True).attention
    assert read_rows(again) == [{**read_rows(first)[0], "error": "second"}]


@pytest.mark.parametrize("key", [(), "zip"])
def test_the_password_of_an_address_is_written_nowhere_and_may_change(batch, rows, runner, key):
    rows.write_text("name,zip\nAda,http://ada:hunter2@127.0.0.1/a\n")
    batch(params={"base": "http://clerk:hunter2@127.0.0.1"}, key=key)
    assert runner.ran[0]["zip"] == "http://ada:hunter2@127.0.0.1/a"
    assert [path for path in rows.parent.iterdir() if b"hunter2" in path.read_bytes()] == [rows]
    assert batch(params={"base": "http://clerk:renewed@127.0.0.1"}).ran == 0
