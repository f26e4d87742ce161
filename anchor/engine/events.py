"""Lets a run be followed: each stage says what it did, to the logger `anchor` and to the caller's `on_event`."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import Literal

from attrs import Factory, frozen

from anchor.automation.outline import Position
from anchor.core.redaction import Redactor

Stage = Literal["bind", "find", "permit", "act", "collect", "judge"]

logger = logging.getLogger("anchor")


@frozen
class Event:
    """It holds no secret and no typed value."""

    step: int
    stage: Stage
    message: str

    def __str__(self) -> str:
        return f"step {self.step}: {self.message}"


@frozen
class Events:
    redactor: Redactor
    listener: Callable[[Event], object] | None = None
    positions: dict[int, Position] = Factory(dict)
    """Where in the file each step that was made is, by its number."""

    def emit(self, step: int | Position, stage: Stage, message: str) -> None:
        level = logging.DEBUG if stage in ("permit", "act") else logging.INFO
        if self.listener is None and not logger.isEnabledFor(level):
            return
        at = step if isinstance(step, Position) else self.positions.get(step, Position(step))
        event = Event(at.number, stage, self.redactor.text(at.prefixed(message)))
        logger.log(level, "%s", event, extra={"anchor_event": event})
        if self.listener is not None:
            try:
                self.listener(event)
            except Exception:  # It would lose the result of a step that may have written.
                logger.exception("`on_event` raised, and the run goes on")
