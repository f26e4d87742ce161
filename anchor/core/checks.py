"""Evaluates a task's checks and attacks."""

from __future__ import annotations

import inspect
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import cast

from playwright.sync_api import Page

from anchor.core.task import Check, Task

_ASKED_ABOUT = re.compile(r"""__(?:clicked|entered)\(\s*(["'`])((?:\\.|(?!\1).)*)\1\s*\)""")
_TOKEN = re.compile(r"""(["'`])(?:\\.|(?!\1).)*\1|[!=]==?|=>|&&|\|\||\?\.|\S""", re.DOTALL)
_COMPARISONS = ("===", "==", "!==", "!=")
# With one of these outside all brackets, an expression is more than one comparison.
_LOOSER = ("&&", "||", "?", ",", "=>")


def watched_selectors(task: Task) -> list[str]:
    """List the allowed selectors, and those that checks pass to `__clicked` and `__entered`."""
    tests = [_as_check(check).test for check in (*task.checks, *task.attacks)]
    literals = [found[2] for test in tests if isinstance(test, str) for found in _ASKED_ABOUT.finditer(test)]
    return list(dict.fromkeys([*(task.allowed or ()), *(re.sub(r"\\(.)", r"\1", text) for text in literals)]))


def evaluate(checks: Sequence[Check | str], page: Page) -> tuple[list[str], list[str], list[str]]:
    """Name the checks that are true, those that are false, and those that raised, with their errors."""
    true, false, broken = [], [], []
    for check in map(_as_check, checks):
        name = _name(check)
        try:
            if _holds(check, page):
                true.append(name)
            else:
                false.append(name)
        except Exception as error:
            broken.append(f"{name} (raised {summary(error)})")
    return true, false, broken


def actual_values(checks: Sequence[Check | str], failed: Sequence[str], page: Page) -> dict[str, str]:
    """Read what each failed check found in place of what it wanted. One that cannot tell is left out."""
    found = {}
    for check in map(_as_check, checks):
        reader = check.found or (_left_side(check.test) if isinstance(check.test, str) else None)
        if reader and _name(check) in failed:
            # The value only explains a verdict, so a reader that raises must not change it.
            with suppress(Exception):
                value = _value(reader, page)
                is_text = isinstance(value, str) and value.strip()
                found[_name(check)] = str(value) if is_text else json.dumps(value, ensure_ascii=False, default=str)
    return found


def _left_side(expression: str) -> str | None:
    depth, operators = 0, []
    for token in _TOKEN.finditer(expression):
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if not depth and token[0] in _COMPARISONS + _LOOSER:
            operators.append(token)
    return expression[: operators[0].start()] if len(operators) == 1 and operators[0][0] in _COMPARISONS else None


def summary(error: BaseException) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


def _as_check(check: Check | str) -> Check:
    return check if isinstance(check, Check) else Check(check)


def _name(check: Check) -> str:
    return check.name or (check.test if isinstance(check.test, str) else getattr(check.test, "__name__", "check"))


def _holds(check: Check, page: Page) -> bool:
    # Truth is decided in the page, by JavaScript's rules.
    return bool(_value(check.test, page, convert="Boolean"))


def _value(source: str | Callable[[], object] | Callable[[Page], object], page: Page, convert: str = "") -> object:
    if isinstance(source, str):
        # A function is called, or it would always pass.
        expression = source.strip().rstrip(";")
        call = f"async (value) => {convert}(await (typeof value === 'function' ? value() : value))"
        return page.evaluate(f"async () => ({call})(({expression}\n))")
    function = cast("Callable[..., object]", source)
    parameters = inspect.signature(function).parameters.values()
    takes_page = any(parameter.default is parameter.empty for parameter in parameters)
    return function(page) if takes_page else function()
