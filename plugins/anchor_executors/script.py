"""The `script` executor: the CSS selectors that were recorded on the original page, and nothing else."""

from __future__ import annotations

from playwright.sync_api import Page

import anchor
from anchor_executors.replay import Finder, replay, script_steps


class Script:
    name = "script"

    def execute(self, brief: anchor.Brief, page: Page) -> anchor.Claim:
        return replay(script_steps(brief), page, Finder(), brief.workdir)


@anchor.hookimpl
def anchor_executors() -> list[anchor.Executor]:
    return [Script()]
