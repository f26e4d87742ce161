import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import anchor
from benchmark.figures import SPEED, rewrite
from benchmark.speed import reading
from benchmark.speed.courier import SCRIPTS, Courier, WrittenScript, book_pickup, dispatch
from benchmark.speed.figure import Figure, read_measurement
from benchmark.speed.roster import Roster
from benchmark.speed.script import PlainScript
from benchmark.speed.timing import Bench, WrongRun
from tests.site.rows import row, save

SAMPLE = Path(__file__).parents[1] / "samples/speed-1.json"


def test_a_figure_is_the_ratio_of_the_tasks_medians():
    figure = Figure(title="t", samples={"a": [1, 2, 90], "b": [4]}, reference={"a": [1], "b": [3]}, limit=1.3)
    assert (figure.ratio, figure.is_met) == (1.5, False)
    assert Figure(title="t", samples={"a": [1, 2, 90]}, limit=3).is_met


def test_contenders_take_turns_at_going_first(tmp_path):
    ticks = iter(range(6))
    samples = Bench(None, tmp_path, repeat=3).rounds({"a": lambda: next(ticks), "b": lambda: next(ticks)})
    assert samples == {"a": [0, 3, 4], "b": [1, 2, 5]}


def test_a_run_that_only_claims_its_task_has_no_speed(browser, tmp_path):
    class Idle:
        name = "idle"

        def execute(self, brief, page):
            return anchor.Claim(done=True)

    bench = Bench(browser, tmp_path, repeat=1)
    with closing(Roster()) as roster:
        saved = bench.learn(PlainScript(), roster.prepare(30))
        assert (saved / "locators.json").read_text().count('"locator": "internal:') == 4
        assert bench.seconds(PlainScript(), roster.prepare(30), saved) > 0
        with pytest.raises(WrongRun, match="idle failed: the server got the wanted write"):
            bench.seconds(Idle(), roster.prepare(30), saved)


def test_the_script_for_the_debounced_page_dispatches_only_the_filtered_parcels(page):
    with closing(Courier()) as courier:
        assert anchor.judge(courier.prepare_dispatch(), WrittenScript(dispatch), page).success


def test_the_second_page_takes_its_scripts_from_the_cache_unless_a_route_turns_it_off(browser):
    def scripts_served(*, routed):
        with browser.new_context() as context, closing(Courier()) as courier:
            if routed:
                context.route("**/*", lambda route: route.fallback())
            assert anchor.judge(courier.prepare_pickup(), WrittenScript(book_pickup), context.new_page()).success
            return len(courier.scripts_served)

    assert (scripts_served(routed=False), scripts_served(routed=True)) == (SCRIPTS, 2 * SCRIPTS)


def test_the_documents_speed_block_comes_from_the_stored_file(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/results.md").write_text("")
    (tmp_path / "README.md").write_text("<!-- figures:speed --><!-- /figures -->")
    save(tmp_path / "benchmark/results/all.jsonl", [row()])
    shutil.copy(SAMPLE, tmp_path / SPEED)
    rewrite(tmp_path)
    line = "| A run with one renamed target | 4.619 s | unchanged: 1.577 s | 2.93x | 2x | no |"
    assert line in (tmp_path / "README.md").read_text()
    (tmp_path / SPEED).write_text("[]")
    with pytest.raises(anchor.AnchorError, match=r"speed\.json: not a result"):
        rewrite(tmp_path)


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_the_command_measures_and_writes_its_samples(tmp_path):
    out = tmp_path / "speed.json"
    only = ["crowded", "debounced", "cached", "repair", "scale", "stopping", "import"]
    subprocess.run([sys.executable, "-m", "benchmark.speed", "--only", *only, "--repeat=1", "--out", out], check=True)
    assert len(read_measurement(out).figures) == 10
    assert json.loads(out.read_text())["failures"] == []


@pytest.mark.slow
def test_the_memory_of_a_reading_is_in_proportion_to_its_rows(browser):
    few, many = (reading.measure(browser, "table", rows, repeats=1) for rows in (2_500, 10_000))
    assert few["python_peak_mb"] < many["python_peak_mb"] < 5 * few["python_peak_mb"]
    assert many["cpu_seconds"] < 6 * few["cpu_seconds"]
