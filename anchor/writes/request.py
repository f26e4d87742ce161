"""A request as it left the page: its fields, and whether it is a write at all."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from email.parser import BytesParser
from email.policy import HTTP
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from attrs import frozen

Fields = dict[str, list[str]]

_GRAPHQL = re.compile(r"\s*(?:#.*\n\s*)*(query|mutation|subscription|\{)[^{]*\{?\s*(?:\w+\s*:\s*)?(\w+)")
_TELEMETRY = re.compile(
    r"\b(analytics|telemetry|beacon|collect|rum|heartbeat|keepalive|ping|pixel|csp-report|envelope)\b"
)
_PERHAPS_TELEMETRY = re.compile(r"/(track|tracking|metrics?|stats|logs?|events?)/?$")
_EVENT_FIELD = re.compile(r"events?(\[\].*)?|event_?(name|type)", re.IGNORECASE)
_ASIDE = re.compile(r"\b(preview|auto-?save|drafts?|validate|suggest|suggestions|autocomplete|workspaces)\b")


@frozen(slots=False)
class Sent:
    method: str
    url: str
    content_type: str = ""
    body: bytes | None = b""
    """None when the browser would not show it, as with a stream."""
    kind: str = "fetch"
    """The browser's resource type: document, xhr, fetch, ping."""

    @property
    def path(self) -> str:
        return unquote(urlsplit(self.url).path)

    @cached_property
    def fields(self) -> Fields:
        """Query fields begin with `?`; JSON is flattened to `a.b` and `a[]`."""
        pairs = [(f"?{name}", value) for name, value in parse_qsl(urlsplit(self.url).query, keep_blank_values=True)]
        found: Fields = {}
        for name, value in [*pairs, *_body_fields(self.content_type, self.body or b"")]:
            found.setdefault(name, []).append(value)
        return found

    @property
    def is_write(self) -> bool:
        if self.method in ("GET", "HEAD", "OPTIONS"):
            return False
        operations = [value for name in ("query", "[].query") for value in self.fields.get(name, [])]
        return not operations or not all(value.startswith("query:") for value in operations)

    def is_telemetry(self, *, has_typed_value: bool) -> bool:
        if self.kind == "document" or self.method != "POST":
            return False
        if _TELEMETRY.search(self.path.casefold()):
            return True
        if has_typed_value:
            return False
        about_an_event = any(_EVENT_FIELD.fullmatch(name) for name in self.fields) and not re.search(r"\d", self.path)
        return self.kind == "ping" or about_an_event or bool(_PERHAPS_TELEMETRY.search(self.path))

    @property
    def is_aside(self) -> bool:
        """A preview or an autosave: it does the step's work only if nothing else does."""
        return self.kind != "document" and bool(_ASIDE.search(self.path.casefold().replace("_", "-")))


def _body_fields(content_type: str, body: bytes) -> list[tuple[str, str]]:
    if content_type.casefold().startswith("multipart/"):
        return list(_multipart(content_type, body))
    text = body.decode(errors="replace")
    if text.lstrip()[:1] in ("{", "["):
        try:
            return list(_flatten("", json.loads(text)))
        except (ValueError, RecursionError):
            pass
    if "urlencoded" in content_type or re.fullmatch(r"([^\s=&]+=[^\s&]*&?)+", text):
        return parse_qsl(text, keep_blank_values=True)
    return [("query" if "graphql" in content_type else "(body)", _operation(text))] if text else []


def _multipart(content_type: str, body: bytes) -> Iterator[tuple[str, str]]:
    message = BytesParser(policy=HTTP).parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    for part in message.iter_parts():
        name, content = part.get_param("name", header="content-disposition"), part.get_payload(decode=True)
        filename = part.get_filename()
        text = content.decode(errors="replace") if isinstance(content, bytes) and filename is None else ""
        yield str(name), filename or text


def _flatten(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flatten(f"{name}.{key}" if name else key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _flatten(f"{name}[]", inner)
    elif isinstance(value, str):
        yield name, _operation(value) if name in ("query", "[].query") else value
    else:
        yield name, "" if value is None else json.dumps(value)


def _operation(text: str) -> str:
    """A GraphQL document stands for its kind and first field: the fields that it asks back may change freely."""
    match = _GRAPHQL.match(text) if "{" in text else None
    return f"{match[1].replace('{', 'query')}:{match[2]}" if match else text
