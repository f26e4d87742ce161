"""Files that a spreadsheet has opened and saved between two runs."""

import json
import sqlite3
from contextlib import closing
from datetime import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import anchor
from anchor.batch.likeness import ID_DIGITS, digest, likeness_of
from anchor.batch.outcome import Outcome
from tests.batch.desk import statuses

SAMPLES = Path(__file__).parent.parent / "samples"


def are_twins(first, second):
    one, other = likeness_of([first], []), likeness_of([second], [])
    return one.gist == other.gist and one.is_twin(other)


def write(path, *lines):
    path.write_text("".join(f"{line}\n" for line in ("name,zip", *lines)), encoding="utf-8")
    return path


def restore(automation, sample):
    database = sqlite3.connect(automation.with_suffix(".journal.sqlite"), isolation_level=None)
    database.executescript((SAMPLES / sample).read_text())
    return closing(database)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("00417", "417"), ("12.50", "12.5"), ("12,50", "12,5"), ("1,200.00", "1200"), ("1.200,50", "1200,5"),
        ("$5", "$5.00"), ("R$ 1.500", "1500"), ("(5.00)", "-5"), ("15.5%", "15.50%"), ("+351912", "351912"),
        (".5", "0.5"), ("1E5", "1.00E+05"), ("51.5073509412", "51.50735094"), ("true", "TRUE"),
        ("4111111111111111", "4111111111111110"), ("2024-02-03", "2/3/2024"), ("2024-02-03", "03.02.24"),
        ("03/02/2024", "3/2/2024"), ("Feb 3, 2024", "03-Feb-24"), ("2024-02-03", "03/fev/24"), ("1/2", "2-Jan"),
        ("2024-02", "Feb-24"), ("09:30", "9:30:00 AM"), ("2024-02-13 21:30:15", "2/13/2024 21:30"),
        ("2024-02-13T00:00:00", "2/13/2024"),
    ],
)  # fmt: skip
def test_a_value_is_known_in_the_spelling_that_a_spreadsheet_gives_it(before, after):
    assert are_twins(before, after) and are_twins(after, before)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1310", "13100"), ("5", "-5"), ("1.5", "15"), ("15%", "15"), ("A01", "A1"), ("2024-02-03", "2024-03-02"),
        ("3/2/2024", "2/3/2024"), ("2024-02-03", "2023-02-03"), ("9:30 AM", "9:30 PM"), ("09:30:10", "09:30:20"),
        ("4111111111111111", "4111111111111112"), ("1.2.3", "1.2.30"), ("Ada", "ada"),
    ],
)  # fmt: skip
def test_other_values_are_told_apart(one, other):
    assert not are_twins(one, other)


@given(st.text("0123456789.,-/:+()%e$ 'ap²٣", max_size=42) | st.text())
def test_any_text_is_its_own_twin(text):
    assert are_twins(text, text)


@pytest.mark.parametrize("key", [(), "name", "zip", ("name", "zip")])
def test_a_file_saved_again_enters_only_its_new_row(batch, rows, runner, key):
    batch(write(rows, "Ada,01310", "Bo,2024-02-13"), key=key)
    runner.take_names()
    result = batch(write(rows, "Ada,1310", "Bo,2/13/2024", "Cy,13100"), key=key)
    assert (result.status, runner.take_names()) == ("done", ["Cy"])
    assert batch(write(rows, "Bo,2/13/2024", "Ada,01310"), key=key).counts["done"] == 2
    assert runner.ran == []


def test_a_respelt_row_in_another_place_is_held_until_a_person_says_it_is_the_same(batch, rows, runner, tmp_path):
    batch(write(rows, "Ada,01310"))
    copy = write(tmp_path / "copy.csv", "Ada,1310")
    held = batch(copy)
    assert (held.status, "--same-batch" in held.problems[0].error) == ("failed", True)
    assert batch(held.attention).status == "failed"
    assert (batch(copy, same_batch=True).status, batch(copy).status, len(runner.ran)) == ("done", "done", 1)


def test_a_key_that_only_looks_like_a_sent_one_is_never_taken_for_done(batch, rows):
    batch(write(rows, "Ada,007"), key="zip")
    assert statuses(batch(write(rows, "Bo,7")).results) == {"Bo": "invalid"}
    assert batch(write(rows, "Ada,007", "Bo,7")).ran == 1


def test_a_row_that_was_both_respelt_and_edited_is_held(batch, rows):
    batch(write(rows, "Ada,01310", "Bo,04567"))
    assert statuses(batch(write(rows, "Ada,1310", "Bob,4567")).results) == {"Ada": "done", "Bob": "invalid"}


@pytest.mark.parametrize("in_attention_file", [False, True])
def test_a_failed_row_is_not_entered_without_the_zeros_that_its_correction_cost(batch, rows, runner, in_attention_file):
    runner.outcomes = {"Ad": Outcome("failed", "too short")}
    first = batch(write(rows, "Ad,01310"))
    file = first.attention if in_attention_file else rows
    text = file.read_text(encoding="utf-8").replace("Ad,", "Ada,")
    file.write_text(text.replace("01310", "1310"), encoding="utf-8")
    assert "lost leading zeros" in batch(file).problems[0].error
    file.write_text(text, encoding="utf-8")
    assert batch(file).ran == 1


@pytest.mark.parametrize("key", [(), "name"])
@pytest.mark.parametrize(("refused", "corrected"), [("007", "7"), ("2/13/2024", "2024-02-13")])
def test_a_failed_row_runs_again_in_another_spelling(batch, rows, runner, key, refused, corrected):
    runner.outcomes = {"Ada": Outcome("failed", "refused")}
    batch(write(rows, f"Ada,{refused}"), key=key)
    assert batch(write(rows, f"Ada,{corrected}"), key=key).ran == 1


@pytest.mark.parametrize("edited", ["2000", "01310"])
def test_an_edit_that_was_not_entered_fails_the_batch_until_it_is_settled(batch, automation, rows, edited):
    batch(write(rows, "Ada,1310"), key="name")
    result = batch(write(rows, f"Ada,{edited}"))
    assert (result.status, result.changed, result.ran) == ("failed", 1, 0)
    anchor.settle_rows(automation, done=["Ada"])
    assert (batch().status, batch(write(rows, "Ada,3")).status) == ("done", "failed")


def test_a_skipped_row_that_is_edited_is_looked_at_again(batch, rows, runner):
    runner.outcomes = {"Ada": Outcome("skipped")}
    batch(write(rows, "Ada,1"), key="name")
    assert (batch().ran, batch(write(rows, "Ada,2")).ran) == (0, 1)


@pytest.mark.parametrize("sample", ["journal-1.sql", "journal-2.sql"])
def test_the_journal_of_each_format_knows_a_file_that_was_saved_again(batch, automation, rows, runner, sample):
    with restore(automation, sample) as database:
        result = batch(write(rows, "Ada,65", "Bo,00066", "Cy,67", "Di,68"))
        assert database.execute("PRAGMA user_version").fetchone() == (2,)
    assert statuses(result.results) == {"Ada": "done", "Bo": "failed", "Cy": "unknown", "Di": "done"}
    assert runner.take_names() == ["Di"]


@pytest.mark.parametrize(("key", "row_id", "status"), [("name", "Ada", "done"), ("zip", "00065", "invalid")])
def test_a_keyed_journal_of_format_1_enters_no_respelt_row(batch, automation, rows, key, row_id, status):
    with restore(automation, "journal-1.sql") as database:
        database.execute("UPDATE rows SET id = ? WHERE line = 2", [row_id])
        known_by = json.dumps({"keyed": True, "columns": [key]})
        database.execute("UPDATE settings SET value = ? WHERE name = 'known_by'", [known_by])
    result = batch(write(rows, "Ada,65"))
    assert (result.ran, statuses(result.results)) == (0, {"Ada": status})


@pytest.mark.parametrize(
    ("value", "number_format", "entered"), [(time(9, 30), "h:mm", "09:30:00"), (1.26, "0", "1.26")]
)
def test_a_journal_of_format_1_knows_a_cell_that_is_now_read_as_shown(
    batch, automation, tmp_path, value, number_format, entered
):
    with restore(automation, "journal-1.sql") as database:
        row = f"r{digest(['Ada', entered], ID_DIGITS)}", f"{digest('Ada')} {digest(entered)}"
        database.execute("UPDATE rows SET id = ?, digests = ? WHERE line = 2", row)
    book = Workbook()
    book.active.append(["name", "zip"])
    book.active.append(["Ada", value])
    book.active["B2"].number_format = number_format
    book.save(tmp_path / "rows.xlsx")
    assert [(result.ran, result.status) for result in (batch(tmp_path / "rows.xlsx") for _ in "12")] == [
        (0, "done")
    ] * 2
