"""What the answer to a write says."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from attrs import frozen

from anchor.writes.addresses import endings

_GATEWAY_SILENCE = (502, 504)
_LOGIN = re.compile(
    r"[/-](log-?in|log-?on|sign-?in|sso|entrar|sessions?/new|oauth2?(/v[\d.]+)?/authorize)(\.\w+|/[a-z\d]+)?/?$"
)
_PLAIN_ERROR = re.compile(r"\s*(error|erro)\b\s*(:|$)", re.IGNORECASE)
_SUCCESS_KEYS = ("ok", "success", "saved", "sucesso")
_ERROR_KEYS = ("error", "errors", "userErrors", "erro", "erros", "errorMessage", "error_message", "exception")
_STATE_KEYS = ("status", "result")
_FAILED_STATES = frozenset({"error", "fail", "failed", "failure", "erro", "falha", "invalid", "denied"})
_ASKS = re.compile(r"require|requer|needs?_|challenge|pending|pendente|queued", re.IGNORECASE)
_MOST_WORDS = 300


@frozen(kw_only=True)
class Reply:
    """An answer as it came."""

    status: int
    location: str | None = None
    content_type: str = ""
    body: str = ""


@frozen(kw_only=True)
class Answer:
    """The shape of a good answer."""

    status: int
    redirect: str | None = None
    is_json: bool = False
    confirms: tuple[str, ...] = ()
    """The keys, such as `ok`, that were true; `data` if it held a result."""
    is_pending: bool = False
    """It only promises to do the work, or asks for more first."""


def answer_of(reply: Reply, start: str) -> Answer:
    data = _json(reply)
    confirms = tuple(key for key in _SUCCESS_KEYS if isinstance(data, dict) and data.get(key) is True)
    if isinstance(data, dict) and isinstance(data.get("data"), dict) and any(data["data"].values()):
        confirms += ("data",)
    redirect = None
    if reply.location is not None:
        redirect = "/" + "/".join("*" if re.search(r"\d", part) else part for part in endings(reply.location, start)[0])
    return Answer(
        status=reply.status,
        redirect=redirect,
        is_json=data is not None,
        confirms=confirms,
        is_pending=reply.status == 202 or _asks_for_more(data),
    )


def has_no_result(learned: Answer, reply: Reply) -> bool:
    """A GraphQL mutation that gave a record, and now gives null."""
    data = _json(reply)
    results = data.get("data", {}) if isinstance(data, dict) else {}
    is_null = results is None or (
        isinstance(results, dict) and set(map(repr, results.values())) in ({"None"}, {"False"})
    )
    return learned.confirms == ("data",) and is_null


def _asks_for_more(data: Any) -> bool:
    pairs = data.items() if isinstance(data, dict) else ()
    return any(
        (value is True and _ASKS.search(key)) or (key in ("status", "state") and _ASKS.search(str(value)))
        for key, value in pairs
    )


def is_silence(reply: Reply) -> bool:
    """A gateway that gave up says nothing of what the server behind it did."""
    return reply.status in _GATEWAY_SILENCE


def refusal(reply: Reply, sent: Mapping[str, Sequence[str]] | None = None) -> str | None:
    """The server's words, if it refused. `sent` are the request's fields."""
    data = _json(reply)
    if reply.status >= 400:
        return f"HTTP {reply.status}: {_words(reply, data)}".removesuffix(": ")
    if _reports_failure(_without_echoes(data, sent or {})) or _PLAIN_ERROR.match(reply.body):
        return f"HTTP {reply.status} with an error: {_words(reply, data)}"
    return None


def is_login(address: str | None) -> bool:
    """By the end of its path: a host or a base path may hold such a word too."""
    return address is not None and bool(_LOGIN.search(urlsplit(address).path.casefold().replace("_", "-")))


def is_login_form(body: str) -> bool:
    """A whole page that asks for one password. A form that sets a new one asks twice."""
    is_a_page = re.match(r"\s*<(!doctype|html)", body, re.IGNORECASE)
    return bool(is_a_page) and len(re.findall(r"""<input[^>]+type=["']?password""", body, re.IGNORECASE)) == 1


def departure(learned: Answer, seen: Answer) -> str | None:
    """How an answer that refuses nothing still differs from a good one."""
    if learned.redirect is not None and seen.redirect is None and not seen.is_json:
        return f"it answered {seen.status} instead of redirecting to {learned.redirect}"
    if seen.redirect is not None and not _same_place(learned.redirect, seen.redirect):
        return f"it redirected to {seen.redirect}" + (f" instead of {learned.redirect}" if learned.redirect else "")
    if seen.is_pending and not learned.is_pending:
        return f"it answered {seen.status}, and only promises to do the work or asks for more first"
    if learned.confirms and seen.is_json and not seen.confirms:
        return f"its answer no longer says `{learned.confirms[0]}`"
    return None


def _same_place(learned: str | None, seen: str) -> bool:
    if learned is None:
        return False
    old, new = learned.strip("/").split("/"), seen.strip("/").split("/")
    if is_login(learned) != is_login(seen) or (len(old) != len(new) and "*" in (old[-1], new[-1])):
        return False
    return all(a == b or "*" in (a, b) for a, b in zip(reversed(old), reversed(new), strict=False))


def _json(reply: Reply) -> Any:
    try:
        return json.loads(reply.body) if reply.body.lstrip()[:1] in ("{", "[") else None
    except (ValueError, RecursionError):
        return None


def _without_echoes(data: Any, sent: Mapping[str, Sequence[str]]) -> Any:
    """A record whose status was set to "denied" comes back saying so."""
    if not isinstance(data, dict):
        return data
    return {key: value for key, value in data.items() if key not in _STATE_KEYS or value not in sent.get(key, ())}


def _reports_failure(data: Any) -> bool:
    """The outcome is at the top, or wrapped as GraphQL and RPC do it. Other nested objects are records."""
    if isinstance(data, list):
        return any(map(_holds_error, data))
    if not isinstance(data, dict):
        return False
    wrapped = [inner for key in ("data", "result") if isinstance(inner := data.get(key), dict)]
    payloads = [payload for inner in wrapped if len(inner) == 1 for payload in inner.values()]
    return _has_failed_state(data) or any(map(_holds_error, [data, *wrapped, *payloads]))


def _has_failed_state(data: dict[str, Any]) -> bool:
    codes = [data.get(key) for key in ("status", "statusCode", "status_code")]
    return any(str(data.get(key)).casefold() in _FAILED_STATES for key in _STATE_KEYS) or any(
        isinstance(code, int) and 400 <= code < 600 for code in codes
    )


def _holds_error(data: Any) -> bool:
    if not isinstance(data, dict):
        return False
    denies = any(key in data and data[key] in (False, "false") for key in _SUCCESS_KEYS)
    return denies or any(_says_something(data.get(key)) for key in _ERROR_KEYS)


def _says_something(error: Any) -> bool:
    """`{"name": []}` is a list of no errors."""
    if isinstance(error, dict):
        return any(error.values())
    return bool(error) and error not in ("false", "0", "none")


def _words(reply: Reply, data: Any) -> str:
    if data is not None:
        return json.dumps(data, ensure_ascii=False)[:_MOST_WORDS]
    text = re.sub(r"(?is)<(script|style|head)\b.*?</\1>|<[^>]+>", " ", reply.body)
    return " ".join(text.split())[:_MOST_WORDS]
