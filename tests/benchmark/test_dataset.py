import json
import shutil
from pathlib import Path

import pytest

import anchor
from anchor_executors.script import Script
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
