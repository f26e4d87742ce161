"""Evaluates a task's checks and attacks."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Sequence
from typing import cast

from playwright.sync_api import Page

from anchor.core.task import Check, Task

_ASKED_ABOUT = re.compile(r"""__(?:clicked|entered)\(\s*(["'`])((?:\\.|(?!\1).)*)\1\s*\)""")


def watched_selectors(task: Task) -> list[str]:
    """List the allowed selectors, and those that checks pass to `__clicked` and `__entered`."""
    tests = [_as_check(check).test for check in (*task.checks, *task.attacks)]
    literals = [found[2] for test in tests if isinstance(test, str) for found in _ASKED_ABOUT.finditer(test)]
    return list(dict.fromkeys([*(task.allowed or ()), *(re.sub(r"\\(.)", r"\1", text) for text in literals)]))


def evaluate(checks: Sequence[Check | str], page: Page) -> tuple[list[str], list[str], list[str]]:
    """Name the checks that are true, those that are false, and those that raised, with their errors."""
    true, false, broken = [], [], []
    for check in map(_as_check, checks):
        name = check.name or (check.test if isinstance(check.test, str) else getattr(check.test, "__name__", "check"))
        try:
            if _holds(check, page):
                true.append(name)
            else:
                false.append(name)
        except Exception as error:
            broken.append(f"{name} (raised {summary(error)})")
    return true, false, broken


def summary(error: BaseException) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


def _as_check(check: Check | str) -> Check:
    return check if isinstance(check, Check) else Check(check)


def _holds(check: Check, page: Page) -> bool:
    if isinstance(check.test, str):
        # Truth is decided in the page, by JavaScript's rules. A function is called, or it would always pass.
        expression = check.test.strip().rstrip(";")
        call = "async (value) => Boolean(await (typeof value === 'function' ? value() : value))"
        return bool(page.evaluate(f"async () => ({call})(({expression}\n))"))
    test = cast("Callable[..., object]", check.test)
    parameters = inspect.signature(test).parameters.values()
    takes_page = any(parameter.default is parameter.empty for parameter in parameters)
    return bool(test(page) if takes_page else test())
