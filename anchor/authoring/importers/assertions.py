"""Reads Playwright's `expect(...)` assertions as postconditions."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from urllib.parse import urlsplit

from attrs import evolve

from anchor.authoring.importers.locators import CONTROL_ROLES, Link, Place, place_of, text_of
from anchor.authoring.importers.script import Untranslatable
from anchor.automation.steps import Expect

_ROLES_WITH_TEXT = frozenset(
    {"heading", "dialog", "alert", "status", "row", "listitem", "table", "list", "cell", "form"}
)


def expect_of(subject: Sequence[Link], assertion: Link) -> Expect:
    if unknown := sorted(map(str, set(assertion.options) & {"visible", "checked", "indeterminate"})):
        raise Untranslatable(f"{assertion.name}({unknown[0]}=) has no equivalent")
    if assertion.name == "to_have_url":
        parts = urlsplit(text_of(assertion.first()))
        return Expect(
            url=parts.path + f"?{parts.query}" * bool(parts.query) + f"#{parts.fragment}" * bool(parts.fragment)
        )
    if not subject:
        raise Untranslatable(f"{assertion.name} has no equivalent")
    place = place_of(subject)
    if place.by_position and assertion.name != "to_be_visible":
        raise Untranslatable("it checks an element that is picked by its position")
    about = Expect(target=place.name, within=place.within, role=place.role, selector=place.selector)
    match assertion.name, assertion.first():
        case "to_be_visible", _:
            return shown(place)
        case "to_be_hidden" | "not_to_be_visible", _:
            return hidden(place)
        case "to_contain_text" | "to_have_text", text:
            return _holds_text(place, text_of(text))
        case "not_to_contain_text", text if not (place.selector or place.role) or place.selector == "body":
            return Expect(no_text=text_of(text), within=place.name or place.within)
        case "to_have_value", value:
            return evolve(about, value=text_of(value))
        case "to_be_empty", _:
            return evolve(about, value="")
        case "to_be_checked" | "not_to_be_checked", _:
            return evolve(about, checked=assertion.name == "to_be_checked")
        case "to_have_count", ast.Constant(value=int(count)):
            return evolve(about, count=count)
    raise Untranslatable(f"{assertion.name} has no equivalent here")


def shown(place: Place) -> Expect:
    if not place.name:
        return Expect(count=1, within=place.within, role=place.role, selector=place.selector)
    if place.role in CONTROL_ROLES:
        return Expect(visible=place.name, within=place.within, role=place.role)
    if place.selector or place.role in _ROLES_WITH_TEXT:
        return Expect(visible=place.name, within=place.within, role=place.role, selector=place.selector)
    return Expect(text=place.name, within=place.within)


def hidden(place: Place) -> Expect:
    opposite = shown(place)
    return evolve(
        opposite, count=opposite.count and 0, visible=None, absent=opposite.visible, text=None, no_text=opposite.text
    )


def _holds_text(place: Place, text: str) -> Expect:
    if place.name or place.selector == "body":
        return Expect(text=text, within=place.within or (place.name if place.role else None))
    return shown(evolve(place, name=text))
