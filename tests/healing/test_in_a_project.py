"""Healing as a project meets it: under pytest, and under asyncio."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.engine.office import Site
from tests.healing.library import desk

MANUAL = Path(__file__).parents[2] / "docs" / "playwright.md"
SUITE = """
import os

import pytest


@pytest.fixture
def reader(page):
    page.goto(os.environ["DESK"])
    page.get_by_label("Reader").fill("Ada Quinn")


def test_saves(reader, page):
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_text("Done").wait_for()
"""
ASYNC = """
import asyncio, os

from playwright.async_api import async_playwright

import anchor
from anchor.browser.launch import QUIET_FLAGS, find_browser


async def main():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_browser(playwright), args=QUIET_FLAGS)
        page = await browser.new_page()
        for path in ("/", "/later"):
            await page.goto(os.environ["DESK"] + path)
            async with anchor.healing(page, lock="desk.lock.json") as healed:
                await page.get_by_label("Reader").fill("Ada Quinn")
                await page.click("#old-save")
                await page.get_by_text("Done").wait_for()
        print(*healed.heals)


asyncio.run(main())
"""


@pytest.fixture
def site(tmp_path, monkeypatch):
    site = Site()
    site.pages |= {"/": desk(), "/later": desk(reader="Member", ids="new")}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DESK", site.base)
    yield site
    site.close()


def python(*arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


def run_suite(*options):
    if not Path("test_desk.py").exists():
        shutil.copy(Path(__file__).parents[1] / "conftest.py", ".")
        Path("test_desk.py").write_text(SUITE)
    return python("-m", "pytest", "-p", "no:hypothesispytest", "--anchor-heal", *options)


def test_heals_are_in_the_terminal_in_junit_in_a_patch_and_in_the_lock(site):
    assert run_suite().returncode == 0
    site.pages["/"] = desk(reader="Member", save="Save reader")
    ran = run_suite("--junitxml=report.xml")
    assert (ran.returncode, site.paths) == (0, ["/readers"] * 2), ran.stdout
    assert "test_desk.py:10" in ran.stdout and 'new: get_by_label("Member", exact=True)' in ran.stdout
    noted = [each.get("value") for each in ElementTree.parse("report.xml").iterfind(".//testcase//property")]
    assert len(noted) == 2 and "Save reader" in noted[1]
    (lock,) = Path("anchor_locks").rglob("*.json")
    assert "test_desk.py:14" in python("-m", "anchor", "undo", lock).stdout
    subprocess.run(["git", "apply", "anchor-heals.patch"], check=True)
    assert Path("test_desk.py").read_text() == SUITE.replace('"Reader"', '"Member", exact=True').replace(
        '"Save"', '"Save reader"'
    )


@pytest.mark.slow
def test_a_heal_may_fail_its_test_and_is_reported_from_a_worker(site):
    run_suite()
    (lock,) = Path("anchor_locks").rglob("*.json")
    learned, site.pages["/"] = lock.read_text(), desk(save="Save reader")
    ran = run_suite("--anchor-fail-on-repair", "-n", "1", "--anchor-patch=out/mend.patch")
    assert (ran.returncode, lock.read_text()) == (1, learned)
    assert "git apply out/mend.patch" in ran.stdout and "Save reader" in Path("out/mend.patch").read_text()


def test_an_async_page_heals(site):
    Path("script.py").write_text(ASYNC)
    ran = python("script.py")
    assert site.paths == ["/readers"] * 2, ran.stderr
    assert "script.py:18" in ran.stdout and 'new: locator("#new-save")' in ran.stdout


@pytest.mark.slow
def test_the_manuals_example_runs(site):
    (example,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    Path("example.py").write_text(example.replace("http://localhost:8000", site.base))
    for label in ("Save", "Save member"):
        site.pages["/members"] = desk(reader="Name", save=label)
        ran = python("example.py")
    assert '+    page.get_by_role("button", name="Save member", exact=True).click()' in ran.stdout, ran.stderr
