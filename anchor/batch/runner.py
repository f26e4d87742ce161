"""Runs rows one after another on one page of a browser of its own."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Protocol

from attrs import evolve
from playwright.sync_api import Error, Page

from anchor.api.run import run
from anchor.automation.params import secret_variable
from anchor.automation.steps import Automation
from anchor.batch.options import RunOptions
from anchor.batch.outcome import Outcome, unknown
from anchor.browser.launch import open_page
from anchor.core.errors import AnchorError
from anchor.core.redaction import Redactor, address_passwords
from anchor.engine.result import Result

# Playwright and the browser keep something of every request until they close.
ROWS_PER_BROWSER = 200


class Runner(Protocol):
    """One worker. All three methods are called from the same thread."""

    def prepare(self) -> None:
        """Do the slow things that cannot write, before a row is claimed. An error here ends the batch."""

    def run(self, line: int, params: Mapping[str, str]) -> Outcome: ...

    def close(self) -> None: ...


class PageRunner:
    def __init__(self, automation: Automation, options: RunOptions, secrets: frozenset[str]) -> None:
        self._automation = automation
        self._options: dict[str, Any] = dict(options)
        self._browser = self._options.pop("browser", None)
        self._screenshots = self._options.pop("screenshots", None)
        self._secrets = secrets
        self._stack = ExitStack()
        self._page: Page | None = None
        self._popups: list[Page] = []
        self._rows_run = 0
        self._crashed = False

    def prepare(self) -> None:
        if self._page and not self._crashed and self._rows_run < ROWS_PER_BROWSER and self._tidy(self._page):
            return
        self.close()
        self._page = self._stack.enter_context(open_page(self._browser))
        self._page.on("popup", lambda popup: self._popups.append(popup))
        # A crashed tab stays open, and still answers some calls.
        self._page.on("crash", lambda _: setattr(self, "_crashed", True))

    def run(self, line: int, params: Mapping[str, str]) -> Outcome:
        self._rows_run += 1
        screenshots = self._screenshots and Path(self._screenshots) / f"line-{line}"
        try:
            outcome = _outcome(
                run(self._automation, page=self._page, params=params, screenshots=screenshots, **self._options)
            )
        except AnchorError as error:
            outcome = Outcome("invalid", str(error))
        except Exception as error:  # Nothing says how far the row had come.
            outcome = unknown(f"{type(error).__name__}: {error}")
        return _redacted(outcome, self._secrets, params, self._automation.url or "")

    def close(self) -> None:
        self._page, self._popups, self._rows_run, self._crashed = None, [], 0, False
        # Playwright raises a bare Exception once its driver has gone, as it may after Ctrl-C.
        with suppress(Exception):
            self._stack.close()

    def _tidy(self, page: Page) -> bool:
        """Leave nothing of the last row. False if the page or its browser has died."""
        try:
            while self._popups:
                self._popups.pop().close()
            # Going to an address that differs only after the # loads nothing, and would keep the last row's values.
            if "#" in page.url:
                page.goto("about:blank")
            page.title()
        except Error:
            return False
        return not self._crashed


def _outcome(result: Result) -> Outcome:
    wrote = result.stored != "no"
    if result.status == "done":
        return Outcome("skipped" if result.skipped else "done", None, result.outputs, wrote, len(result.repairs))
    error = f"{result.error} (screenshot: {result.screenshot})" if result.screenshot else result.error
    return Outcome("unknown" if result.status == "unknown" else "failed", error, result.outputs, wrote)


def _redacted(outcome: Outcome, secrets: frozenset[str], params: Mapping[str, str], url: str) -> Outcome:
    values = (params.get(name) or os.environ.get(secret_variable(name), "") for name in secrets)
    redactor = Redactor([*values, *address_passwords([url, *params.values()])])
    outputs = {name: redactor.data(value) for name, value in outcome.outputs.items()}
    return evolve(outcome, error=redactor.data(outcome.error), outputs=outputs)
