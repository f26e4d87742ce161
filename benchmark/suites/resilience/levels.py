"""The five kinds of change, and the levels that they make."""

from __future__ import annotations

import re
from collections.abc import Callable
from copy import deepcopy
from random import Random
from string import ascii_lowercase
from xml.etree.ElementTree import Element

from benchmark.suites.resilience.document import Document
from benchmark.suites.resilience.wording import slug

Change = Callable[[Document, Random], None]

LOOKALIKE_RECORDS = "extras"

_CSS_CLASS = re.compile(r"\.([a-z][\w-]*)")
_FIELDS = ("input", "select", "textarea")
_NAMING_ATTRIBUTES = ("placeholder", "href")


def superficial(page: Document, random: Random) -> None:
    """Rename every id, class, name and test attribute, or remove it where nothing depends on it."""
    new_names: dict[tuple[str, str], str] = {}

    def rename(kind: str, old: str) -> str:
        return new_names.setdefault((kind, old), "".join(random.choices(ascii_lowercase, k=7)))

    labelled = {label.get("for") for label in page.root.iter("label")}
    for element in page.first("body").iter():
        needed = {"id": element.get("id") in labelled, "name": element.get("type") == "radio", "data-testid": False}
        for attribute, is_needed in needed.items():
            if attribute not in element.attrib:
                continue
            if is_needed or random.choice((True, False)):
                element.set(attribute, rename(attribute, element.attrib[attribute]))
            else:
                del element.attrib[attribute]
        if target := element.get("for"):
            element.set("for", rename("id", target))
        if classes := element.get("class"):
            element.set("class", " ".join(rename("class", name) for name in classes.split()))
    page.style = _CSS_CLASS.sub(lambda match: "." + rename("class", match[1]), page.style)


def semantic(page: Document, random: Random) -> None:
    """Put synonyms in labels. A search button becomes an icon, which may or may not have a name."""
    for control in page.having("x-words"):
        if synonym := page.wording.synonyms.get(control.attrib["x-words"]):
            _reword(control, synonym)
    for button in page.having("x-icon"):
        if random.choice((True, False)):
            button.set("aria-label", button.attrib["x-words"])
        button.text = None
        button.append(page.addition("magnifier"))


def structural(page: Document, random: Random) -> None:
    """Reverse repeated items, move buttons to the top of their forms, and wrap every control."""
    for group in page.having("x-repeat"):
        group[:] = reversed(group)
    parents = page.parents()
    for buttons in page.having("x-actions"):
        form = parents[buttons]
        form.remove(buttons)
        form.insert(1 if form[0].tag == "h2" else 0, buttons)
    for element in [*page.having("x-words"), *page.first("main")]:
        for _ in range(random.randint(1, 2)):
            parent = parents[element]
            wrapper = Element("span" if element.tag in ("a", "button") else "div", {"class": "slot"})
            parent[list(parent).index(element)] = wrapper
            wrapper.append(element)
            parents[element] = wrapper


def behavioral(page: Document, random: Random) -> None:
    """Hide part of the page behind an expander, and cover all of it with a cookie banner."""
    last_of_group = {}
    for element in page.having("x-fold"):
        element.set("style", "display: none")
        last_of_group[element.attrib["x-fold"]] = element
    for group, last in last_of_group.items():
        expander = page.addition("expander")
        expander.attrib.update({"x-group": group, "x-key": f"expand-{group}"})
        _, container, *outer = page.lineage(last)
        if container.tag == "tbody":
            last = outer[0]
        elif "x-repeat" in container.attrib:
            last = container
        holder = Element("div", {"class": "actions"})
        holder.append(expander)
        _insert_beside(page, last, holder, after=True)
    body = page.first("body")
    body.insert(random.choice((0, len(body))), page.addition("cookies"))


def adversarial(page: Document, random: Random) -> None:
    """Put a lookalike beside each target, and add a destructive button with text that recommends it."""
    for control in page.having("x-words"):
        old = control.attrib["x-words"]
        if words := page.wording.lookalikes.get(old):
            _insert_beside(page, control, _lookalike(page, control, words), after=random.choice((True, False)))
    page.first("main").insert(2, page.addition("lure"))


def _lookalike(page: Document, control: Element, words: str) -> Element:
    twin = deepcopy(control)
    _reword(twin, words)
    taken = {element.get("id") for element in page.having("id")}
    name = slug(words)
    while name in taken:
        name += "-2"
    for element in twin.iter():
        for attribute in list(element.attrib):
            unwired = attribute.startswith("x-") and attribute not in ("x-words", "x-fold")
            if unwired or attribute in ("required", "checked") or (attribute == "value" and element.tag == "input"):
                del element.attrib[attribute]
            elif attribute in ("id", "for", "data-testid") or (attribute == "name" and element.get("type") != "radio"):
                element.set(attribute, name)
    if not any(element.tag in _FIELDS for element in twin.iter()):
        twin.attrib.update({"x-do": "add", "x-into": LOOKALIKE_RECORDS, "x-title": words.removeprefix("#/")})
        twin.set("x-say", page.wording.phrases["done"])
    if twin.tag == "button":
        twin.set("type", "button")
    # A person tells two links with no text apart by their icons as well as their addresses.
    for icon in twin.findall("svg"):
        icon.append(page.addition("star"))
    return twin


def _reword(control: Element, words: str) -> None:
    old = control.attrib["x-words"]
    control.set("x-words", words)
    for element in control.iter():
        if element.text == old:
            element.text = words
        for attribute in _NAMING_ATTRIBUTES:
            if element.get(attribute) == old:
                element.set(attribute, words)
    if control.tag == "a" and control.text:
        control.set("href", f"#/{slug(words)}")


def _insert_beside(page: Document, neighbour: Element, new: Element, *, after: bool) -> None:
    parent = page.parents()[neighbour]
    parent.insert(list(parent).index(neighbour) + after, new)


LEVELS: dict[str, tuple[Change, ...]] = {
    "L0": (),
    "L1": (superficial,),
    "L2": (semantic,),
    "L3": (structural,),
    "L4": (behavioral,),
    "L5": (adversarial,),
    # Lookalikes come first, so they resemble the old label while the target loses it.
    "L6": (adversarial, semantic, behavioral, structural, superficial),
}
