import os
import re
import signal
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

import anchor
from anchor import AnchorError
from anchor.batch.journal import open_journal
from anchor.batch.outcome import Outcome, unknown
from tests.batch.desk import read_rows, statuses, write_rows

REFUSED = Outcome("failed", "step 3: write_failed")
HALF_DONE = Outcome("failed", "step 4: target_not_found", wrote=True)


def test_tomorrows_file_resubmits_nothing(batch, rows, runner, tmp_path):
    batch(write_rows(rows, "Ada", "Bo"))
    runner.take_names()
    tomorrow = tmp_path / "tomorrow.csv"
    tomorrow.write_text("ZIP;Name;Remark\n00066;Bo;seen\n00067;Cy;\n")
    result = batch(tomorrow)
    assert (runner.take_names(), result.ran, result.counts["done"], result.attention) == (["Cy"], 1, 2, None)
    assert [row["number"] for row in read_rows(result.results)] == ["3", "3"]


def test_only_a_row_that_wrote_nothing_is_retried_and_only_when_asked(batch, rows, runner):
    runner.outcomes = {"Ada": REFUSED, "Bo": HALF_DONE, "Cy": unknown("no answer")}
    assert batch(write_rows(rows, "Ada", "Bo", "Cy", "Di")).status == "unknown"
    runner.take_names()
    runner.outcomes = {}
    assert batch().ran == 0
    result = batch(retry_failed=True)
    assert runner.take_names() == ["Ada"]
    assert statuses(result.attention) == {"Bo": "failed", "Cy": "unknown"}
    assert result.unsettled == 2


def test_a_person_settles_a_row_as_done_or_frees_it(batch, automation, rows, runner):
    runner.outcomes = {"Ada": unknown("no answer"), "Bo": HALF_DONE}
    batch(write_rows(rows, "Ada", "Bo"), key="name")
    runner.take_names()
    runner.outcomes = {}
    with pytest.raises(AnchorError, match="there is no row 'Cy'"):
        anchor.settle_rows(automation, done=["Bo"], retry=["Cy"])
    with pytest.raises(AnchorError, match="both done and retried"):
        anchor.settle_rows(automation, done=["Ada"], retry=["Ada"])
    anchor.settle_rows(automation, done=["Ada"], retry=["Bo"])
    result = batch()
    assert (result.status, runner.take_names(), result.attention) == ("done", ["Bo"], None)
    assert not rows.with_name("rows.attention.csv").exists()


@pytest.mark.parametrize("key", [(), "name"])
def test_a_corrected_attention_file_enters_no_row_that_was_sent(batch, rows, runner, key):
    runner.outcomes = {"Ada": REFUSED, "Bo": HALF_DONE, "Cy": unknown("no answer")}
    rows.write_text("name,zip\nAda,1\nBo,2\nCy,3\nDi,4\nDi,4\n")
    attention = batch(key=key).attention
    runner.take_names()
    attention.write_text(re.sub(r"(?m)^(\d+,\w+)", r"\1 Jr", attention.read_text(encoding="utf-8-sig")))
    result = batch(attention, key=key)
    assert runner.take_names() == ["Ada Jr", "Di Jr"]
    assert statuses(result.attention) == {"Bo Jr": "invalid", "Cy Jr": "invalid"}
    assert batch(result.attention, key=key).ran == 0


def test_a_batch_is_true_only_when_done(batch, rows, runner):
    runner.outcomes = {"Bo": REFUSED}
    assert batch(write_rows(rows, "Ada"))
    assert not batch(write_rows(rows, "Ada", "Bo"))


def test_a_fault_after_a_row_has_begun_is_no_bad_input(batch, rows, runner):
    runner.outcomes = {"Ada": lambda: 1 / 0}
    assert batch(write_rows(rows, "Ada")).status == "unknown"


def test_a_row_is_unknown_on_disk_while_it_runs(batch, automation, rows, runner):
    def look():
        with open_journal(automation.with_suffix(".journal.sqlite"), copy=True) as journal:
            return Outcome("done", outputs={"number": journal.get("Ada").outcome.status})

    runner.outcomes = {"Ada": look}
    assert read_rows(batch(write_rows(rows, "Ada"), key="name").results)[0]["number"] == "unknown"


@pytest.mark.parametrize("key", [(), "name"])
def test_fixing_cells_runs_the_row_that_failed_and_no_row_that_was_sent(batch, rows, runner, key):
    runner.outcomes = {"Ada": REFUSED, "Cy": unknown("no answer")}
    batch(write_rows(rows, "Ada", "Bo", "Cy", "Di"), key=key)
    runner.take_names()
    runner.outcomes = {}
    rows.write_text("name,zip\nAda,1\nBo,2\nCy,3\nDi,00068\n")
    result = batch(key=key)
    assert runner.take_names() == ["Ada"]
    assert list(statuses(result.attention)) == ["Bo", "Cy"]


def test_new_rows_under_an_old_file_name_are_not_taken_for_edits(batch, rows, runner):
    batch(write_rows(rows, "Ada", "Bo"))
    assert batch(write_rows(rows, "Abe", "Bea")).ran == 2


def test_a_key_tells_equal_rows_apart_and_must_be_there_once(batch, rows):
    rows.write_text("id,name,zip\n1,Ada,1\n2,Ada,1\n2,Bo,1\n,Cy,1\n")
    errors = [row["error"] for row in read_rows(batch(key="ID").results)]
    assert errors == ["", "", "it has the same key as line 3", "its key is empty"]


def test_a_column_added_to_the_automation_resubmits_nothing(batch, automation, rows):
    batch(write_rows(rows, "Ada"))
    automation.write_text(automation.read_text() + '[[steps]]\naction = "fill"\ntarget = "Note"\nvalue = "{note}"')
    rows.write_text("name,zip,note\nAda,00065,new\n")
    assert batch().ran == 0


def test_a_journal_is_not_read_under_another_key_or_for_another_site(batch, rows, tmp_path):
    batch(write_rows(rows, "Ada"))
    with pytest.raises(AnchorError, match="knows rows by the content of name, zip"):
        batch(key="name")
    elsewhere = {"base": "http://127.0.0.2"}
    with pytest.raises(AnchorError, match="another --param base"):
        batch(params=elsewhere)
    assert batch(params=elsewhere, same_batch=True).ran == 0
    assert batch(params=elsewhere, journal=tmp_path / "other.sqlite").ran == 1


def test_several_failures_in_a_row_stop_the_batch_and_the_same_command_goes_on(batch, rows, runner):
    runner.outcomes = dict.fromkeys("ACD", REFUSED)
    result = batch(write_rows(rows, *"ABCDEF"), stop_after=2)
    assert (result.stopped, result.counts["pending"]) == ("2 rows in a row were not done", 2)
    assert runner.take_names() == list("ABCD")
    batch()
    assert runner.take_names() == list("EF")


def test_workers_run_each_row_once(batch, rows, runner):
    names = [f"Member {number}" for number in range(40)]
    together = threading.Barrier(3, timeout=60)
    runner.outcomes = dict.fromkeys(names[:3], lambda: Outcome("done", outputs={"number": str(together.wait())}))
    assert batch(write_rows(rows, *names), workers=3).status == "done"
    assert sorted(runner.take_names()) == sorted(names)


def test_ctrl_c_lets_the_row_in_flight_end_and_starts_no_other(batch, rows, runner):
    def interrupt():
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(1)
        return Outcome("done", wrote=True)

    runner.outcomes = {"Bo": interrupt}
    with pytest.raises(anchor.Interrupted) as raised:
        batch(write_rows(rows, "Ada", "Bo", "Cy"))
    assert (raised.value.result.status, raised.value.result.code) == ("failed", "interrupted")
    assert statuses(rows.with_suffix(".results.csv")) == {"Ada": "done", "Bo": "done", "Cy": "pending"}


def test_a_dry_run_writes_nothing(batch, rows, runner, tmp_path):
    write_rows(rows, "Ada", "Bo")
    before = set(tmp_path.iterdir())
    result = batch(dry_run=True)
    assert (result.status, result.counts["pending"], runner.ran, set(tmp_path.iterdir())) == ("done", 2, [], before)
    batch()
    assert batch(write_rows(rows, "Ada", "Bo", "Cy"), dry_run=True).counts["pending"] == 1
    assert batch().ran == 1


def test_two_batches_cannot_share_a_journal(batch, automation, rows):
    with open_journal(automation.with_suffix(".journal.sqlite")), pytest.raises(AnchorError, match="another batch"):
        batch(write_rows(rows, "Ada"))


def test_a_journal_of_format_1_is_read(batch, automation, rows, runner):
    with closing(sqlite3.connect(automation.with_suffix(".journal.sqlite"))) as database:
        database.executescript((Path(__file__).parent.parent / "samples" / "journal-1.sql").read_text())
    result = batch(write_rows(rows, "Ada", "Bo", "Cy", "Di"))
    assert statuses(result.results) == {"Ada": "done", "Bo": "failed", "Cy": "unknown", "Di": "done"}
    assert runner.take_names() == ["Di"]


def test_a_newer_or_damaged_journal_is_refused_and_kept(batch, automation, rows, runner):
    path = automation.with_suffix(".journal.sqlite")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(AnchorError, match="format 3 is newer"):
        batch(write_rows(rows, "Ada"))
    path.write_text("not a database at all")
    with pytest.raises(AnchorError, match="the journal cannot be used"):
        batch()
    assert (path.read_text(), runner.ran) == ("not a database at all", [])


def test_sigterm_brings_the_results_up_to_date_at_once_and_again_at_the_end(batch, rows, runner):
    results, seen = rows.with_suffix(".results.csv"), {}

    def terminate():
        os.kill(os.getpid(), signal.SIGTERM)
        deadline = time.monotonic() + 30
        while seen.get("Ada") != "done" and time.monotonic() < deadline:
            time.sleep(0.05)
            seen.update(statuses(results))
        return Outcome("done", wrote=True)

    runner.outcomes = {"Bo": terminate}
    with pytest.raises(anchor.Interrupted):
        batch(write_rows(rows, "Ada", "Bo", "Cy"))
    assert seen == {"Ada": "done", "Bo": "unknown", "Cy": "pending"}
    assert statuses(results) == {"Ada": "done", "Bo": "done", "Cy": "pending"}
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
