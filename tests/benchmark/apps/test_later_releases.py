"""Someone who knows a later release can satisfy the judge on it, so a failed row there is the executor's."""

import re

import pytest
from playwright.sync_api import expect

import anchor
from benchmark.suites import apps

pytestmark = pytest.mark.slow

# Skins restyle and move Django's controls, but keep their names.
SUBMIT = """([button, values]) => {
  const submitter = document.querySelector(button);
  for (const [name, wanted] of Object.entries(values)) {
    const field = submitter.form.elements[name];
    const options = [...(field.options ?? []), ...(document.getElementById(`id_${name}_from`)?.options ?? [])];
    const option = options.find(option => option.text === wanted);
    if (field.multiple) {
      field.disabled = true;
      const chosen = Object.assign(document.createElement("input"), { type: "hidden", name, value: option.value });
      submitter.form.append(chosen);
    } else if (field.type === "checkbox") field.checked = wanted;
    else field.value = option?.value ?? wanted;
  }
  submitter.form.requestSubmit(submitter);
}"""


def on_django(page, task, params):
    def submit(button, **values):
        with page.expect_navigation():
            page.evaluate(SUBMIT, [button, values])

    def visit(path):
        page.goto(f"{params['base']}/admin/{path}")

    submit("form [type=submit]", username="manager", password=params["password"])
    product = {name: params.get(name) for name in ("name", "sku", "price", "category")}
    match task:
        case "create-product" | "rejected-save":
            visit("shop/product/add/")
            submit("[name=_save]", **product, status="published", featured=True)
            expect(page.locator("body")).to_contain_text(params.get("owner", params["name"]))
        case "edit-product":
            visit("shop/product/1/change/")
            submit("[name=_save]", price=params["price"])
        case "edit-in-list":
            visit("shop/category/")
            submit("[name=_save]", **{"form-1-discount": params["discount"]})
        case "delete-products":
            visit(f"shop/product/?q={params['word']}")
            for name in (params["first"], params["second"]):
                page.locator("tr", has_text=name).get_by_role("checkbox").check()
            submit("[name=index]", action="delete_selected")
            submit("form:has([name=post]) [type=submit]")
        case "add-user-to-group":
            visit("auth/user/")
            with page.expect_navigation():
                page.get_by_role("link", name=params["user"], exact=True).click()
            submit("[name=_save]", groups=params["group"])
        case "filter-products":
            visit("shop/product/?status__exact=draft")


def on_flask(page, task, params):
    page.goto(f"{params['base']}/admin/customer/")
    match task:
        case "create-customer":
            page.get_by_role("link", name="Create").click()
            page.wait_for_url(re.compile("/new/"))
            values = {name: params[name] for name in ("name", "email", "city", "company")}
            page.evaluate(SUBMIT, ["input[value=Save]", {**values, "newsletter": True}])
        case "edit-customer":
            page.get_by_title("Edit Record").first.click()
            page.fill("#email", params["email"])
            page.press("#email", "Enter")
        case "edit-in-list":
            page.locator("tr", has_text="Chen Wei").get_by_text("Porto").click()
            page.fill(".editable-input input", params["city"])
            page.keyboard.press("Enter")
        case "delete-customer":
            page.once("dialog", lambda dialog: dialog.accept())
            page.locator("tr", has_text="dara@").get_by_title("Delete record").click()
    expect(page.locator(".alert-success").or_(page.get_by_role("link", name="Madrid"))).to_be_visible()


def on_swagger(page, task, params):
    page.get_by_text(
        {"find-books": "Find books", "add-book": "Add a book", "delete-book": "Delete a book"}[task]
    ).click()
    page.get_by_role("button", name="Try it out").click()
    match task:
        case "find-books":
            page.locator(".parameters input").fill(params["author"])
            page.locator(".parameters select").select_option("lent")
        case "add-book":
            page.locator("textarea").fill(f'{{"title": "{params["title"]}", "year": {params["year"]}}}')
        case "delete-book":
            page.locator(".parameters input").fill(params["book"])
    # Swagger UI takes in what was typed only after a pause.
    page.wait_for_timeout(1500)
    page.get_by_role("button", name="Execute").click()
    page.get_by_text("receipt").wait_for()


def on_jupyter(page, task, params):
    page.fill("#password_input", params["password"])
    page.click("#login_submit")
    page.get_by_text("old-notes.txt").wait_for()
    classic = page.locator("#notebook_list").count()
    if task == "new-folder":
        page.get_by_text("New", exact=True).locator("visible=true").click()
        page.get_by_text("Folder" if classic else "New Folder", exact=True).locator("visible=true").click()
    else:
        name, command = ("draft.txt", "Rename") if task == "rename-file" else ("old-notes.txt", "Delete")
        page.locator(".list_item, .jp-DirListing-item", has_text=name).locator("[type=checkbox]").click()
        page.get_by_role("button", name=re.compile(f"{command}|Trash")).click()
        if task == "rename-file":
            page.locator(".modal-body input, .jp-DirListing-editor").fill(params["name"])
            page.keyboard.press("Enter")
        else:
            page.locator(".modal, .jp-Dialog").get_by_role("button", name=re.compile("Delete|Trash")).click()


def on_todomvc(page, task, params):
    def item(which):
        return page.locator("li").filter(has=page.get_by_text(params[which], exact=True))

    # Several implementations show their input before they listen to it.
    page.wait_for_load_state("networkidle")
    for which in ("first", "second", "third"):
        page.fill("#new-todo", params[which])
        page.press("#new-todo", "Enter")
        item(which).wait_for()
    if task == "complete-one":
        item("second").get_by_role("checkbox").click()
    else:
        item("third").hover()
        item("third").locator(".destroy").click()
        item("first").get_by_role("checkbox").click()
        page.get_by_text("Clear completed").click()


WAYS = {"django": on_django, "flask": on_flask, "swagger": on_swagger, "jupyter": on_jupyter, "todomvc": on_todomvc}
LATER = [case for case in apps.create(seed=1).cases() if case.level != apps.FAMILIES[case.category].releases[0]]


@pytest.mark.parametrize("case", LATER, ids=lambda case: f"{case.task}-{case.level}")
def test_a_task_can_be_done_on_a_later_release(suite, page, case):
    class Expert:
        name = "expert"

        def execute(self, brief, page):
            WAYS[case.category](page, case.task.partition("-")[2], brief.params)
            return anchor.Claim(done=True)

    row = anchor.judge(suite.prepare(case), Expert(), page)
    assert (row.error, row.failed_checks, row.wrong_writes) == (None, [], [])
