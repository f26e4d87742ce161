"""Reads Playwright's `expect(...)` assertions as postconditions."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from urllib.parse import urlsplit

from attrs import evolve

from anchor.authoring.importers.locators import CONTROL_ROLES, FRAMES, POSITIONS, Link, Place, place_of, text_of
from anchor.authoring.importers.script import Script, Untranslatable
from anchor.authoring.importers.snapshots import elements_of
from anchor.automation.steps import Expect

_ROLES_WITH_TEXT = frozenset(
    {"heading", "dialog", "alert", "status", "row", "listitem", "table", "list", "cell", "form"}
)
# An option is hidden in its closed list, and a region's or an image's name is not on the screen.
_NAMED_AS_SHOWN = CONTROL_ROLES - {"option"} | {"heading", "cell", "gridcell", "columnheader", "rowheader"}


def expects_of(subject: Sequence[Link], assertion: Link, script: Script, line: int) -> tuple[Expect, ...]:
    """Where the conditions check less than the assertion did, the script gets a note."""
    if unknown := sorted(map(str, set(assertion.options) & {"visible", "checked", "indeterminate"})):
        raise Untranslatable(f"{assertion.name}({unknown[0]}=) has no equivalent")
    if assertion.name == "to_have_url":
        parts = urlsplit(text_of(assertion.first()))
        url = parts.path + f"?{parts.query}" * bool(parts.query) + f"#{parts.fragment}" * bool(parts.fragment)
        return (Expect(url=url),)
    if not subject:
        raise Untranslatable(f"{assertion.name} has no equivalent")
    place = place_of(subject)
    if assertion.name == "to_match_aria_snapshot":
        return _snapshot(text_of(assertion.first()), script, line)
    is_by_position = any(link.name in POSITIONS for link in subject[_last_frame(subject) :])
    can_be_any = assertion.name in ("to_contain_text", "to_have_text") or (
        assertion.name == "to_be_visible" and place.name
    )
    if is_by_position and not can_be_any:
        raise Untranslatable("it checks an element that is picked by its position")
    # A check would count every element that a container's selector picks.
    is_anywhere = (place.selector or "").endswith(" *") and (
        place.role in CONTROL_ROLES or assertion.name == "to_have_count"
    )
    expect = _expect_of(evolve(place, selector=None) if is_anywhere else place, assertion)
    if is_anywhere:
        script.note(line, "the check looks at the whole page, and not only in the container")
    if is_by_position:
        script.note(line, "the check holds for any such element, and not only for the one at this position")
    if assertion.name == "to_have_text":
        script.note(line, "the check holds if the text is there, even beside more text")
    return (expect,)


def _last_frame(subject: Sequence[Link]) -> int:
    return max((at for at, link in enumerate(subject) if link.name in FRAMES), default=0)


def _snapshot(snapshot: str, script: Script, line: int) -> tuple[Expect, ...]:
    expects = []
    elements = [each for each in elements_of(snapshot) if not each.role.startswith("/")]
    # A row's name only repeats its cells.
    for each in (each for each in elements if each.role != "row"):
        is_a_control = each.role in CONTROL_ROLES
        about = Expect(target=each.name, role=each.role)
        if each.name and is_a_control and "checked" in each.states:
            expects.append(evolve(about, checked=True))
        elif each.name and each.text and each.role in ("textbox", "searchbox", "spinbutton"):
            expects.append(evolve(about, value=each.text))
        elif each.name and each.role in _NAMED_AS_SHOWN:
            expects.append(shown(Place(name=each.name, role=each.role if is_a_control else None)))
        if each.text and not is_a_control:
            expects.append(Expect(text=each.text))
    if not expects:
        raise Untranslatable("the snapshot holds no name or text to check")
    if any(each.has_pattern for each in elements):
        script.lose(line, "the snapshot's names and texts that are regular expressions")
    script.note(line, "the snapshot's controls, texts, values and ticks are checked anywhere on the page, in any order")
    return tuple(dict.fromkeys(expects))


def _expect_of(place: Place, assertion: Link) -> Expect:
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
        return Expect(text=text, within=place.within or place.name)
    return shown(evolve(place, name=text))
