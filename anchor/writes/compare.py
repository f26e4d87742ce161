"""Whether a request is the write that was learned."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from anchor.writes.addresses import endings
from anchor.writes.request import Sent
from anchor.writes.shape import Shape, Slot, Surroundings, is_form_of, varies_by_itself
from anchor.writes.values import carries


def difference(shape: Shape, sent: Sent, around: Surroundings) -> str | None:
    """The first way in which `sent` is not `shape`, or None if it is the same write."""
    if sent.method != shape.method:
        return f"its method is {sent.method}"
    paths = [path for path in endings(sent.url, around.start) if len(path) == len(shape.path)]
    if not paths or any(isinstance(old, str) and old != new for old, new in zip(shape.path, paths[0], strict=True)):
        return "its path is another"
    for old, new in zip(shape.path, paths[0], strict=True):
        if isinstance(old, Slot) and (problem := _misfit(old, [new], around)):
            return f"its path {problem}"
    if shape.fields is None:
        return None
    if sent.body is None:
        return "its body cannot be read"
    return next(_field_differences(dict(shape.fields), sent, around), None)


def _field_differences(slots: dict[str, Slot], sent: Sent, around: Surroundings) -> Iterator[str]:
    entered_fields = {entry.field for entry in around.entered}
    for name, slot in slots.items():
        values = sent.fields.get(name)
        if values is None:
            nothing_typed = slot.kind == "typed" and not any(_typed(slot, around))
            if slot.kind != "optional" and not nothing_typed and not (name.startswith("?") and slot.kind == "free"):
                yield f"it lacks the field {name}"
        elif problem := _misfit(slot, values, around):
            yield f"its field {name} {problem}"
    for name, values in sent.fields.items():
        ticked_by_a_step = name in around.boxes and name in entered_fields
        if name not in slots and not varies_by_itself(name, values, around) and not ticked_by_a_step:
            yield f"it has a new field, {name}"


def _typed(slot: Slot, around: Surroundings) -> list[str]:
    return [value for entry in around.entered if entry.step == slot.values[0] for value in entry.values]


def _misfit(slot: Slot, values: list[str], around: Surroundings) -> str | None:
    if slot.kind == "typed":
        typed = _typed(slot, around)
        if typed and not any(is_form_of(value, each) or carries(value, each) for value in values for each in typed):
            return f'does not carry what was entered for "{slot.values[0]}"'
    elif slot.kind == "parameter":
        given = around.params.get(slot.values[0])
        if given is not None and not all(is_form_of(value, given) for value in values):
            return f"does not carry {{{slot.values[0]}}}"
    elif slot.kind == "constant" and tuple(sorted(values)) != slot.values:
        return f"names another operation, {', '.join(values)}"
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
    values = [value for values in sent.fields.values() for value in values] + endings(sent.url, around.start)[-1]
    for name, slot in (shape.fields or {}).items() if sent.body is not None else ():
        if slot.kind == "typed" and _misfit(slot, values, around) and any(_typed(slot, around)):
            return f'it did not carry what was entered for "{slot.values[0]}"'
        if (
            slot.kind == "id"
            and slot.varies
            and name in sent.fields
            and (problem := _other_records(slot, sent.fields[name], around))
        ):
            return f"its field {name} {problem}"
    path_problem = difference(evolve(shape, fields=None), sent, around) or ""
    return path_problem if "not in the chosen row" in path_problem else None


def with_varying_ids(old: Shape, new: Shape) -> Shape:
    """`new`, a verified write, with the ids marked that have now been seen to differ between runs."""

    def merged(before: str | Slot | None, now: Slot) -> Slot:
        if (
            isinstance(before, Slot)
            and before.kind == now.kind == "id"
            and (before.varies or before.values != now.values)
        ):
            return evolve(now, values=("",) * len(now.values), varies=True)
        return now

    befores = old.path if len(old.path) == len(new.path) else (None,) * len(new.path)
    path = tuple(merged(a, b) if isinstance(b, Slot) else b for a, b in zip(befores, new.path, strict=True))
    fields = new.fields and {name: merged((old.fields or {}).get(name), slot) for name, slot in new.fields.items()}
    return evolve(new, path=path, fields=fields)
