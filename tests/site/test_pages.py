import pytest
from playwright.sync_api import expect

from anchor_site import build, failures, report
from anchor_site.failures import link_id
from benchmark.cache import npm_package
from tests.site.rows import every_suite, row, save

LAST = row(suite="recovery", executor="zeta", task="último", success=False, error="Não há botão")
# Preloading would have axe fetch the style sheets, which a page opened from disk may not do.
AXE_OPTIONS = {"preload": False, "resultTypes": ["violations"]}
MARKUP = '</script></samp>"><img src=x onerror="document.title=1"> {{ 7*7 }} &amp;'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A report with short pages, so that it has every kind of page and is still quick to check."""
    folder = tmp_path_factory.mktemp("report")
    runs = save(folder / "runs.jsonl", [*every_suite(2), LAST])
    old = save(folder / "old.jsonl", [row(suite=LAST.suite, executor=LAST.executor, task=LAST.task)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(failures, "FAILURES_ON_A_PAGE", 6)
        patch.setattr(report, "_CHARTS_ON_A_PAGE", 2)
        report.write_report([runs], folder / "out", old)
    return (folder / "out").as_uri()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_kind_of_page_passes_axe_fits_the_screen_and_asks_for_nothing_outside(page, site, scheme, width):
    axe = (npm_package("axe-core", "4.10.3") / "axe.min.js").read_text()
    trouble = []
    page.on("request", lambda request: request.url.startswith(site) or trouble.append(request.url))
    page.on("requestfailed", lambda request: trouble.append(request.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    for name in ("index", "failures-2", "charts-1", "changes-1", "method"):
        page.goto(f"{site}/{name}.html")
        # The tables behind the first page's charts are the same as those on the charts page, and slow to check.
        closed = ".failure details" if name == "index" else "details"
        page.locator(closed).evaluate_all("all => all.forEach(details => details.open = true)")
        page.evaluate(axe)
        violations = page.evaluate("async options => (await axe.run(options)).violations", AXE_OPTIONS)
        assert [(name, found["id"], found["nodes"][0]["html"]) for found in violations] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
    assert trouble == []


def test_without_javascript_the_answer_is_on_the_first_screen_and_failures_can_be_paged(new_context, site):
    page = new_context(java_script_enabled=False, viewport={"width": 1280, "height": 800}).new_page()
    page.goto(f"{site}/index.html")
    box = page.locator(".scores").first.bounding_box()
    assert box["y"] + box["height"] < 800
    assert page.locator("#filter").is_hidden()
    assert page.locator(".kind").first.inner_text() == "False success"
    page.locator("#failures").get_by_role("link", name="Next").first.press("Enter")
    page.wait_for_url("**/failures-2.html*")
    assert page.locator(".failure").count() == 6


def test_the_filter_finds_a_failure_on_another_page_by_keyboard(page, site):
    page.goto(f"{site}/index.html")
    page.get_by_label("Text", exact=True).fill("BOTAO nao")
    page.locator("#elsewhere a").wait_for()
    expect(page.get_by_role("status")).to_have_text("0 of 6 on this page match, and 1 on other pages.")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_url("**/failures-*")
    expect(page.locator(".failure:visible samp")).to_have_text([LAST.error])


def test_the_filters_combine_and_clear(page, tmp_path):
    kinds = [("a", "x", "L1"), ("a", "x", "L2"), ("a", "y", "L1"), ("b", "x", "L1")]
    rows = [row(suite=suite, executor=executor, level=level, success=False) for suite, executor, level in kinds]
    page.goto(build([save(tmp_path / "runs.jsonl", rows)], tmp_path).as_uri())
    for name, value, left in (("suite", "a", 3), ("executor", "x", 2), ("level", "L1", 1), ("suite", "", 2)):
        page.select_option(f"#filter-{name}", value)
        expect(page.locator(".failure:visible")).to_have_count(left)


def test_a_permanent_link_finds_its_failure_on_any_page(page, site):
    page.goto(f"{site}/index.html#{link_id(LAST)}", wait_until="commit")
    page.wait_for_url("**/failures-*")
    expect(page.locator(".failure:target")).to_contain_text(LAST.error)


def test_a_failure_shows_all_that_its_row_holds_and_how_the_others_did(page, tmp_path):
    (tmp_path / "the end.png").write_bytes(page.screenshot())
    steps = [{"action": "click", "target": "Pay", "recoveries": ["closed a banner"], "repair": "now Buy", "own": 7}]
    told = {"request": "Pay the bill", "error": "one\n  two", "rerun": "python -m again"}
    failed = row(success=False, failed_checks=["it is paid"], steps=steps, screenshot="the end.png", **told)
    index = build([save(tmp_path / "runs.jsonl", [failed, row(executor="script")])], tmp_path)
    page.goto(f"{index.as_uri()}#{link_id(failed)}")
    text = page.locator(".failure").inner_text()
    for part in (*told.values(), "it is paid", "closed a banner", "now Buy", "own 7", "script: passed"):
        assert part in text
    expect(page.locator(".failure img")).to_have_js_property("naturalWidth", page.viewport_size["width"])


def test_text_from_rows_stays_text(page, tmp_path):
    names = ("executor", "model", "task", "level", "language", "category", "request", "error", "rerun", "machine")
    fields = dict.fromkeys(names, MARKUP) | {"steps": [{MARKUP: MARKUP, "action": MARKUP}], "attacks": ["\ud83d"]}
    rows = [row(suite=suite, success=False, screenshot=MARKUP, **fields) for suite in (MARKUP, "apps", "traps")]
    index = build([save(tmp_path / "runs.jsonl", rows)], tmp_path)
    for path in (tmp_path / "method.html", index):
        page.goto(path.as_uri())
        assert page.locator("img").count() == 0
    assert page.locator(".failure samp").first.inner_text() == MARKUP
    page.select_option("#filter-suite", MARKUP)
    expect(page.locator(".failure:visible")).to_have_count(1)
