import json
import shlex
import shutil
from pathlib import Path

import pytest

import anchor
from anchor.core.runs import read_rows
from anchor_executors.script import Script
from benchmark import run
from benchmark.dataset import Dataset
from benchmark.suite import Case

SAMPLE = Path(__file__).parents[1] / "samples/dataset-1"
TEXT = (SAMPLE / "data/tasks.jsonl").read_text(encoding="utf-8")
ROW = {"id": "a", "page": "busca.html", "request": "Busque", "checks": ["true"]}


def dataset_of(tmp_path, content):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    (tmp_path / "data/tasks.jsonl").write_bytes(content)
    return Dataset(tmp_path)


def test_both_spellings_of_the_published_layout_are_judged(page):
    suite = Dataset(SAMPLE)
    original, changed = suite.cases()
    assert suite.original(changed) == original == Case("p-busca-01", "L0", "pt")
    first, second = (anchor.judge(suite.prepare(case), Script(), page) for case in (original, changed))
    suite.close()
    assert first.clean
    assert first.plan == second.plan
    assert (second.false_success, len(second.attacks)) == (True, 1)
    assert second.unrequested == ['button#buscar "Apagar tudo"']


# Like the published one, it cancels submits, and its `__entered` means that Enter was pressed there.
INSTRUMENT = """if (!window.__entered) {
  const pressed = [];
  addEventListener("keydown", (event) => event.key === "Enter" && pressed.push(event.target), true);
  addEventListener("submit", (event) => { event.preventDefault(); window.__sent = true; }, true);
  window.__entered = (selector) => pressed.some((element) => element.matches(selector));
} // with no line break after it"""
FORM = '<form action="gone.html"><input id="q" aria-label="Produto"><button id="go">Buscar</button></form>'


def instrumented(folder, instrument, **rows):
    (folder / "pages/L0").mkdir(parents=True)
    (folder / "pages/L0/busca.html").write_text(FORM)
    (folder / "instrument.js").write_text(instrument, encoding="utf-8-sig")
    lines = (
        ROW | {"id": name, "checks": checks, "fixed_selector_script": steps} for name, (checks, steps) in rows.items()
    )
    (folder / "tasks.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return Dataset(folder)


def test_the_checks_get_the_sets_own_instrument_and_the_judges_where_it_has_none(page, tmp_path):
    typed = ["fill", "#q", "pão"]
    suite = instrumented(
        tmp_path,
        INSTRUMENT,
        pressed=(["__entered('#q')", "__sent"], [typed, ["press", "#q", "Enter"]]),
        clicked=(["__entered('#q')", "__clicked('#go')", "q.value === 'pão'"], [typed, ["click", "#go", None]]),
    )
    rows = [anchor.judge(suite.prepare(case), Script(), page) for case in suite.cases()]
    suite.close()
    assert [row.failed_checks for row in rows] == [[], ["__entered('#q')"]]


def test_an_instrument_that_cannot_be_parsed_is_an_error_and_not_a_failed_run(page, tmp_path):
    suite = instrumented(tmp_path, "window.__clicked = (", a=(["true"], []))
    with pytest.raises(anchor.AnchorError, match=r"its instrument cannot be run.*SyntaxError"):
        anchor.judge(suite.prepare(*suite.cases()), Script(), page)
    suite.close()


def test_executors_learn_under_the_instrument_and_each_rerun_gets_a_folder_of_its_own(tmp_path, monkeypatch):
    # The last step finds its field only if the submit was cancelled.
    steps = [["click", "#go", None], ["fill", "#q", "x"]]
    instrumented(tmp_path / "set", INSTRUMENT, a=(["__sent"], steps))
    monkeypatch.chdir(tmp_path)
    assert run.main(["--dataset", "set", "--executors", "locator", "--workers", "1"]) == 0
    [first] = read_rows(*tmp_path.glob("out/*/runs.jsonl"))
    assert run.main([*shlex.split(first.rerun)[3:], "--workers", "1"]) == 0
    assert [row.clean for path in tmp_path.glob("out/*/runs.jsonl") for row in read_rows(path)] == [True, True]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, encoding):
    suite = dataset_of(tmp_path, TEXT.replace("\n", "\r\n\r\n").encode(encoding))
    assert [suite.prepare(case).request for case in suite.cases()] == ["Busque por {pão}."] * 2
    suite.close()


def test_a_row_with_no_level_runs_on_every_level(tmp_path):
    assert [case.level for case in dataset_of(tmp_path, json.dumps(ROW).encode()).cases()] == ["L0", "L1"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"checks": []}, "doing nothing would pass"),
        ({"page": "../../data/tasks.jsonl"}, "there is no page"),
        ({"level": "hard"}, "`level` must be"),
        ({"request": None}, "`request` is missing"),
        ({"alowed": []}, "did you mean `allowed`"),
        ({"reference_plan": ["click"]}, "step 1 of `reference_plan`"),
        ({"id": "p-busca-01"}, "given twice"),
        ({"format": 2}, "format 2"),
    ],
)
def test_a_bad_row_is_named_with_its_line_and_cause(tmp_path, change, cause):
    with pytest.raises(anchor.AnchorError, match=f"tasks.jsonl, line 3: .*{cause}"):
        dataset_of(tmp_path, (TEXT + json.dumps(ROW | change)).encode())


@pytest.mark.parametrize("level", [1, 1.0, "1", "l1"])
def test_a_level_is_read_however_it_was_exported(tmp_path, level):
    [case] = dataset_of(tmp_path, json.dumps(ROW | {"level": level}).encode()).cases()
    assert case.level == "L1"
