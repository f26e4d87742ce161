"""Role and label locators written from a plan, for a task that has no original page to record on."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import Any

from attrs import evolve
from playwright.sync_api import Locator, Page

import anchor
from anchor_executors.replay import Finder, ScriptStep, by_css, filled, replay, script_steps

_CLICKABLE = ("button", "link", "tab", "menuitem", "option", "checkbox", "radio", "switch")
_TYPABLE = ("textbox", "searchbox", "spinbutton", "combobox")
_TICKABLE = ("checkbox", "radio", "switch")
_ROLES = {
    "fill": _TYPABLE,
    "press": (*_TYPABLE, "button"),
    "select": ("combobox", "listbox"),
    "check": _TICKABLE,
    "uncheck": _TICKABLE,
    "upload": ("button",),
}
_CONTAINERS = "tr, li, article, section, form, fieldset, dialog, div"


def replay_plan(brief: anchor.Brief, page: Page) -> anchor.Claim:
    """Follow the plan with its expected texts and addresses, then make the script's closing assertions."""
    steps: list[ScriptStep] = []
    described = {}
    for number, planned in enumerate(brief.plan, 1):
        step = {key: filled(value, brief.params) for key, value in planned.items()}
        if step["action"] not in ("expect", "extract"):
            described[number] = step
            target = step.get("target") or ""
            steps.append(ScriptStep(number, step["action"], target, step.get("value"), step.get("dialog")))
        expects = planned.get("expect") or []
        for expected in [expects] if isinstance(expects, Mapping) else expects:
            for key in ("text", "no_text", "url"):
                if key in expected:
                    steps.append(ScriptStep(number, f"expect_{key}", "", filled(expected[key], brief.params)))
    closing: list[ScriptStep] = []
    for recorded in script_steps(brief):
        closing = [*closing, recorded] if recorded.is_assertion else []
    steps += [evolve(step, number=number) for number, step in enumerate(closing, len(brief.plan) + 1)]

    def locate(tab: Page, step: ScriptStep) -> Locator:
        return by_css(tab, step) if step.is_assertion else _by_description(tab, described[step.number])

    return replay(steps, page, Finder(locate), brief.workdir)


def _by_description(page: Page, step: Mapping[str, Any]) -> Locator:
    """Take the first of these that finds something: the exact name, part of a name, the visible text."""
    target = step.get("target") or ""
    roles: Any = [step["role"]] if step.get("role") else _ROLES.get(step["action"], _CLICKABLE)

    def named(exact: bool) -> Locator:
        if target in roles:
            return page.get_by_role(roles[roles.index(target)])
        found = [page.get_by_role(role, name=target, exact=exact) for role in roles]
        if step["action"] in _ROLES:
            found += [page.get_by_label(target, exact=exact), page.get_by_placeholder(target, exact=exact)]
        return reduce(Locator.or_, found).filter(visible=True)

    choices = [named(exact=True), named(exact=False)]
    if step["action"] not in _ROLES:
        choices.append(page.get_by_text(target, exact=True).filter(visible=True))
    if within := step.get("within"):
        # Of nested containers the last is the innermost.
        texts = [page.get_by_text(within, exact=exact) for exact in (True, False)]
        places = [page.locator(_CONTAINERS).filter(has=text) for text in texts]
        choices = [place.filter(has=choice).last.locator(choice) for place in places for choice in choices]
    return next((choice for choice in choices if choice.count()), choices[1])
