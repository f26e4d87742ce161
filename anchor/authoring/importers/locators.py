"""Reads a chain of Playwright locator calls as a description."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence

from attrs import Factory, evolve, frozen

from anchor.authoring.importers.script import Untranslatable

_BY_TEXT = ("get_by_label", "get_by_placeholder", "get_by_text", "get_by_alt_text", "get_by_title")
_FRAMES = ("content_frame", "frame_locator", "frame", "main_frame")
_POSITIONS = ("first", "last", "nth")
_NOT_CSS = re.compile(r"^(//|\.\.|\(|[\w:-]+=)|>>|:(has-text|text|text-is|text-matches|visible|nth-match|near)\b")
CONTROL_ROLES = frozenset({
    "button", "link", "checkbox", "switch", "radio", "tab", "menuitem", "menuitemcheckbox", "menuitemradio", "option",
    "treeitem", "textbox", "searchbox", "spinbutton", "slider", "combobox", "listbox", "radiogroup",
})  # fmt: skip


@frozen
class Link:
    """One `.name` or `.name(...)` of a chain."""

    name: str
    args: Sequence[ast.expr] = ()
    options: Mapping[str | None, ast.expr] = Factory(dict)

    def argument(self, keyword: str) -> ast.expr | None:
        return self.args[0] if self.args else self.options.get(keyword)

    def first(self) -> ast.expr | None:
        return next(iter([*self.args, *self.options.values()]), None)


@frozen(kw_only=True)
class Place:
    """An element, in the terms of a step."""

    name: str | None = None
    role: str | None = None
    selector: str | None = None
    within: str | None = None
    by_position: bool = False
    """The script also picks it by its position, which a description cannot say."""


def chain_of(node: ast.expr) -> list[Link]:
    """`page.a().b` as [page, a, b]. Empty for anything else."""
    match node:
        case ast.Await(value=inner):
            return chain_of(inner)
        case ast.Name(id=name):
            return [Link(name)]
        case ast.Attribute(value=owner, attr=name) if links := chain_of(owner):
            return [*links, Link(name)]
        case ast.Call(func=function) if links := chain_of(function):
            return [*links[:-1], Link(links[-1].name, node.args, {each.arg: each.value for each in node.keywords})]
    return []


def text_of(node: ast.expr | None) -> str:
    """A literal text, or a regular expression that spells one."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Call(func=ast.Attribute(attr="compile"), args=[ast.Constant(value=str(pattern)), *_]):
            pattern = re.sub(r"^\^|(?<!\\)\$$", "", pattern)
            if re.fullmatch(r"(\\\W|[^\\.*+?()\[\]{}|^$])+", pattern):
                return re.sub(r"\\(\W)", r"\1", pattern)
            raise Untranslatable("a description cannot be a regular expression")
    raise Untranslatable("a text here is computed, and the script is not run")


def place_of(links: Sequence[Link]) -> Place:
    parts: list[Place] = []
    for link in links:
        if link.name in _FRAMES:
            parts = []  # Every frame is searched.
        elif link.name in _POSITIONS and parts:
            parts[-1] = evolve(parts[-1], by_position=True)
        elif link.name == "filter" and parts:
            parts[-1] = _filtered(parts[-1], link)
        elif link.name not in _POSITIONS:
            parts.append(_part(link))
    if not parts:
        raise Untranslatable("it names no element")
    return _joined(parts[:-1], parts[-1])


def _part(link: Link) -> Place:
    if link.name in _BY_TEXT:
        return Place(name=text_of(link.argument("text")))
    if link.name == "get_by_role":
        if unknown := sorted(map(str, set(link.options) - {"role", "name", "exact", "level"})):
            raise Untranslatable(f"a description cannot say {unknown[0]}=")
        name = text_of(link.options["name"]) if "name" in link.options else None
        return Place(role=text_of(link.argument("role")), name=name)
    if link.name == "get_by_test_id":
        quoted = re.sub(r'["\\]', r"\\\g<0>", text_of(link.argument("test_id")))
        return Place(selector=f'[data-testid="{quoted}"]')
    if link.name != "locator":
        raise Untranslatable(f"{link.name} has no equivalent")
    selector = text_of(link.argument("selector")).removeprefix("css=")
    if said := re.fullmatch(r"""text=(["']?)([^/].*?)\1""", selector):
        return Place(name=said[2])
    if _NOT_CSS.search(selector):
        raise Untranslatable("its selector is not CSS")
    return _filtered(Place(selector=selector), link)


def _filtered(part: Place, link: Link) -> Place:
    if unknown := sorted(map(str, set(link.options) - {"selector", "has_text", "visible"})):
        raise Untranslatable(f"a description cannot say {unknown[0]}=")
    if "has_text" not in link.options:
        return part
    if part.name:
        raise Untranslatable("it picks an element by two texts")
    # The text says which element it is; a selector such as "div" would pick them all.
    return evolve(part, name=text_of(link.options["has_text"]), selector=None)


def _joined(outer: Sequence[Place], own: Place) -> Place:
    names = [part.name for part in outer if part.name]
    if len(names) > 1:
        raise Untranslatable("it lies within two named containers, and `within` takes one")
    selectors = [part.selector for part in outer if part.selector]
    if selectors:
        selectors = [f":is({each})" if "," in each else each for each in [*selectors, own.selector or "*"]]
    return evolve(
        own,
        within=names[0] if names else None,
        selector=" ".join(selectors) or own.selector,
        by_position=any(part.by_position for part in (*outer, own)),
    )
