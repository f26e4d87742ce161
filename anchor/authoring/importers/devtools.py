"""Reads the JSON that the Recorder in Chrome's DevTools exports."""

from __future__ import annotations

import json
import json.decoder
import json.scanner
import re
from typing import Any

from attrs import evolve

from anchor.authoring.importers.assertions import hidden, shown
from anchor.authoring.importers.locators import CONTROL_ROLES, Place
from anchor.authoring.importers.script import Found, Script, Untranslatable
from anchor.automation.steps import Action, Expect, Step
from anchor.core.errors import AnchorError

_POINTER: dict[str, Action] = {"click": "click", "doubleClick": "double_click", "hover": "hover"}
_NOT_NEEDED = ("setViewport", "scroll", "close", "emulateNetworkConditions")
_MODIFIERS = ("Control", "Meta", "Alt", "Shift")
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
    held: list[str] = []
    line, offset = 1, 0
    for number, entry in enumerate(data["steps"], 1):
        if not isinstance(entry, _Table):
            raise AnchorError(f"{source}: entry {number} of `steps` is not an object")
        line, offset = line + text.count("\n", offset, entry.offset), entry.offset
        try:
            _read_step(script, entry, line, held)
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


def _read_step(script: Script, entry: _Table, line: int, held: list[str]) -> None:
    kind = _text(entry, "type").strip()
    if kind in _NOT_NEEDED:
        script.note(line, f"{kind} was left out: an automation does not need it")
    elif kind == "navigate":
        script.steps.append(Found(line, Step(action="goto", value=_text(entry, "url").strip())))
    elif kind in ("keyDown", "keyUp"):
        _key(script, line, _text(entry, "key"), held, is_down=kind == "keyDown")
    elif kind == "waitForElement":
        script.steps.append(Found(line, Step(action="expect", expect=(_awaited(entry),))))
    elif kind == "change":
        _change(script, entry, line)
    elif kind in _POINTER:
        if entry.get("button", "primary") != "primary":
            raise Untranslatable("only the primary mouse button can click")
        script.steps.append(_on_element(script, entry, line, _POINTER[kind]))
    else:
        raise Untranslatable(f"{kind} has no equivalent")


def _key(script: Script, line: int, key: str, held: list[str], *, is_down: bool) -> None:
    if key in _MODIFIERS:
        held[:] = [other for other in held if other != key] + [key] * is_down
    elif is_down:
        # The key went to whatever has the focus: the field that was just changed, if there is one.
        last = script.steps[-1] if script.steps else None
        on = last if last and last.step.action in ("fill", "press") and last.step.value != "Tab" else None
        step = evolve(on.step if on else Step(action="press"), action="press", value="+".join([*held, key]))
        script.steps.append(Found(line, step, clues=on.clues if on else ""))


def _change(script: Script, entry: _Table, line: int) -> None:
    found, value = _on_element(script, entry, line, "fill"), _text(entry, "value")
    if value.startswith("C:\\fakepath\\"):
        script.steps.append(evolve(found, step=evolve(found.step, action="upload", value=value.rpartition("\\")[2])))
        return
    is_select = re.search(r"(^|[\s/>])select(?![\w-])[^\s/>]*$", found.clues, re.MULTILINE)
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
