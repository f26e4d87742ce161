"""What shows that a request is wrong, where a mere change of API does not: a lost value, another record or deed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from anchor.language.lexicon import identifier_words
from anchor.language.likeness import consequences, covers, likeness
from anchor.language.values import carries
from anchor.writes.addresses import segments
from anchor.writes.compare import may_be_any_number, misfit, path_variables
from anchor.writes.request import Sent, names_the_deed
from anchor.writes.resources import MILD, same_resource
from anchor.writes.shape import Shape, Slot, shape_of, varies_by_itself
from anchor.writes.surroundings import Surroundings

HARMS = frozenset({"pay", "delete", "reverse"})
_BUILD_HASH = re.compile(r"[0-9a-f]{16,}")


def stands_in_for(shape: Shape, sent: Sent, around: Surroundings) -> bool:
    """Whether a request is plainly in the learned write's place, and not one more that comes before it."""
    tried = shape_of(sent, around)
    own = {name for name, slot in (shape.fields or {}).items() if slot.kind == "typed"}
    if own & sent.fields.keys() or sent.kind == "document":
        return True
    # An application may send all of its calls to one address, or over one socket.
    old, new = _operations(shape), _operations(tried)
    has_its_fields = (shape.fields or {}).keys() >= (tried.fields or {}).keys()
    return same_resource(shape, tried) and old == new and has_its_fields and sent.kind != "socket"


def other_record(shape: Shape, sent: Sent, around: Surroundings) -> str | None:
    for name, slot in (shape.fields or {}).items():
        if name in sent.fields and (problem := _wrong_record(slot, sent.fields[name], around)):
            return f"its field {name} {problem}"
    for slot, value in path_variables(shape, sent, around) or ():
        if slot.kind == "id" and slot.place == "row" and (problem := _wrong_record(slot, [value], around)):
            return f"its path {problem}"
    return None


def _wrong_record(slot: Slot, values: list[str], around: Surroundings) -> str | None:
    if slot.kind == "id" and around.is_an_order(values):
        return None
    if slot.kind == "parameter" and around.params.get(slot.values[0], "").isdigit() and all(map(str.isdigit, values)):
        return misfit(slot, values, around)
    if (slot.kind == "shown" and around.figures) or (
        slot.kind == "typed" and around.rows_not_ticked(slot.values[0], values)
    ):
        return misfit(slot, values, around)
    if slot.kind == "id" and slot.place == "row" and (strays := [each for each in values if each not in around.row]):
        return f"names a record that is not in the chosen row, {', '.join(strays)}"
    if slot.kind != "id" or not slot.varies:
        return None
    return misfit(evolve(slot, values=tuple(values)) if may_be_any_number(slot, around) else slot, values, around)


def lost_value(shape: Shape, sents: Sequence[Sent], around: Surroundings) -> str | None:
    """What the learned write carried, and none of the requests that have taken its place does."""
    if any(sent.body is None for sent in sents):
        return None
    slots = shape.fields or {}
    for name, slot in slots.items():
        if slot.kind == "typed" and all(_is_lost(name, shape, sent, around) for sent in sents):
            return f'it does not carry what was entered for "{slot.values[0]}"'
    names_a_record = any(isinstance(part, Slot) for part in shape.path) or any(s.place == "row" for s in slots.values())
    if names_a_record and not any(_names_data(shape_of(sent, around)) for sent in sents):
        return "it names no record, and the learned write does"
    return None


def unloaded_values(shape: Shape, sent: Sent, around: Surroundings) -> str | None:
    """A form whose record has failed to load would blank the fields that no step fills."""
    kept = [name for name, slot in (shape.fields or {}).items() if slot.kind == "free" and name in around.visible]
    if around.has_failed_read and kept and all(sent.fields.get(name) == [""] for name in kept):
        return f"it would empty {', '.join(kept)}, and the page has failed to load something"
    return None


def _names_data(shape: Shape) -> bool:
    slots = [*(part for part in shape.path if isinstance(part, Slot)), *(shape.fields or {}).values()]
    return any(slot.kind in ("id", "parameter", "typed", "free") for slot in slots)


def _is_lost(name: str, shape: Shape, sent: Sent, around: Surroundings) -> bool:
    slots = shape.fields or {}
    slot = slots[name]
    anywhere = [*sent.values, *segments(sent.url)]
    # Among all of a request's values, the others are not further rows.
    any_row = evolve(around, row_only=frozenset())
    if not any(around.entered_by(slot.values[0])) or misfit(slot, anywhere, any_row) is None:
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


def other_deed(learned: Sequence[Shape], sent: Sent, around: Surroundings, *, beside_others: bool) -> str | None:
    """A harm that neither the learned writes nor the control's label name, or another operation in the same place."""
    if beside_others and sent.tidies_up:
        return None
    tried = _less_unknown_defaults(shape_of(sent, around), learned, around)
    meant = " ".join(
        [*(word for shape in learned for word in _deed_words(shape)), around.label, identifier_words(around.link)]
    )
    # A form that has begun to save as it goes may keep a page called "payment".
    harms = HARMS - {"pay"} if not learned and sent.method in ("PUT", "PATCH") else HARMS
    for word in _deed_words(tried):
        if consequences(word) & harms and not _is_meant(word, meant):
            return f"it may {word} something"
    if beside_others or len(learned) != 1:
        return None
    old, new = _operations(learned[0]), _operations(tried)
    if _has_the_same_subject(learned[0], tried):
        old["path"], new["path"] = str(learned[0].path[-1]), str(tried.path[-1])
    elif not same_resource(learned[0], tried):
        return None
    changed = [new[name] for name in old.keys() & new.keys() if _is_another(old[name], new[name], around.label)]
    return f"it names another operation, {changed[0]}" if changed else None


def _less_unknown_defaults(tried: Shape, learned: Sequence[Shape], around: Surroundings) -> Shape:
    """An older lock has not kept what an untouched drop-down held, so it may always have been this."""
    free = {name for shape in learned for name, slot in (shape.fields or {}).items() if slot.kind == "free"}
    unknown = free & around.visible
    return evolve(tried, fields=tried.fields and {n: slot for n, slot in tried.fields.items() if n not in unknown})


def _operations(shape: Shape) -> dict[str, str]:
    constants = {name: slot.values for name, slot in (shape.fields or {}).items() if slot.kind == "constant"}
    return {
        name: " ".join(values)
        for name, values in constants.items()
        if names_the_deed(name, values) or (name in ("type", "event") and shape.path == ())
    }


def _has_the_same_subject(old: Shape, new: Shape) -> bool:
    """Two things done to one record: /members/5/suspend and /members/5/promote."""
    outlines = [[part if isinstance(part, str) else "" for part in shape.path] for shape in (old, new)]
    return outlines[0][:-1] == outlines[1][:-1] and outlines[0][-2:-1] == [""] and all(each[-1] for each in outlines)


def _is_another(old: str, new: str, label: str) -> bool:
    """A renamed operation keeps its kind of consequence, or its words. A hash changes with each build."""
    if old == new or _BUILD_HASH.fullmatch(new):
        return False
    old, new = identifier_words(old), identifier_words(new)
    before, now = consequences(old), consequences(new)
    if now:
        return bool(now - before - consequences(label) - (MILD if before <= MILD else frozenset()))
    dropped, added = (
        " ".join(word for word in a.split() if word not in b.split()) for a, b in ((old, new), (new, old))
    )
    return bool(before - MILD) or bool(dropped and added and not (likeness(dropped, added) or likeness(label, added)))


def _is_meant(word: str, meant: str) -> bool:
    """One delete is like another, but to cancel is not to archive."""
    return covers(meant, word) or bool(consequences(word) & consequences(meant) - {"reverse"})


def _deed_words(shape: Shape) -> list[str]:
    """A flag that is off, such as `delete=false`, says nothing; one that is on says its name."""
    fields = {name: slot.values for name, slot in (shape.fields or {}).items() if slot.kind == "constant"}
    constants = [_flag(name) if value == "true" else value for name, values in fields.items() for value in values]
    words = [shape.method, *(part for part in shape.path[-1:] if isinstance(part, str)), *constants]
    return [word for word in identifier_words(" ".join(words)).split() if consequences(word) & HARMS]


def _flag(name: str) -> str:
    """`delete_files` and `also_delete` ask for a deed. `show_delete_button` is a setting."""
    words = identifier_words(name.rpartition(".")[2]).split()
    return " ".join([*words[:1], *words[-1:]])
