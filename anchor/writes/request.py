"""A request as it left the page: its fields, and whether it is a write at all."""

from __future__ import annotations

import re
from functools import cached_property
from urllib.parse import parse_qsl, unquote, urlsplit

from attrs import frozen

from anchor.writes.fields import GRAPHQL_FIELDS, body_fields

READING_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})

_GRAPHQL_ENVELOPE = re.compile(r"\?.*|(\[\]\.)?(query|operationName|id|(variables|extensions)\b.*)")
_TELEMETRY = re.compile(
    r"\b(analytics|telemetry|beacon|rum|heartbeat|keepalive|csp-report)\b|^(collect|ping|pixel|envelope)(\.\w+)?$"
)
_PERHAPS_TELEMETRY = re.compile(r"track|tracking|metrics?|stats|logs?|events?")
_EVENT_FIELD = re.compile(r"events?(\[\].*)?|event_?(name|type)", re.IGNORECASE)
_ONLY_ASKS = re.compile(r"\b(preview|validate|suggest|suggestions|autocomplete)\b")
_KEEPS_A_DRAFT = re.compile(r"\b(auto-?save|drafts?)\b")
_SCRATCH = re.compile(r"(auto-?saves?|drafts?|(edit-)?locks?|caches?|carts?|baskets?|te?mp)")
API_VERSION = re.compile(r"v\d+")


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
    def fields(self) -> dict[str, list[str]]:
        """The values of the body's fields, and of the query's, whose names begin with `?`."""
        query = [(f"?{name}", value) for name, value in parse_qsl(urlsplit(self.url).query, keep_blank_values=True)]
        found: dict[str, list[str]] = {}
        for name, value in [*query, *body_fields(self.content_type, self.body or b"")]:
            found.setdefault(name, []).append(value)
        return found

    @property
    def values(self) -> list[str]:
        return [value for values in self.fields.values() for value in values]

    @property
    def is_write(self) -> bool:
        return self.method not in READING_METHODS and not self._is_graphql_query

    @property
    def names_a_record(self) -> bool:
        return any(map(_is_record_id, self._segments))

    def is_telemetry(self, *, has_typed_value: bool) -> bool:
        if self.kind == "document" or self.method != "POST":
            return False
        collects_on_a_record = self._verb == "collect" and self.names_a_record
        if _TELEMETRY.search(self._verb) and not collects_on_a_record:
            return True
        # An application about analytics has real writes under that word, such as /analytics/reports/5/share.
        if has_typed_value or self.names_a_record:
            return False
        return bool(
            self.kind == "ping"
            or _PERHAPS_TELEMETRY.fullmatch(self._verb)
            or any(map(_TELEMETRY.search, self._segments[-2:]))
            or any(map(_EVENT_FIELD.fullmatch, self.fields))
        )

    @property
    def only_asks(self) -> bool:
        """A preview, a validation or a suggestion."""
        return self.kind != "document" and bool(_ONLY_ASKS.search(self._verb))

    @property
    def is_aside(self) -> bool:
        """A preview, an autosave or a saved layout: it does the step's work only if nothing else does."""
        if self.kind == "document" or self.method == "DELETE":
            return False
        saves_the_layout = self.method == "PUT" and self._segments[-2:-1] == ["workspaces"] and not self.names_a_record
        return self.only_asks or saves_the_layout or bool(_KEEPS_A_DRAFT.search(self._verb))

    @property
    def tidies_up(self) -> bool:
        """It drops a draft, a lock or a cart, as a page may after a save."""
        if self.method == "DELETE":
            return bool(_SCRATCH.fullmatch(self._verb))
        return self._verb in ("clear", "reset") and any(map(_SCRATCH.fullmatch, self._segments[-2:]))

    @property
    def _segments(self) -> list[str]:
        return [part for part in self.path.casefold().replace("_", "-").split("/") if part]

    @property
    def _verb(self) -> str:
        """The last word of the path says what is done: /drafts/5 keeps a draft, and /drafts/5/publish does not."""
        words = [part for part in self._segments if not _is_record_id(part) and not API_VERSION.fullmatch(part)]
        return words[-1] if words else ""

    @property
    def _is_graphql_query(self) -> bool:
        operations = [value for name in GRAPHQL_FIELDS for value in self.fields.get(name, [])]
        return (
            bool(operations)
            and self.kind != "document"
            and all(operation.startswith("query:") for operation in operations)
            and all(map(_GRAPHQL_ENVELOPE.fullmatch, self.fields))
        )


def _is_record_id(segment: str) -> bool:
    return any(map(str.isdigit, segment)) and not API_VERSION.fullmatch(segment)
