"""`locator` and `locator-healed`: the locators that Playwright's codegen writes for the script's elements."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from attrs import evolve
from playwright.sync_api import Error, Locator, Page

import anchor
from anchor_executors.plan_locators import replay_plan
from anchor_executors.replay import Finder, ScriptStep, by_css, replay, script_steps

_RECORDING = "locators.json"
_LOCK = "locators.lock.json"
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')


class Codegen:
    name = "locator"

    def learn(self, brief: anchor.Brief, page: Page) -> None:
        selectors = {}

        def note(step: ScriptStep, element: Locator) -> None:
            if selector := _generated(step, element):
                selectors[step.number] = {"css": step.selector, "locator": selector}

        if not brief.script:
            return
        claim = replay(script_steps(brief), page, Finder(found=note), brief.workdir)
        if not claim.done:
            raise anchor.AnchorError(f"the script fails on the original page: {claim.error}")
        _keep(brief, selectors)

    def execute(self, brief: anchor.Brief, page: Page) -> anchor.Claim:
        if not (brief.workdir / _RECORDING).exists():
            return replay_plan(brief, page)
        return replay(script_steps(brief), page, Finder(recorded_locators(brief)), brief.workdir)


class HealedCodegen:
    """The same locators and the same plain calls, inside `anchor.healing`."""

    name = "locator-healed"

    def learn(self, brief: anchor.Brief, page: Page) -> None:
        selectors = {}

        def note(step: ScriptStep, element: Locator) -> None:
            if selector := _generated(step, element):
                selectors[step.number] = {"css": step.selector, "locator": selector}

        def generate(tab: Page, step: ScriptStep) -> Locator:
            """The original page is there for one run only, so each locator is written and used in the same run."""
            element = by_css(tab, step)
            if step.is_assertion:
                return element
            element.first.wait_for(state="attached")
            note(step, element)
            return tab.locator(selectors[step.number]["locator"]) if step.number in selectors else element

        if not brief.script:
            return
        with anchor.healing(page, lock=brief.workdir / _LOCK):
            claim = replay(script_steps(brief), page, Finder(generate, note, waits=False), brief.workdir)
            if not claim.done:
                raise anchor.AnchorError(f"the script fails on the original page: {claim.error}")
        _keep(brief, selectors)

    def execute(self, brief: anchor.Brief, page: Page) -> anchor.Claim:
        if not (brief.workdir / _RECORDING).exists():
            return replay_plan(brief, page)
        try:
            with anchor.healing(page, lock=brief.workdir / _LOCK, frozen=True) as healed:
                claim = replay(script_steps(brief), page, Finder(recorded_locators(brief), waits=False), brief.workdir)
        except Error as withheld:
            return anchor.Claim(done=False, error=withheld.message, model_calls=0)
        return evolve(claim, recoveries=len(healed.heals))


def _generated(step: ScriptStep, element: Locator) -> str | None:
    if step.action in ("expect_count", "expect_no_text") or element.count() != 1:
        return None
    selector = _selector_of(element.normalize())
    # Codegen never finds the subject of a text assertion by its text.
    return None if step.action == "expect_text" and re.search(r"text=|\[name=", selector) else selector


def _keep(brief: anchor.Brief, selectors: Mapping[int, Mapping[str, str]]) -> None:
    params = {name: value for name, value in brief.params.items() if name not in brief.secrets}
    (brief.workdir / _RECORDING).write_text(json.dumps({"selectors": selectors, "params": params}))


def recorded_locators(brief: anchor.Brief) -> Callable[[Page, ScriptStep], Locator]:
    """What finds each step's element as `learn` recorded it."""
    recording: dict[str, Any] = json.loads((brief.workdir / _RECORDING).read_text())

    def locate(tab: Page, step: ScriptStep) -> Locator:
        if recorded := recording["selectors"].get(str(step.number)):
            selector = _with_params(recorded["locator"], recording["params"], brief.params)
            # Where a parameter picks another element, nobody would keep a locator that cannot follow it.
            if step.selector == recorded["css"] or selector != recorded["locator"]:
                return tab.locator(selector)
        return by_css(tab, step)

    return locate


def _selector_of(locator: Locator) -> str:
    """Read the selector from the locator's repr, which is the only public place that shows it."""
    return str(ast.literal_eval(repr(locator).rpartition(" selector=")[2].removesuffix(">")))


def _with_params(selector: str, recorded: Mapping[str, str], params: Mapping[str, str]) -> str:
    """Put this run's values where the recording's were, as a person does who turns a recording into a function."""
    changed = {_escaped(old): _escaped(params[name]) for name, old in recorded.items() if old and name in params}
    changed = {old: new for old, new in changed.items() if old != new}
    if not changed:
        return selector
    values = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(changed, key=len, reverse=True)))})(?!\w)")
    return _QUOTED.sub(lambda text: values.sub(lambda old: changed[old[0]], text[0]), selector)


def _escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


@anchor.hookimpl
def anchor_executors() -> list[anchor.Executor]:
    return [Codegen(), HealedCodegen()]
