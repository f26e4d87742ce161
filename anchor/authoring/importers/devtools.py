"""Reads the JSON that the Recorder in Chrome's DevTools exports."""

from __future__ import annotations

import json
import json.decoder
import json.scanner
import re
from typing import Any

from attrs import evolve

from anchor.authoring.importers.assertions import hidden, shown
from anchor.authoring.importers.landings import landing
from anchor.authoring.importers.locators import CONTROL_ROLES, Place
from anchor.authoring.importers.script import FRAME_REMARK, Found, Script, Untranslatable
from anchor.authoring.importers.tabs import Tabs
from anchor.automation.steps import Action, Expect, Step
from anchor.core.errors import AnchorError

_POINTER: dict[str, Action] = {"click": "click", "doubleClick": "double_click", "hover": "hover"}
_NOT_NEEDED = ("setViewport", "scroll", "emulateNetworkConditions")
_MODIFIERS = ("Control", "Meta", "Alt", "Shift")
_MAIN = "main"
_LONG_PRESS_MS = 1000
_ARIA = re.compile(r"""aria/(.*?)(?:\[role=["'](\w+)["']\])?""", re.DOTALL)
_POSITIONAL = re.compile(r":nth-|:(first|last)-")


class _Table(dict[str, Any]):
    """A JSON object that knows where it began."""

    offset = 0


def read_devtools(text: str, source: str) -> Script:
    try:
        data = _decode(text)
    except json.JSONDecodeError as error:
        raise AnchorError(f"{source}: line {error.lineno}: not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise AnchorError(f"{source}: not JSON that can be read") from None
    if not isinstance(data, dict) or not isinstance(data.get("steps"), list):
        raise AnchorError(f"{source}: this is not a recording from Chrome's Recorder, which has a list of `steps`")
    script = Script(name=str(data.get("title") or "").strip())
    reader = _Reader(script)
    line, offset = 1, 0
    for number, entry in enumerate(data["steps"], 1):
        if not isinstance(entry, _Table):
            raise AnchorError(f"{source}: entry {number} of `steps` is not an object")
        line, offset = line + text.count("\n", offset, entry.offset), entry.offset
        try:
            reader.read(entry, line)
        except Untranslatable as error:
            script.lose(line, f"{error} (entry {number})")
        script.check_size()
    return script


def _decode(text: str) -> Any:
    def parse_object(start: tuple[str, int], *rest: Any) -> tuple[_Table, int]:
        pairs, end = json.decoder.JSONObject(start, *rest)  # type: ignore[attr-defined]
        table = _Table(pairs)
        table.offset = start[1]
        return table, end

    # Only the scanner that is written in Python lets a hook see positions.
    decoder: Any = json.JSONDecoder()
    decoder.parse_object = parse_object
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)


def _text(entry: _Table, key: str) -> str:
    value = entry.get(key)
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise Untranslatable(f"`{key}` is missing or is not a text")
    return str(value)


class _Reader:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._held: list[str] = []
        self._tabs = Tabs(script)
        self._tabs.name_front(_MAIN)
        self._navigated: str | None = None
        """A tab other than the first goes by its address, so after this one's navigation it has a new name."""

    def read(self, entry: _Table, line: int) -> None:
        script, kind = self._script, _text(entry, "type").strip()
        if kind in _NOT_NEEDED:
            script.note(line, f"{kind} was left out: an automation does not need it")
            return
        tab = self._tab_of(entry)
        if kind == "close":
            self._tabs.closed(tab, line)
        elif kind == "keyUp" or (kind == "keyDown" and entry.get("key") in _MODIFIERS):
            key = _text(entry, "key")
            self._held = [other for other in self._held if other != key] + [key] * (kind == "keyDown")
        else:
            self._tabs.use(tab, line, navigates=kind == "navigate")
            self._step(kind, entry, line)
            script.remark(line, [FRAME_REMARK] * bool(entry.get("frame")))
        events = entry.get("assertedEvents") or []
        for event in events if isinstance(events, list) else [events]:
            self._navigated = tab if tab != _MAIN else None
            self._asserted(event, entry, line)

    def _tab_of(self, entry: _Table) -> str:
        target = str(entry.get("target")).strip()
        tab = target if ":" in target else _MAIN
        if not self._tabs.knows(tab) and self._navigated:
            self._tabs.rename(self._navigated, tab)
        elif not self._tabs.knows(tab):
            self._tabs.opened(tab)
        if entry["type"] != "keyUp":
            self._navigated = None
        return tab

    def _step(self, kind: str, entry: _Table, line: int) -> None:
        script = self._script
        if kind == "navigate":
            script.steps.append(Found(line, Step(action="goto", value=_text(entry, "url").strip())))
        elif kind == "keyDown":
            self._press(_text(entry, "key"), line)
        elif kind == "waitForElement":
            script.steps.append(Found(line, Step(action="expect", expect=(_awaited(entry),))))
        elif kind == "change":
            _change(script, entry, line)
        elif kind in _POINTER:
            self._point(_POINTER[kind], entry, line)
        else:
            raise Untranslatable(f"{kind} has no equivalent")

    def _point(self, action: Action, entry: _Table, line: int) -> None:
        button, duration = entry.get("button") or "primary", entry.get("duration")
        if button not in ("primary", "secondary"):
            raise Untranslatable("only the left and the right mouse button can click")
        found = _on_element(self._script, entry, line, "right_click" if button == "secondary" else action)
        if _ends_in_tag(found, "canvas"):
            raise Untranslatable("a step cannot point at a place on a canvas")
        if isinstance(duration, int | float) and duration >= _LONG_PRESS_MS:
            self._script.note(line, "the button was held down, as for a long press or a drag; the step only clicks")
        keys = () if action == "hover" else tuple(self._held)
        self._script.steps.append(evolve(found, step=evolve(found.step, modifiers=keys)))

    def _press(self, key: str, line: int) -> None:
        """The key went to whatever has the focus: the field that was just changed, if the focus is still there."""
        steps, value = self._script.steps, "+".join([*self._held, "Space" if key == " " else key])
        last = steps[-1] if steps else Found(line, Step(action="goto"))
        has_left = last.step.action == "press" and str(last.step.value).endswith(("Tab", "Enter"))
        if last.step.action in ("fill", "press") and not has_left:
            steps.append(Found(line, evolve(last.step, action="press", value=value, expect=()), clues=last.clues))
        else:
            steps.append(Found(line, Step(action="press", value=value)))

    def _asserted(self, event: object, entry: _Table, line: int) -> None:
        script, steps = self._script, self._script.steps
        if not (isinstance(event, _Table) and event.get("type") == "navigation" and steps):
            raise Untranslatable("an asserted event that is not a step's navigation")
        address, last = str(event.get("url") or "").strip(), steps[-1]
        if last.step.action == "goto":
            # Where it led instead, such as to a login form, depends on the state of the browser.
            if address.rstrip("/") not in ("", str(last.step.value).rstrip("/")):
                script.note(line, "the asserted navigation went on to another address, which is not checked")
            return
        try:
            expects, is_whole = landing(address, [str(each.step.value) for each in steps if each.step.action == "fill"])
        except ValueError:
            raise Untranslatable("the asserted navigation, whose `url` is not an address") from None
        if entry.get("frame") or not expects:
            script.note(
                line, "the asserted navigation is not checked; give the step an `expect` for the page it leads to"
            )
            return
        if not is_whole:
            script.note(line, "the asserted navigation is checked without the numbers and typed values in its address")
        steps[-1] = evolve(last, step=evolve(last.step, expect=last.step.expect + expects))


def _ends_in_tag(found: Found, tag: str) -> bool:
    return bool(re.search(rf"(^|[\s/>]){tag}(?![\w-])[^\s/>]*$", found.clues, re.MULTILINE))


def _change(script: Script, entry: _Table, line: int) -> None:
    found, value = _on_element(script, entry, line, "fill"), _text(entry, "value")
    if value.startswith("C:\\fakepath\\"):
        script.steps.append(evolve(found, step=evolve(found.step, action="upload", value=value.rpartition("\\")[2])))
        return
    is_select = _ends_in_tag(found, "select")
    if is_select and value.isdigit():
        script.note(line, "the option is given by a number, which may be its id; write its label in `value`")
    script.steps.append(evolve(found, step=evolve(found.step, action="select" if is_select else "fill", value=value)))


def _on_element(script: Script, entry: _Table, line: int, action: Action) -> Found:
    chains = _chains(entry)
    place = _place(chains, by_text=action != "fill")
    if place.selector and _POSITIONAL.search(place.selector):
        script.note(line, "the element is picked by its position, which can be another record; use `within` instead")
    step = Step(action=action, target=place.name, within=place.within, role=place.role, selector=place.selector)
    return Found(line, step, clues="\n".join(chain[-1] for chain in chains if not chain[-1].startswith("text/")))


def _chains(entry: _Table) -> list[list[str]]:
    listed = entry.get("selectors")
    chains = [each if isinstance(each, list) else [each] for each in (listed if isinstance(listed, list) else [listed])]
    if not chains or not all(chain and all(isinstance(part, str) for part in chain) for chain in chains):
        raise Untranslatable("`selectors` is missing or is not a list of texts")
    return [[str(part).strip() for part in chain] for chain in chains]


def _place(chains: list[list[str]], *, by_text: bool) -> Place:
    """On a field, `text/` holds what was typed before, and so is no name for it."""
    for chain in chains:
        parts = [(match[1].strip(), match[2]) for part in chain if (match := _ARIA.fullmatch(part))]
        # The Recorder goes down to the very icon or span that was hit.
        parts = [(name, role) for name, role in parts if name or role in CONTROL_ROLES]
        if parts and len(parts) <= 2 and parts[0][0]:
            name, role = parts[-1]
            return Place(name=name or None, role=role, within=parts[0][0] if parts[1:] else None)
    lasts = [chain[-1] for chain in chains]
    css = next((each.removeprefix("pierce/") for each in lasts if not re.match(r"(aria|text|xpath)/", each)), None)
    is_field = re.search(r"\b(input|textarea)\b[^\s/>]*$", "\n".join(lasts), re.MULTILINE)
    said = next((each.removeprefix("text/") for each in lasts if each.startswith("text/")), None)
    name = said if by_text and not (is_field and css) else None
    if not (css or name):
        raise Untranslatable("none of its selectors is a name, a text or CSS")
    return Place(name=name, selector=css)


def _awaited(entry: _Table) -> Expect:
    if extra := [key for key in ("properties", "attributes") if entry.get(key)]:
        raise Untranslatable(f"a wait for an element's {extra[0]} has no equivalent")
    place = _place(_chains(entry), by_text=True)
    count, operator = entry.get("count", 1), entry.get("operator", ">=")
    if entry.get("visible") is False or (count == 0 and operator in ("==", "<=")):
        return hidden(place)
    if count == 1 and operator == ">=":
        return shown(place)
    if operator != "==" or not isinstance(count, int):
        raise Untranslatable("only an exact count of elements can be checked")
    return Expect(count=count, target=place.name, within=place.within, role=place.role, selector=place.selector)
