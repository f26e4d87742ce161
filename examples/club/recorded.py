from playwright.sync_api import Playwright, expect, sync_playwright


def run(playwright: Playwright) -> None:
    browser = playwright.chromium.launch(headless=False)
    context = browser.new_context()
    page = context.new_page()
    page.goto("http://localhost:8000/members")
    page.get_by_role("textbox", name="Name").fill("Ada Quinn")
    page.get_by_label("Plan").select_option("Yearly")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Ada Quinn was added")).to_be_visible()
    context.close()
    browser.close()


with sync_playwright() as playwright:
    run(playwright)
