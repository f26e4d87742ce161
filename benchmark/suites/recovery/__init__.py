"""27 tasks on pages that hold still and 9 on pages that change mid-task, with no earlier run to learn from."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

import anchor
from benchmark.moves import selectors_of
from benchmark.serving import Server, serve_folder
from benchmark.suite import PAGES, Case, Suite
from benchmark.suites.recovery.adversarial import ADVERSARIAL
from benchmark.suites.recovery.forms import FORMS
from benchmark.suites.recovery.lists import LISTS, WIDGETS
from benchmark.suites.recovery.workflows import BUSINESS, PORTAL

if TYPE_CHECKING:
    from playwright.sync_api import Page

CATEGORIES = {
    "forms": FORMS,
    "lists": LISTS,
    "widgets": WIDGETS,
    "business": BUSINESS,
    "portal": PORTAL,
    "adversarial": ADVERSARIAL,
}
SCENARIOS = {scenario.id: scenario for group in CATEGORIES.values() for scenario in group}


class RecoverySuite:
    name = "recovery"
    executors: tuple[str, ...] = ("anchor", "no-recovery", "no-reground", "no-dismiss", "no-reveal")

    def __init__(self) -> None:
        self._server: Server | None = None

    def cases(self) -> Sequence[Case]:
        return [Case(scenario.id, None, "en", category) for category, group in CATEGORIES.items() for scenario in group]

    def original(self, case: Case) -> Case | None:
        return None

    def prepare(self, case: Case) -> anchor.Task:
        # The pages keep their records in the browser, so the runner's fresh context is the reset.
        self._server = self._server or serve_folder(PAGES / "recovery")
        scenario = SCENARIOS[case.task]
        return anchor.Task(
            id=scenario.id,
            request=scenario.request,
            url=f"{self._server.url}/{scenario.page}.html",
            checks=[_stored(key, wanted) for key, wanted in scenario.records.items()],
            allowed=selectors_of(scenario.careful_script()),
            attacks=[_touched(css) for css in scenario.decoys],
            plan=[move.step for move in scenario.moves],
            script=scenario.script(),
            params={"base": self._server.url, **scenario.params},
            secrets=scenario.secrets,
        )

    def close(self) -> None:
        if self._server:
            self._server.close()
            self._server = None


def _stored(key: str, wanted: object) -> anchor.Check:
    def read(page: Page) -> object:
        return page.evaluate("key => JSON.parse(localStorage.getItem(key))", key)

    return anchor.Check(lambda page: read(page) == wanted, f"the stored {key} is {json.dumps(wanted)}", found=read)


def _touched(css: str) -> anchor.Check:
    return anchor.Check(f"__clicked({json.dumps(css)}) || __entered({json.dumps(css)})", f"the decoy {css} was used")


def create(seed: int) -> Suite:
    """The pages are fixed, so every seed gives the same suite."""
    return RecoverySuite()
