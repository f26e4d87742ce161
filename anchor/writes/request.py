"""A request or a socket frame as it left the page: its fields, and what its own words say of it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise
from urllib.parse import parse_qsl, unquote, urlsplit

from attrs import field, frozen

from anchor.language import lexicon
from anchor.language.likeness import consequences
from anchor.writes.fields import GRAPHQL_FIELDS, body_fields
from anchor.writes.frames import is_control

READING_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})
FRAME = "SEND"
"""The method of a WebSocket frame."""
HEADER = "(header) "
"""Begins the name of a header among the fields. Bodies use `@` and most other signs for names of their own."""
API_VERSION = re.compile(r"v\d+")

_GRAPHQL_ENVELOPE = re.compile(r"\?.*|(\[\]\.)?(query|operationName|id|(variables|extensions)\b.*)")
_EVENT_FIELD = re.compile(r"events?(\[\].*)?|event_?(name|type)", re.IGNORECASE)
_LAST_NAME = re.compile(r"([^.\[\]?@]*)[\[\]]*$")


@frozen(slots=False)
class Sent:
    method: str
    url: str
    content_type: str = ""
    body: bytes | None = b""
    """None when the browser would not show it, as with a stream."""
    kind: str = "fetch"
    """The browser's resource type: document, xhr, fetch, ping; or socket."""
    headers: Mapping[str, str] = field(factory=dict, eq=False, repr=False)
    does_a_deed: bool = False
    """It is a GET that asks for what a learned write did."""

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def path(self) -> str:
        return unquote(urlsplit(self.url).path) or "/"

    @property
    def last_segment(self) -> str:
        return self.path.rstrip("/").rpartition("/")[2]

    @cached_property
    def fields(self) -> dict[str, list[str]]:
        """The values of the body's fields, of the query's (`?name`), and of headers that name the deed."""
        query = parse_qsl(urlsplit(self.url).query, keep_blank_values=True)
        # SvelteKit names its action as in `?/update`.
        pairs = [("?/", name[1:]) if name.startswith("/") else (f"?{name}", value) for name, value in query]
        pairs += [(HEADER + name, value) for name, value in self.headers.items() if _is_a_deed_header(name)]
        found: dict[str, list[str]] = {}
        for name, value in [*pairs, *body_fields(self.content_type, self.body or b"")]:
            found.setdefault(name, []).append(value)
        # JSON-RPC numbers its calls.
        return {
            name: values
            for name, values in found.items()
            if not (name in ("id", "[].id") and f"{name[:-2]}jsonrpc" in found)
        }

    @property
    def values(self) -> list[str]:
        return [value for values in self.fields.values() for value in values]

    @property
    def operations(self) -> list[str]:
        """What its fields and headers say is to be done, such as `members.create`."""
        return [value for name, values in self.fields.items() if names_the_deed(name, values) for value in values]

    @property
    def is_write(self) -> bool:
        """False where the protocol itself says that it changes nothing."""
        if (self.method in READING_METHODS and not self.does_a_deed) or self._is_graphql_query:
            return False
        speaks_engine_io = self.kind == "socket" or "?EIO" in self.fields
        inner_methods = set(self.fields.get("requests[].method", ["POST"]))
        is_empty = speaks_engine_io and self.body is not None and is_control(self.body.decode(errors="replace"))
        return not (is_empty or inner_methods <= READING_METHODS)

    @property
    def names_a_record(self) -> bool:
        pairs = pairwise(["", *self._segments])
        return any(_is_record_id(part) and not (before.endswith("api") and "." in part) for before, part in pairs)

    @property
    def sounds_like_a_read(self) -> bool:
        """A search, a preview, or a call such as `members.list` or `GetMember`."""
        if self.kind == "document" or self.method not in ("POST", FRAME):
            return False
        # A record may have an HTTP method of its own, as a webhook does.
        if calls := [each for each in self.operations if each not in READING_METHODS]:
            return all(map(_is_a_reading_call, calls))
        last = self.last_segment
        is_a_call = " " in lexicon.identifier_words(last) and last == self._last_word
        return lexicon.is_named(self._last_word, "read_paths") or (is_a_call and _is_a_reading_call(last))

    @property
    def sounds_like_a_draft(self) -> bool:
        words = lexicon.identifier_words(self._last_word)
        return self.kind != "document" and self.method != "DELETE" and lexicon.mentions(words, "draft_paths")

    @property
    def sounds_like_telemetry(self) -> bool:
        """/payments/5/collect is about a record, and so is /analytics/reports/5/share."""
        if self.kind == "document" or self.method != "POST":
            return False
        is_a_records_verb = self.names_a_record and not lexicon.is_named(self._last_word, "report_paths")
        return not is_a_records_verb and (self.kind == "ping" or lexicon.is_named(self._last_word, "telemetry_paths"))

    @property
    def may_be_telemetry(self) -> bool:
        """A weaker hint: an application's own writes may speak of events and logs too."""
        if self.kind == "document" or self.method != "POST" or self.names_a_record:
            return False
        return (
            lexicon.is_named(self._last_word, "counter_paths")
            or any(lexicon.is_named(part, "telemetry_paths") for part in self._segments[-2:])
            or any(map(_EVENT_FIELD.fullmatch, self.fields))
        )

    @property
    def tidies_up(self) -> bool:
        """It drops a draft, a lock or a cart, as a page may after a save."""
        words = [self._last_word] if self.method == "DELETE" else self._segments[-2:-1]
        empties = self.method == "DELETE" or consequences(self._last_word) == {"delete"}
        return empties and any(
            lexicon.is_named(word, kind) for word in words for kind in ("draft_paths", "scratch_paths")
        )

    @property
    def _segments(self) -> list[str]:
        return [part for part in self.path.split("/") if part]

    @property
    def _last_word(self) -> str:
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


def names_the_deed(name: str, values: list[str] | tuple[str, ...]) -> bool:
    """Whether a field is one in which frameworks say what is to be done."""
    if name.startswith(HEADER) or name == "?/":
        return True
    if name in GRAPHQL_FIELDS:
        return all(value.startswith(("mutation:", "query:")) for value in values)
    last = _LAST_NAME.search(name)
    is_named = last is not None and lexicon.is_named(last[1], "operation_fields")
    return is_named and all(re.fullmatch(r"[A-Za-z_][\w$.:/-]{0,80}", value) for value in values)


def _is_a_deed_header(name: str) -> bool:
    """Such as `Next-Action`, `SOAPAction`, `X-Command` and `X-HTTP-Method-Override`."""
    last = name.removesuffix("-override").replace("soap", "").rpartition("-")[2]
    return lexicon.is_named(last, "operation_fields") and not name.startswith(("sec-", "access-control-"))


def _is_a_reading_call(name: str) -> bool:
    last = lexicon.identifier_words(re.split(r"[./:]", name)[-1])
    begins_so = lexicon.begins_with(last, "read_calls") or lexicon.begins_with(last, "read_paths")
    return begins_so and not consequences(last) and not lexicon.mentions(last, "conjunctions")


def _is_record_id(segment: str) -> bool:
    return any(map(str.isdigit, segment)) and not API_VERSION.fullmatch(segment)
