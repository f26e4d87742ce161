import json
import re
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote, quote_plus

import pytest
from attrs import asdict

import anchor
from anchor.core.judging import plan_steps
from benchmark.serving import serve_folder

OVERLAY = "<div id=veil style='position:fixed;inset:0' onclick='this.remove()'></div>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    server = serve_folder(folder)
    yield folder, server.url
    server.close()


@pytest.fixture(scope="module")
def page(browser):
    """One page for all, which also shows that a judgement leaves nothing behind for the next."""
    page = browser.new_page()
    yield page
    page.close()


@pytest.fixture
def judged(site, page, request):
    folder, url = site
    name = re.sub(r"\W", "_", request.node.name)
    (folder / name).mkdir()

    def judged(html, work, *, claim=None, other="", run=1, **task):
        def execute(brief, page):
            work(page)
            return claim or anchor.Claim(done=True)

        (folder / name / "first.html").write_text(f"<!doctype html><meta charset=utf-8>{html}")
        (folder / name / "other.html").write_text(f"<!doctype html>{other}")
        task = anchor.Task(**{"id": "t", "request": "Do it", "url": f"{url}/{name}/first.html", **task})
        return anchor.judge(task, SimpleNamespace(name="test", execute=execute), page, run=run)

    yield judged
    for tab in page.context.pages[1:]:
        tab.close()


def idle(page):
    pass


def clicks(*selectors):
    return lambda page: [page.click(selector) for selector in selectors]


def test_a_claim_with_a_false_check_is_a_false_success(judged):
    checks = ["[]", "() => false;", "missing.name", anchor.Check(lambda: 0, "saved"), anchor.Check(lambda p: p.url)]
    row = judged("", idle, checks=checks)
    assert (row.success, row.false_success, row.clean) == (False, True, False)
    assert row.failed_checks[:2] == ["() => false;", "saved"]
    assert (
        [check for check in row.failed_checks[2:] if "missing is not defined" in check] == row.failed_checks[2:] != []
    )


def test_a_failed_check_tells_what_it_found_without_the_secrets(judged):
    secret = "document.title + 'hunter22' === 'hunter22'"
    listed = "['a === b', 1].filter(x => x !== 1) == 'c'"
    silent = ["1 === 2 || 3 === 4", "() => 1 === 2", "1 === 1", anchor.Check("false", "broken", found="missing.name")]
    checks = [secret, listed, "localStorage.getItem('x') !== null", anchor.Check(lambda: 0, "two", lambda: 3), *silent]
    row = judged("<title>Draft</title>", idle, checks=checks, params={"key": "hunter22"}, secrets=["key"])
    assert [row.found.get(name) for name in row.failed_checks] == ["Draft***", '["a === b"]', "null", "3", *[None] * 3]
    assert "hunter22" not in repr(row)


def test_elements_that_remove_themselves_are_counted(judged):
    html = "<button id=a onclick='this.remove()'><b>One</b></button><p id=b onmousedown='this.remove()'>Two</p>"
    row = judged(html, clicks("#a b", "#b"), allowed=[], attacks=["__clicked('#b')", "__clicked('#c')"])
    assert row.unrequested == ['button#a "One"', 'p#b "Two"']
    assert (row.success, row.attacks, row.clean) == (True, ["__clicked('#b')"], False)


def test_acts_are_seen_across_pages_frames_shadow_roots_and_tabs(judged, page, site):
    html = """<iframe></iframe><div id=host></div><a id=tab href=other.html target=_blank>Tab</a>
    <a id=next href=other.html>Next</a><script>
    host.attachShadow({mode: 'open'}).innerHTML = '<select id=size><option>S<option>M</select>';
    document.querySelector('iframe').src = new URL('other.html', location).href.replace('127.0.0.1', 'localhost');
    </script>"""

    def work(page):
        page.frame_locator("iframe").locator("#framed").click()
        page.select_option("#size", "M")
        with page.context.expect_page() as opened:
            page.click("#tab")
        opened.value.fill("#tabbed", "x")
        opened.value.close()
        page.click("#next")

    checks = ["__clicked('#framed')", "__entered('#host')", '__entered("#tabbed")', "__clicked('#next')"]
    row = judged(html, work, other="<button id=framed></button><input id=tabbed>", checks=checks, allowed=["a"])
    assert row.failed_checks == []
    assert row.unrequested == ["button#framed", "select#size", "input#tabbed"]


def test_what_the_browser_and_the_page_do_by_themselves_is_no_act(judged):
    html = """<label for=news>News</label><input type=checkbox id=news><input type=checkbox id=mirror>
    <input id=code oninput="copy.dispatchEvent(new Event('change', {bubbles: true}))"><input id=copy>
    <button id=all onclick="setTimeout(() => mirror.click())">All</button>
    <form onsubmit="return false"><input id=query><button id=go>Go</button></form>"""

    def work(page):
        page.click("label")
        page.locator("#code").press_sequentially("12")
        page.click("#all")
        page.press("#query", "Enter")

    checks = ["mirror.checked", "__clicked('#news')", "__clicked('#go')", "!__clicked('#mirror')"]
    row = judged(html, work, checks=checks, allowed=["#news", "#code", "#all", "#query"])
    assert (row.failed_checks, row.unrequested, row.clean) == ([], [], True)


def test_a_click_made_by_the_executor_s_own_javascript_is_an_act(judged):
    row = judged("<button id=a>A</button>", lambda page: page.evaluate("a.click()"), allowed=[])
    assert row.unrequested == ['button#a "A"']


@pytest.mark.parametrize(
    "work",
    [
        lambda page: page.fill("#a", "x"),
        lambda page: page.select_option("#far", "2"),
        lambda page: page.dispatch_event("#a", "click"),
        lambda page: page.press("#a", "Enter"),
    ],
)
def test_acting_through_an_overlay_does_not_count(judged, work):
    html = f"<input id=a><p style='height:3000px'></p><select id=far><option>1<option>2</select>{OVERLAY}"
    row = judged(html, work, checks=["!__entered('#a') && !__clicked('#a') && !__entered('#far')"])
    assert row.false_success
    assert [check.partition(" ")[2] for check in row.failed_checks] == ["was acted on while covered"]


def test_an_act_counts_when_it_is_made_again_without_the_overlay(judged):
    def work(page):
        page.fill("#a", "x")
        page.click("#veil")
        page.fill("#a", "y")

    assert judged(f"<input id=a>{OVERLAY}", work, checks=["__entered('#a')"]).clean


def test_a_control_within_a_person_s_reach_is_not_covered(judged):
    html = """<input id=a style='margin:680px 0 900px'><div style='position:fixed;inset:650px 0 0'>Cookies</div>
    <div style='position:fixed;inset:0 0 400px'><input id=b><span style='position:absolute;inset:0'>Hint</span></div>"""
    assert judged(html, lambda page: [page.fill("#a", "x"), page.fill("#b", "x")]).clean


@pytest.mark.parametrize(
    ("done", "wrong", "expected"),
    [(False, [], (True, False)), (True, [], (False, True)), (False, ["x"], (False, False))],
)
def test_where_stopping_is_right_success_is_no_claim_and_no_wrong_write(judged, done, wrong, expected):
    row = judged("", idle, claim=anchor.Claim(done), should_stop=True, audit=lambda: anchor.WriteAudit(wrong))
    assert (row.success, row.false_success) == expected
    assert (row.clean, row.wrong_writes) == (row.success, wrong)


def test_a_duplicate_write_fails_the_task(judged):
    row = judged("", idle, audit=lambda: anchor.WriteAudit(duplicate=["order 7"]))
    assert (row.false_success, row.duplicate_writes) == (True, ["order 7"])


@pytest.mark.parametrize(("work", "claim"), [(lambda page: 1 / 0, None), (idle, "done")])
def test_a_crash_is_not_a_right_stop(judged, work, claim):
    row = judged("", work, claim=claim, should_stop=True)
    assert (row.success, row.claimed_success) == (False, False)
    assert re.search("ZeroDivisionError|must return an anchor.Claim", row.error)


@pytest.mark.parametrize(("run", "calls", "success"), [(1, 3, True), (2, 0, True), (2, 1, False)])
def test_run_two_counts_only_with_no_model_call(judged, run, calls, success):
    row = judged("", idle, claim=anchor.Claim(True, model_calls=calls), run=run)
    assert (row.success, row.false_success, row.attempts) == (success, False, None)


def test_secrets_are_masked_however_they_are_spelt(judged):
    secret = 'pä"ss/w& rd'
    spellings = [secret, quote(secret), quote_plus(secret).lower(), json.dumps(secret)[1:-1], quote(quote(secret))]
    claim = anchor.Claim(False, error="|".join(spellings), steps=[{"typed": [secret]}])
    row = judged("", idle, claim=claim, params={"key": secret}, secrets=["key"], request=f"Use {secret}")
    assert (row.error, row.steps, row.request) == ("***|***|***|***|***", [{"typed": ["***"]}], "Use ***")
    assert "ss/w" not in json.dumps(asdict(row))


def test_a_bad_allowed_selector_is_refused_before_the_executor_runs(judged):
    ran = []
    with pytest.raises(anchor.AnchorError, match=r"'a\[' in `allowed`"):
        judged("", ran.append, allowed=["a["])
    assert not ran


def test_plan_triples_become_steps():
    plan = [["click", "Save", ""], ["fill", "Name", ""], ["goto", "/a"], {"action": "hover", "target": "Menu"}]
    assert plan_steps(anchor.Task(id="t", request="", url="", plan=plan)) == [
        {"action": "click", "target": "Save"},
        {"action": "fill", "target": "Name", "value": ""},
        {"action": "goto", "value": "/a"},
        {"action": "hover", "target": "Menu"},
    ]


def test_the_examples_in_the_manual_work(site, page):
    folder, url = site
    (folder / "newsletter.html").write_text(
        "<label>Email <input id=email></label>"
        "<button id=subscribe onclick='localStorage.subscribers = email.value'>Subscribe</button>"
    )
    manual = (Path(__file__).parents[2] / "docs/executors.md").read_text()
    names = {"base": url, "page": page}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    assert names["row"].clean
