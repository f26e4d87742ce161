"""Reads a Playwright selector: its links, the text in it that picks a record, and the Python code that makes it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from attrs import frozen

_DOUBLE = r'"(?:[^"\\]|\\.)*"'
_QUOTED = rf"""{_DOUBLE}|'(?:[^'\\]|\\.)*'"""
_TEXT = rf"{_DOUBLE}|/(?:[^/\\]|\\.)+/"
_TOKENS = re.compile(rf"\\.|{_QUOTED}|>>")
_NARROWS = re.compile(r"internal:(has|and|or|describe|control)\b|nth=|visible=")
_FILTER = re.compile(r"internal:has\b")
_NAMED = re.compile(rf"(?:internal:(?:has-text|text|label)=|^text=|\[(?:name|alt|title)=)({_TEXT})")
_IN_CSS = re.compile(rf":(?:has-text|text|text-is|text-matches)\(\s*({_QUOTED})")
_IN_XPATH = re.compile(rf"(@[\w:-]+\)?\s*[=,]\s*)?({_QUOTED})")
_IS_XPATH = re.compile(r"xpath=|\(*//|\.\.")
_ROLE = re.compile(r"(?:internal:)?role=(\w+)")
_LAYOUT_ROLES = frozenset({"navigation", "menu", "menubar", "toolbar", "tablist", "banner", "main", "search"})
"""The name of one of these is the application's wording. Any other container may be named after a record."""
_IS_A_RECORD = re.compile(r"(?:(?:internal:)?role=(?:row|listitem|article)|(?:.*[\s>])?(?:tr|li|article)(?:[.#]\S*)?)$")
_GETTERS = {
    "text": r"internal:text=(T)([is])",
    "label": r"internal:label=(T)([is])",
    "placeholder": r"internal:attr=\[placeholder=(T)([is])\]",
    "alt_text": r"internal:attr=\[alt=(T)([is])\]",
    "title": r"internal:attr=\[title=(T)([is])\]",
}
_ENTER_FRAME = "internal:control=enter-frame"
RECORD = "record"
"""The parameter that stands for the text which picks a record."""

Link = tuple[str, ...]
"""A part that selects elements, and the filters and positions that follow it."""


@frozen
class Chain:
    links: tuple[Link, ...]
    data: tuple[str, ...]
    """The texts that pick a record. One that cannot be looked for, such as a text that must be absent, is empty."""
    data_links: int
    """How many links it takes to get past the last of those texts."""

    @property
    def code(self) -> str:
        return code_of(self.links)

    @property
    def template(self) -> str:
        """Its code, with a placeholder for the record. Braces of its own are doubled."""
        text, record = escaped(self.code), self.data[0]
        spellings = (escaped(quoted(record)[1:-1]), escaped(quoted(quoted(record)[1:-1])[1:-1]))
        return re.sub(rf"""(?<=["'=])(?:{"|".join(map(re.escape, spellings))})(?=\\*["'])""", f"{{{RECORD}}}", text)


def escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def quoted(text: str) -> str:
    """A literal that Python, CSS and Playwright's selectors all read alike."""
    return json.dumps(text, ensure_ascii=False)


def selector_of(links: Iterable[Link]) -> str:
    return " >> ".join(part for link in links for part in link)


def elements_of(links: Sequence[Link]) -> str:
    """A selector for what these links lead into. A frame is entered at its root."""
    return selector_of(links) + " >> html" * (links[-1][-1] == _ENTER_FRAME)


def enters_a_frame(links: Iterable[Link]) -> bool:
    return any(_ENTER_FRAME in link for link in links)


@lru_cache(maxsize=1_000)
def chain_of(selector: str) -> Chain:
    links: list[Link] = []
    for part in _parts(selector):
        if links and _NARROWS.match(part):
            links[-1] += (part,)
        else:
            links.append((part,))
    texts = [_data_in(link, is_last=number == len(links)) for number, link in enumerate(links, 1)]
    data_links = max((number for number, own in enumerate(texts, 1) if own), default=0)
    return Chain(tuple(links), tuple(text for own in texts for text in own), data_links)


def _parts(selector: str) -> list[str]:
    cuts = [token.start() for token in _TOKENS.finditer(selector) if token[0] == ">>"]
    return [selector[start + 2 : end].strip() for start, end in zip([-2, *cuts], [*cuts, len(selector)], strict=True)]


def _data_in(link: Link, *, is_last: bool) -> list[str]:
    """The last link names the target itself, in words that may be healed, unless the target is a whole record."""
    first, role = link[0], _ROLE.match(link[0])
    own = [] if role and role[1] in _LAYOUT_ROLES else _texts(first, only_before_a_step=is_last)
    has_data_filters = not is_last or _IS_A_RECORD.match(first)
    return own + [text for part in link[1:] if has_data_filters and _FILTER.match(part) for text in _texts(part)]


def _texts(part: str, *, only_before_a_step: bool = False) -> list[str]:
    if part.startswith("internal:has-not"):
        return [""]
    if part.startswith("internal:has="):
        return [text for inner in _parts(json.loads(part.partition("=")[2])) for text in _texts(inner)]
    if part.startswith(("internal:", "role=", "text=", '"', "'")):
        named = [found[1] for found in _NAMED.finditer(part)]
        bare = [part.removeprefix("text=")] if part.startswith(("text=", '"', "'")) and not named else []
        return [] if only_before_a_step else list(map(_unquoted, named + bare))
    if _IS_XPATH.match(part):
        found, step = [(each[2], each.end()) for each in _IN_XPATH.finditer(part) if not each[1]], r"\]\)*/"
    else:
        found, step = [(each[1], each.end()) for each in _IN_CSS.finditer(part)], r"\)[^\s>+~]*[\s>+~]+\S"
    return [_unquoted(text) for text, end in found if not only_before_a_step or re.search(step, part[end:])]


def _unquoted(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    try:
        return str(json.loads(text))
    except ValueError:
        return re.sub(r"\\(.)", r"\1", text[1:-1])


def code_of(links: Iterable[Link]) -> str:
    """The calls that make these links, as in `get_by_role("row").first`."""
    return ".".join(_call_for(part) for link in links for part in link)


def _call_for(part: str) -> str:
    for name, form in _GETTERS.items():
        if found := re.fullmatch(form.replace("T", _DOUBLE), part):
            return f"get_by_{name}({found[1]}{', exact=True' * (found[2] == 's')})"
    if found := re.fullmatch(rf"internal:role=(\w+)(?:\[name=({_DOUBLE})([is])\])?", part):
        name = f", name={found[2]}{', exact=True' * (found[3] == 's')}" if found[2] else ""
        return f'get_by_role("{found[1]}"{name})'
    if found := re.fullmatch(rf"internal:testid=\[[\w-]+=({_DOUBLE})s\]", part):
        return f"get_by_test_id({found[1]})"
    if found := re.fullmatch(rf"internal:has-text=({_DOUBLE})i", part):
        return f"filter(has_text={found[1]})"
    if found := re.fullmatch(r"nth=(-?\d+)", part):
        return {"0": "first", "-1": "last"}.get(found[1], f"nth({found[1]})")
    return "content_frame" if part == _ENTER_FRAME else f"locator({literal(part)})"


def literal(text: str) -> str:
    """A Python string, in the quotes that need the fewest backslashes."""
    return repr(text) if '"' in text and "'" not in text else quoted(text)
