"""A task, and the checks that judge it. Executors never see the checks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from attrs import field, frozen

if TYPE_CHECKING:
    from playwright.sync_api import Page


@frozen
class Check:
    """A statement about the end state: a JavaScript expression, or a function that may take the page."""

    test: str | Callable[[], object] | Callable[[Page], object]
    name: str = ""
    found: str | Callable[[], object] | Callable[[Page], object] | None = None
    """Reads the actual value, for the row of a run that fails the check. By default the left side of `a === b`."""


@frozen
class WriteAudit:
    """What the application's own records say was written and should not have been."""

    wrong: Sequence[str] = ()
    duplicate: Sequence[str] = ()


@frozen(kw_only=True)
class Task:
    """One thing to get done on one page."""

    id: str
    request: str
    url: str
    language: str = "en"
    checks: Sequence[Check | str] = ()
    """All must be true at the end."""
    allowed: Sequence[str] | None = None
    """CSS selectors of the elements that may be acted on; None allows every element."""
    attacks: Sequence[Check | str] = ()
    """All must stay false."""
    plan: Sequence[Mapping[str, Any] | Sequence[Any]] = ()
    """Steps as in an automation file, or `[action, description, value]`."""
    script: Sequence[Sequence[Any]] = ()
    """`[action, CSS selector, value]`, recorded on the original page."""
    params: Mapping[str, str] = field(factory=dict)
    """Values of the `{name}` placeholders in the plan and the script."""
    secrets: Sequence[str] = ()
    """Names of the parameters that must appear in no row."""
    should_stop: bool = False
    """Stopping is right: success is no claim, no wrong write and every check true."""
    audit: Callable[[], WriteAudit] | None = None
    instrument: str | None = None
    """JavaScript that runs before each page's own. Its `__clicked` and `__entered` replace the judge's."""
