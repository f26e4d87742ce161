"""A page as a tree that the levels edit, and its final form as one self-contained file.

Templates are well-formed XML. Their `x-` attributes say what each element does and which changes apply to it.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from random import Random
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from attrs import define
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from benchmark.suites.resilience.wording import Wording, slug

MARKER = "data-eval"

_HERE = Path(__file__).parent
# Read by the generator alone; the application is given the other `x-` attributes.
_GUIDES = {"x-key", "x-words", "x-repeat", "x-actions", "x-icon", "x-addition"}
_TEMPLATES = Environment(
    loader=FileSystemLoader(_HERE / "templates"), autoescape=True, trim_blocks=True, undefined=StrictUndefined
)
_TEMPLATES.filters["slug"] = slug


@define
class Document:
    name: str
    root: Element
    style: str
    wording: Wording
    additions: Element

    @classmethod
    def original(cls, name: str, language: str, wording: Wording) -> Document:
        root = fromstring(_TEMPLATES.get_template(f"{name}.html").render(language=language))
        additions = fromstring(_TEMPLATES.get_template("additions.html").render(words=wording.phrases))
        for element in root.iterfind(".//*[@class]"):
            element.set("class", element.attrib["class"].strip())
        return cls(name, root, _asset("style.css"), wording, additions)

    def first(self, tag: str) -> Element:
        return next(self.root.iter(tag))

    def having(self, attribute: str) -> list[Element]:
        return self.root.findall(f".//*[@{attribute}]")

    def parents(self) -> dict[Element, Element]:
        return {child: parent for parent in self.root.iter() for child in parent}

    def lineage(self, element: Element) -> Iterator[Element]:
        """Give the element, then its ancestors."""
        parents = self.parents()
        yield element
        while element in parents:
            element = parents[element]
            yield element

    def find(self, reference: str) -> Element:
        """Find the control named `key`, or `key:item` where it is repeated."""
        key, _, item = reference.partition(":")
        scopes = [row for row in self.having("x-item") if row.get("x-item") == item] if item else [self.root]
        found = [element for scope in scopes for element in scope.iter() if element.get("x-key") == key]
        if len(found) != 1:
            raise LookupError(f"{self.name}.html has {len(found)} controls named {reference!r}; one was expected")
        return found[0]

    def addition(self, name: str) -> Element:
        return deepcopy(next(element for element in self.additions if element.get("x-addition") == name))

    def mark(self, random: Random) -> None:
        """Give every element a meaningless marker, so that having one says nothing."""
        elements = list(self.first("body").iter())
        for element, number in zip(elements, random.sample(range(1000, 10_000), len(elements)), strict=True):
            element.set(MARKER, f"e{number}")

    def html(self) -> str:
        root = deepcopy(self.root)
        head, body = root
        wiring = []
        for position, element in enumerate(body.iterfind(".//*")):
            taken = {name: element.attrib.pop(name) for name in list(element.attrib) if name.startswith("x-")}
            settings = {name[2:]: value or True for name, value in taken.items() if name not in _GUIDES}
            if settings:
                wiring.append([position, settings])
        SubElement(head, "style").text = "\n" + self.style
        arguments = json.dumps([self.name, wiring], ensure_ascii=False).replace("<", "\\u003c")
        SubElement(body, "script").text = f"\n{{\n{_asset('app.js')}start(...{arguments});\n}}\n"
        return f"<!doctype html>\n{tostring(root, encoding='unicode', method='html')}\n"


def _asset(name: str) -> str:
    return (_HERE / "assets" / name).read_text(encoding="utf-8")
