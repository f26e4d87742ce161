"""Reads a plain description: "Save", "campo Nome", "Add to cart of Blue mug", "checkbox"."""

from __future__ import annotations

from functools import lru_cache

from attrs import frozen

from anchor.grounding.control import Clues
from anchor.language import lexicon

_LONGEST_KIND = 3
_PRESSED = frozenset({"button", "link", "tab", "menuitem", "option", "clickable", "text"})
_TICKED = frozenset({"checkbox", "radio"})
_TYPED = frozenset({"textbox", "combobox"})
_ROLES_BY_ACTION = {
    "fill": _TYPED | {"group"},
    "select": _TYPED | {"group", "radio", "button", "clickable"},
    "check": _TICKED | {"button", "clickable"},
    "uncheck": _TICKED | {"button", "clickable"},
    "upload": frozenset({"file", "button", "clickable", "link"}),
    "download": _PRESSED,
}
_USUAL_ROLES = {
    "click": _PRESSED - {"text"},
    "double_click": _PRESSED - {"text"},
    "hover": _PRESSED - {"text"},
    "fill": _TYPED,
    "press": _TYPED,
    "select": frozenset({"combobox", "group"}),
    "check": _TICKED,
    "uncheck": _TICKED,
    "upload": frozenset({"file"}),
}
_ROLE_NAMES = {
    "searchbox": "textbox", "spinbutton": "textbox", "slider": "textbox", "switch": "checkbox", "listbox": "combobox",
    "radiogroup": "group", "menuitemcheckbox": "checkbox", "menuitemradio": "radio", "treeitem": "option",
}  # fmt: skip


@frozen
class Reading:
    """One way to understand a description."""

    name: str
    roles: frozenset[str] = frozenset()
    item: str | None = None


def role_named(role: str) -> str:
    return _ROLE_NAMES.get(role.casefold(), role.casefold())


def can_take(action: str, control: Clues) -> bool:
    return control.role in _ROLES_BY_ACTION.get(action, {control.role})


def is_usual_for(action: str, control: Clues) -> bool:
    return control.role in _USUAL_ROLES.get(action, {control.role})


def family(role: str) -> str:
    """Roles that a redesign swaps for one another."""
    if role in _PRESSED:
        return "pressed"
    return "ticked" if role in _TICKED else "entered"


@lru_cache(maxsize=2_000)
def readings(description: str, *, find_item: bool = True) -> tuple[Reading, ...]:
    """Every reading, the most literal first. The page decides which is meant."""
    words = description.split()
    found = _with_kinds(words, None)
    for index in range(1, len(words) - 1) if find_item else ():
        if lexicon.is_one_of(words[index], "item_links"):
            item = words[index + 1 :]
            # "of the order 1042" may name its row by all of that, or by the part that a noun introduces.
            for start in range(len(item)):
                found += _with_kinds(words[:index], _unquoted(" ".join(item[start:])))
                if not item[start].islower():
                    break
    return tuple(dict.fromkeys(found))


def _with_kinds(words: list[str], item: str | None) -> list[Reading]:
    found = [Reading(_unquoted(" ".join(words)), item=item)]
    if len(words) > 1 and lexicon.is_one_of(words[0], "articles"):
        words = words[1:]
        found.append(Reading(_unquoted(" ".join(words)), item=item))
    for size in range(min(_LONGEST_KIND, len(words)), 0, -1):
        for kind, name in ((words[:size], words[size:]), (words[-size:], words[:-size])):
            if roles := lexicon.table("kinds").get(lexicon.fold(" ".join(kind))):
                found.append(Reading(_unquoted(" ".join(name)), roles, item))
                if len(name) > 1 and lexicon.is_one_of(name[0], "item_links"):
                    found.append(Reading(_unquoted(" ".join(name[1:])), roles, item))
    return found


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 2 and text[0] in "\"'“‘" and text[-1] in "\"'”’" else text
