"""Turns the WebSocket frames that the page's monitor reports into writes and their answers."""

from __future__ import annotations

import base64
from collections import deque
from collections.abc import Sequence
from typing import Any

from anchor.browser.exchange import Exchange
from anchor.browser.network import Network
from anchor.writes.answer import Reply
from anchor.writes.frames import correlation, is_control, ticket_in
from anchor.writes.request import FRAME, Sent

_MOST_EVENTS = 300


class Sockets:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._unanswered: dict[tuple[int, int], list[Exchange]] = {}
        self._calls: dict[tuple[int, int], list[Exchange]] = {}
        self._events: deque[str] = deque(maxlen=_MOST_EVENTS)
        self.has_open_stream = False

    def sequel(self, exchange: Exchange) -> tuple[list[str], bool]:
        """What has been said of a write beyond its answer, and whether more may come."""
        if exchange.sequel is not None:
            return exchange.sequel, not exchange.is_closed
        if exchange.reply and (ticket := ticket_in(exchange.reply.data)):
            return [each for each in self._events if ticket in each], self.has_open_stream
        return [], False

    async def take(self, document: int, frames: Sequence[dict[str, Any]]) -> dict[int, bool]:
        """Report the frames in their order, and say for each held one whether it may leave."""
        rulings: dict[int, bool] = {}
        for frame in frames:
            data = (
                base64.b64decode(frame["bytes"]) if "bytes" in frame else frame.get("text", "").encode(errors="replace")
            )
            if frame["way"] == "event":
                self._events.append(frame["text"])
                continue
            waiting = self._unanswered.setdefault((document, frame["socket"]), [])
            calls = self._calls.setdefault((document, frame["socket"]), [])
            if frame["way"] == "out":
                may_leave = await self._sent(frame, data, waiting, calls)
                rulings |= {frame["held"]: may_leave} if frame.get("held") else {}
            elif frame["way"] == "in":
                _answer(waiting, data, is_unprompted=frame["unprompted"])
                for call in calls:
                    call.sequel = [*(call.sequel or ())[-_MOST_EVENTS:], frame.get("text", "")]
            else:
                while calls:
                    calls.pop().is_closed = True
                for exchange in waiting:
                    exchange.lost = "the socket closed with no answer"
                waiting.clear()
        return rulings

    async def _sent(self, frame: dict[str, Any], data: bytes, waiting: list[Exchange], calls: list[Exchange]) -> bool:
        gate = self._network.gate
        sent = Sent(FRAME, frame["url"].partition("?")[0], "", data if frame["readable"] else None, "socket")
        if gate is None or not sent.is_write:
            return True
        exchange = Exchange(sent, cause=frame["cause"] or "action")
        gate.seen(exchange)
        if frame.get("held") and await self._network.ask_gate(exchange) == "withhold":
            return False
        waiting.append(exchange)
        if frame["has_own_socket"]:
            exchange.sequel = []
            calls.append(exchange)
        return True


def _answer(waiting: list[Exchange], data: bytes, *, is_unprompted: bool) -> None:
    """A frame answers the write whose number it repeats. With no number, it answers all that wait for one."""
    text = data.decode(errors="replace")
    if is_control(text):
        return
    fits = [(each, correlation(each.sent, text)) for each in waiting]
    answered = [each for each, fit in fits if fit] or [each for each, fit in fits if fit is None and not is_unprompted]
    for each in answered:
        each.reply = Reply(status=200, body=text)
        waiting.remove(each)
