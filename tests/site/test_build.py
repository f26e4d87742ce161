import html
import re
import time
from urllib.parse import unquote, urlsplit

import pytest

from anchor.core.errors import AnchorError
from anchor_site import build
from anchor_site.__main__ import main
from anchor_site.listing import CARDS_ON_A_PAGE
from tests.site.rows import every_suite, row, save


def ids(page):
    return re.findall(r'<article [^>]*id="([^"]+)"', page.read_text())


def failing(count):
    return [row(task=f"t{number}", success=False) for number in range(count)]


def test_the_report_can_share_a_folder_with_its_rows_and_other_files(tmp_path):
    runs = save(tmp_path / "runs.jsonl", failing(1))
    runs.write_text(runs.read_text() + '{"suite": "resi')
    before = runs.read_bytes()
    (tmp_path / "notes.html").write_text("mine")
    assert build([runs], tmp_path) == tmp_path / "index.html"
    assert (runs.read_bytes(), (tmp_path / "notes.html").read_text()) == (before, "mine")
    assert "line 2: the last line is cut short" in (tmp_path / "index.html").read_text()


def test_rows_named_like_a_page_are_not_overwritten(tmp_path):
    runs = save(tmp_path / "index.html", [row()])
    before = runs.read_bytes()
    with pytest.raises(AnchorError, match="would overwrite"):
        build([runs], tmp_path)
    assert runs.read_bytes() == before


def test_files_of_the_same_name_can_each_be_downloaded_and_count_once(tmp_path):
    runs = [save(tmp_path / name / "runs.jsonl", [row(task=name)]) for name in "ab"]
    out = build([*runs, runs[0]], tmp_path / "out").parent
    links = re.findall(r'href="([^"]+)" download', (out / "method.html").read_text())
    assert [(out / link).read_bytes() for link in links] == [path.read_bytes() for path in runs]


def test_an_empty_file_gives_a_report_that_says_so(tmp_path):
    assert "no rows yet" in build([save(tmp_path / "runs.jsonl", [])], tmp_path).read_text()


def test_long_lists_are_split_with_false_successes_first_and_a_rebuild_leaves_no_old_page(tmp_path):
    error = "very long " * 100_000 + "end"
    false = row(task="zz", success=False, claimed_success=True, error=error)
    index = build([save(tmp_path / "runs.jsonl", [*failing(CARDS_ON_A_PAGE + 1), false])], tmp_path)
    assert error in index.read_text()
    assert [len(ids(page)) for page in (index, *sorted(tmp_path.glob("failures-*")))] == [1, CARDS_ON_A_PAGE, 1]
    link = ids(index)
    build([save(tmp_path / "runs.jsonl", [false])], tmp_path)
    assert ids(index) == link
    assert not [*tmp_path.glob("failures-*"), *tmp_path.rglob("cards-[2-9]*")]


def test_a_grid_too_large_for_one_page_goes_on_over_others(tmp_path):
    rows = [row(suite="apps", task=f"task-{number}", level="1.0") for number in range(500)]
    build([save(tmp_path / "runs.jsonl", rows)], tmp_path)
    pages = [tmp_path / "index.html", *tmp_path.glob("charts-*.html")]
    assert len(pages) > 1
    assert len({task for page in pages for task in re.findall(r"task-\d+", page.read_text())}) == 500


def test_every_link_leads_to_something_in_the_folder(tmp_path):
    rows = [*every_suite(), *failing(CARDS_ON_A_PAGE)]
    old = save(tmp_path / "old.jsonl", [row(task="t1")])
    assert main([str(save(tmp_path / "new.jsonl", rows)), "--baseline", str(old), "--out", str(tmp_path / "out")]) == 0
    pages = {page.name: page.read_text() for page in (tmp_path / "out").glob("*.html")}
    runs = (tmp_path / "out/report-files/search-1.js").read_text()
    for name, text in pages.items():
        for link in set(re.findall(r'(?:href|src)="([^"]+)"', text)) - {"data:,"}:
            address = urlsplit(html.unescape(link))
            file = unquote(address.path or name)
            assert (tmp_path / "out" / file).is_file(), link
            known = runs if address.path == "runs.html" else pages.get(file)
            assert not address.fragment or f'"{address.fragment}"' in known, link


def test_only_images_under_the_folder_of_the_rows_are_copied(tmp_path):
    names = ["shot #1.png", "../outside.png", "notes.txt", "gone.png"]
    runs = save(tmp_path / "run" / "runs.jsonl", [row(success=False, screenshot=name) for name in names])
    for name in names[:3]:
        (runs.parent / name).write_text(name)
    index = build([runs], tmp_path / "out")
    images = re.findall(r'<img src="([^"]+)"', index.read_text())
    assert [(index.parent / image).read_text() for image in images] == ["shot #1.png"]
    assert len(set(ids(index))) == 4


PASS, FAIL, FALSE = row(), row(success=False), row(success=False, claimed_success=True)


@pytest.mark.parametrize(
    ("old", "new", "status", "said"),
    [
        (PASS, FAIL, 1, "newly fails: resilience login L1 anchor run 1"),
        (FAIL, FALSE, 1, "now a false success"),
        (FAIL, PASS, 0, "newly passes"),
        (FAIL, FAIL, 0, "Worse: 0"),
        (row(task="another"), FAIL, 2, "nothing was compared"),
    ],
)
def test_a_baseline_sets_the_exit_status_only_when_asked(tmp_path, capsys, old, new, status, said):
    arguments = [str(save(tmp_path / "new.jsonl", [new])), "--out", str(tmp_path)]
    arguments += ["--baseline", str(save(tmp_path / "old.jsonl", [old]))]
    assert main(arguments) == 0
    assert main([*arguments, "--fail-on-regression"]) == status
    assert said in "".join(capsys.readouterr())


def test_bad_input_exits_2_and_writes_nothing(tmp_path, capsys):
    runs = save(tmp_path / "runs.jsonl", [row()])
    assert main([str(runs), "--out", str(runs)]) == 2
    runs.write_text(runs.read_text() + "oops\n")
    assert main([str(runs), "--out", str(tmp_path / "out")]) == 2
    assert re.search("cannot write the report.*line 2", capsys.readouterr().err, re.DOTALL)
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_100_000_rows_build_in_30_seconds_of_processor_time_with_no_failure_dropped(tmp_path):
    rows = list(every_suite(1460))
    assert len(rows) >= 100_000
    failures = sum(not one.success for one in rows)
    runs = save(tmp_path / "runs.jsonl", rows)
    del rows
    started = time.process_time()
    build([runs], tmp_path)
    seconds = time.process_time() - started
    pages = list(tmp_path.glob("*.html"))
    largest = max(page.stat().st_size for page in pages)
    print(f"{seconds:.1f} s, {failures} failures, {len(pages)} pages, the largest of {largest} bytes")
    assert len({name for page in pages for name in ids(page)}) == failures
    assert largest < 2_000_000
    assert seconds < 30
