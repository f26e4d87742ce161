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

from attrs import evolve, frozen

from anchor.automation.codes import generator
from anchor.automation.outline import Placed, walk
from anchor.automation.steps import Automation, Branch, Expect, Loop, Step
from anchor.core.errors import AnchorError
from anchor.language import lexicon

ROWS = "rows"
"""The list that a batch with `group_by` gives."""
# Braces around anything but a name, as in JSON, are plain text.
_TOKEN = re.compile(r"\{\{|\}\}|\{([^\W\d][\w-]*(?: [\w-]+)*)\}")
_STEP_TEXTS = ("target", "within", "value", "role", "selector", "attribute")
_EXPECT_TEXTS = (
    "text", "no_text", "visible", "absent", "value", "cell", "row", "column", "url", "target", "within", "role",
    "selector",
)  # fmt: skip
# A name this much like a parameter's is a slip of the pen.
_MISSPELT = 0.8


class MissingSecret(AnchorError):
    """Nothing has been done yet, so a caller at a terminal may ask for it and start again."""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


@frozen
class Use:
    """One place where a parameter is used."""

    name: str
    key: str
    placed: Placed | None = None
    """None for the automation's `url`."""

    @property
    def step(self) -> Step | None:
        return self.placed.step if self.placed else None

    def __str__(self) -> str:
        return f"{self.placed.position}: {self.key}" if self.placed else self.key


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
    return ((key, name) for key, text in step_texts(step) for name in placeholders(text))


def step_texts(step: Step) -> Iterator[tuple[str, str]]:
    """Each text of a step that may hold placeholders, with the key that it is under."""
    parts = [(key, getattr(step, key)) for key in _STEP_TEXTS]
    for key in ("expect", "skip_if"):
        parts += [(key, getattr(expect, part)) for expect in getattr(step, key) for part in _EXPECT_TEXTS]
    for key, part in parts:
        yield from ((key, text) for text in (part if isinstance(part, tuple) else (part,)) if isinstance(text, str))


def parameter_uses(automation: Automation) -> Iterator[Use]:
    """An earlier step's output is not a parameter, and neither is a loop's item."""
    yield from (Use(name, "url") for name in placeholders(automation.url or ""))
    outputs: set[str | None] = set()
    for placed in walk(automation.steps):
        node = placed.node
        if isinstance(node, Loop):
            used = [("for_each", node.over)]
        elif isinstance(node, Branch):
            used = [("if", name) for _, name in step_placeholders(node.question)]
        else:
            used = list(step_placeholders(node))
        yield from (Use(name, key, placed) for key, name in used if name not in outputs and not placed.loop_of(name))
        outputs.add(node.output if isinstance(node, Step) else None)


def parameters(automation: Automation) -> list[str]:
    """The names that a run needs values for, in order of first use."""
    return list(dict.fromkeys(use.name for use in parameter_uses(automation)))


def list_parameters(automation: Automation) -> list[str]:
    """Those that a loop goes over."""
    return list(dict.fromkeys(use.name for use in parameter_uses(automation) if use.key == "for_each"))


def secret_variable(name: str) -> str:
    """The environment variable that may hold a secret."""
    return "ANCHOR_SECRET_" + re.sub(r"\W", "_", name).upper()


def check_secrets(automation: Automation, source: str) -> None:
    """Refuse a secret anywhere but in what `fill` types: elsewhere it would reach addresses, locks and messages."""
    for name in automation.secrets:
        if name in automation.defaults:
            raise AnchorError(f"{source}: defaults: the secret {name!r} cannot be stored; set {secret_variable(name)}")
    for use in parameter_uses(automation):
        is_typed = use.key in ("value", "expect") and use.step is not None and use.step.action == "fill"
        if use.name in automation.secrets and not is_typed:
            raise AnchorError(f"{source}: {use}: the secret {use.name!r} may be used only as the value of a fill step")


def resolve_params(automation: Automation, params: Mapping[str, object] | None) -> dict[str, str]:
    """Every value but the lists as text, completed from the environment and the defaults, and checked."""
    source = source_of(automation)
    check_secrets(automation, source)
    lists, given = (
        list_parameters(automation),
        {name: each for name, each in (params or {}).items() if each is not None},
    )
    values = {name: "" if name in lists else _param_text(name, value, source) for name, value in given.items()}
    for name in automation.secrets:
        if not values.get(name) and (secret := os.environ.get(secret_variable(name))):
            values[name] = secret
    for name, default in automation.defaults.items():
        if not values.get(name, "").strip():
            values[name] = default
    _require_all(automation, values, source)
    _try_values(automation, values, source)
    return {name: value for name, value in values.items() if name not in lists}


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


def _param_text(name: str, value: object, source: str = "") -> str:
    try:
        return as_text(value)
    except AnchorError as error:
        raise AnchorError(f"{source}{source and ': '}the parameter {name!r}: {error}") from None


def _require_all(automation: Automation, values: Mapping[str, str], source: str) -> None:
    needed = parameters(automation)
    for use in parameter_uses(automation):
        if (name := use.name) in values:
            continue
        remedy = f"set {secret_variable(name)}" if name in automation.secrets else f"pass --param {name}=VALUE"
        if use.key == "for_each":
            remedy = "run a spreadsheet with --csv and --group-by" if name == ROWS else f"pass --param {name}='[...]'"
        others = [other for other in needed if other not in values and other != name]
        also = f" (also missing: {', '.join(others)})" if others else ""
        close = get_close_matches(name, [given for given in values if given not in needed], n=1)
        hint = f"; {close[0]!r} was given, which the file does not use" if close else ""
        message = f"{source}: {use}: the parameter {name!r} is missing{also}; {remedy}{hint}"
        raise MissingSecret(message, name) if {name, *others} <= {*automation.secrets} else AnchorError(message)


def _try_values(automation: Automation, values: Mapping[str, str], source: str) -> None:
    """Find a value that a late step cannot take, before an early step has acted."""
    place = "url"
    try:
        address = fill_address(automation.url or "/", values)
        if not re.match(r"/|[a-z][a-z\d+.-]*://|about:|data:|file:", address, re.IGNORECASE):
            raise AnchorError(f"{address!r} is not a whole address; begin it with https:// or http://")
        for placed in walk(automation.steps):
            place, step = str(placed.position), placed.step
            if step and all(name in values for _, name in step_placeholders(step)):
                bound = bind_step(step, values)
                if step.totp:
                    generator(str(bound.value))
    except AnchorError as error:
        raise AnchorError(f"{source}: {place}: {error}") from None
