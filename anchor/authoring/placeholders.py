"""Turns the values of one performance of a task into parameters and secrets."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from itertools import count
from urllib.parse import unquote, unquote_plus, urlsplit

from attrs import evolve

from anchor.automation.params import as_text, placeholders, secret_variable
from anchor.automation.steps import ON_TABS, Expect, Step
from anchor.core.errors import AnchorError
from anchor.core.redaction import Redactor
from anchor.language.values import slug

_SHORTEST_PART = 3
"""A shorter value, such as 1, is inside other texts by chance."""
_LONGEST_NAME_WORDS = 3
NOT_DATA = ("press", *ON_TABS)
"""Actions whose value is never a parameter's."""
_EXPECT_TEXTS = ("text", "no_text", "visible", "absent", "value", "target", "within")


def literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def without_login(address: str) -> str:
    """The address less any `user:password@`."""
    return re.sub(r"(?<=://)[^/?#]*@", "", address, count=1) if "@" in urlsplit(address).netloc else address


class Values:
    """The values that have a name. Its methods take what was seen or typed, and give what is written."""

    def __init__(self, params: Mapping[str, object] | None, secrets: Iterable[str]) -> None:
        self.params: dict[str, str] = {}
        self.secrets: list[str] = []
        self._redactor = Redactor()
        given, secrets = {name: as_text(value) for name, value in (params or {}).items()}, list(secrets)
        for name in secrets:
            given[name] = given.get(name) or os.environ.get(secret_variable(name), "")
            if not given[name]:
                raise AnchorError(f"the secret {name!r} has no value to look for; set {secret_variable(name)}")
        for name, value in given.items():
            self.add(name, value, secret=name in secrets)

    def add(self, name: str, value: str, *, secret: bool = False) -> None:
        if placeholders(f"{{{name}}}") != [name]:
            raise AnchorError(f"{name!r} cannot name a parameter; begin with a letter, and use letters, digits and _")
        if not value.strip():
            raise AnchorError(f"the parameter {name!r} is empty, so it cannot be recognised")
        if name in self.params:
            raise AnchorError(f"there is a parameter {name!r} already")
        if (other := self.name_of(value)) and not secret:
            raise AnchorError(f"the parameters {other!r} and {name!r} have one value, so they cannot be told apart")
        self.params[name] = value
        if secret:
            self.secrets.append(name)
            self._redactor.add(value)

    def name_of(self, value: str) -> str | None:
        return next((name for name, given in self.params.items() if given == value), None)

    def free_name(self, label: str, fallback: str, taken: Iterable[str] = ()) -> str:
        words = slug(label).split("-")
        stem = "_".join(words) if len(words) <= _LONGEST_NAME_WORDS and words[0][:1].isalpha() else fallback
        taken = {*taken, *self.params}
        return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}_{n}") not in taken)

    def keep_secret(self, value: str, label: str) -> None:
        name = self.name_of(value)
        if name is None and value.strip():
            self.add(self.free_name(label, "password"), value, secret=True)
        elif name is not None and name not in self.secrets:
            self.secrets.append(name)
            self._redactor.add(value)

    def shows_secret(self, text: str) -> bool:
        """Whether a secret stands in `text` as a word of its own. A weak one may be part of any word."""
        return bool(re.search(r"(?<![^\W_])\*\*\*(?![^\W_])", self._redactor.text(text.replace("*", "-")))) or any(
            self.params[name] in text for name in self.secrets if "*" in self.params[name]
        )

    def typed(self, value: str, label: str, *, is_password: bool) -> str:
        name = self.name_of(value)
        if not is_password and name not in self.secrets and self.shows_secret(value):
            self.keep_secret(value, label)
        elif not is_password and name in self.secrets and name.startswith("password"):
            # A user name that equals the password may not be written either, and is still another parameter.
            name = self.free_name(label, "secret")
            self.add(name, value, secret=True)
            return f"{{{name}}}"
        name = self.name_of(value)
        return f"{{{name}}}" if name else self.text(value)

    def text(self, text: str) -> str:
        names = {
            value: name
            for name, value in self.params.items()
            if name not in self.secrets and (len(value) >= _SHORTEST_PART or value == text)
        }
        words = (rf"(?<![\w@])(?<!\w[.-]){re.escape(value)}(?![\w@]|[.-]\w)" for value in sorted(names, key=len)[::-1])
        return re.sub(
            "|".join([*words, "[{}]"]), lambda m: f"{{{names[m[0]]}}}" if m[0] in names else literal(m[0]), text
        )

    def address(self, address: str) -> str:
        """A parameter may be how the address begins, a whole part of its path, or a value in its query."""
        address = without_login(address)
        names = {value: name for name, value in self.params.items() if name not in self.secrets}
        starts = [v for v in names if "://" in v and re.match(re.escape(v.removesuffix("/")) + r"([/?#]|$)", address)]
        start = max(starts, key=len, default="")
        head = f"{{{names[start]}}}" if start else ""
        parts = re.split(r"([/?&=#])", address.removeprefix(start.removesuffix("/")))

        def written(before: str, part: str) -> str:
            name = names.get(unquote_plus(part) if before == "=" else unquote(part)) if before in "/=" else None
            return f"{{{name}}}" if name else literal(part)

        return head + "".join(written(*pair) for pair in zip([" ", *parts], parts, strict=False))

    def step(self, step: Step, *, is_password: bool = False) -> Step:
        value = step.value
        if isinstance(value, tuple):
            value = tuple(map(self.text, value))
        elif value is not None and step.action == "fill":
            value = self.typed(value, step.target or "", is_password=is_password)
        elif value is not None:
            value = {"goto": self.address, **dict.fromkeys(NOT_DATA, literal)}.get(step.action, self.text)(value)
        return evolve(
            step,
            target=step.target and self.text(step.target),
            within=step.within and self.text(step.within),
            selector=step.selector and literal(step.selector),
            value=value,
            expect=tuple(map(self._expect, step.expect)),
        )

    def _expect(self, expect: Expect) -> Expect:
        texts = {key: self.text(text) for key in _EXPECT_TEXTS if (text := getattr(expect, key))}
        written = evolve(expect, **texts)  # type: ignore[arg-type]
        return evolve(
            written, url=expect.url and literal(expect.url), selector=expect.selector and literal(expect.selector)
        )
