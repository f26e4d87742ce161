import pickle
from pathlib import Path

import pytest

import anchor
from benchmark.serving import serve_folder
from tests.batch.desk import open_desk


@pytest.fixture
def desk():
    with open_desk() as desk:
        yield desk


@pytest.fixture
def lock(tmp_path):
    return tmp_path / "steps.lock.json"


@pytest.fixture
def counter(page):
    server = serve_folder(Path(__file__).parent)
    page.goto(f"{server.url}/counter.html")
    yield page
    server.close()


def add(steps, desk, name, **options):
    steps.goto(f"{desk.url}/members")
    steps.fill("Name", name)
    steps.click("Save", **options)


@pytest.fixture
def renamed(page, desk, lock):
    """The desk after Save, which the lock has learned, has become Store."""
    with anchor.Steps(page, lock=lock) as steps:
        add(steps, desk, "Ada", expect="Ada was added")
    desk.save_label = "Store"
    return desk


def test_every_action_works_and_texts_are_literal(counter, tmp_path):
    photo = tmp_path / "{me}.png"
    photo.write_bytes(b"picture")
    with anchor.Steps(counter) as steps:
        steps.fill("Query", '{name} {{"a": 1}}')
        steps.press("Enter", expect='Searched {name} {{"a": 1}}')
        steps.select("Size", "Large")
        steps.check("Gift")
        steps.uncheck("Newsletter")
        steps.upload("Photo", photo)
        steps.hover("Help", expect="Hovered")
        steps.double_click("Zoom", expect="Zoomed")
        steps.click("Ask", dialog="accept", expect=anchor.Expect(text="Answer true"))
        steps.click("Greet", within="Bo {Lind}")
        steps.expect("Greeted Bo {Lind}", url="counter.html")
        assert steps.download("Receipt", tmp_path).read_text() == "paid"
        assert steps.extract("Query") == '{name} {{"a": 1}}'
        assert [row["Member"] for row in steps.extract("Members", read="table")] == ["Ada Quinn", "Bo {Lind}"]
    state = counter.evaluate("[size.value, gift.checked, news.checked, photo.files[0].name]")
    assert state == ["Large", True, False, "{me}.png"]


def test_a_repair_holds_for_other_values_and_is_saved(page, renamed, lock):
    for name, repairs in (("Bo Lind", 1), ("Cy Moss", 0)):
        with anchor.Steps(page, lock=lock) as steps:
            add(steps, renamed, name, expect=f"{name} was added")
        assert (steps.result.status, len(steps.result.repairs)) == ("done", repairs)
    assert renamed.names() == ["Ada", "Bo Lind", "Cy Moss"]


def test_a_repaired_click_that_sends_another_write_is_stopped_and_teaches_nothing(page, renamed, lock):
    renamed.save_path = "/members/purge"
    before = lock.read_text()
    with (
        anchor.Steps(page, lock=lock) as steps,
        pytest.raises(anchor.StepError, match="step 3: write_blocked") as error,
    ):
        add(steps, renamed, "Bo")
    assert [write.state for write in pickle.loads(pickle.dumps(error.value)).result.writes] == ["withheld"]
    assert (renamed.names(), lock.read_text(), steps.result.status) == (["Ada"], before, "failed")


def test_the_callers_own_writes_are_neither_held_nor_judged_even_in_doubt(page, renamed, lock):
    renamed.refused = {"Cy"}
    with anchor.Steps(page, lock=lock) as steps:
        add(steps, renamed, "Bo")
        page.evaluate("document.forms[0].onsubmit = () => (setTimeout(() => document.forms[0].submit(), 600), false)")
        page.get_by_label("Name").fill("Cy")
        page.get_by_role("button").click()
        steps.expect("That name is not allowed")
    assert renamed.names() == ["Ada", "Bo", "Cy"]
    assert [write.state for write in steps.result.writes] == ["accepted"]


def test_the_guard_is_back_for_the_next_step(page, desk, lock):
    def add_two(steps):
        add(steps, desk, "Ada")
        page.get_by_label("Name").fill("Bo")
        page.evaluate("path => document.forms[0].action = path", second_path)
        steps.click("Save")

    second_path = "/members"
    with anchor.Steps(page, lock=lock) as steps:
        add_two(steps)
    second_path = "/members/purge"
    with pytest.raises(anchor.StepError, match="write_blocked"), anchor.Steps(page, lock=lock, guard="always") as steps:
        add_two(steps)
    assert desk.names() == ["Ada", "Bo", "Ada"]


def test_the_callers_dialogs_are_theirs_and_nothing_is_left_on_the_page(counter):
    def ours():
        owners = (counter._impl_obj, counter.context._impl_obj)
        return [
            (len(each._routes), {name: len(each.listeners(name)) for name in each.event_names()}) for each in owners
        ]

    def in_the_page():
        expression = "Object.entries(getEventListeners(window)).map(([name, all]) => [name, all.length]).sort()"
        request = {"expression": expression, "includeCommandLineAPI": True, "returnByValue": True}
        return devtools.send("Runtime.evaluate", request)["result"]["value"], counter.evaluate("Object.keys(window)")

    devtools = counter.context.new_cdp_session(counter)
    counter.click("#query")  # Playwright adds listeners of its own.
    before = ours(), in_the_page()
    with anchor.Steps(counter, guard="always") as steps:
        steps.check("Gift")
        counter.once("dialog", lambda dialog: dialog.accept())
        counter.click("#ask")
        steps.expect("Answer true")
    assert (ours(), in_the_page()) == before
    with pytest.raises(anchor.AnchorError, match="closed"):
        steps.click("Ask")


def test_a_value_may_be_changed_by_the_caller_but_not_by_the_page(page, desk):
    with anchor.Steps(page) as steps:
        steps.goto(f"{desk.url}/members")
        steps.fill("Name", "Ada")
        page.get_by_label("Name").fill("Bo")
        steps.click("Save")
        steps.fill("Name", "Cy Moss")
        page.evaluate("document.querySelector('[name=name]').value = 'Cy'")
        with pytest.raises(anchor.StepError, match='now holds "Cy"'):
            steps.click("Save")
    assert desk.names() == ["Bo"]


def test_a_last_field_that_saves_by_itself_is_judged_when_the_block_ends(counter, lock):
    counter.route("**/motto", lambda route: route.fulfill(status=500))
    with pytest.raises(anchor.StepError, match="write_failed"), anchor.Steps(counter, lock=lock) as steps:
        steps.fill("Motto", "Onward")
    assert not lock.exists()


def test_parameters_and_secrets_stay_out_of_the_lock_and_the_error(counter, lock):
    def greet(member):
        with anchor.Steps(counter, lock=lock) as steps:
            steps.fill("Token", "s3cr{e}t-token", secret=True)
            steps.click("Greet", within=anchor.Param("member", member), expect=f"Greeted {member}")
        return lock.read_text()

    learned = greet("Ada Quinn")
    assert "{member}" in learned
    assert "Ada" not in learned and "s3cr" not in learned
    assert greet("Bo {Lind}") == learned
    with anchor.Steps(counter, timeout=0.3) as steps, pytest.raises(anchor.StepError, match=r'holds "\*\*\*"'):
        steps.fill("Token", "s3cr{e}t-token", secret=True, expect={"value": "other"})


def test_a_password_can_be_typed_into_content_that_the_caller_set(page):
    page.set_content("<label>Password <input type=password></label>")
    with anchor.Steps(page) as steps:
        steps.fill("Password", "open sesame")
    assert page.input_value("input") == "open sesame"


def test_an_exception_in_the_block_writes_no_lock(counter, lock):
    with pytest.raises(ZeroDivisionError), anchor.Steps(counter, lock=lock) as steps:
        steps.fill("Query", "tea")
        raise ZeroDivisionError
    assert not lock.exists()


def test_only_a_real_refusal_counts_as_rejected(page, desk):
    rejected = {"outcome": "rejected", "expect": "not allowed"}
    desk.refused = {"Eve"}
    with anchor.Steps(page, timeout=1) as steps:
        add(steps, desk, "Eve", **rejected)
        with pytest.raises(anchor.StepError, match="target_not_found"):
            steps.click("Publish", **rejected)
        with pytest.raises(anchor.StepError, match="should have been rejected"):
            add(steps, desk, "Ada", **rejected)
        crash = {"status": 500, "content_type": "text/html", "body": "That is not allowed"}
        page.route("**/members", lambda route: route.fulfill(**crash) if route.request.post_data else route.fallback())
        with pytest.raises(anchor.StepError, match="was not rejected, but failed"):
            add(steps, desk, "Eve", **rejected)


def test_bad_arguments_are_refused_before_anything_is_done(page):
    with anchor.Steps(page) as steps:
        for message, call in {
            "click needs a target": lambda: steps.click(""),
            "fill needs a value": lambda: steps.fill("Name", None),
            "no option 'inside'": lambda: steps.click("Save", inside="Ada"),
            "did you mean 'no_text'": lambda: steps.expect(notext="Error"),
            "nothing to check": lambda: steps.expect(),
            "outcome needs an expect": lambda: steps.click("Save", outcome="rejected"),
            "is not a name": lambda: anchor.Param("the member", "Ada"),
            "must be a playwright.sync_api.Page": lambda: anchor.Steps(page.context),
        }.items():
            with pytest.raises(anchor.AnchorError, match=message):
                call()
    assert steps.result.steps == ()
