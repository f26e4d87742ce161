"""Whether a request is the write that was learned."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from attrs import evolve

from anchor.language.lexicon import identifier_words
from anchor.language.likeness import consequences
from anchor.writes.addresses import endings, origin
from anchor.writes.request import HEADER, Sent
from anchor.writes.shape import Shape, Slot, varies_by_itself
from anchor.writes.surroundings import Surroundings, holds, is_form_of, may_hide, row_pattern

UNKNOWN_DEED = f"{HEADER}*"
"""The field of a shape that was learned before headers were read."""
_WAY_BACK = re.compile(
    r"\?(_(?!method|action)\w+|q|search|query|page|p|sort\w*|order_?by|filters?|tab|lang|from|origin)", re.IGNORECASE
)


def difference(shape: Shape, sent: Sent, around: Surroundings) -> str | None:
    """The first way in which `sent` is not `shape`, or None if it is the same write."""
    if sent.method != shape.method:
        return f"its method is {sent.method}"
    variables = path_variables(shape, sent, around)
    if variables is None:
        return "its path differs"
    for slot, value in variables:
        if problem := misfit(slot, [value], around):
            return f"its path {problem}"
    if shape.fields is None:
        return None
    if sent.body is None:
        return "its body cannot be read"
    return next(_field_differences(shape.fields, sent, around), None)


def path_variables(shape: Shape, sent: Sent, around: Surroundings) -> list[tuple[Slot, str]] | None:
    """What stands in each slot of the path, or None if the rest of it differs."""
    for path in [[]] if sent.kind == "socket" else endings(sent.url, around.start):
        if len(path) == len(shape.path):
            pairs = list(zip(shape.path, path, strict=True))
            if all(isinstance(old, Slot) or old == new for old, new in pairs):
                return [(old, new) for old, new in pairs if isinstance(old, Slot)]
    return None


def compared_fields(slots: Mapping[str, Slot], sent: Sent, around: Surroundings) -> dict[str, list[str]]:
    fields = around.fields_of(sent)
    if UNKNOWN_DEED not in slots:
        return fields
    return {name: values for name, values in fields.items() if name in slots or not name.startswith((HEADER, "?/"))}


def _field_differences(slots: Mapping[str, Slot], sent: Sent, around: Surroundings) -> Iterator[str]:
    fields = compared_fields(slots, sent, around)
    for name, slot in slots.items():
        if name not in fields:
            is_a_spare_row = slot.kind != "typed" and row_pattern(name) in map(row_pattern, fields)
            if not is_a_spare_row and not may_be_left_out(name, slot, around):
                yield f"it lacks the field {name}"
        elif problem := misfit(slot, fields[name], around):
            yield f"its field {name} {problem}"
    for name, values in fields.items():
        is_a_number = sent.kind == "socket" and all(re.search(r"\d", value) for value in values)
        if name not in slots and not is_a_number and not may_be_added(name, values, around):
            yield f"it has a new field, {name}"


def may_be_left_out(name: str, slot: Slot, around: Surroundings) -> bool:
    if slot.kind == "typed":
        return not any(around.entered_by(slot.values[0]))
    return slot.kind == "optional" or (slot.kind == "free" and name.startswith("?"))


def may_be_added(name: str, values: list[str], around: Surroundings) -> bool:
    ticked_by_a_step = name in around.boxes and any(entry.field == name for entry in around.entered)
    is_unticked = values == ["false"]
    return (
        ticked_by_a_step or is_unticked or _is_way_back(name, values, around) or varies_by_itself(name, values, around)
    )


def _is_way_back(name: str, values: list[str], around: Surroundings) -> bool:
    """A form that is sent to its page's own address takes that query along: the list's search, a pop-up's mark.

    A page may also send its whole address, under any name, to be led back there.
    """
    seen = _words(*around.address)
    if all(_is_own_address(value, around) for value in values):
        return not consequences(identifier_words(name))
    return bool(_WAY_BACK.fullmatch(name)) and _words(name, *values) <= seen


def _is_own_address(value: str, around: Surroundings) -> bool:
    path = value.removeprefix(origin(around.start)) if around.start else value
    return path.startswith("/") and bool(around.address) and _words(unquote(path)) == _words(*around.address)


def _words(*texts: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", " ".join(texts)))


def misfit(slot: Slot, values: list[str], around: Surroundings) -> str | None:
    if slot.kind == "typed":
        lines = [entry.values for entry in around.entered if entry.step == slot.values[0] and entry.values]
        tests = (is_form_of, holds, may_hide)
        for typed in [each for each in lines if any(each)] or lines:
            if not any(test(value, each) for value in values for each in typed for test in tests):
                return f'does not carry what was entered for "{slot.values[0]}"'
        if strays := around.rows_not_ticked(slot.values[0], values):
            return f"names a record that is not in the chosen row, {', '.join(strays)}"
    elif slot.kind == "parameter":
        given = around.params.get(slot.values[0])
        if given is not None and not all(is_form_of(value, given) for value in values):
            return f"does not carry {{{slot.values[0]}}}"
    elif slot.kind == "constant" and {re.sub(r"(?<=\$ctl)\d+", "", value) for value in values} != set(slot.values):
        return f"names another operation, {', '.join(values)}"
    elif slot.kind == "shown" and not all(map(around.shows, values)):
        return f"holds an amount that the page does not show, {', '.join(values)}"
    elif slot.kind == "id":
        return _other_records(slot, values, around)
    return None


def may_be_any_number(slot: Slot, around: Surroundings) -> bool:
    """Where no row was chosen, or the ids are a form's own, their number follows the data: "select all", or tags."""
    return slot.varies and slot.place != "row" and (slot.place == "page" or around.is_reordered or not around.row_only)


def _other_records(slot: Slot, values: list[str], around: Surroundings) -> str | None:
    if around.is_an_order(values):
        return None
    follows_the_data = around.varies and (may_be_any_number(slot, around) or len(values) == around.lines)
    if len(values) != len(slot.values) and not follows_the_data:
        return f"names {len(values)} records instead of {len(slot.values)}"
    if not slot.varies:
        return None if tuple(sorted(values)) == slot.values else f"names another record, {', '.join(values)}"
    if slot.place == "nowhere":
        return None if all(map(around.is_made_up, values)) else f"names a record that exists, {', '.join(values)}"
    if slot.place and (strays := [value for value in values if value not in getattr(around, slot.place)]):
        return f"names a record that is not in the chosen {slot.place}, {', '.join(strays)}"
    return None


def with_varying_ids(old: Shape, new: Shape) -> Shape:
    """`new`, a verified write, with the ids marked that have now been seen to differ between runs."""

    def merged(before: str | Slot | None, now: Slot) -> Slot:
        if not (isinstance(before, Slot) and before.kind == now.kind == "id"):
            return now
        varies = before.varies or before.values != now.values
        return evolve(now, values=("",) * len(now.values), varies=True) if varies else now

    befores = old.path if len(old.path) == len(new.path) else (None,) * len(new.path)
    path = tuple(merged(a, b) if isinstance(b, Slot) else b for a, b in zip(befores, new.path, strict=True))
    fields = new.fields and {name: merged((old.fields or {}).get(name), slot) for name, slot in new.fields.items()}
    return evolve(new, path=path, fields=fields)
