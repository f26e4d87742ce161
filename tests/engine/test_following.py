"""A run can be followed, on a sync or an async page."""

import asyncio
import logging
import subprocess

import pytest
from playwright.async_api import async_playwright

import anchor
from anchor.browser.launch import QUIET_FLAGS, find_browser
from tests.engine.office import DONE, HANG, NAME, button, click, fill, outcome, states
from tests.engine.test_awaiting import in_new_loop

PAGE = f"{NAME}<label>Key <input id=key></label>" + button("Save", "/members")
STEPS = fill("Name", "{name}"), fill("Key", "{key}"), click("Save")
VALUES = {"name": "Ada Quinn", "key": "tulip-4471"}


def test_events_and_the_log_tell_the_choice_the_write_and_the_proof_but_no_value(office, caplog):
    office.task(*STEPS, secrets=["key"])
    events = []
    with caplog.at_level(logging.DEBUG, "anchor"):
        result = office.run(PAGE, VALUES, on_event=events.append)
    assert [each.stage for each in events if each.step == 3] == ["bind", "find", "permit", "act", "collect", "judge"]
    assert caplog.messages == list(map(str, events))
    assert 'chose button "Save"' in caplog.text and result.steps[2].proof in caplog.text
    assert all(each.proof for each in result.steps) and not any(value in caplog.text for value in VALUES.values())


def test_the_command_shows_the_same_with_v(office):
    office.task(click("Save"))
    office.pages["/"] = PAGE
    ran = subprocess.run(office.command("-v"), capture_output=True, text=True, check=True)
    assert "step 1: done: POST /members was accepted with HTTP 200" in ran.stderr


def on_async_page(work):
    async def main():
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=find_browser(playwright), args=QUIET_FLAGS)
            try:
                return await work(await browser.new_page())
            finally:
                await browser.close()

    return in_new_loop(main())


def test_an_async_page_is_healed_and_guarded_by_the_same_engine(office, tmp_path):
    office.task(fill("Name", "Ada"), click("Save"))

    async def approve(_):
        return True

    async def save(page):
        async with anchor.AsyncSteps(page, lock=tmp_path / "steps.lock.json") as steps:
            await steps.goto(office.base)
            await steps.fill("Name", "Bo")
            await steps.click("Save")
        return steps.result

    async def work(page):
        office.pages["/"] = NAME + button("Save", "/members")
        assert await anchor.run_async(office.file, page=page, params={"base": office.base})
        assert await save(page)
        office.pages["/"] = NAME + button("Store", "/members")
        assert len((await save(page)).repairs) == 1
        office.pages["/"] = NAME + button("Keep", "/bans")
        with pytest.raises(anchor.StepError, match="write_blocked"):
            await save(page)
        return await anchor.run_async(office.file, page=page, params={"base": office.base}, approve=approve)

    assert outcome(on_async_page(work)) == DONE
    assert office.paths == ["/members"] * 3 + ["/bans"]


def test_cancelling_on_the_callers_async_page_says_unknown_and_sends_nothing_again(office):
    office.task(fill("Name", "Ada"), click("Save"))
    office.pages["/"], office.answers["/members"] = PAGE, HANG

    async def work(page):
        task = asyncio.create_task(anchor.run_async(office.file, page=page, params={"base": office.base}))
        await asyncio.to_thread(office.was_written_to.wait, 60)
        task.cancel()
        with pytest.raises(asyncio.CancelledError) as cancelled:
            await task
        assert await page.title() == "Office"
        return cancelled.value.result

    result = on_async_page(work)
    assert (result.status, states(result), office.paths) == ("unknown", ["unanswered"], ["/members"])
