"""What the answer to a write says."""

from __future__ import annotations

import json
import re
from typing import Any

from attrs import frozen

from anchor.writes.addresses import endings

_GATEWAY_SILENCE = (502, 504)
_LOGIN = re.compile(r"\b(log-?in|log-?on|sign-?in|sso|entrar|authorize|sessions?/new)\b")
_SUCCESS_KEYS = ("ok", "success", "saved", "sucesso")
_ERROR_KEYS = ("error", "errors", "userErrors", "erro", "erros", "errorMessage", "error_message", "exception")
_FAILED_STATES = frozenset({"error", "fail", "failed", "failure", "erro", "falha", "invalid", "denied"})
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
    """The keys, such as `ok`, that were true."""


def answer_of(reply: Reply, start: str) -> Answer:
    data = _json(reply)
    confirms = tuple(key for key in _SUCCESS_KEYS if isinstance(data, dict) and data.get(key) is True)
    redirect = None
    if reply.location is not None:
        redirect = "/" + "/".join("*" if re.search(r"\d", part) else part for part in endings(reply.location, start)[0])
    return Answer(status=reply.status, redirect=redirect, is_json=data is not None, confirms=confirms)


def is_silence(reply: Reply) -> bool:
    """A gateway that gave up says nothing of what the server behind it did."""
    return reply.status in _GATEWAY_SILENCE


def refusal(reply: Reply) -> str | None:
    """The server's words, if it refused."""
    data = _json(reply)
    if reply.status >= 400:
        return f"HTTP {reply.status}: {_words(reply, data)}".removesuffix(": ")
    if _reports_failure(data):
        return f"HTTP {reply.status} with an error: {_words(reply, data)}"
    return None


def leads_to_login(reply: Reply) -> bool:
    return reply.location is not None and bool(_LOGIN.search(reply.location.split("?")[0].casefold().replace("_", "-")))


def departure(learned: Answer, seen: Answer) -> str | None:
    """How an answer that refuses nothing still differs from a good one."""
    if learned.redirect is not None and seen.redirect is None and not seen.is_json:
        return f"it answered {seen.status} instead of redirecting to {learned.redirect}"
    if seen.redirect is not None and not _same_place(learned.redirect, seen.redirect):
        return f"it redirected to {seen.redirect}" + (f" instead of {learned.redirect}" if learned.redirect else "")
    if seen.status == 202 != learned.status:
        return "it answered 202, which only promises to do the work"
    return None


def _same_place(learned: str | None, seen: str) -> bool:
    if learned is None:
        return False
    old, new = learned.strip("/").split("/"), seen.strip("/").split("/")
    return all(a == b or "*" in (a, b) for a, b in zip(reversed(old), reversed(new), strict=False)) and (
        len(old) == len(new) or "*" not in (old[-1], new[-1])
    )


def _json(reply: Reply) -> Any:
    try:
        return json.loads(reply.body) if reply.body.lstrip()[:1] in ("{", "[") else None
    except (ValueError, RecursionError):
        return None


def _reports_failure(data: Any, depth: int = 0) -> bool:
    if isinstance(data, list):
        return depth == 0 and any(_reports_failure(item, 1) for item in data)
    if not isinstance(data, dict):
        return False
    if any(key in data and data[key] in (False, "false") for key in _SUCCESS_KEYS):
        return True
    if any(data.get(key) and data[key] not in ("false", "0", "none") for key in _ERROR_KEYS):
        return True
    if depth == 0 and any(str(data.get(key)).casefold() in _FAILED_STATES for key in ("status", "result")):
        return True
    # GraphQL and RPC answers wrap the outcome; other nested objects are records, whose fields say nothing of this write.
    wrapped = (
        list(data.values()) if depth == 1 and len(data) == 1 else [data.get("data"), data.get("result")] * (depth == 0)
    )
    return any(_reports_failure(inner, depth + 1) for inner in wrapped)


def _words(reply: Reply, data: Any) -> str:
    if data is not None:
        return json.dumps(data, ensure_ascii=False)[:_MOST_WORDS]
    text = re.sub(r"(?is)<(script|style|head)\b.*?</\1>|<[^>]+>", " ", reply.body)
    return " ".join(text.split())[:_MOST_WORDS]
