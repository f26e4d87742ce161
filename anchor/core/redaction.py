"""Keeps secrets out of everything that is stored, printed or sent to a model."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from html.entities import codepoint2name
from typing import Any
from urllib.parse import unquote

from anchor.core.echoes import Echoes, Span

MASK = "***"
# A text that was escaped twice, such as JSON inside JSON, has up to this many backslashes before a quote.
_BACKSLASHES = r"\\{1,3}"
# Browsers take a password up to the last @.
_LOGIN = r"[^\s/?#:]*+:(?P<password>[^\s/?#]+)@"
_ADDRESS_LOGIN = re.compile(rf"(?<=://){_LOGIN}")
_BARE_LOGIN = re.compile(rf"(?!mailto:|sips?:){_LOGIN}[\w.-]+(?::\d+)?(?:/|$)")


class Redactor:
    """Replaces each added value with `***`, however it is encoded, in any letter case, and when it is cut short.

    The password in an address is replaced too, added or not.
    """

    def __init__(self, values: Iterable[str] = ()) -> None:
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._echoes = Echoes()
        for value in values:
            self.add(value)

    def add(self, value: str) -> None:
        # Pages trim and collapse white space before they show a value.
        for form in (value, " ".join(value.split())):
            if form.strip() and form not in self._patterns:
                self._patterns[form] = re.compile("".join(map(_spellings, form)), re.IGNORECASE)
                self._echoes.add(form)

    @property
    def values(self) -> list[str]:
        return list(self._patterns)

    def found(self, text: str) -> list[str]:
        """The parts of `text` that would be masked, for painting them over in a screenshot."""
        return list(dict.fromkeys(text[start:end] for start, end in self._spans(text)))

    def text(self, text: str) -> str:
        # All are found before any is replaced: masking one of two that overlap would leave part of the other.
        pieces, position = [], 0
        for start, end in self._spans(text):
            if start >= position:
                pieces += [text[position:start], MASK]
            position = max(position, end)
        return "".join(pieces) + text[position:]

    def data(self, data: Any, *, keys: bool = True) -> Any:
        """A copy of JSON-like data with every text redacted."""
        if isinstance(data, str):
            return self.text(data)
        if isinstance(data, Mapping):
            return {self.data(key) if keys else key: self.data(value, keys=keys) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return (list if isinstance(data, list) else tuple)(self.data(item, keys=keys) for item in data)
        return data

    def _spans(self, text: str) -> list[Span]:
        whole = (match.span() for pattern in self._patterns.values() for match in pattern.finditer(text))
        logins = (match.span("password") for match in _ADDRESS_LOGIN.finditer(text))
        return sorted([*whole, *logins, *self._echoes.find(text)])


def address_passwords(texts: Iterable[str], *, bare: bool = False) -> list[str]:
    """The passwords of the addresses among `texts`. With `bare`, also of one that lacks its https://."""
    found = (
        match["password"]
        for text in texts
        for match in (*_ADDRESS_LOGIN.finditer(text), bare and _BARE_LOGIN.match(text))
        if match
    )
    return list(dict.fromkeys(form for password in found for form in (password, unquote(password))))


def without_password(text: str) -> str:
    """The text with the password of each address masked."""
    return _ADDRESS_LOGIN.sub(lambda login: f"{login[0].partition(':')[0]}:{MASK}@", text)


def redact(data: Any, secrets: Iterable[str]) -> Any:
    """For a row, whose keys are names that readers rely on."""
    return Redactor(secrets).data(data, keys=False)


def _spellings(character: str) -> str:
    """A pattern for one character. Encoders disagree on which characters to escape, so each varies by itself."""
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    utf8 = character.encode(errors="surrogatepass")
    units = character.encode("utf-16-be", errors="surrogatepass").hex(" ", 2).split()
    forms = [
        "".join(f"%(?:25)?{byte:02x}" for byte in utf8),
        f"%{code:02x}",
        "".join(rf"{_BACKSLASHES}x{byte:02x}" for byte in utf8),
        "".join(f"(?:{_BACKSLASHES}|%)u{unit}" for unit in units),
        f"{_BACKSLASHES}(?:x{code:02x}|U{code:08x})",
        f"&(?:amp;)?#(?:0*{code}|x0*{code:x});",
    ]
    if name := "apos" if character == "'" else codepoint2name.get(code):
        forms.append(f"&(?:amp;)?{name};")
    if character in "\"'/\\\b\f\n\r\t":
        forms.append(_BACKSLASHES + re.escape(json.dumps(character)[-2]))
    if character == " ":
        forms += [r"\+", "%2b"]
    return f"(?:{'|'.join([*forms, re.escape(character)])})"
