"""The answer to a write as it came, and whether it refuses."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import urljoin, urlsplit

from attrs import frozen

from anchor.language import lexicon
from anchor.writes.protocols import outcomes, read_json

_GATEWAY_STATUSES = frozenset({502, 503, 504, *range(520, 531), 598, 599})
_OAUTH = re.compile(r"/oauth2?(/v[\d.]+)?/authorize/?$")
_STATE_KEYS = ("status", "result", "type")
_MOST_WORDS = 300


@frozen(kw_only=True, slots=False)
class Reply:
    status: int
    location: str | None = None
    content_type: str = ""
    body: str = ""
    grpc: str = ""
    """gRPC-Web may give its outcome in headers."""
    is_read: bool = True
    """False if the browser had dropped the body before it could be read."""

    @cached_property
    def data(self) -> Any:
        """The body, if it is JSON."""
        return read_json(self.body.rstrip("\x1e"))

    @cached_property
    def outcomes(self) -> list[Any]:
        return outcomes(self)


def reply_of(url: str, status: int, headers: Mapping[str, str], body: bytes | None) -> Reply:
    location = headers.get("location") if 300 <= status < 400 else None
    return Reply(
        status=status,
        location=location and urljoin(url, location),
        content_type=headers.get("content-type", ""),
        body=(body or b"").decode(errors="replace"),
        grpc="\n".join(f"{name}:{value}" for name, value in headers.items() if name.startswith("grpc-")),
        is_read=body is not None or status == 204,
    )


def is_silence(reply: Reply) -> bool:
    """A gateway that gave up says nothing of what the server behind it did."""
    return reply.status in _GATEWAY_STATUSES


def refusal(reply: Reply, sent: Mapping[str, Sequence[str]] | None = None) -> str | None:
    """The server's words, if it refused. `sent` are the request's fields."""
    if reply.status >= 400:
        return f"HTTP {reply.status}: {_words(reply, reply.data)}".removesuffix(": ")
    failed = _failures(reply, sent or {})
    if failed or re.match(rf"\s*{lexicon.any_of('error_keys')}\s*(:|$)", reply.body, re.IGNORECASE):
        said = reply.data if reply.data is not None and len(reply.body) <= _MOST_WORDS else next(iter(failed), None)
        return f"HTTP {reply.status} with an error: {_words(reply, said)}"
    return None


def is_partly_refused(reply: Reply, sent: Mapping[str, Sequence[str]]) -> bool:
    """A batch in which some parts failed and others went through."""
    return 0 < len(_failures(reply, sent)) < len(reply.outcomes)


def is_login(address: str | None) -> bool:
    """By the end of its path: a host or a base path may hold such a word too."""
    path = urlsplit(address or "").path.casefold().replace("_", "-")
    names = "|".join(phrase.replace(" ", "[-/]") for phrase in lexicon.phrases("login_paths"))
    return bool(re.search(rf"[/-]({names})(\.\w+|/[a-z\d]+)?/?$", path) or _OAUTH.search(path))


def is_login_form(body: str) -> bool:
    """A whole page that asks for one password. A form that sets a new one asks twice."""
    is_a_page = re.match(r"\s*<(!doctype|html)", body, re.IGNORECASE)
    return bool(is_a_page) and len(re.findall(r"""<input[^>]+type=["']?password""", body, re.IGNORECASE)) == 1


def _failures(reply: Reply, sent: Mapping[str, Sequence[str]]) -> list[Any]:
    # A plain list may be one of records, whose own states are not the outcome.
    fails = _holds_error if reply.outcomes is reply.data else _reports_failure
    return [each for each in reply.outcomes if fails(_without_echoes(each, sent)) or _wraps_error(each)]


def _without_echoes(data: Any, sent: Mapping[str, Sequence[str]]) -> Any:
    """A record whose status was set to "denied" comes back saying so."""
    if not isinstance(data, dict):
        return data
    return {key: value for key, value in data.items() if value not in sent.get(key, ())}


def _reports_failure(data: Any) -> bool:
    return isinstance(data, dict) and (_has_failed_state(data) or _holds_error(data))


def _wraps_error(data: Any) -> bool:
    """The outcome may be wrapped as GraphQL and RPC do it. Other nested objects are records."""
    wrapped = [
        inner for key in ("data", "result") if isinstance(data, dict) and isinstance(inner := data.get(key), dict)
    ]
    payloads = [payload for inner in wrapped if len(inner) == 1 for payload in inner.values()]
    return any(map(_holds_error, [*wrapped, *payloads]))


def _has_failed_state(data: dict[str, Any]) -> bool:
    codes = [data.get(key) for key in ("status", "statusCode", "status_code")]
    states = [
        data[key] for key in _STATE_KEYS if isinstance(data.get(key), str) and (key != "type" or "id" not in data)
    ]
    return any(lexicon.is_named(state, "failed_states") for state in states) or any(
        isinstance(code, int) and 400 <= code < 600 for code in codes
    )


def _holds_error(data: Any) -> bool:
    return isinstance(data, dict) and any(
        (lexicon.is_named(key, "success_keys") and value in (False, "false"))
        or (lexicon.is_named(key, "error_keys") and _says_something(value))
        for key, value in data.items()
    )


def _says_something(error: Any) -> bool:
    """`{"name": []}` is a list of no errors."""
    if isinstance(error, dict):
        return any(error.values())
    return bool(error) and error not in ("false", "0", "none")


def _words(reply: Reply, data: Any) -> str:
    if data is not None:
        return json.dumps(data, ensure_ascii=False)[:_MOST_WORDS]
    # Of a whole page, its alert says the most.
    alert = re.search(r"""(?is)<(\w+)\b[^>]*\brole=["']?alert\b[^>]*>(\s*(?:<(?!/)|\w).*?)</\1>""", reply.body)
    text = re.sub(r"(?is)<(script|style|head)\b.*?</\1>|<[^>]+>", " ", alert[2] if alert else reply.body)
    return " ".join(text.split())[:_MOST_WORDS]
