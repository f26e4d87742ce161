"""The outline of a good answer. One that looks otherwise may be a refusal in a protocol that we do not know."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from attrs import evolve, frozen

from anchor.language import lexicon
from anchor.language.values import without
from anchor.writes.addresses import endings
from anchor.writes.answer import Reply, is_login

_MOST_MARKS = 24
_DEEPEST = 2
_LONGEST_TEXT = 200
_LONGEST_XML = 4_000
_ID_KEY = re.compile(r"_?(id|pk|uuid)|\w+(_id|Id)", re.IGNORECASE)
_PLAIN_KEY = re.compile(r"[^\W\d]{1,40}")
_DIGITS_AS_LETTERS = str.maketrans("0123456789", "abcdefghij")
_ANY, _SOME, _EMPTY = "*", "some", "empty"


@frozen(kw_only=True)
class Answer:
    """What a lock keeps of a good answer."""

    status: int
    redirect: str | None = None
    is_json: bool = False
    confirms: tuple[str, ...] = ()
    """The keys, such as `ok`, that were true; `data` if it held a result."""
    is_pending: bool = False
    """It only promises to do the work, or asks for more first."""
    marks: Mapping[str, str] | None = None
    """The kind of value under each key: a flag, zero, empty, something, or the digest of a short text."""


def answer_of(reply: Reply, start: str, data: Collection[str] = ()) -> Answer:
    """`data` are the run's own values, which an answer may quote."""
    top = reply.data if isinstance(reply.data, dict) else {}
    confirms = tuple(key for key, value in top.items() if value is True and lexicon.is_named(key, "success_keys"))
    if isinstance(top.get("data"), dict) and any(top["data"].values()):
        confirms += ("data",)
    redirect = None
    if reply.location is not None:
        redirect = "/" + "/".join("*" if re.search(r"\d", part) else part for part in endings(reply.location, start)[0])
    return Answer(
        status=reply.status,
        redirect=redirect,
        is_json=reply.data is not None,
        confirms=confirms,
        is_pending=reply.status == 202 or _asks_for_more(top),
        marks=_marks(reply, data),
    )


def widened(old: Answer, new: Answer) -> Answer:
    """Both were good, so what differs between them says nothing."""
    if not (old.marks and new.marks and old.marks.keys() & new.marks.keys()):
        return new
    return evolve(new, marks={key: mark if old.marks.get(key) == mark else _ANY for key, mark in new.marks.items()})


def departure(learned: Answer, seen: Answer) -> str | None:
    """How an answer that refuses nothing still differs from a good one."""
    if learned.redirect is not None and seen.redirect is None and not seen.is_json:
        return f"it answered {seen.status} instead of redirecting to {learned.redirect}"
    if seen.redirect is not None and not _same_place(learned.redirect, seen.redirect):
        return f"it redirected to {seen.redirect}" + (f" instead of {learned.redirect}" if learned.redirect else "")
    if seen.is_pending and not learned.is_pending:
        return f"it answered {seen.status}, and only promises to do the work or asks for more first"
    old, new = learned.marks or {}, seen.marks or {}
    # With the very words of a good answer, it may have dropped a flag that said the same.
    says_the_same = any(
        mark.startswith("#") and new.get(key) == mark and _is_a_message(key) for key, mark in old.items()
    )
    if learned.confirms and seen.is_json and not (seen.confirms or says_the_same):
        return f"its answer no longer says `{learned.confirms[0]}`"
    if learned.marks is None or seen.marks is None:
        return None
    for key, mark in old.items():
        if mark != _ANY and new.get(key, mark) != mark:
            return f"its answer is unlike the learned one in `{key}`" if key else "its answer has other words"
    lost = [key for key, mark in old.items() if key not in new and mark not in (_ANY, _EMPTY)]
    gained = [key for key, mark in new.items() if key not in old and mark != _EMPTY]
    if lost and not says_the_same and (gained or not old.keys() & new.keys()):
        return f"its answer no longer has `{lost[0]}`"
    told = [key for key in gained if not old or new[key].startswith("#")]
    return f"its answer now has `{told[0]}`" if told else None


def _is_a_message(key: str) -> bool:
    return lexicon.is_named(key.rpartition(".")[2], "message_keys")


def affirms(reply: Reply, data: Collection[str]) -> bool:
    """Whether an answer says by itself that the work is done: 201 or 204, a flag, thanks, or the record."""
    if reply.status in (201, 204):
        return True
    if reply.data is None:
        return len(reply.body) <= _LONGEST_TEXT and _thanks(reply.body, data)
    return any(_says_yes(each, data, _DEEPEST) for each in reply.outcomes if isinstance(each, dict))


def has_no_result(learned: Answer, reply: Reply) -> bool:
    """A GraphQL mutation that gave a record, and now gives null."""
    results = reply.data.get("data", {}) if isinstance(reply.data, dict) else {}
    is_null = results is None or (
        isinstance(results, dict) and set(map(repr, results.values())) in ({"None"}, {"False"})
    )
    return learned.confirms == ("data",) and is_null


def _says_yes(outcome: dict[str, Any], data: Collection[str], depth: int) -> bool:
    if _is_a_record(outcome, data):
        return True
    for key, value in outcome.items():
        says_so = lexicon.is_named(key, "success_keys") or lexicon.mentions(lexicon.identifier_words(key), "success")
        if (says_so and value and value != "false") or (isinstance(value, str) and _thanks(value, data)):
            return True
    inner = [value for value in outcome.values() if isinstance(value, dict)]
    return depth > 0 and len(inner) == 1 and not _has_bad_code(outcome) and _says_yes(inner[0], data, depth - 1)


def _has_bad_code(outcome: dict[str, Any]) -> bool:
    return any(
        value is False or (type(value) is int and value not in (0, 1, 200, 201))
        for key, value in outcome.items()
        if key != "id"
    )


def _thanks(text: str, data: Collection[str]) -> bool:
    words = lexicon.identifier_words(without(text, data))
    is_denied = any(lexicon.mentions(words, kind) for kind in ("denial", "negation", "failure"))
    return (lexicon.mentions(words, "success") or lexicon.is_named(words, "success_keys")) and not is_denied


def _is_a_record(outcome: dict[str, Any], data: Collection[str]) -> bool:
    """An id of the server's own, alone or with what was entered. A call's number is not that."""
    ids = [key for key, value in outcome.items() if _ID_KEY.fullmatch(key) and value and isinstance(value, int | str)]
    own = [key for key in ids if key.strip("_").casefold() in ("id", "pk", "uuid")]
    if not ids or "jsonrpc" in outcome:
        return False
    return len(outcome) == len(own) or any(isinstance(value, str) and value in data for value in outcome.values())


def _marks(reply: Reply, data: Collection[str]) -> dict[str, str] | None:
    text = reply.body.strip()
    if not reply.is_read or reply.location is not None or "\x00" in text or "\ufffd" in text:
        return None
    if reply.outcomes:
        pairs = list(_marked("", reply.outcomes[0], data, _DEEPEST))
    elif "xml" in reply.content_type and len(text) <= _LONGEST_XML:
        parts = [*re.findall(r"<([\w:]+)[^>]*>([^<]*)", text), *re.findall(r'(\w+)="([^"]*)"', text)]
        pairs = [(name, _mark(name, value.strip() or "1", data)) for name, value in parts]
    elif len(text) <= _LONGEST_TEXT and not text.startswith("<"):
        pairs = [("", _mark("", text, data))] if text and reply.data is None else []
    else:
        return None
    return dict(pairs[:_MOST_MARKS])


def _marked(path: str, value: Any, data: Collection[str], depth: int) -> Iterator[tuple[str, str]]:
    """A record's own fields are data, and so is whatever lies deep inside."""
    is_a_record = isinstance(value, dict) and "jsonrpc" not in value and len(value) > 1 and _is_a_record(value, data)
    if not isinstance(value, dict) or depth == 0 or is_a_record:
        yield path or "record", _mark(path.rpartition(".")[2], value, data)
        return
    for key, inner in value.items():
        if _PLAIN_KEY.fullmatch(key) and without(key, data) == key:
            yield from _marked(f"{path}.{key}".lstrip("."), inner, data, depth - (len(value) > 1 or bool(path)))


def _mark(key: str, value: Any, data: Collection[str]) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,6}", value):
        value = int(value)
    if isinstance(value, int | float):
        is_a_code = lexicon.is_named(key, "state_fields") and key != "result"
        return str(value) if is_a_code or value <= 0 else _SOME
    if not value:
        return _EMPTY
    is_words = isinstance(value, str) and len(value) <= _LONGEST_TEXT and not _ID_KEY.fullmatch(key)
    if is_words and not key and (code := re.match(r"(?:\d+[|;:])?([A-Za-z]{1,12}|\d)[|;:=,]", value)):
        value = f"code {code[1].translate(_DIGITS_AS_LETTERS)}"  # A line of a terse protocol begins with its outcome.
    if not is_words or re.fullmatch(r"\S*[\d/@]\S*", value):
        return _SOME
    words = lexicon.fold(re.sub(r"\d+", "", without(value, data)))
    return f"#{hashlib.sha256(words.encode()).hexdigest()[:6]}" if words else _SOME


def _asks_for_more(data: dict[str, Any]) -> bool:
    def asks(text: str) -> bool:
        return lexicon.mentions(lexicon.identifier_words(text), "pending_states")

    return any(
        (value is True and asks(key)) or (key in ("status", "state") and asks(str(value)))
        for key, value in data.items()
    )


def _same_place(learned: str | None, seen: str) -> bool:
    if learned is None:
        return False
    old, new = learned.strip("/").split("/"), seen.strip("/").split("/")
    if is_login(learned) != is_login(seen) or (len(old) != len(new) and "*" in (old[-1], new[-1])):
        return False
    return all(a == b or "*" in (a, b) for a, b in zip(reversed(old), reversed(new), strict=False))
