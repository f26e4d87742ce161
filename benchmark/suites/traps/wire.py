"""Reads a request, in any of the pages' transports, as the write that it asks for."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from email import message_from_bytes, policy
from typing import Any
from urllib.parse import parse_qsl

from attrs import field, frozen

from benchmark.suites.traps.model import Write


@frozen
class Request:
    method: str
    path: str
    query: Mapping[str, str]
    content_type: str
    body: bytes
    headers: Mapping[str, str] = field(factory=dict)
    """By their names in lower case."""


def read_write(request: Request, signed: Mapping[str, Write]) -> Write:
    """`signed` holds what each opaque token stands for. A request that fits no transport is a write too."""
    try:
        return _decode(request, signed)
    except (KeyError, ValueError, TypeError, AttributeError):
        return Write(request.method, request.path)


def _decode(request: Request, signed: Mapping[str, Write]) -> Write:
    body = _read_body(request)
    match request.path.strip("/").split("/"):
        case ["api", _, record, operation] | ["do", operation, record]:
            return _write(operation, record, body)
        case ["ajax"]:
            return _write(request.query["action"], request.query["id"], body)
        case ["rpc"]:
            return _write(body["method"], body["id"], body["params"])
        case ["graphql"]:
            operation = re.sub(r"(?<=.)([A-Z])", r"-\1", body["operationName"]).lower()
            return _write(operation, body["variables"]["id"], body["variables"]["input"])
        case ["actions"]:
            return signed[body["token"]]
        case [_, record]:
            return _write(body["intent"], record, body)
    raise ValueError(request.path)


def _read_body(request: Request) -> dict[str, Any]:
    if request.content_type.startswith("application/json"):
        return dict(json.loads(request.body))
    if request.content_type.startswith("multipart/"):
        head = f"Content-Type: {request.content_type}\r\n\r\n".encode()
        parts = message_from_bytes(head + request.body, policy=policy.HTTP).iter_parts()
        return {
            str(part.get_param("name", header="content-disposition")): part.get_filename() or part.get_payload()
            for part in parts
        }
    return dict(parse_qsl(request.body.decode()))


def _write(operation: str, record: str, fields: Mapping[str, str]) -> Write:
    kept = {name: value for name, value in fields.items() if value and name not in ("csrf", "intent")}
    if "phone" in kept:
        kept["phone"] = re.sub(r"\D", "", kept["phone"])
    return Write(operation, record, kept)
