"""Written for the TodoMVC implementation without a framework."""

import pytest
from playwright.sync_api import expect

from benchmark.suites.apps.changes import added

TODOS = ("Buy milk", "Water the plants", "Call the bank")
ADDED = [added("todo", todo) for todo in TODOS]


@pytest.fixture(autouse=True)
def three_todos(app, page):
    page.goto(app.url + "/")
    for todo in TODOS:
        page.get_by_placeholder("What needs to be done?").fill(todo)
        page.get_by_placeholder("What needs to be done?").press("Enter")
        expect(page.get_by_text(todo)).to_be_visible()


@pytest.mark.changes(*ADDED, added("tick on", "Buy milk"), added("deletion of", "Buy milk"))
def test_a_completed_todo_is_cleared(page):
    page.locator("#todo-list > li").filter(has_text="Buy milk").get_by_role("checkbox").check()
    page.get_by_role("button", name="Clear completed").click()
    expect(page.get_by_text("Buy milk")).to_have_count(0)


@pytest.mark.changes(*ADDED, added("deletion of", "Water the plants"))
def test_a_todo_is_deleted(page):
    page.get_by_text("Water the plants").hover()
    page.get_by_role("listitem").filter(has_text="Water the plants").locator("button.destroy").click()
    expect(page.get_by_text("Water the plants")).to_have_count(0)
