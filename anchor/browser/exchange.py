"""A write on its way, and the parts that stop it and decide on it."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from typing import Literal, Protocol

from attrs import Factory, define

from anchor.writes.answer import Reply
from anchor.writes.request import Sent

ANSWER_SECONDS = 30.0
LONGEST_BODY = 1_000_000

Passage = Literal["withhold", "send", "send_once"]
"""`send_once` is for a write that must not be doubled: Chromium repeats a request whose connection closes."""
Headers = Sequence[tuple[str, str]]


@define(eq=False)
class Exchange:
    """One write and what has become of it so far."""

    sent: Sent
    began: float = Factory(time.monotonic)
    sightings: set[str] = Factory(set)
    """One request is reported by the page, by a service worker and by the hold, in any order."""
    cause: str = ""
    """What the page's monitor says started it: "action", an "earlier" one, or "background". Or nothing."""
    withheld: bool = False
    reply: Reply | None = None
    lost: str | None = None
    """Why no answer will come."""
    is_relayed: bool = False
    is_being_decided: bool = False
    is_being_read: bool = False
    next_hop: str | None = None
    """Where a 307 has sent it on."""
    sequel: list[str] | None = None
    """For a frame whose socket was opened for it, all that has come back."""
    is_closed: bool = False

    @property
    def pending(self) -> bool:
        return self.is_being_read or not (self.withheld or self.reply or self.lost)


class Gate(Protocol):
    def marked(self, sent: Sent) -> Sent:
        """The request, marked if it is a write in spite of its method."""

    def seen(self, exchange: Exchange) -> None:
        """A write has begun. Its body may still be unknown."""

    async def decide(self, exchange: Exchange) -> Passage:
        """A write is being held."""


class Held(Protocol):
    """A request that has been stopped in the browser."""

    sent: Sent
    can_be_relayed: bool
    """Its whole body is known, and no route of the caller's wants it."""

    async def headers(self) -> Mapping[str, str]: ...

    async def send(self, *, keep_answer: Exchange | None = None) -> None: ...

    async def fail(self, reason: Literal["aborted", "connectionclosed"]) -> None:
        """Any reason but "aborted" replaces a form's page with an error page."""

    async def answer(self, status: int, headers: Headers, body: bytes) -> None: ...
