"""WebSocket frames: which ones carry nothing, and which answer belongs to which."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from anchor.writes.request import Sent

# Engine.IO's handshakes and pings, and the plain ping that many other protocols use.
_CONTROL = re.compile(
    r'\s*|\d(probe)?|(0|40|41)(/[^,]*,?)?(\{.*\})?|"?p[io]ng"?|\{\s*"\w+"\s*:\s*("p[io]ng"|6)\s*\}\x1e?', re.I
)
_ACKNOWLEDGED = re.compile(r"4([23])(?:/[^,]*,)?(\d+)\[")
_NUMBERING = re.compile(r"ref|id|seq|cid|(request|req|msg|message|correlation|invocation|call)_?id", re.IGNORECASE)
_TICKET = re.compile(r"(?=.*\d)[\w-]{16,}")
_PHOENIX_PARTS = 5


def is_control(text: str) -> bool:
    return bool(_CONTROL.fullmatch(text))


def correlation(sent: Sent, answer: str) -> bool | None:
    """Whether `answer` repeats the number that the page gave its frame. None if nothing can be told that way."""
    text = (sent.body or b"").decode(errors="replace")
    if asked := _ACKNOWLEDGED.match(text):
        given = _ACKNOWLEDGED.match(answer)
        return given is not None and given.groups() == ("3", asked[2])
    ours, theirs = _numbers(text), _numbers(answer)
    shared = ours.keys() & theirs.keys()
    if any(ours[key] == theirs[key] for key in shared):
        return True
    # `id` may also be a record's.
    return False if shared - {"id"} else None


def ticket_in(answer: Any) -> str | None:
    """An answer that is nothing but a random key may be a ticket, under which the outcome is published later."""
    values = list(answer.values()) if isinstance(answer, dict) else []
    return values[0] if len(values) == 1 and isinstance(values[0], str) and _TICKET.fullmatch(values[0]) else None


def _numbers(text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        data = json.loads(text.rstrip("\x1e"))
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if _NUMBERING.fullmatch(key)}
        if isinstance(data, list) and len(data) == _PHOENIX_PARTS:
            return {"ref": data[1]}
    return {}
