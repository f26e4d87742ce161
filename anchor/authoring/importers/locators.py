"""Reads a chain of Playwright locator calls as a description."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence

from attrs import Factory, evolve, frozen

from anchor.authoring.importers.script import FRAME_REMARK, Untranslatable

_BY_TEXT = ("get_by_label", "get_by_placeholder", "get_by_text", "get_by_alt_text", "get_by_title")
FRAMES = ("content_frame", "frame_locator", "frame", "main_frame")
POSITIONS = ("first", "last", "nth")
_NOT_CSS = re.compile(r"^(//|\.\.|\(|[\w:-]+=)|>>|:(has-text|text|text-is|text-matches|visible|nth-match|near)\b")
CONTROL_ROLES = frozenset({
    "button", "link", "checkbox", "switch", "radio", "tab", "menuitem", "menuitemcheckbox", "menuitemradio", "option",
    "treeitem", "textbox", "searchbox", "spinbutton", "slider", "combobox", "listbox", "radiogroup",
})  # fmt: skip
# The elements that have a role without saying so.
_TAGS = {
    "article": "article", "banner": "header", "blockquote": "blockquote", "button": "button", "caption": "caption",
    "cell": "td", "code": "code", "columnheader": "th", "complementary": "aside", "contentinfo": "footer",
    "definition": "dd", "dialog": "dialog", "emphasis": "em", "figure": "figure", "form": "form",
    "group": "fieldset,details", "heading": "h1,h2,h3,h4,h5,h6", "img": "img,svg", "link": "a[href]", "list": "ul,ol",
    "listitem": "li", "main": "main", "navigation": "nav", "paragraph": "p", "region": "section", "row": "tr",
    "rowgroup": "thead,tbody,tfoot", "rowheader": "th", "search": "search", "status": "output", "strong": "strong",
    "table": "table", "term": "dt", "time": "time",
}  # fmt: skip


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
    nth: int | None = None
    is_by_content: bool = False
    """It is whatever holds its text, as does each element around it."""
    is_in_part: bool = False
    """Playwright takes its name as a part of longer ones too."""
    remarks: tuple[str, ...] = ()
    """What the script says of it and a step cannot."""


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


def is_true(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is True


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


def role_selector(role: str) -> str:
    if not role.isalpha():
        raise Untranslatable("its role is not one of ARIA's")
    return f":is({_TAGS[role]},[role={role}])" if role in _TAGS else f"[role={role}]"


def place_of(links: Sequence[Link]) -> Place:
    parts: list[Place] = []
    for link in links:
        if link.name in FRAMES:
            parts = []  # Every frame is searched.
        elif link.name in POSITIONS and parts:
            parts[-1] = evolve(parts[-1], nth=_position(link))
        elif link.name == "filter" and parts:
            parts[-1] = _filtered(parts[-1], link)
        elif link.name != "visible":  # A step prefers what is shown anyway.
            parts.append(_part(link))
    if not parts:
        raise Untranslatable("it names no element")
    place = _joined(parts[:-1], parts[-1])
    in_a_frame = any(link.name in FRAMES for link in links)
    return evolve(place, remarks=place.remarks + (FRAME_REMARK,) * in_a_frame)


def _position(link: Link) -> int:
    match link.name, link.first():
        case "first", _:
            return 1
        case "last", _:
            return -1
        case _, ast.Constant(value=int(index)):
            return index + 1
        case _, ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=1)):
            return -1
    raise Untranslatable("a position here is computed, and the script is not run")


def _part(link: Link) -> Place:
    is_in_part = not is_true(link.options.get("exact"))
    if link.name in _BY_TEXT:
        return Place(name=text_of(link.argument("text")), is_in_part=is_in_part)
    if link.name == "get_by_role":
        if unknown := sorted(map(str, set(link.options) - {"role", "name", "description", "exact", "level"})):
            raise Untranslatable(f"a description cannot say {unknown[0]}=")
        name, within = (text_of(link.options[key]) if key in link.options else None for key in ("name", "description"))
        role = text_of(link.argument("role"))
        return Place(role=role, name=name, within=within, is_in_part=is_in_part and name is not None)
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
    if "visible" in link.options and not is_true(link.options["visible"]):
        raise Untranslatable("a description cannot pick an element that is hidden")
    if "has_text" not in link.options:
        return part
    if part.name or part.nth:
        raise Untranslatable(f"it picks an element by a text after {'another' if part.name else 'its position'}")
    # The text says which element it is; a selector such as "div" would pick them all.
    return evolve(part, name=text_of(link.options["has_text"]), selector=None, is_by_content=True)


def _joined(outer: Sequence[Place], own: Place) -> Place:
    names = [text for part in outer for text in (part.name, part.within) if text] + [own.within] * bool(own.within)
    if len(names) > 1:
        raise Untranslatable("it lies within two named containers, and `within` takes one")
    # A container with no name, such as the dialog or the navigation, is what tells the element from its namesakes.
    selectors = [part.selector or role_selector(part.role or "") for part in outer if not (part.name or part.within)]
    if selectors:
        is_bare = not own.name and own.role not in CONTROL_ROLES
        last = own.selector or (role_selector(own.role or "") if is_bare else "*")
        selectors = [f":is({each})" if "," in re.sub(r"\(.*?\)", "", each) else each for each in [*selectors, last]]
    remarks = []
    if any(part.nth for part in outer):
        remarks.append("its container is picked by its position, which was left out; give the step `within`")
    # Of `locator("div").filter(has_text=...)`, a position mostly says how deep among nested elements to go.
    is_nested = own.is_by_content and own.role is None
    if own.nth and is_nested:
        remarks.append("the element's position was left out; if several have this text, give the step `within`")
    elif own.nth:
        also = " Playwright also counted longer names that hold this one." * (own.is_in_part and own.nth > 1)
        remarks.append(f"`nth` picks the element by its position, which can be another record; prefer `within`.{also}")
    return evolve(
        own,
        within=names[0] if names else None,
        selector=" ".join(selectors) or own.selector,
        nth=None if is_nested else own.nth,
        remarks=tuple(each.removesuffix(".") for each in remarks),
    )
