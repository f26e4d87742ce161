import io
import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from anchor.authoring.planner.run import Plan
from anchor.automation.lock import Repair
from anchor.automation.steps import Automation
from anchor.batch.outcome import Outcome, unknown
from anchor.cli import main, prompts
from anchor.cli.printing import print_result
from anchor.engine.result import Result, Write
from anchor.grounding.outcome import Candidate
from tests.batch.desk import copy_automations, open_desk, read_rows, write_rows
from tests.batch.scripted import Scripted

BASE = "--param=base=http://127.0.0.1"


@pytest.fixture
def anchor_command(tmp_path, monkeypatch, capsys):
    """Gives the exit status, the standard output and the standard error of a command on add-member.toml."""
    monkeypatch.chdir(tmp_path)
    copy_automations(tmp_path)

    def call(name, *arguments):
        # A thread, since this one may already have pytest-playwright's Playwright.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(main, [name, "add-member.toml", *arguments]).result(), *capsys.readouterr()

    return call


def member(desk, name):
    return f"--param=base={desk.url}", f"--param=name={name}", "--param=zip=007"


def test_a_repair_is_refused_by_no_heal_then_made_listed_and_undone(anchor_command):
    with open_desk() as desk:
        status, out, _ = anchor_command("run", *member(desk, "Ada"), "--json", "--outputs=out.csv")
        assert (status, json.loads(out)["status"], read_rows(Path("out.csv"))) == (0, "done", [{"number": "1"}])

        desk.save_label = "Submit"
        status, _, err = anchor_command("run", *member(desk, "Bo"), "--no-heal", "--timeout=1", "--screenshots=shots")
        assert status == 1
        assert re.search(r"failed: step 3: target_not_found.*Save.*Submit", err, re.DOTALL)
        assert Path(re.search(r"screenshot: (.*)", err)[1]).read_bytes().startswith(b"\x89PNG")

        status, out, _ = anchor_command("run", *member(desk, "Cy"))
        assert (status, "repaired: step 3" in out, "number: 2" in out) == (0, True, True)
    assert desk.names() == ["Ada", "Cy"]
    assert re.search(r"step 3.*before:.*Save.*after:.*Submit.*\n1 repair\n", anchor_command("repairs")[1], re.DOTALL)
    assert anchor_command("undo")[1].startswith("undone: step 3")
    assert (anchor_command("repairs")[1], anchor_command("undo")[0]) == ("0 repairs\n", 2)


@pytest.mark.slow
def test_ctrl_c_while_a_write_is_unanswered_is_unknown(tmp_path):
    with open_desk() as desk:
        desk.held = {"Ada"}
        command = [sys.executable, "-m", "anchor", "run", copy_automations(tmp_path), *member(desk, "Ada"), "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
            assert desk.holding.wait(120)
            run.send_signal(signal.SIGINT)
            try:
                result = json.loads(run.communicate(timeout=60)[0])
            finally:
                desk.release.set()
    assert (run.returncode, result["status"], result["code"]) == (3, "unknown", "interrupted")


@pytest.mark.slow
def test_a_changed_write_goes_only_when_approved(anchor_command, monkeypatch):
    with open_desk() as desk:
        anchor_command("run", *member(desk, "Ada"))
        desk.save_path = "/people"
        held = ("--guard=always", "--frozen")
        monkeypatch.setattr(prompts, "at_terminal", lambda: True)
        for name, answer, status in (("Bo", "\n", 1), ("Cy", "y\n", 0)):
            monkeypatch.setattr("sys.stdin", io.StringIO(answer))
            assert anchor_command("run", *member(desk, name), *held)[0] == status
        assert anchor_command("run", *member(desk, "Di"), *held, "--json")[0] == 1
        assert anchor_command("run", *member(desk, "Ed"), *held, "--approve")[0] == 0
    assert desk.names() == ["Ada", "Cy", "Ed"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([BASE], "the parameter 'name' is missing"),
        (["--param=hunter2"], "--param number 1 must be written NAME=VALUE"),
        (["--param=a=1", "--param=a=2"], "given twice"),
        (["--dry-run"], "--dry-run is for a batch"),
        (["--outputs=add-member.toml/out.csv"], "cannot be written"),
        (["--outputs=add-member.toml"], "would replace the automation"),
        (["--csv=none.csv"], "none.csv: cannot be read"),
        (["--csv=none.csv", "--workers=0"], "at least 1"),
        (["--csv=none.csv", "--outputs=out.csv"], "use --results"),
    ],
)
def test_bad_input_is_one_line_and_exit_status_2(anchor_command, arguments, message):
    status, out, err = anchor_command("run", *arguments, "--json")
    assert (status, json.loads(out)["status"], err.count("\n")) == (2, "bad_input", 1)
    assert message in err
    assert "hunter2" not in out + err


def test_a_failure_shows_why_each_candidate_was_ruled_out_and_what_was_written(capsys):
    result = Result(
        status="failed",
        error="step 2: target_not_found",
        stored="yes",
        candidates=(Candidate(control='button "Delete"', reason="it was there before"),),
        writes=(Write(step=1, method="POST", path="/members", state="accepted", status=303),),
    )
    print_result(result, show_outputs=True)
    assert capsys.readouterr().err.splitlines() == [
        "failed: step 2: target_not_found",
        "closest candidates:",
        '  button "Delete": it was there before',
        "writes:",
        "  step 1: POST /members: accepted (303)",
        "stored: yes (a second run would repeat the writes that were accepted)",
    ]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["run", "script.py"], "anchor import"),
        (["repairs", "test_members.py"], "anchor_locks/"),
        (["run", "Rows.CSV"], "--csv"),
        (["repairs", "."], "is a folder"),
        (["check", "long" * 100], "cannot be read"),
    ],
)
def test_another_kind_of_file_is_answered_with_what_to_do(arguments, advice, capsys):
    assert (main(arguments), advice in capsys.readouterr().err) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_window_with_no_display_is_one_line(anchor_command, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    status, _, err = anchor_command("run", BASE, "--param=name=Ada", "--param=zip=1", "--headed")
    assert (status, err.count("\n"), "there is no display" in err) == (2, 1, True)


def test_check_lists_the_parameters_and_finds_a_damaged_lock(anchor_command, tmp_path):
    copy_automations(tmp_path, login=True)
    assert anchor_command("check")[:2] == (
        0, "add-member.toml: valid, 4 steps\nparameters: base, password (secret), name, zip\n",
    )  # fmt: skip
    Path("login.lock.json").write_text("<<<<<<<")
    status, _, err = anchor_command("check")
    assert (status, "login.lock.json: the lock is damaged" in err) == (2, True)


def test_an_unknown_row_sets_the_exit_status_until_it_is_settled(anchor_command, monkeypatch):
    runner = Scripted()
    runner.outcomes = {"Bo": unknown("no \x1b[2Janswer")}
    monkeypatch.setattr("anchor.batch.run.PageRunner", lambda *_: runner)
    batch = ("run", BASE, f"--csv={write_rows(Path('rows.csv'), 'Ada', 'Bo')}")
    status, out, err = anchor_command(*batch)
    assert (status, out.splitlines()[0]) == (3, "2 rows: 1 done, 1 unknown (2 run now)")
    assert "line 3: unknown: no ?[2Janswer" in err
    row_id = anchor_command("settle")[1].split()[0]
    assert anchor_command("settle", "--done", row_id)[:2] == (0, f"marked as entered: {row_id}\n0 rows to settle\n")
    assert (anchor_command(*batch)[0], runner.take_names()) == (0, ["Ada", "Bo"])


@pytest.mark.parametrize(("typed", "chosen"), [("2\n", 1), ("3\n", None), ("0\n", None), ("\n", None), ("", None)])
def test_only_a_number_that_was_shown_is_a_choice(monkeypatch, typed, chosen):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert prompts.choose("Which?", ["Save", "Save as draft"]) == chosen


@pytest.mark.parametrize("rest", ["--param=name=Ada", "--csv=rows.csv"])
@pytest.mark.parametrize("misspelt", ["zipp", "ZIP"])
def test_a_misspelt_optional_parameter_is_refused_rather_than_defaulted(anchor_command, rest, misspelt):
    automation = Path("add-member.toml")
    automation.write_text('defaults = { zip = "0" }\n' + automation.read_text())
    Path("rows.csv").write_text("name\nAda\n")
    status, _, err = anchor_command("run", BASE, rest, f"--param={misspelt}=007")
    assert (status, f"{misspelt!r} is not used; did you mean 'zip'?" in err) == (2, True)


@pytest.mark.parametrize(("wrote", "advice"), [(False, "--retry-failed"), (True, "anchor settle")])
def test_a_batch_says_how_to_run_a_failed_row_again(anchor_command, monkeypatch, wrote, advice):
    runner = Scripted()
    runner.outcomes = {"Bo": Outcome("failed", "refused", wrote=wrote)}
    monkeypatch.setattr("anchor.batch.run.PageRunner", lambda *_: runner)
    _, out, err = anchor_command("run", BASE, f"--csv={write_rows(Path('rows.csv'), 'Ada', 'Bo')}")
    assert re.findall("--retry-failed|anchor settle", out + err) == [advice]


def test_repairs_points_to_those_of_the_setup(anchor_command, monkeypatch, tmp_path):
    copy_automations(tmp_path, login=True)
    saved = {
        "login.toml": [
            Repair(step=2, target="Log in", before="Log in", after="Sign in", evidence="form", when="2031-05-02")
        ]
    }
    monkeypatch.setattr("anchor.automation.history.list_repairs", lambda path, **_: saved.get(path.name, []))
    assert anchor_command("repairs")[1] == "0 repairs\n1 repair in its setup; to review: anchor repairs login.toml\n"


def test_a_plan_that_took_no_step_claims_none_and_prints_no_control_character(monkeypatch, capsys):
    result = Result(status="failed", error="it has \x1b[2JSave")
    failed = Plan(automation=Automation(steps=()), result=result, model_calls=0, unused_words=())
    monkeypatch.setattr("anchor.authoring.planner.run.plan", lambda *_, **__: failed)
    assert main(["plan", "Pay", "--url=http://127.0.0.1", "--out=pay.toml"]) == 1
    assert capsys.readouterr().err == "failed: it has ?[2JSave\nNo file was written.\n"


@pytest.mark.parametrize(("argument", "cause"), [("--timeout=0", "more than 0"), ("--outputs=out.xlsx", ".csv")])
def test_a_bad_option_is_bad_input_in_json_too(anchor_command, argument, cause):
    status, out, _ = anchor_command("run", BASE, "--json", argument)
    assert (status, json.loads(out)["status"]) == (2, "bad_input") and cause in json.loads(out)["error"]


@pytest.mark.parametrize("stray", ["--param=base=clerk:hunter2@127.0.0.1", "http://clerk:hunter2@127.0.0.1"])
def test_bad_input_does_not_repeat_the_password_of_an_address(anchor_command, stray):
    status, out, err = anchor_command("run", stray, "--param=name=Ada", "--param=zip=1", "--json")
    assert (status, "hunter2" in out + err, "clerk:***@" in err) == (2, False, True)
