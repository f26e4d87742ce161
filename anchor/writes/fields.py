"""Reads a request's body into named values, whatever its encoding."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email.parser import BytesParser
from email.policy import HTTP
from typing import Any
from urllib.parse import parse_qsl

from anchor.writes.graphql import read_operation

Pairs = Iterable[tuple[str, str]]

GRAPHQL_FIELDS = ("query", "[].query", "operations.query")
"""Where a document travels: alone, in a batch, and beside an upload."""
OPAQUE = "(body)"
"""The one field of a body in an encoding that is not known."""
_INNER_REQUEST = re.compile(r"^([A-Z]+) (\S+) HTTP/1\.1\r?\n(?:[^\r\n]+\r?\n)*\r?\n?(.*?)\r?\n?(?=^--)", re.M | re.S)
_SOCKET_IO = re.compile(r"^4[25](?:\d+-)?(?:/[^,]*,)?\d*(?=\[)")
_LOOKS_URLENCODED = re.compile(r"[^\s=&]+=[^\s&]*(&[^\s=&]+=[^\s&]*)*")


def body_fields(content_type: str, body: bytes) -> list[tuple[str, str]]:
    """JSON is flattened to `a.b` and `a[]`, also where a form's field holds it."""
    return list(_with_graphql_read(_decoded(content_type, body)))


def _decoded(content_type: str, body: bytes) -> Pairs:
    text = body.decode(errors="replace")
    if content_type.casefold().startswith("multipart/mixed"):
        return _odata_batch(text)
    if content_type.casefold().startswith("multipart/"):
        return _with_json_opened(_multipart(content_type, body))
    if _SOCKET_IO.match(text) and (event := _socket_io_event(_SOCKET_IO.sub("", text.partition("\x1e")[0]))):
        return event
    if (pairs := _json_fields("", text)) is not None:
        return pairs
    if "urlencoded" in content_type or _LOOKS_URLENCODED.fullmatch(text):
        return _with_json_opened(parse_qsl(text, keep_blank_values=True))
    return [("query" if "graphql" in content_type else OPAQUE, text)] if text else []


def _odata_batch(text: str) -> Iterator[tuple[str, str]]:
    """Its parts, named as in OData's JSON form of a batch."""
    for method, address, body in _INNER_REQUEST.findall(text):
        yield "requests[].method", method
        yield "requests[].url", address
        yield from _json_fields("requests[].body", body) or ()


def _socket_io_event(text: str) -> list[tuple[str, str]]:
    with suppress(ValueError, RecursionError):
        name, *arguments = json.loads(text)
        return [("event.action", str(name)), *_flattened("event", arguments)]
    return []


def _multipart(content_type: str, body: bytes) -> Iterator[tuple[str, str]]:
    """A file stands for its name."""
    message = BytesParser(policy=HTTP).parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    for part in message.iter_parts():
        name, content = str(part.get_param("name", header="content-disposition")), part.get_payload(decode=True)
        if (filename := part.get_filename()) is not None:
            yield name, filename
        else:
            yield name, content.decode(errors="replace") if isinstance(content, bytes) else ""


def _with_json_opened(pairs: Pairs) -> Iterator[tuple[str, str]]:
    for name, value in pairs:
        # The whole stays too, since a person may have typed it.
        yield name, value
        yield from _json_fields(name, value) or ()


def _json_fields(name: str, text: str) -> list[tuple[str, str]] | None:
    if text.lstrip()[:1] in ("{", "["):
        with suppress(ValueError, RecursionError):
            return list(_flattened(name, json.loads(text)))
    return None


def _flattened(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(f"{name}.{key}" if name else key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _flattened(f"{name}[]", inner)
    elif isinstance(value, str):
        yield name, value
    else:
        yield name, "" if value is None else json.dumps(value)


def _with_graphql_read(pairs: Pairs) -> Iterator[tuple[str, str]]:
    for name, value in pairs:
        if name in GRAPHQL_FIELDS and (operation := read_operation(value)):
            yield name, str(operation)
            yield from ((f"{name}.{argument}", literal) for argument, literal in operation.arguments)
        else:
            yield name, value
