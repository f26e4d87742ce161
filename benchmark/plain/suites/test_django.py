"""Written for Django admin 2.2, with a page object and the locators that Playwright recommends."""

import pytest
from playwright.sync_api import expect

from benchmark.suites.apps.changes import added, changed, removed


class Admin:
    def __init__(self, page):
        self.page = page
        self.save = page.get_by_role("button", name="Save", exact=True)

    def open(self, model):
        self.page.get_by_role("link", name=model, exact=True).click()

    def search(self, text):
        self.page.locator("#searchbar").fill(text)
        self.page.get_by_role("button", name="Search").click()

    def row(self, text):
        return self.page.get_by_role("row").filter(has_text=text)


@pytest.fixture
def admin(app, page):
    page.goto(app.url + "/admin/")
    page.get_by_label("Username:").fill(app.username)
    page.get_by_label("Password:").fill(app.secrets["password"])
    page.get_by_role("button", name="Log in").click()
    return Admin(page)


def fill_in_product(page, name, sku):
    page.get_by_role("link", name="Add product").click()
    page.get_by_label("Name:").fill(name)
    page.get_by_label("SKU:").fill(sku)
    page.get_by_label("Price:").fill("24.50")
    page.get_by_label("Category:").select_option(label="Kitchen")


@pytest.mark.changes(
    added(
        "product", "Green teapot", sku="TEA-1", price="24.50", category="Kitchen", status="published", featured=1,
        notes="",
    ),
    added("history entry", "add Green teapot"),
)  # fmt: skip
def test_a_product_is_added(admin, page):
    admin.open("Products")
    fill_in_product(page, "Green teapot", "TEA-1")
    page.get_by_label("Status:").select_option("published")
    page.get_by_label("Featured").check()
    admin.save.click()
    expect(page.locator("body")).to_contain_text("Green teapot")


@pytest.mark.changes()
def test_a_taken_sku_is_refused(admin, page):
    admin.open("Products")
    fill_in_product(page, "Red mug", "MUG-1")
    admin.save.click()
    expect(page.locator("body")).to_contain_text("Blue mug")


@pytest.mark.changes(changed("product", "Blue mug", "price", "9.25"), added("history entry", "change Blue mug"))
def test_a_price_is_changed(admin, page):
    admin.open("Products")
    page.get_by_role("link", name="Blue mug", exact=True).click()
    page.get_by_label("Price:").fill("9.25")
    admin.save.click()
    expect(admin.row("Stapler")).to_be_visible()


@pytest.mark.changes(removed("product", "Brass lamp"), added("history entry", "delete Brass lamp"))
def test_a_product_is_found_and_deleted(admin, page):
    admin.open("Products")
    admin.search("lamp")
    expect(admin.row("Stapler")).to_have_count(0)
    admin.row("Brass lamp").get_by_role("checkbox").check()
    page.get_by_label("Action:").select_option("delete_selected")
    page.get_by_role("button", name="Go").click()
    page.get_by_role("button", name="Yes, I'm sure").click()
    expect(admin.row("Floor lamp")).to_be_visible()
    expect(admin.row("Brass lamp")).to_have_count(0)
