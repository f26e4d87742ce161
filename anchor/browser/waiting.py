"""The one wait policy: a page has settled when the work that our action or its own loading started has ended.

That work is requests, scripts, short timers and spinners. Polls, clocks and streams are background, and do not count.
"""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

from attrs import frozen

from anchor.browser.failures import Stale
from anchor.browser.probe import Call
from anchor.browser.sockets import Sockets

if TYPE_CHECKING:
    from anchor.browser.tab import Tab

POLL_SECONDS = 0.01
QUIET_SECONDS = 0.1
"""Where the page's work cannot all be followed, it must also have shown no change for this long."""
RESTLESS_SECONDS = 1.5
"""A page that is not busy and still keeps changing is taken as it is after this long."""
_LONGEST_TIMERS_SECONDS = 6.0
"""Under a fake clock, timers never fire."""
_SHORTEST_POLL_SECONDS = 5.0

Spinners = Literal["any", "new", "none"]


@frozen
class Pulse:
    busy: bool
    quiet: bool
    needs_quiet: bool = False
    """Work goes on that cannot be followed: a socket is talking, or a late script is being run."""

    @property
    def is_at_rest(self) -> bool:
        return self.quiet and not self.busy


class Waiter:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self.sockets = Sockets(tab.network)
        self._timers_since: float | None = None
        self._settled_at = -1.0
        self.polls: set[str] = set()
        """The paths of requests that stay open. Only time tells them from slow ones, so the lock keeps them."""
        self.acted_at = 0.0
        self.changed_at = 0.0
        """When the page last did anything, as of the latest pulse."""

    async def pulse(self, spinners: Spinners = "any", ahead: Sequence[Call] = ()) -> Pulse:
        """`ahead` are the readings that follow if the page is idle. It then answers them in the same round trip."""
        tab, network = self._tab, self._tab.network
        if network.navigating:
            return Pulse(busy=True, quiet=False)
        longest = max(tab.timeout, _SHORTEST_POLL_SECONDS)
        only_fetches = all(request.resource_type in ("xhr", "fetch") for request in network.open)
        knows_if_idle = only_fetches and len(tab.page.frames) == 1
        question = {
            "open": [request.url for request in network.open],
            "polls": sorted(self.polls),
            "longest_ms": longest * 1000,
            "spinners": spinners,
            "ahead": ahead if knows_if_idle else (),
        }
        began, documents = time.monotonic(), await tab.ask_frames("pulse", question)
        pulses = [pulse for _, pulse in documents]
        has_sent = any([await self._pass_frames(probe, pulse["frames"]) for probe, pulse in documents])
        self.sockets.has_open_stream = any(pulse["streams"] for pulse in pulses)
        self.polls.update(path for pulse in pulses for path in pulse["overdue"])
        followed = {url for pulse in pulses for url in pulse["followed"]}
        fetching = [request for request in list(network.open) if self._is_awaited(request, followed, longest)]
        now = time.monotonic()
        socket_quiet = min(pulse["socket_quiet_ms"] for pulse in pulses) / 1000
        quiet = min(
            now - max(self.acted_at, network.last_script), socket_quiet, *(p["quiet_ms"] / 1000 for p in pulses)
        )
        self.changed_at = now - quiet
        has_timers = self._has_timers(any(pulse["timers"] for pulse in pulses))
        is_working = any(pulse["busy"] or pulse["requests"] for pulse in pulses)
        # A script that has only just arrived has not run yet.
        busy = bool(fetching) or has_sent or has_timers or is_working or network.last_script > began
        # Reports lag behind a page with many scripts, but keep their order.
        loaded_at = max(network.last_load, now - pulses[0]["loaded_ms"] / 1000)
        has_late_script = network.last_script > max(loaded_at, now - QUIET_SECONDS)
        if not busy:
            self._settled_at = began
        return Pulse(busy, quiet >= QUIET_SECONDS, has_late_script or socket_quiet < QUIET_SECONDS)

    async def catch_up(self) -> None:
        """On a page that was opened before the run. What has been open for an unknown time gets the shortest wait."""
        head_start = max(0.0, self._tab.timeout - _SHORTEST_POLL_SECONDS)
        await self._tab.network.catch_up(frozenset(await self._tab.ask("finishedRequests")), head_start)

    def _has_timers(self, are_pending: bool) -> bool:
        now = time.monotonic()
        self._timers_since = max(self._timers_since or now, self.acted_at) if are_pending else None
        return self._timers_since is not None and now - self._timers_since < _LONGEST_TIMERS_SECONDS

    def _is_awaited(self, request: Any, followed: set[str], longest: float) -> bool:
        """For a request that the page's monitor does not follow: a script, a frame, or a worker's."""
        path = re.sub(r"[^/]*\d[^/]*", "*", urlsplit(request.url).path)
        if request.url in followed or path in self.polls or "transport=polling" in request.url:
            return False
        if time.monotonic() - self._tab.network.open.get(request, time.monotonic()) > longest:
            self.polls.add(path)
        return True

    async def _pass_frames(self, probe: Any, frames: list[dict[str, Any]]) -> bool:
        if rulings := await self.sockets.take(probe.serial, frames):
            with suppress(Stale):
                await probe.call("ruleOnFrames", rulings, seconds=self._tab.timeout)
        return bool(rulings)

    @property
    def is_settled(self) -> bool:
        """Whether nothing is known to have happened since the page was last seen idle."""
        return self._settled_at > max(self.acted_at, self._tab.network.last_activity)

    async def settle(
        self,
        *,
        quiet: bool = True,
        spinners: Spinners = "any",
        seconds: float | None = None,
        ahead: Sequence[Call] = (),
    ) -> bool:
        """Wait until the page's work has ended. False if it is still busy when the time is up.

        With `quiet`, the page must also have stopped changing, as before a search or a reading.
        """
        clock = self._tab.network.clock
        began = idle_since = clock()
        while True:
            pulse = await self.pulse(spinners, ahead)
            now = clock()
            ahead = ahead if pulse.busy else ()
            if pulse.busy:
                idle_since = now
            elif pulse.quiet or not (quiet or pulse.needs_quiet) or now - idle_since > RESTLESS_SECONDS:
                return True
            # A request that is just becoming a long poll gets one more look.
            if now - began > (seconds or self._tab.timeout) + QUIET_SECONDS:
                return not pulse.busy
            still_needed = self.changed_at + QUIET_SECONDS - time.monotonic()
            await self._tab.pause(still_needed if 0 < still_needed < 2 * POLL_SECONDS else None)
