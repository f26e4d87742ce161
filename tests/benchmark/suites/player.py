"""Plays script lines with plain Playwright, as the stand-in for a person."""

import re

import pytest
from playwright.sync_api import expect

import anchor
from benchmark.moves import FRAME_SEPARATOR


def locate(page, css):
    *frames, own = css.split(FRAME_SEPARATOR)
    for frame in frames:
        page = page.frame_locator(frame)
    return page.locator(own)


def play(page, line, params):
    action, css, value, *options = line
    element = locate(page, css.format_map(params))
    value = value and value.format_map(params)
    if options:
        page.once("dialog", lambda dialog: dialog.accept())
    match action:
        case "expect_text":
            expect(element).to_contain_text(value, use_inner_text=True, timeout=15_000)
        case "expect_no_text":
            expect(element).not_to_contain_text(value, use_inner_text=True)
        case "expect_count":
            expect(element).to_have_count(int(value))
        case "accept_every_dialog":
            page.on("dialog", lambda dialog: dialog.accept())
        case "scroll":
            element.evaluate("(element, top) => element.scrollTo(0, top)", int(value))
        case "download":
            with page.expect_download() as download:
                element.click()
            download.value.save_as(value)
        case "select":
            element.select_option(label=value)
        case "fill":
            element.fill(value)
        case "press":
            element.press(value)
        case "type":
            element.press_sequentially(value)
        case "upload":
            element.set_input_files(value)
        case "click" | "hover" | "check" | "uncheck":
            getattr(element, action)()
        case _:
            raise ValueError(f"the player cannot {action}")


def assert_postcondition(page, element, wanted, params):
    """Prove that what a plan's step expects is really so."""
    if "target" in wanted:
        element = page.get_by_label(wanted["target"], exact=True)
    if "text" in wanted:
        words = re.compile(rf"(?<!\w){re.escape(wanted['text'].format_map(params))}(?!\w)")
        expect(page.locator("body")).to_contain_text(words, use_inner_text=True)
    elif "no_text" in wanted:
        expect(page.locator("body")).not_to_contain_text(wanted["no_text"], use_inner_text=True)
    elif "value" in wanted:
        expect(element).to_have_value(wanted["value"].format_map(params))
    elif "checked" in wanted:
        expect(element).to_be_checked(checked=wanted["checked"])
    elif "visible" in wanted:
        expect(page.get_by_label(wanted["visible"])).to_be_visible()
    elif "url" in wanted:
        expect(page).to_have_url(re.compile(wanted["url"]))
    else:
        rows = page.locator("tbody tr")
        row = rows.nth(wanted["row"] - 1) if isinstance(wanted["row"], int) else rows.filter(has_text=wanted["row"])
        row.wait_for()
        column = page.locator("th").all_inner_texts().index(wanted["column"])
        expect(row.locator("td").nth(column)).to_have_text(wanted["cell"])


def sampled(names, *sample):
    """Run the sample by default, and the rest with the slow tests."""
    return [pytest.param(name, marks=() if name in sample else pytest.mark.slow) for name in names]


class Person:
    """An executor that does what `work(page, params)` does, and then says `done`."""

    name = "person"

    def __init__(self, work=lambda page, params: None, done=True):
        self.work = work
        self.done = done

    def execute(self, brief, page):
        self.work(page, brief.params)
        return anchor.Claim(done=self.done)


def following(script, done=True):
    return Person(lambda page, params: [play(page, line, params) for line in script], done)
