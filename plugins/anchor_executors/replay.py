"""Carries out a recorded script with plain Playwright. The baselines differ only in how they find an element."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from attrs import frozen
from playwright.sync_api import Dialog, Error, FrameLocator, Locator, Page, Request, expect
from playwright.sync_api import TimeoutError as BrowserTimeout

import anchor

_FRAME_SEPARATOR = ">>>"
# A missing element is given up on soon, but not while the page is still fetching: a slow page is not a changed one.
ELEMENT_MS = 2_000
_LONGEST_LOADING_SECONDS = 15
# This includes the navigation that a click starts.
_ACTION_MS = 5_000
_NAVIGATION_MS = 30_000
_UNTICKED = ("no", "false", "off", "0")

T = TypeVar("T")


@frozen
class ScriptStep:
    number: int
    action: str
    selector: str
    value: Any = None
    dialog: str | None = None

    @property
    def is_assertion(self) -> bool:
        return self.action.startswith("expect_")


def script_steps(brief: anchor.Brief) -> list[ScriptStep]:
    steps = []
    for number, step in enumerate(brief.script, 1):
        action, (selector, value, options) = step[0], [*step[1:], None, None, None][:3]
        selector, value = filled(selector or "", brief.params), filled(value, brief.params)
        steps.append(ScriptStep(number, action, selector, value, (options or {}).get("dialog")))
    return steps


def filled(value: Any, params: Mapping[str, str]) -> Any:
    if isinstance(value, list | tuple):
        return [filled(item, params) for item in value]
    return anchor.fill_in(value, params) if isinstance(value, str) else value


def document_of(page: Page, step: ScriptStep) -> Page | FrameLocator:
    scope: Page | FrameLocator = page
    for frame in step.selector.split(_FRAME_SEPARATOR)[:-1]:
        scope = scope.frame_locator(frame.strip())
    return scope


def by_css(page: Page, step: ScriptStep) -> Locator:
    return document_of(page, step).locator(step.selector.split(_FRAME_SEPARATOR)[-1].strip() or "body")


@frozen
class Finder:
    """How a baseline gets from a step to its element."""

    locate: Callable[[Page, ScriptStep], Locator] = by_css
    found: Callable[[ScriptStep, Locator], None] | None = None
    """Called before each action and after each assertion."""
    relocate: Callable[[Page, ScriptStep], Locator | None] | None = None
    """Called when the element did not appear."""
    waits: bool = True
    """Whether to wait for the element before the action. If not, the action itself waits, as in plain code."""


def replay(steps: Sequence[ScriptStep], page: Page, finder: Finder, workdir: Path) -> anchor.Claim:
    """Stop at the first step that fails. The claim is that every action and assertion went through."""
    if not steps:
        return anchor.Claim(done=False, error="the task has no steps for this executor")
    player = _Player(page, finder, workdir)
    log = []
    try:
        for step in steps:
            entry = {"step": step.number, "action": step.action, "target": step.selector}
            try:
                player.play(step)
            except (Error, AssertionError) as error:
                log.append({**entry, "status": "failed"})
                cause = f"step {step.number}: {step.action} {step.selector}: {_briefly(error)}"
                return anchor.Claim(done=False, error=cause, steps=log, model_calls=0)
            log.append({**entry, "status": "done"})
    finally:
        player.close()
    return anchor.Claim(done=True, steps=log, model_calls=0)


def _briefly(error: Exception) -> str:
    message, _, call_log = str(error).partition("Call log:")
    details = [
        re.search(pattern, call_log) for pattern in (r"waiting for .*", r"<.* intercepts pointer events", r"ANCHOR .*")
    ]
    return " ".join([" ".join(message.split())[:400], *(found[0] for found in details if found)])


class _Player:
    def __init__(self, page: Page, finder: Finder, workdir: Path) -> None:
        self._page, self._finder, self._workdir = page, finder, workdir
        self._accepts_dialog = False
        self._loading: set[Request] = set()
        self._last_loaded = 0.0
        self._listeners: dict[Any, Any] = {
            "dialog": self._on_dialog,
            "request": self._on_request,
            "requestfinished": self._on_answer,
            "requestfailed": self._on_answer,
        }
        for event, listener in self._listeners.items():
            page.context.on(event, listener)

    def close(self) -> None:
        for event, listener in self._listeners.items():
            self._page.context.remove_listener(event, listener)

    def play(self, step: ScriptStep) -> None:
        # A dialog may open a moment after the click that asked for it.
        if not step.is_assertion:
            self._accepts_dialog = step.dialog == "accept"
        if step.action == "goto":
            self._page.goto(step.value or step.selector, timeout=_NAVIGATION_MS)
        elif step.action == "expect_url":
            part = re.compile(re.escape(step.value or step.selector))
            self._patiently(lambda: expect(self._page).to_have_url(part, timeout=ELEMENT_MS))
        elif step.action == "press" and not step.selector:
            self._page.keyboard.press(step.value)
        elif step.is_assertion:
            element = self._with_element(step, partial(assert_holds, step))
            if self._finder.found:
                self._finder.found(step, element)
        elif not self._finder.waits:
            act(step, self._locate(step), self._workdir, _ACTION_MS)
        else:
            element = self._with_element(step, lambda found: found.wait_for(state="attached", timeout=ELEMENT_MS))
            if self._finder.found:
                self._finder.found(step, element)
            act(step, element, self._workdir)

    def _with_element(self, step: ScriptStep, wait: Callable[[Locator], None]) -> Locator:
        def attempt() -> Locator:
            element = self._locate(step)
            wait(element)
            return element

        try:
            return self._patiently(attempt)
        except (BrowserTimeout, AssertionError):
            relocate = self._finder.relocate
            if not relocate or self._locate(step).count() or not (element := relocate(self._page, step)):
                raise
        wait(element)
        return element

    def _locate(self, step: ScriptStep) -> Locator:
        """Look in the first tab, and then in any that the script has opened."""
        first, *others = [self._finder.locate(tab, step) for tab in self._page.context.pages or [self._page]]
        return next((element for element in (first, *others) if others and element.count()), first)

    def _patiently(self, wait: Callable[[], T]) -> T:
        deadline = time.monotonic() + _LONGEST_LOADING_SECONDS
        while True:
            tabs = len(self._page.context.pages)
            try:
                return wait()
            except (BrowserTimeout, AssertionError):
                now = time.monotonic()
                loading = self._loading or now - self._last_loaded < ELEMENT_MS / 2000
                if now > deadline or not (loading or tabs != len(self._page.context.pages)):
                    raise

    def _on_dialog(self, dialog: Dialog) -> None:
        if self._accepts_dialog:
            dialog.accept()
        else:
            dialog.dismiss()

    def _on_request(self, request: Request) -> None:
        if request.resource_type not in ("eventsource", "media"):
            self._loading.add(request)

    def _on_answer(self, request: Request) -> None:
        self._loading.discard(request)
        self._last_loaded = time.monotonic()


def act(step: ScriptStep, element: Locator, workdir: Path, patience_ms: int = ELEMENT_MS) -> None:
    action_ms = max(_ACTION_MS, patience_ms)
    match step.action:
        case "click":
            element.click(timeout=action_ms)
        case "double_click":
            element.dblclick(timeout=action_ms)
        case "hover":
            element.hover(timeout=action_ms)
        case "fill":
            element.fill("" if step.value is None else str(step.value), timeout=patience_ms)
        case "select":
            element.select_option(label=step.value, timeout=patience_ms)
        case "check" | "uncheck":
            element.set_checked(step.action == "check" and str(step.value).lower() not in _UNTICKED, timeout=action_ms)
        case "press":
            element.press(step.value or "Enter", timeout=action_ms)
        case "upload":
            element.set_input_files(step.value, timeout=action_ms)
        case "download":
            with element.page.expect_download(timeout=_NAVIGATION_MS) as download:
                element.click(timeout=action_ms)
            download.value.save_as(workdir / (step.value or download.value.suggested_filename))
        case _:
            raise anchor.AnchorError(f"script step {step.number}: unknown action {step.action!r}")


def assert_holds(step: ScriptStep, element: Locator, patience_ms: int = ELEMENT_MS) -> None:
    # Texts go in a list, so that one of several matching elements is enough.
    match step.action:
        case "expect_text":
            expect(element).to_contain_text([step.value], use_inner_text=True, timeout=patience_ms)
        case "expect_no_text":
            expect(element).not_to_contain_text([step.value], use_inner_text=True, timeout=patience_ms)
        case "expect_value":
            expect(element).to_have_value(str(step.value), timeout=patience_ms)
        case "expect_count":
            expect(element).to_have_count(int(step.value), timeout=patience_ms)
        case _:
            raise anchor.AnchorError(f"script step {step.number}: unknown assertion {step.action!r}")
