"""The `scrapling` executor: the script's selectors, healed by Scrapling's adaptive matching.

Each element is saved on the original page, and relocated at Scrapling's default threshold when its selector finds
nothing. This is its `save`, `retrieve` and `relocate` route, because a script may use CSS that only a browser reads.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page

import anchor
from anchor_executors.replay import Finder, ScriptStep, by_css, document_of, replay, script_steps

_DESCRIBE = Path(__file__).with_name("element_in_document.js").read_text(encoding="utf-8")
# What is absent, or counted, is not one element that could be found again.
_NOT_HEALED = ("expect_no_text", "expect_count")


class Adaptive:
    name = "scrapling"

    @property
    def unavailable(self) -> str | None:
        return None if find_spec("scrapling") else "it needs an extra: pip install 'anchor-web[scrapling]'"

    def learn(self, brief: anchor.Brief, page: Page) -> None:
        claim = self.execute(brief, page)
        if not claim.done:
            raise anchor.AnchorError(f"the script fails on the original page: {claim.error}")

    def execute(self, brief: anchor.Brief, page: Page) -> anchor.Claim:
        def save(step: ScriptStep, element: Locator) -> None:
            # As with `auto_save`, every run refreshes what is saved, which helps where a page changes mid-task.
            if step.action not in _NOT_HEALED and (seen := element.first.evaluate(_DESCRIBE))["path"]:
                with _parsed(seen["html"], brief.workdir) as document:
                    document.xpath(seen["path"], identifier=str(step.number), auto_save=True)

        def relocate(tab: Page, step: ScriptStep) -> Locator | None:
            scope = document_of(tab, step)
            if step.action in _NOT_HEALED or not scope.locator(":root").count():
                return None
            with _parsed(scope.locator(":root").evaluate(_DESCRIBE)["html"], brief.workdir) as document:
                saved = document.retrieve(str(step.number))
                alike = document.relocate(saved, selector_type=True) if saved else []
                return scope.locator(f"xpath={alike[0].generate_full_xpath_selector}") if alike else None

        def first_match(tab: Page, step: ScriptStep) -> Locator:
            return by_css(tab, step) if step.is_assertion else by_css(tab, step).first

        return replay(script_steps(brief), page, Finder(first_match, save, relocate), brief.workdir)


@contextmanager
def _parsed(html: str, workdir: Path) -> Iterator[Any]:
    from scrapling.core.storage import SQLiteStorageSystem
    from scrapling.parser import Selector

    # With no address, what is saved serves every version of the page, whatever its host.
    storage = {"storage_file": str(workdir / "elements.db")}
    try:
        yield Selector(html, adaptive=True, storage_args=storage)
    finally:
        # Scrapling keeps the connection in a cache, and the folder is about to be copied.
        SQLiteStorageSystem.cache_clear()  # type: ignore[attr-defined]


@anchor.hookimpl
def anchor_executors() -> list[anchor.Executor]:
    return [Adaptive()]
