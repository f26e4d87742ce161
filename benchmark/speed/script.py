"""The script that ANCHOR is timed against."""

from __future__ import annotations

import re

from playwright.sync_api import Page, expect

import anchor
from anchor_executors.locator import Codegen, recorded_locators
from anchor_executors.replay import act, assert_holds, script_steps

_PATIENCE_MS = 30_000
"""Playwright's own default: on a crowded page one locator can take seconds."""


class PlainScript(Codegen):
    """Codegen's locators with one Playwright call a step: the `locator` executor's extra waits would flatter ANCHOR."""

    name = "plain-script"

    def execute(self, brief: anchor.Brief, page: Page) -> anchor.Claim:
        locate = recorded_locators(brief)
        for step in script_steps(brief):
            if step.dialog == "accept":
                page.once("dialog", lambda dialog: dialog.accept())
            if step.action == "goto":
                page.goto(step.value or step.selector)
            elif step.action == "expect_url":
                expect(page).to_have_url(re.compile(re.escape(step.value or step.selector)))
            elif step.action == "press" and not step.selector:
                page.keyboard.press(step.value)
            elif step.is_assertion:
                assert_holds(step, locate(page, step), _PATIENCE_MS)
            else:
                act(step, locate(page, step), brief.workdir, _PATIENCE_MS)
        return anchor.Claim(done=True)
