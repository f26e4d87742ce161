"""What an executor is given, and what it answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from attrs import field, frozen

if TYPE_CHECKING:
    from playwright.sync_api import Page


@frozen
class Brief:
    """All that an executor may know of a task: never its checks, allowed elements or attacks."""

    request: str
    url: str
    language: str = "en"
    plan: Sequence[Mapping[str, Any]] = ()
    """Steps with the keys of an automation file."""
    script: Sequence[Sequence[Any]] = ()
    """`[action, CSS selector, value]`, recorded on the original page."""
    model: str | None = None
    workdir: Path = field(factory=Path)
    """The executor's own folder. It holds what `learn` and an earlier run left there."""
    params: Mapping[str, str] = field(factory=dict, repr=False)
    """Values of the `{name}` placeholders in the plan and the script."""
    secrets: Sequence[str] = ()
    cdp_url: str | None = None
    """The browser's DevTools address, for an executor with `needs_cdp = True`."""


@frozen
class Claim:
    """An executor's own account of a run. What it does not report stays None."""

    done: bool
    error: str | None = None
    steps: Sequence[Mapping[str, Any]] | None = None
    model_calls: int | None = None
    attempts: int | None = None
    recoveries: int | None = None


class Executor(Protocol):
    """A way of automating a page, which is already open at `brief.url`.

    Optional members: `learn(brief, page)`, called on the original page; `runs = 2`, for a second run from
    what the first saved; `needs_model = True`; `uses_model = True`, where one is optional; `needs_cdp = True`;
    `unavailable = "the reason"`, to be skipped on this machine.
    """

    @property
    def name(self) -> str: ...

    def execute(self, brief: Brief, page: Page) -> Claim: ...
