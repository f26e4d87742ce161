"""The baseline in which a model is in control: it picks every action and element, and says when it is done.

Nothing checks its choices. It sees every shown control with its state, the page's text, and how each action went.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin, urlsplit

from attrs import frozen
from playwright.sync_api import Dialog, ElementHandle, Error, Page

import anchor
from anchor_executors.llm_prompt import INSTRUCTIONS, Narrator, answer_schema, filled, task_text

MOST_STEPS = 20
MOST_REPEATS = 3  # At temperature 0, a model that repeats itself on an unchanged page goes on doing so.
ACTION_MILLISECONDS = 5000
SETTLE_MILLISECONDS = 600
_GO_ON = "Next action, or done if the task is complete?"


@frozen
class ModelInControl:
    name: str
    sees_plan: bool
    needs_model = True

    def execute(self, brief: anchor.Brief, page: Page) -> anchor.Claim:
        if brief.model is None:
            raise anchor.AnchorError(f"the executor {self.name} needs a model; name one with --model")
        model = anchor.open_model(brief.model)
        steps: list[dict[str, Any]] = []
        page.context.on("dialog", _accept)
        try:
            error = self._drive(model, brief, page, steps)
        except anchor.AnchorError as failure:
            error = str(failure)
        finally:
            page.context.remove_listener("dialog", _accept)
        return anchor.Claim(done=error is None, error=error, steps=steps, model_calls=model.calls, attempts=len(steps))

    def _drive(self, model: anchor.Model, brief: anchor.Brief, page: Page, steps: list[dict[str, Any]]) -> str | None:
        """Act until the model says that it is done. Give the reason if it never does."""
        messages = [{"role": "system", "content": INSTRUCTIONS}]
        narrator, tried, failure = Narrator(), [], None
        for number in range(1, max(MOST_STEPS, 2 * len(brief.plan)) + 1):
            page = page.context.pages[-1]
            with anchor.describe_page(page) as view:
                said = [f"That failed: {failure}."] if failure else []
                said += [narrator.news(view), task_text(brief, self.sees_plan) if number == 1 else _GO_ON]
                messages.append({"role": "user", "content": "\n".join(said)})
                reply = model.ask(messages, answer_schema(view))
                if (answer := reply["next"]) in ("done", "fail"):
                    return None if answer == "done" else "the model gave up"
                tried.append(({title: each.state for title, each in view.controls.items()}, view.lines, answer))
                if tried.count(tried[-1]) >= MOST_REPEATS:
                    return f"the model chose the same action {MOST_REPEATS} times on an unchanged page"
                action = next(key for key in answer if key != "value")
                target, value = (None, answer[action]) if action == "goto" else (answer[action], answer.get("value"))
                step = {"step": number, "action": action, "target": target, "value": value}
                failure = _act(page, view, step, brief)
            steps.append(step | {"status": f"failed: {failure}" if failure else "done"})
            messages.append({"role": "assistant", "content": json.dumps(reply, ensure_ascii=False)})
        return f"the model was not done after {len(steps)} actions"


def _act(page: Page, view: anchor.PageDescription, step: Mapping[str, Any], brief: anchor.Brief) -> str | None:
    """Do what the model said, and give the reason if the browser could not."""
    action, value = step["action"], filled(step["value"] or "", brief.params)
    # The only two limits keep a benchmark run away from other sites and from the machine's files.
    if action == "goto" and urlsplit(urljoin(page.url, value))[:2] != urlsplit(brief.url)[:2]:
        return "that address is on another site"
    if action == "upload" and not any(value == filled(str(each.get("value")), brief.params) for each in brief.plan):
        return "the task does not give that file"
    try:
        if action == "goto":
            page.goto(urljoin(page.url, value))
        else:
            _use(view.controls[step["target"]].element(), action, value)
        page.wait_for_timeout(SETTLE_MILLISECONDS)
    except Error as error:
        return "something covers it" if "intercepts pointer events" in error.message else error.message.splitlines()[0]
    return None


def _use(node: ElementHandle, action: str, value: str) -> None:
    timeout = ACTION_MILLISECONDS
    match action:
        case "fill":
            node.fill(value, timeout=timeout)
        case "select":
            node.select_option(value, timeout=timeout)
        case "upload":
            node.set_input_files(value, timeout=timeout)
        case "press":
            node.press(value, timeout=timeout)
        case "hover":
            node.hover(timeout=timeout)
        case _:
            node.click(click_count=2 if action == "double_click" else 1, timeout=timeout)


def _accept(dialog: Dialog) -> None:
    with suppress(Error):
        dialog.accept()


@anchor.hookimpl
def anchor_executors() -> list[ModelInControl]:
    return [ModelInControl("llm", sees_plan=False), ModelInControl("llm-plan", sees_plan=True)]
