"""An automation as data. Text fields may hold `{name}` placeholders."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from attrs import field, frozen

FORMAT = 2
"""The newest. A file is written in the oldest format that can hold it."""

Action = Literal[
    "goto", "click", "double_click", "fill", "select", "check", "uncheck", "press", "hover",
    "upload", "download", "extract", "expect", "drag", "right_click", "switch_tab", "close_tab",
]  # fmt: skip
ON_TABS = ("switch_tab", "close_tab")


@frozen(kw_only=True)
class Expect:
    """Postconditions. Every one that is set must hold."""

    text: str | None = None
    no_text: str | None = None
    visible: str | None = None
    """A description of an element that is shown."""
    absent: str | None = None
    """A description of an element that is not shown."""
    value: str | None = None
    checked: bool | None = None
    count: int | None = None
    """How many shown elements fit `target`, `role` or `selector`. The role `row` leaves header rows out."""
    cell: str | None = None
    """The whole text of the table cell at `row` and `column`."""
    row: str | int | None = None
    """The text of any cell in the row, or its position from 1."""
    column: str | None = None
    url: str | None = None
    """Part of the address."""
    target: str | None = None
    """What `value`, `checked` and `count` are about; the step's own target by default."""
    within: str | None = None
    role: str | None = None
    selector: str | None = None


@frozen(kw_only=True)
class Step:
    action: Action
    target: str | None = None
    within: str | None = None
    value: str | tuple[str, ...] | None = None
    """A list only for `select` and `upload`."""
    role: str | None = None
    selector: str | None = None
    nth: int | None = None
    """Which of the controls that fit, from 1; -1 is the last."""
    modifiers: tuple[str, ...] = ()
    """The keys that are held during a click."""
    totp: bool = False
    """For `fill`: `value` is a secret seed, and the current code is typed."""
    dialog: Literal["accept", "dismiss"] | None = None
    expect: tuple[Expect, ...] = ()
    outcome: Literal["rejected"] | None = None
    output: str | None = None
    """For `extract`: the name in `result.outputs`, and a placeholder for later steps."""
    read: Literal["text", "table", "list", "url"] | None = None
    """For `extract`: text by default."""
    attribute: str | None = None
    """For `extract`: read this attribute instead."""
    pattern: str | None = None
    """For `extract`: a regular expression, whose first group is the output."""
    overwrite: bool = False
    """For `download`: an existing file may be replaced."""
    if_empty: Literal["skip", "clear", "fail"] | None = None
    """What an empty `value` means."""
    skip_if: tuple[Expect, ...] = ()
    """If this holds before the step, there is nothing to do and the run ends as skipped."""


@frozen
class Branch:
    """`if`, `then` and `else`."""

    condition: tuple[Expect, ...]
    then: tuple[Node, ...]
    otherwise: tuple[Node, ...] = ()

    @property
    def question(self) -> Step:
        return Step(action="expect", expect=self.condition)


@frozen
class Loop:
    """`for_each`, `as` and `steps`."""

    over: str
    item: str
    steps: tuple[Node, ...]


Node = Step | Branch | Loop


@frozen(kw_only=True)
class Automation:
    format: int = 1
    name: str = ""
    url: str | None = None
    """Opened first. Without it the run starts on the caller's page as it is."""
    secrets: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()
    """Origins other than that of `url` on which a secret may be typed."""
    setup: str | None = None
    """An automation that logs in, relative to this file."""
    guard: Literal["auto", "always"] = "auto"
    defaults: Mapping[str, str] = field(factory=dict)
    """Values for parameters that are missing or empty."""
    steps: tuple[Node, ...] = ()
    path: Path | None = field(default=None, eq=False)
    """Where it was read from; not a key of the file."""

    @property
    def begins_with_goto(self) -> bool:
        return any(isinstance(first, Step) and first.action == "goto" for first in self.steps[:1])
