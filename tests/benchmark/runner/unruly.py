"""Executors that try the runner: they crash, hang, keep notes, or drive the browser themselves."""

import asyncio
import os
import time
from pathlib import Path

import psutil
from playwright.async_api import async_playwright

import anchor


def note(name, text):
    with (Path(os.environ["NOTES"]) / name).open("a") as file:
        print(text, file=file)


def note_processes():
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        note("processes", process.pid)


def sign(brief, page):
    page.fill("input", brief.params["who"])
    page.click("button")


class Student:
    name = "student"
    runs = 2

    def learn(self, brief, page):
        note("lessons", page.url[-2:])
        (brief.workdir / "diary").write_text("learned")

    def execute(self, brief, page):
        print("executors may print")
        sign(brief, page)
        diary = (brief.workdir / "diary").read_text()
        (brief.workdir / "diary").write_text(f"{diary}, ran")
        return anchor.Claim(True, steps=[{"diary": diary, "in": str(brief.workdir / "diary")}])


class Hangs:
    name = "hangs"

    def execute(self, brief, page):
        note_processes()
        page.evaluate("new Promise(() => {})")


class Exits:
    name = "exits"

    def execute(self, brief, page):
        note_processes()
        os._exit(9)


class SlowLearner(Student):
    name = "slow-learner"
    runs = 1

    def learn(self, brief, page):
        note_processes()
        time.sleep(600)


class BadLearner(SlowLearner):
    name = "bad-learner"

    def learn(self, brief, page):
        raise ValueError("nothing to learn")


class Agent:
    name = "agent"
    needs_cdp = needs_model = True

    def execute(self, brief, page):
        return asyncio.run(self.work(brief))

    async def work(self, brief):
        async with async_playwright() as playwright:
            browser = await playwright.chromium.connect_over_cdp(brief.cdp_url)
            tab = await browser.contexts[0].new_page()
            await tab.goto(brief.url)
            await tab.click("h1")
            await tab.fill("input", brief.params["who"])
            await tab.click("button")
        return anchor.Claim(True, steps=[{"model": brief.model}], model_calls=1)


class Wanderer:
    name = "wanderer"

    def execute(self, brief, page):
        page.goto(os.environ["ELSEWHERE"])
        return anchor.Claim(True)


@anchor.hookimpl
def anchor_executors():
    return [Student(), Hangs(), Exits(), SlowLearner(), BadLearner(), Agent(), Wanderer()]
