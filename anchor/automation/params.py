"""`{name}` placeholders: finding them, giving them values, and keeping those values text."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, time
from difflib import get_close_matches
from numbers import Number
from typing import Any
from urllib.parse import quote

from attrs import evolve

from anchor.automation.steps import Automation, Expect, Step
from anchor.core.errors import AnchorError
from anchor.language import lexicon

# Braces around anything but a name, as in JSON, are plain text.
_TOKEN = re.compile(r"\{\{|\}\}|\{([^\W\d][\w-]*(?: [\w-]+)*)\}")
_STEP_TEXTS = ("target", "within", "value", "role", "selector", "attribute")
_EXPECT_TEXTS = (
    "text", "no_text", "visible", "absent", "value", "cell", "row", "column", "url", "target", "within", "role",
    "selector",
)  # fmt: skip
# A name this much like a parameter's is a slip of the pen.
_MISSPELT = 0.8


def placeholders(text: str) -> list[str]:
    """The names in `text`, each once, in order."""
    return list(dict.fromkeys(match[1] for match in _TOKEN.finditer(text) if match[1]))


def fill_in(template: str, params: Mapping[str, object]) -> str:
    """Put values in place of `{name}`, in one pass. `{{` and `}}` are literal braces."""
    return _substitute(template, params, lambda value, _: value)


def fill_address(template: str, params: Mapping[str, object]) -> str:
    """Like `fill_in`, with every value percent-encoded except one that begins the address."""

    def encode(value: str, match: re.Match[str]) -> str:
        before, after = template[: match.start()], template[match.end() :]
        if not before:
            return value.removesuffix("/") if after.startswith("/") else value
        # Browsers resolve these even when they are encoded.
        if value in (".", "..") and before.endswith("/") and "?" not in before:
            raise AnchorError(f"{match[0]} is {value!r}, which would lead to another address")
        return quote(value, safe="")

    return _substitute(template, params, encode)


def bind_step(step: Step, params: Mapping[str, object]) -> Step:
    """The step with its placeholders filled. The value of a `check` becomes `yes` or `no`."""
    changes = _bound_texts(step, _STEP_TEXTS, params)
    if step.action == "goto" and isinstance(step.value, str):
        changes["value"] = fill_address(step.value, params)
    # An empty value must never read as the yes that a `check` with no value means.
    if step.action == "check" and "value" in changes:
        if changes["value"].strip() or not step.if_empty:
            changes["value"] = "yes" if is_yes(changes["value"]) else "no"
        elif step.if_empty == "clear":
            changes["value"] = "no"
    for key in ("expect", "skip_if"):
        changes[key] = tuple(evolve(each, **_bound_texts(each, _EXPECT_TEXTS, params)) for each in getattr(step, key))
    return evolve(step, **changes)


def is_yes(text: str) -> bool:
    """Read a yes or a no, in English or Portuguese."""
    word = text.strip()
    if not word.isalnum() or not (lexicon.is_one_of(word, "yes") or lexicon.is_one_of(word, "no")):
        raise AnchorError(f"{text!r} is neither yes nor no")
    return lexicon.is_one_of(word, "yes")


def step_placeholders(step: Step) -> Iterator[tuple[str, str]]:
    """Each placeholder of a step, as (the key that holds it, its name)."""
    for key in _STEP_TEXTS:
        yield from ((key, name) for name in _names(getattr(step, key)))
    for key in ("expect", "skip_if"):
        for expect in getattr(step, key):
            yield from ((key, name) for part in _EXPECT_TEXTS for name in _names(getattr(expect, part)))


def parameter_uses(automation: Automation) -> Iterator[tuple[int, str, str]]:
    """Each use of a parameter, as (step number or 0 for `url`, key, name). An earlier step's output is not one."""
    yield from ((0, "url", name) for name in _names(automation.url))
    outputs: set[str | None] = set()
    for number, step in enumerate(automation.steps, 1):
        yield from ((number, key, name) for key, name in step_placeholders(step) if name not in outputs)
        outputs.add(step.output)


def parameters(automation: Automation) -> list[str]:
    """The names that a run needs values for, in order of first use."""
    return list(dict.fromkeys(name for _, _, name in parameter_uses(automation)))


def secret_variable(name: str) -> str:
    """The environment variable that may hold a secret."""
    return "ANCHOR_SECRET_" + re.sub(r"\W", "_", name).upper()


def check_secrets(automation: Automation, source: str) -> None:
    """Refuse a secret anywhere but in what `fill` types: elsewhere it would reach addresses, locks and messages."""
    for name in automation.secrets:
        if name in automation.defaults:
            raise AnchorError(f"{source}: defaults: the secret {name!r} cannot be stored; set {secret_variable(name)}")
    for number, key, name in parameter_uses(automation):
        if name in automation.secrets and (
            key not in ("value", "expect") or automation.steps[number - 1].action != "fill"
        ):
            raise AnchorError(
                f"{source}: {_place(number, key)}: the secret {name!r} may be used only as the value of a fill step"
            )


def resolve_params(automation: Automation, params: Mapping[str, object] | None) -> dict[str, str]:
    """Every value as text, completed from the environment and the defaults, and checked against the steps."""
    source = source_of(automation)
    check_secrets(automation, source)
    values = {name: _param_text(name, value, source) for name, value in (params or {}).items() if value is not None}
    for name in automation.secrets:
        if not values.get(name) and (secret := os.environ.get(secret_variable(name))):
            values[name] = secret
    for name, default in automation.defaults.items():
        if not values.get(name, "").strip():
            values[name] = default
    _require_all(automation, values, source)
    _try_values(automation, values, source)
    return values


def check_spelling(params: Iterable[str], automation: Automation, setup: Automation | None) -> None:
    """Refuse a misspelt optional parameter, whose default would be entered without a word."""
    files, given = [each for each in (automation, setup) if each], list(params)
    used = {name for each in files for name in parameters(each)}
    defaulted = {name.casefold(): name for each in files for name in each.defaults if name in used - set(given)}
    for name in given:
        if name not in used and (close := get_close_matches(name.casefold(), defaulted, n=1, cutoff=_MISSPELT)):
            raise AnchorError(
                f"{source_of(automation)}: the parameter {name!r} is not used; did you mean {defaulted[close[0]]!r}?"
            )


def source_of(automation: Automation) -> str:
    """What a message calls the automation."""
    return str(automation.path or automation.name or "the automation")


def as_text(value: object) -> str:
    """A single value as a person would type it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str | Number | date | time | os.PathLike):
        return str(value)
    raise AnchorError(f"expected a text or a number, not a {'table' if isinstance(value, Mapping) else _kind(value)}")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The end of a message, when one of `choices` is close to `word`."""
    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), by_folded, n=1)
    return f"; did you mean {by_folded[close[0]]!r}?" if close else ""


def _kind(value: object) -> str:
    return type(value).__name__


def _substitute(template: str, params: Mapping[str, object], encode: Callable[[str, re.Match[str]], str]) -> str:
    def replace(match: re.Match[str]) -> str:
        name = match[1]
        if not name:
            return match[0][0]
        if params.get(name) is None:
            raise AnchorError(f"the parameter {name!r} has no value")
        return encode(_param_text(name, params[name]), match)

    return _TOKEN.sub(replace, template)


def _escape_css(value: str, _: re.Match[str]) -> str:
    """Hexadecimal escapes mean the same inside quotes and in a name."""
    return re.sub(r"^\d|[^\w]", lambda match: f"\\{ord(match[0]):x} ", value)


def _bound_texts(holder: Step | Expect, keys: Iterable[str], params: Mapping[str, object]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for key in keys:
        text = getattr(holder, key)
        if isinstance(text, tuple):
            changes[key] = tuple(fill_in(item, params) for item in text)
        elif isinstance(text, str):
            changes[key] = _substitute(text, params, _escape_css) if key == "selector" else fill_in(text, params)
    return changes


def _names(text: object) -> list[str]:
    texts = text if isinstance(text, tuple) else (text,)
    return [name for each in texts if isinstance(each, str) for name in placeholders(each)]


def _place(number: int, key: str) -> str:
    return f"step {number}: {key}" if number else key


def _param_text(name: str, value: object, source: str = "") -> str:
    try:
        return as_text(value)
    except AnchorError as error:
        raise AnchorError(f"{source}{source and ': '}the parameter {name!r}: {error}") from None


def _require_all(automation: Automation, values: Mapping[str, str], source: str) -> None:
    needed = parameters(automation)
    for number, key, name in parameter_uses(automation):
        if name in values:
            continue
        remedy = f"set {secret_variable(name)}" if name in automation.secrets else f"pass --param {name}=VALUE"
        others = [other for other in needed if other not in values and other != name]
        also = f" (also missing: {', '.join(others)})" if others else ""
        close = get_close_matches(name, [given for given in values if given not in needed], n=1)
        hint = f"; {close[0]!r} was given, which the file does not use" if close else ""
        raise AnchorError(f"{source}: {_place(number, key)}: the parameter {name!r} is missing{also}; {remedy}{hint}")


def _try_values(automation: Automation, values: Mapping[str, str], source: str) -> None:
    """Find a value that a late step cannot take, before an early step has acted."""
    place = "url"
    try:
        address = fill_address(automation.url or "/", values)
        if not re.match(r"/|[a-z][a-z\d+.-]*://|about:|data:|file:", address, re.IGNORECASE):
            raise AnchorError(f"{address!r} is not a whole address; begin it with https:// or http://")
        for number, step in enumerate(automation.steps, 1):
            place = f"step {number}"
            if all(name in values for _, name in step_placeholders(step)):
                bind_step(step, values)
    except AnchorError as error:
        raise AnchorError(f"{source}: {place}: {error}") from None
