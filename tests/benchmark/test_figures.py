from xml.etree import ElementTree

import pytest

from anchor.core.errors import AnchorError
from benchmark.figures import BLOCKS, CHART, main, rewrite, stale_files
from benchmark.model_sample import SAMPLE
from tests.site.rows import every_suite, row, save


def block(name):
    return f"<!-- figures:{name} -->old<!-- /figures -->"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "README.md").write_text(f"Before\n{block('headline')}\nAfter\n")
    (tmp_path / "docs/results.md").write_text("\n".join(map(block, BLOCKS)))
    return tmp_path


def record(root, rows):
    return save(root / "benchmark/results/all.jsonl", rows)


def test_the_documents_agree_with_the_committed_rows():
    assert stale_files() == [], "run: python -m benchmark.figures"


def test_check_fails_until_the_figures_are_rewritten_and_again_when_a_row_changes(root):
    rows = [*every_suite(), row(suite="apps", executor="anchor-plan", original=True)]
    record(root, rows)
    assert main(["--check", "--root", str(root)]) == 1
    assert not (root / CHART).exists()
    assert main(["--root", str(root)]) == 0
    assert main(["--check", "--root", str(root)]) == 0
    assert "No rows" not in (root / "docs/results.md").read_text()
    record(root, rows[::-1])
    assert stale_files(root) == []
    record(root, [*rows, row(success=False)])
    assert len(stale_files(root)) == 3


def test_the_headline_leaves_out_originals_level_6_and_samples_and_keeps_the_text_around_it(root):
    false = row(task="b", success=False, claimed_success=True)
    record(root, [row(), false, row(level="L0"), row(level="L6"), row(model="m"), row(executor="no-guard")])
    rewrite(root)
    readme = (root / "README.md").read_text()
    assert [line for line in readme.splitlines() if line.startswith("| ")] == [
        "| Executor | resilience | False successes |",
        "| anchor | 50% (9–91%), 1/2 | 1 in 2 |",
    ]
    assert readme.startswith("Before\n<!-- figures:headline -->\n")
    assert readme.endswith("<!-- /figures -->\nAfter\n")


def test_rows_with_a_model_stand_apart_beside_the_same_rows_without_one(root):
    task, level = SAMPLE[0]
    sampled = {"task": task, "level": level}
    with_model = [row(model="m", **sampled), row(model="m", executor="llm", success=False, **sampled)]
    reworded = [row(level="L2", model=model, success=bool(model)) for model in ("m", None)]
    record(root, [row(success=False, **sampled), row(task="b"), *with_model, *reworded])
    rewrite(root)
    lines = [line.split(" | ")[:3] for line in (root / "docs/results.md").read_text().splitlines() if ", m |" in line]
    assert lines == [["| anchor, m", "1/1", "0/1"], ["| llm, m", "0/1", "–"], ["| anchor, m", "1/1", "0/1"]]


def test_planning_counts_only_the_releases_that_tasks_were_written_for(root):
    planned = {"executor": "anchor-plan", "original": True}
    rounds = {"suite": "first-contact", "category": "round 4: wiki"}
    later = row(suite="apps", executor="anchor-plan", task="b", success=False)
    record(root, [row(suite="apps", **planned), later, row(success=False, **planned, **rounds)])
    rewrite(root)
    assert "| anchor-plan | 1/2 (50%) | 1/1 (100%) | 0/1 (0%) |" in (root / "docs/results.md").read_text()


def test_other_seeds_have_a_table_of_their_own(root):
    (root / "docs/results.md").write_text(block("seeds"))
    record(root, [row()])
    save(root / "benchmark/results/seeds/7.jsonl", [row(seed=7), row(seed=7, task="b", success=False)])
    rewrite(root)
    assert "| anchor | 1/2 (50%) |" in (root / "docs/results.md").read_text()
    assert "1/1" in (root / "README.md").read_text()


def test_each_application_has_its_own_rate(root):
    pages = [("one", True, False), ("one", False, False), ("two", True, False), ("two", True, True)]
    record(root, [row(suite="apps", category=family, success=ok, original=first) for family, ok, first in pages])
    rewrite(root)
    assert "| anchor | 1/2 (50%) | 1/1 (100%) |" in (root / "docs/results.md").read_text()


def test_names_stay_text_in_tables_and_in_the_chart(root):
    name = "a|b <!-- /figures --> & c"
    record(root, [row(executor=name)])
    rewrite(root)
    assert stale_files(root) == []
    assert r"a\|b" in (root / "README.md").read_text()
    assert name in ElementTree.parse(root / CHART).getroot().itertext()


@pytest.mark.parametrize(
    ("text", "cause"),
    [(block("headlines"), "no block is called"), (f"<!-- figures:apps -->\nMine\n{block('traps')}", "not closed")],
)
def test_a_bad_marker_is_named_and_nothing_is_written(root, text, cause):
    record(root, [row()])
    (root / "docs/results.md").write_text(f"Title\n{text}")
    with pytest.raises(AnchorError, match=f"results.md, line 2: .*{cause}"):
        rewrite(root)
    assert "old" in (root / "README.md").read_text()


def test_missing_or_unfinished_results_are_refused(root):
    with pytest.raises(AnchorError, match="no rows"):
        stale_files(root)
    record(root, []).write_text('{"suite": ')
    with pytest.raises(AnchorError, match="line 1: cut short"):
        stale_files(root)
