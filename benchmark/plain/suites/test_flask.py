"""Written for Flask-Admin 1.5.8 with Bootstrap 2, in a mix of roles, titles, CSS and XPath."""

import pytest
from playwright.sync_api import expect

from benchmark.suites.apps.changes import added, changed, removed


@pytest.fixture(autouse=True)
def customers(app, page):
    page.goto(app.url + "/admin/")
    page.get_by_role("link", name="Customers").click()


@pytest.mark.changes(
    added("customer", "Farid Haddad", email="farid@example.test", city="Lyon", company=None, newsletter=1),
    added("save of", "Farid Haddad"),
)
def test_a_customer_is_created(page):
    page.get_by_role("link", name="Create").click()
    page.get_by_label("Name").fill("Farid Haddad")
    page.get_by_label("Email").fill("farid@example.test")
    page.get_by_label("City").fill("Lyon")
    page.get_by_label("Newsletter").check()
    page.click(".control-group input.btn-primary")
    expect(page.get_by_role("cell", name="Farid Haddad")).to_be_visible()


@pytest.mark.changes(changed("customer", "Chen Wei", "email", "wei@example.test"), added("save of", "Chen Wei"))
def test_an_email_is_changed(page):
    page.get_by_role("row").filter(has_text="chen@example.test").get_by_title("Edit Record").click()
    page.fill("#email", "wei@example.test")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("cell", name="wei@example.test")).to_be_visible()


@pytest.mark.changes(changed("customer", "Chen Wei", "city", "Lisbon"), added("save of", "Chen Wei"))
def test_a_city_is_changed_in_the_list(page):
    page.locator("//tr[td[contains(., 'chen@example.test')]]//a[contains(@class, 'editable')]").click()
    page.locator(".editable-input input.input-medium").fill("Lisbon")
    page.locator(".editable-submit").click()
    expect(page.get_by_role("link", name="Lisbon")).to_be_visible()


@pytest.mark.changes(removed("customer", "Dara Singh"))
def test_a_customer_is_deleted(page):
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator("tr", has_text="dara@example.test").locator("button:has(.icon-trash)").click()
    expect(page.get_by_text("dara@example.test")).to_have_count(0)
