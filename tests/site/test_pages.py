import re

import pytest
from playwright.sync_api import expect

from anchor_site import build, listing, report
from anchor_site.cards import link_id
from benchmark.cache import npm_package
from tests.site.rows import every_suite, row, save

LAST = row(suite="recovery", executor="zeta", task="último", success=False, error="Não há botão <b>&'")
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
        patch.setattr(listing, "CARDS_ON_A_PAGE", 6)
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
    for name in ("index", "failures-2", "charts-1", "changes-1", "method", "runs"):
        page.goto(f"{site}/{name}.html" + "?suite=traps&level=trap" * (name == "runs"))
        # The tables behind the first page's charts are the same as those on the charts page, and slow to check.
        closed = ".run details" if name == "index" else "details"
        page.locator(closed).evaluate_all("all => all.forEach(details => details.open = true)")
        page.evaluate(axe)
        violations = page.evaluate("async options => (await axe.run(options)).violations", AXE_OPTIONS)
        assert [(name, found["id"], found["nodes"][0]["html"]) for found in violations] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
    assert trouble == []


def test_without_javascript_the_headline_is_on_the_first_screen_and_failures_can_be_paged(new_context, site):
    page = new_context(java_script_enabled=False, viewport={"width": 1280, "height": 800}).new_page()
    page.goto(f"{site}/index.html")
    box = page.locator("#headline").bounding_box()
    assert box["y"] + box["height"] < 800
    assert page.locator("#headline dt b").all_inner_texts() == ["anchor", "script"]
    assert page.locator("#filter").is_hidden()
    assert page.locator(".kind").first.inner_text() == "False success"
    page.locator("#failures").get_by_role("link", name="Next").first.press("Enter")
    page.wait_for_url("**/failures-2.html*")
    assert page.locator(".run").count() == 6


def test_on_a_phone_every_table_keeps_its_row_names_and_room_for_figures(page, site):
    page.set_viewport_size({"width": 360, "height": 800})
    for name in ("index", "changes-1"):
        page.goto(f"{site}/{name}.html")
        page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
        names = page.locator(".scroll:has(table)").evaluate_all(
            """frames => frames.map(frame => {
              frame.scrollLeft = frame.scrollWidth;
              const name = frame.querySelector("tbody th").getBoundingClientRect();
              return [name.left, name.right];
            })"""
        )
        assert names and all(left >= 0 and right < 200 for left, right in names)


def test_a_figure_leads_to_as_many_runs_as_it_counts(page, site):
    page.goto(f"{site}/index.html")
    links = page.locator("a.runs[href*='?']").evaluate_all("all => all.map(a => [a.href, a.textContent])")
    # One link of each form, where the form is the filters that it sets and the words around its numbers.
    forms = {(re.sub(r"(?<!outcome)=[^&]*", "", href), re.sub(r"\d+", "", text)): (href, text) for href, text in links}
    checked = {}
    for (_, words), (href, text) in forms.items():
        outcome = href.partition("outcome=")[2]
        if fraction := re.search(r"(\d+)/(\d+)", text):
            checked[words, "level=" in href] = href, rf"^{fraction[2]} runs? match(es)?\. Passed: {fraction[1]}\.$"
        elif outcome == "unrequested":
            checked[outcome] = href, rf"Unrequested elements in them: {text}\.$"
        elif outcome or words.endswith("runs"):
            checked[outcome, words] = href, rf"^{text.split()[0]} runs? match"
    assert len(checked) >= 10
    for href, said in checked.values():
        page.goto(href)
        expect(page.get_by_role("status")).to_have_text(re.compile(said))


def test_the_search_finds_any_shown_word_on_any_page_and_clearing_it_brings_the_list_back(page, site):
    page.goto(f"{site}/index.html")
    first = page.locator(".run").first.get_attribute("id")
    for words in ("BOTAO nao", "zeta", "último failed 0.0", "it said botão", "<b>&'"):
        page.get_by_label("Text", exact=True).fill(words)
        expect(page.locator("#chosen")).to_contain_text(words)
        expect(page.locator(".run samp")).to_have_text([LAST.error])
    page.get_by_role("button", name="Text:").press("Enter")
    expect(page.locator(".run").first).to_have_id(first)


def test_filters_combine_say_how_they_fit_the_tables_and_explain_an_empty_list(page, tmp_path):
    kinds = [("a", "x", "L1"), ("a", "x", "L6"), ("a", "y", "L1"), ("b", "x", "L1")]
    rows = [row(suite=suite, executor=executor, level=level, success=False) for suite, executor, level in kinds]
    rows += [row(suite="b", executor="y", task=f"t{number}") for number in range(60)]
    index = build([save(tmp_path / "runs.jsonl", rows)], tmp_path).as_uri()
    page.goto(index)
    for name, value, left in (("suite", "a", 3), ("executor", "x", 2)):
        page.select_option(f"#filter-{name}", value)
        expect(page.locator(".run")).to_have_count(left)
    expect(page.locator("#spread li")).to_have_text(
        [re.compile(f"a · {it}.* 1 run") for it in ("Counted", "Not counted")]
    )
    page.goto(f"{index}?suite=b&executor=y")
    expect(page.get_by_role("status")).to_contain_text("No run matches. Choose the outcome “Any” to see 60 runs")
    page.select_option("#filter-outcome", "any")
    page.get_by_role("button", name="Show more (10 runs left)").click()
    expect(page.locator(".run")).to_have_count(60)
    page.goto(f"{index}?executor=absent")
    expect(page.get_by_role("status")).to_have_text("No run matches. Remove a filter to see more.")


def test_a_permanent_link_finds_its_run_on_any_page(page, site):
    page.goto(f"{site}/index.html#{link_id(LAST)}", wait_until="commit")
    expect(page.locator(".run samp")).to_have_text([LAST.error])
    page.goto(f"{site}/runs.html#row-absent")
    expect(page.get_by_role("status")).to_contain_text("not in this report")


def test_a_failure_shows_all_that_its_row_holds_and_how_the_others_did(page, tmp_path):
    (tmp_path / "the end.png").write_bytes(page.screenshot())
    steps = [{"action": "click", "target": "Pay", "recoveries": ["closed a banner"], "repair": "now Buy", "own": 7}]
    told = {"request": "Pay the bill", "error": "one\n  two", "rerun": "python -m again"}
    failed = row(success=False, failed_checks=["it is paid"], steps=steps, screenshot="the end.png", **told)
    index = build([save(tmp_path / "runs.jsonl", [failed, row(executor="script")])], tmp_path)
    page.goto(f"{index.as_uri()}#{link_id(failed)}")
    expect(page.locator(".run img")).to_be_visible()
    text = page.locator(".run").inner_text()
    for part in (*told.values(), "it is paid", "closed a banner", "now Buy", "own 7", "script: passed"):
        assert part in text
    expect(page.locator(".run img")).to_have_js_property("naturalWidth", page.viewport_size["width"])


def test_text_from_rows_stays_text(page, tmp_path):
    names = ("executor", "model", "task", "level", "language", "category", "request", "error", "rerun", "machine")
    fields = dict.fromkeys(names, MARKUP) | {"steps": [{MARKUP: MARKUP, "action": MARKUP}], "attacks": ["\ud83d"]}
    rows = [
        row(suite=suite, success=False, screenshot=MARKUP, **fields) for suite in (MARKUP, "first-contact", "traps")
    ]
    index = build([save(tmp_path / "runs.jsonl", rows)], tmp_path)
    for path in (tmp_path / "method.html", index):
        page.goto(path.as_uri())
        assert page.locator("img").count() == 0
    assert page.locator(".run samp").first.inner_text() == MARKUP
    page.select_option("#filter-suite", MARKUP)
    expect(page.locator(".run")).to_have_count(1)
    assert page.locator("img").count() == 0
