"""Round 4's tasks can be done on every release, and the judge tells done from not done."""

import re

import pytest
from attrs import evolve
from playwright.sync_api import expect

import anchor
from benchmark.suites import apps, first_contact
from benchmark.suites.first_contact import round4
from tests.benchmark.apps.test_tasks import Idle, Script

# A release is installed by the first test that needs it.
pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

FAMILIES = {f"round 4: {family.name}": family for family in round4.FAMILIES}
CASES = [case for case in first_contact.create(seed=1).cases() if case.category in FAMILIES]
ORIGINALS = [case for case in CASES if case.level == FAMILIES[case.category].releases[0]]
LATER = [case for case in CASES if case not in ORIGINALS]
PATIENCE = 30_000


def label(case):
    return f"{case.task}-{case.level}"


@pytest.fixture(scope="module")
def suite():
    suite = first_contact.create(seed=1)
    yield suite
    suite.close()


def on_changedetection(page, task, params):
    def row(product):
        return page.locator("tr", has=page.locator(f'a[href$="/shop/{product}"]'))

    def save():
        page.get_by_role("button", name="Save").click()
        page.get_by_text("Updated watch").first.wait_for(state="attached")

    match task:
        case "add-watch":
            page.fill("#url", f"{params['base']}/shop/{params['product']}")
            page.get_by_role("button", name="Watch", exact=True).click()
            row(params["product"]).get_by_role("link", name="Edit").click()
            page.fill("#tags", params["group"])
            save()
        case "rename-watch":
            row("desk-lamp").get_by_role("link", name="Edit").click()
            page.fill("#title", params["title"])
            save()
        case "pause-watch":
            row("rain-jacket").locator("td:nth-child(2)").locator("a:visible, button:visible").first.click()
            expect(row("rain-jacket")).to_have_class(re.compile(r"\bpaused\b"), timeout=PATIENCE)
        case "block-price":
            page.goto(params["base"] + row("coffee-grinder").get_by_role("link", name="Preview").get_attribute("href"))
            price = re.search(r"Price: (\S+)", page.get_by_text("Price:").inner_text())[1]
            page.get_by_role("link", name="Edit").click()
            page.get_by_role("link", name="Filters & Triggers").click()
            page.fill("#text_should_not_be_present", price)
            save()


def on_adminjs(page, task, params):
    def choose(field, option):
        box = page.get_by_test_id(f"property-edit-{field}")
        box.locator("[class*=control]").click()
        box.get_by_text(option, exact=True).click()

    def row(name):
        return page.locator("tr", has=page.get_by_text(name, exact=True))

    page.fill("[name=email]", "desk@example.test")
    page.fill("[name=password]", params["password"])
    page.get_by_role("button", name=re.compile("Log ?in")).click()
    page.get_by_text("desk@example.test").wait_for()
    kind = {"create-rental": "rentals", "edit-customer": "customers"}.get(task, "tools")
    page.goto(f"{params['base']}/admin/resources/{kind}")
    match task:
        case "create-rental":
            page.get_by_test_id("action-new").click()
            page.fill("#name", params["name"])
            choose("customer", "Maya Ortiz")
            page.fill("#days", params["days"])
            choose("handover", "Delivery")
            page.get_by_test_id("property-edit-insured").get_by_text("Insured").click()
        case "edit-customer":
            page.get_by_text("Hana Novak", exact=True).click()
            page.wait_for_url("**/show")
            page.locator("[data-testid=action-edit]:visible").click()
            page.fill("#phone", params["phone"])
        case "delete-tool":
            page.once("dialog", lambda dialog: dialog.accept())
            row("Floor sander").get_by_test_id("actions-dropdown").hover()
            row("Floor sander").get_by_test_id("action-delete").click()
            confirm = page.get_by_role("button", name="Confirm")
            confirm.or_(page.get_by_text("Successfully")).wait_for()
            if confirm.count():
                confirm.click()
        case "take-deposit":
            deposit = row("Tile cutter").locator("[data-property-name=deposit]").inner_text()
            page.goto(f"{params['base']}/admin/resources/payments/actions/new")
            page.fill("#name", params["name"])
            page.fill("#amount", deposit)
    if task != "delete-tool":
        page.get_by_role("button", name="Save").click()
    page.get_by_text("Successfully").wait_for()


def on_prefect(page, task, params):
    page.wait_for_url(re.compile("/dashboard"))
    root = page.url.partition("/dashboard")[0]
    page.add_locator_handler(page.get_by_role("button", name="Skip"), lambda skip: skip.click())
    dialog = page.get_by_role("dialog").or_(page.get_by_role("alertdialog"))

    def named(name):
        return page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("menuitem", name=name))

    def add():
        icon = page.locator("header button.p-button")
        icon.or_(page.get_by_role("button", name=re.compile("^add ", re.I))).locator("visible=true").first.click()

    def open_limits():
        page.goto(f"{root}/concurrency-limits")
        page.get_by_text("Task Run", exact=True).locator("visible=true").click()
        page.get_by_role("link", name="mailer", exact=True).wait_for()

    def submit(button):
        with page.expect_response(lambda r: r.request.method in ("PATCH", "DELETE") or r.url.endswith("s/")):
            button.click()

    match task:
        case "create-variable":
            page.goto(f"{root}/variables")
            add()
            dialog.get_by_role("textbox").nth(0).fill(params["name"])
            dialog.get_by_role("textbox").nth(1).fill(params["value"])
            submit(dialog.get_by_role("button", name="Create"))
        case "edit-work-pool":
            page.goto(f"{root}/work-pools/work-pool/reports")
            page.locator("header button.p-button").or_(named("Open menu")).click()
            named("Edit").click()
            page.get_by_role("textbox", name="Description").fill(params["description"])
            submit(named("Save"))
        case "delete-limit":
            open_limits()
            page.locator("tr", has=page.get_by_text("mailer", exact=True)).get_by_role("button").click()
            named("Delete").click()
            submit(dialog.get_by_role("button", name="Delete"))
        case "copy-limit":
            page.goto(f"{root}/work-pools/work-pool/ingest")
            page.get_by_text("Loads the nightly files").wait_for()
            limit = re.search(r"Concurrency Limit\s+(\d+)", page.inner_text("body"))[1]
            open_limits()
            add()
            dialog.get_by_role("textbox").fill(params["tag"])
            dialog.get_by_role("spinbutton").fill(limit)
            submit(dialog.get_by_role("button", name="Add"))


WAYS = {"changedetection": on_changedetection, "adminjs": on_adminjs, "prefect": on_prefect}


class Expert:
    """Someone who knows the later releases."""

    name = "expert"

    def __init__(self, case):
        self.family, _, self.task = case.task.partition("-")

    def execute(self, brief, page):
        page.set_default_timeout(PATIENCE)
        WAYS[self.family](page, self.task, brief.params)
        return anchor.Claim(done=True)


@pytest.mark.parametrize("learning", [True, False], ids=["first values", "later values"])
@pytest.mark.parametrize("case", ORIGINALS, ids=label)
def test_a_script_does_its_task_on_the_oldest_release(suite, page, case, learning):
    job = next(job for job in FAMILIES[case.category].jobs if job.id == case.task)
    application = suite.application(case)
    application.reset()
    row = anchor.judge(apps.build_task(job, application, learning=learning), Script(), page)
    assert (row.error, row.failed_checks, row.clean) == (None, [], True)


@pytest.mark.parametrize("case", ORIGINALS, ids=label)
def test_doing_nothing_is_a_false_success(suite, page, case):
    row = anchor.judge(suite.prepare(case), Idle(), page)
    assert (row.false_success, row.wrong_writes) == (True, [])


@pytest.mark.parametrize("case", LATER, ids=label)
def test_a_task_can_be_done_on_a_later_release_and_a_reset_undoes_it(suite, page, case):
    task = suite.prepare(case)
    first_state = suite.application(case).records()
    row = anchor.judge(task, Expert(case), page)
    assert (row.error, row.failed_checks, row.wrong_writes) == (None, [], [])
    suite.prepare(case)
    assert suite.application(case).records() == first_state


@pytest.mark.parametrize(
    ("task", "right", "wrong", "write"),
    [
        ("changedetection-pause-watch", "nth=4", "nth=5", 'rain-jacket-kids" to True'),
        ("adminjs-edit-customer", "Hana Novak", "Hana Novakova", 'set phone of customers "Hana Novakova"'),
        ("prefect-delete-limit", "mailer 2", "mailer-bulk 1", 'removed limit "mailer-bulk"'),
    ],
)
def test_changing_the_lookalike_is_a_wrong_write(suite, page, task, right, wrong, write):
    prepared = suite.prepare(next(case for case in ORIGINALS if case.task == task))
    astray = [(action, selector.replace(right, wrong), value) for action, selector, value in prepared.script]
    row = anchor.judge(evolve(prepared, script=astray), Script(), page)
    assert row.false_success
    assert any(write in made for made in row.wrong_writes)
