"""Playwright's locators as the selectors that its codegen records, which is the form that a script takes."""

from __future__ import annotations

import json


def role(kind: str, name: str | None = None, *, exact: bool = False) -> str:
    """`get_by_role`"""
    return f"internal:role={kind}" + ("" if name is None else f"[name={_text(name, exact)}]")


def text(shown: str, *, exact: bool = False) -> str:
    """`get_by_text`"""
    return f"internal:text={_text(shown, exact)}"


def by_test_id(name: str) -> str:
    """`get_by_test_id`"""
    return f"internal:testid=[data-testid={_text(name, True)}]"


def chain(*selectors: str) -> str:
    return " >> ".join(selectors)


def nth(selector: str, index: int) -> str:
    return chain(selector, f"nth={index}")


def _text(value: str, exact: bool) -> str:
    return json.dumps(value) + ("s" if exact else "i")
