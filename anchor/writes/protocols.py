"""How public protocols refuse inside an answer whose HTTP status is good. One small decoder for each.

A decoder gives the outcomes that an answer holds, as JSON-like data, or None if the answer is not in its protocol.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

if TYPE_CHECKING:
    from anchor.writes.answer import Reply

Outcomes = list[Any] | None


def read_json(text: str) -> Any:
    try:
        return json.loads(text) if text.lstrip()[:1] in ("{", "[") else None
    except (ValueError, RecursionError):
        return None


def _failed(words: str) -> list[Any]:
    return [{"error": words or "failed"}]


def _grpc_web(reply: Reply) -> Outcomes:
    if "grpc" not in reply.content_type:
        return None
    text = f"{reply.grpc}\n{reply.body}"
    status, message = re.search(r"grpc-status: ?(\d+)", text), re.search(r"grpc-message: ?([^\r\n]*)", text)
    return _failed(unquote(message[1]) if message else f"status {status[1]}") if status and status[1] != "0" else [{}]


def _odata_multipart(reply: Reply) -> Outcomes:
    if not reply.content_type.startswith("multipart/"):
        return None
    parts = re.findall(r"^HTTP/1\.1 (\d{3})(.*?)(?=^--)", reply.body, re.MULTILINE | re.DOTALL)
    return [{"status": int(status), "body": text.strip().rpartition("\n")[2]} for status, text in parts]


def _odata_json(reply: Reply) -> Outcomes:
    responses = reply.data.get("responses") if isinstance(reply.data, dict) else None
    is_batch = isinstance(responses, list) and all(isinstance(each, dict) and "status" in each for each in responses)
    return responses if is_batch else None


def _jsf(reply: Reply) -> Outcomes:
    if "<partial-response" not in reply.body[:300]:
        return None
    error = re.search(r'<error-message>(.*?)</|<error>|"(validationFailed)" ?: ?true', reply.body, re.DOTALL)
    return _failed(error[1] or error[2]) if error else [{}]


def _update_panel(reply: Reply) -> Outcomes:
    """ASP.NET's parts are `length|kind|name|text|`."""
    position, parts = 0, []
    while head := re.compile(r"(\d+)\|([^|]*)\|[^|]*\|").match(reply.body, position):
        position = head.end() + int(head[1]) + 1
        parts.append((head[2], reply.body[head.end() : position - 1]))
    return next((_failed(text) for kind, text in parts if kind == "error"), [{}]) if parts else None


def _livewire(reply: Reply) -> Outcomes:
    components = reply.data.get("components") if isinstance(reply.data, dict) else None
    if not (isinstance(components, list) and all(isinstance(each, dict) for each in components)):
        return None
    snapshots = [read_json(str(each.get("snapshot"))) for each in components]
    memos = [each.get("memo") for each in snapshots if isinstance(each, dict)]
    return [{"errors": memo.get("errors")} for memo in memos if isinstance(memo, dict)] or None


def _server_action(reply: Reply) -> Outcomes:
    """React's first row names the row that holds what the action returned. A row that begins with E was thrown."""
    if "x-component" not in reply.content_type:
        return None
    rows = dict(re.findall(r"^([0-9a-f]+):(.*)$", reply.body, re.MULTILINE))
    pointer = re.search(r'"\$@([0-9a-f]+)"', rows.get("0", ""))
    returned = rows.get(pointer[1], "") if pointer else ""
    return _failed(returned[1:]) if returned.startswith("E") else [read_json(returned) or {}]


def _json_lines(reply: Reply) -> Outcomes:
    """A stream, as tRPC sends it. Its outcomes are objects inside nested lists."""
    lines = [read_json(line.removeprefix("data:")) for line in reply.body.splitlines()[:500] if line.strip()]
    if reply.data is not None or not lines or None in lines:
        return None
    found = [each for line in lines for each in _objects(line)]
    found += [each["json"] for each in found if "json" in each]
    return [each for item in found for each in _objects(item) if each.get("error") or each.get("errors")] or [{}]


def _objects(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict):
        yield data
    for inner in data if isinstance(data, list) else ():
        yield from _objects(inner)


def _socket_event(reply: Reply) -> Outcomes:
    """Socket.IO's `43<number>[...]`, and Phoenix's `[join, ref, topic, "phx_reply", outcome]`."""
    if packet := re.match(r"4[23](?:/[^,]*,)?\d*(?=\[)", reply.body):
        parts = read_json(reply.body[packet.end() :]) or []
        return _failed(json.dumps(parts)) if parts[:1] in (["error"], ["exception"]) else list(_objects(parts)) or [{}]
    return reply.data[-1:] if isinstance(reply.data, list) and reply.data[3:4] == ["phx_reply"] else None


DECODERS: tuple[Callable[[Reply], Outcomes], ...] = (
    _grpc_web, _odata_multipart, _odata_json, _jsf, _livewire, _server_action, _socket_event, _update_panel,
    _json_lines,
)  # fmt: skip


def outcomes(reply: Reply) -> list[Any]:
    """Plain JSON is one outcome, or a batch of them as JSON-RPC, GraphQL and tRPC send it."""
    for decode in DECODERS:
        if (found := decode(reply)) is not None:
            return found
    return reply.data if isinstance(reply.data, list) else [] if reply.data is None else [reply.data]
