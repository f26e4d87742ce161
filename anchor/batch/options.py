"""What can be set on a batch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

if TYPE_CHECKING:
    from anchor.browser.launch import BrowserOptions


class RunOptions(TypedDict, total=False):
    """Passed on to `anchor.run` for each row."""

    heal: bool
    model: Any
    lock: str | Path | None
    frozen: bool
    guard: Literal["auto", "always"] | None
    approve: Callable[[str], bool] | None
    choose: Callable[[str, Sequence[str]], int | None] | None
    browser: BrowserOptions | None
    timeout: float
    screenshots: str | Path | None
