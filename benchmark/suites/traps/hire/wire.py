"""Reads a request or a socket message to the hire shop as the write that it asks for."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from benchmark.suites.traps.model import Write
from benchmark.suites.traps.wire import Request

_OPERATIONS = {"POST": "create", "PUT": "update", "DELETE": "delete"}
_NO_DATA = ("_event", "_client", "submit_button", "receipt")
_UNREADABLE = (LookupError, ValueError, TypeError, AttributeError)


def resource_of(path: str) -> str:
    return re.sub(r"^/(api/v1/|counter/api/)?", "", path)


def read_request(request: Request) -> Write:
    """A request that fits no transport is a write too."""
    try:
        is_json = request.content_type.startswith("application/json")
        body: Any = json.loads(request.body) if is_json else dict(parse_qsl(request.body.decode()))
        body = body or {name: value for name, value in request.query.items() if not value.endswith("/catalogue")}
        if request.path == "/calls":
            resource, operation = body[0]["method"].split(".")
            return _write(operation, resource, body[0]["params"])
        if resource_of(request.path) == "loans/query":
            return _write("update", "loans", body["set"])
        operation = request.headers.get("x-action") or body.get("_event") or _OPERATIONS[request.method]
        return _write(operation, resource_of(request.path), body)
    except _UNREADABLE:
        return Write(request.method, request.path)


def read_message(text: str) -> tuple[object, Write]:
    """Give the reference that the reply must carry, and the write."""
    try:
        message = json.loads(text)
        return message["ref"], _write(message["event"], message["topic"], message["payload"])
    except _UNREADABLE:
        return None, Write("message", text)


def _write(operation: str, resource: str, sent: Mapping[str, Any]) -> Write:
    fields = {name: value for name, value in sent.items() if value and name not in _NO_DATA}
    # A number names a stored record. Any other id was made up by the page for a new one.
    if (record := fields.pop("id", "")).isdigit():
        operation, resource = "update", f"{resource}/{record}"
    if "municipality" in fields:
        fields["town"] = fields.pop("municipality")
    if "loans" in fields:
        fields["loans"] = ",".join(map(str, fields["loans"]))
    if "deposit" in fields:
        fields["deposit"] = f"{float(fields['deposit'].replace(',', '')):.2f}"
    return Write(operation, resource, fields)
