"""Whether a request is the write that was learned."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from attrs import evolve

from anchor.language.values import carries
from anchor.writes.addresses import endings, segments
from anchor.writes.request import Sent
from anchor.writes.shape import Shape, Slot, Surroundings, is_form_of, row_pattern, shape_of, varies_by_itself

_WAY_BACK = re.compile(
    r"\?(_(?!method|action)\w+|q|search|query|page|p|sort\w*|order_?by|filters?|tab|lang|from|origin)", re.IGNORECASE
)


def difference(shape: Shape, sent: Sent, around: Surroundings) -> str | None:
    """The first way in which `sent` is not `shape`, or None if it is the same write."""
    if sent.method != shape.method:
        return f"its method is {sent.method}"
    variables = _path_variables(shape, sent, around)
    if variables is None:
        return "its path is another"
    for slot, value in variables:
        if problem := _misfit(slot, [value], around):
            return f"its path {problem}"
    if shape.fields is None:
        return None
    if sent.body is None:
        return "its body cannot be read"
    return next(_field_differences(shape.fields, sent, around), None)


def _path_variables(shape: Shape, sent: Sent, around: Surroundings) -> list[tuple[Slot, str]] | None:
    """What stands in each slot of the path, or None if the rest of it differs."""
    for path in endings(sent.url, around.start):
        if len(path) == len(shape.path):
            pairs = list(zip(shape.path, path, strict=True))
            if all(isinstance(old, Slot) or old == new for old, new in pairs):
                return [(old, new) for old, new in pairs if isinstance(old, Slot)]
    return None


def _field_differences(slots: Mapping[str, Slot], sent: Sent, around: Surroundings) -> Iterator[str]:
    fields = around.fields_of(sent)
    for name, slot in slots.items():
        if name not in fields:
            is_a_spare_row = slot.kind != "typed" and row_pattern(name) in map(row_pattern, fields)
            if not is_a_spare_row and not _may_be_left_out(name, slot, around):
                yield f"it lacks the field {name}"
        elif problem := _misfit(slot, fields[name], around):
            yield f"its field {name} {problem}"
    for name, values in fields.items():
        if name not in slots and not _may_be_added(name, values, around):
            yield f"it has a new field, {name}"


def _may_be_left_out(name: str, slot: Slot, around: Surroundings) -> bool:
    if slot.kind == "typed":
        return not any(around.entered_by(slot.values[0]))
    return slot.kind == "optional" or (slot.kind == "free" and name.startswith("?"))


def _may_be_added(name: str, values: list[str], around: Surroundings) -> bool:
    ticked_by_a_step = name in around.boxes and any(entry.field == name for entry in around.entered)
    is_unticked = values == ["false"]
    return (
        ticked_by_a_step or is_unticked or _is_way_back(name, values, around) or varies_by_itself(name, values, around)
    )


def _is_way_back(name: str, values: list[str], around: Surroundings) -> bool:
    """A form that is sent to its page's own address takes that query along: the list's search, a pop-up's mark."""
    words = set(re.findall(r"[^\W_]+", " ".join([name, *values])))
    seen = {word for token in around.address for word in re.findall(r"[^\W_]+", token)}
    return bool(_WAY_BACK.fullmatch(name)) and words <= seen


def _misfit(slot: Slot, values: list[str], around: Surroundings) -> str | None:
    if slot.kind == "typed":
        typed = around.entered_by(slot.values[0])
        if typed and not any(is_form_of(value, each) or carries(value, each) for value in values for each in typed):
            return f'does not carry what was entered for "{slot.values[0]}"'
    elif slot.kind == "parameter":
        given = around.params.get(slot.values[0])
        if given is not None and not all(is_form_of(value, given) for value in values):
            return f"does not carry {{{slot.values[0]}}}"
    elif slot.kind == "constant" and set(values) != set(slot.values):
        return f"names another operation, {', '.join(values)}"
    elif slot.kind == "shown" and not all(map(around.shows, values)):
        return f"holds an amount that the page does not show, {', '.join(values)}"
    elif slot.kind == "id":
        return _other_records(slot, values, around)
    return None


def _other_records(slot: Slot, values: list[str], around: Surroundings) -> str | None:
    if len(values) != len(slot.values):
        return f"names {len(values)} records instead of {len(slot.values)}"
    if not slot.varies:
        return None if tuple(sorted(values)) == slot.values else f"names another record, {', '.join(values)}"
    if slot.place and (strays := [value for value in values if value not in getattr(around, slot.place)]):
        return f"names a record that is not in the chosen {slot.place}, {', '.join(strays)}"
    return None


def lost_values(shape: Shape, sent: Sent, around: Surroundings) -> str | None:
    """For a write that was only watched: what shows that it was wrong, where a changed API does not."""
    slots = shape.fields if shape.fields is not None and sent.body is not None else {}
    for name, slot in slots.items():
        if slot.kind == "typed" and _is_lost(name, slots, sent, around):
            return f'it did not carry what was entered for "{slot.values[0]}"'
        follows_the_data = slot.kind == "id" and slot.varies and name in sent.fields
        if follows_the_data and (problem := _other_records(slot, sent.fields[name], around)):
            return f"its field {name} {problem}"
        if name in sent.fields and _is_of_another_row(slot, sent.fields[name], around):
            return f"its field {name} names a record that is not in the chosen row"
        if (
            slot.kind == "shown"
            and around.figures
            and name in sent.fields
            and (problem := _misfit(slot, sent.fields[name], around))
        ):
            return f"its field {name} {problem}"
    for slot, value in _path_variables(shape, sent, around) or ():
        if slot.kind == "id" and slot.varies and slot.place == "row" and (problem := _misfit(slot, [value], around)):
            return f"its path {problem}"
    if sent.body is not None and _names_data(shape, surely=True) and not _names_data(shape_of(sent, around)):
        return "it names no record, and the learned write does"
    return None


def _is_of_another_row(slot: Slot, values: list[str], around: Surroundings) -> bool:
    if slot.kind == "parameter" and around.params.get(slot.values[0], "").isdigit():
        return all(map(str.isdigit, values)) and _misfit(slot, values, around) is not None
    return slot.kind == "id" and slot.place == "row" and not set(values) <= around.row


def _names_data(shape: Shape, *, surely: bool = False) -> bool:
    """A number in a field may be a mere count; one in the path, or one seen in the row, is surely an id."""
    in_path = any(isinstance(part, Slot) for part in shape.path)
    slots = (shape.fields or {}).values()
    if surely:
        return in_path or any(slot.place == "row" for slot in slots)
    return in_path or any(slot.kind in ("id", "parameter", "typed", "free") for slot in slots)


def _is_lost(name: str, slots: Mapping[str, Slot], sent: Sent, around: Surroundings) -> bool:
    slot = slots[name]
    anywhere = [*sent.values, *segments(sent.url)]
    if not any(around.entered_by(slot.values[0])) or _misfit(slot, anywhere, around) is None:
        return False
    if name in sent.fields:
        return True
    # Its field is gone. A new field that nothing else explains may hold it in another form, as `true` does for `on`.
    typed = [value for entry in around.entered for value in entry.values]
    return not any(
        value and not any(carries(value, each) for each in typed)
        for other, values in sent.fields.items()
        if other not in slots and not varies_by_itself(other, values, around)
        for value in values
    )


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
