"""Whether a request has the intent of the learned write, although its shape has drifted.

The intent is the entered values, the chosen records and the deed. A prefix of the path, a token, a named submit button
or the place in which an id travels is shape. Where no control was guessed, so is whatever names no further record or
deed: a wrong control is what a new field would give away, and there is none.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from anchor.language.lexicon import identifier_words, is_one_of
from anchor.language.likeness import consequences, qualifiers
from anchor.writes.addresses import endings, segments
from anchor.writes.compare import compared_fields, may_be_added, may_be_left_out, misfit
from anchor.writes.request import FRAME, Sent, names_the_deed
from anchor.writes.resources import MILD, deeds_in, is_alike, path_words, same_resource, same_subject_and_deed
from anchor.writes.shape import Shape, Slot, names_a_new_record, shape_of
from anchor.writes.surroundings import ID_NAME, Surroundings, row_pattern

_UPDATES = frozenset({"POST", "PUT", "PATCH"})
_DATA = ("typed", "parameter", "id")
_FEWEST_SHARED = 2
"""One field or word in common may be chance."""


def disagreement(shape: Shape, sent: Sent, around: Surroundings) -> str | None:
    """The first thing that speaks against the same intent, or None if it agrees."""
    tried = shape_of(sent, around)
    if travels_otherwise(shape, sent):
        return _as_the_same_message(shape, tried, sent, around)
    if shape.method == sent.method == FRAME and _is_repacked(shape, tried, sent, around):
        return None
    names_a_record = any(isinstance(part, Slot) for part in shape.path)
    may_swap = {sent.method, shape.method} <= (_UPDATES if names_a_record else _UPDATES - {"POST"})
    is_all_in_the_address = sent.does_a_deed or shape.method == "GET"
    # A search or an autosave under the same subject carries the values too.
    is_beside = sent.sounds_like_a_read or sent.sounds_like_a_draft or sent.may_be_telemetry
    may_move = around.is_as_named and not is_beside and FRAME not in (shape.method, sent.method)
    has_moved = may_move and same_subject_and_deed(shape, tried)
    if sent.method != shape.method and not (may_swap or is_all_in_the_address or has_moved):
        return f"its method is {sent.method}"
    segments = [] if sent.kind == "socket" else endings(sent.url, around.start)[0]
    in_path = {f"/{at}": [value] for at, value in enumerate(segments) if isinstance(tried.path[at], Slot)}
    if not (has_moved or same_resource(shape, tried)):
        return "its path differs"
    if shape.fields is not None and sent.body is None:
        return "its body cannot be read"
    return next(
        _problems(
            shape, in_path, compared_fields(shape.fields, sent, around) if shape.fields is not None else {}, around
        ),
        None,
    )


def does_what_the_link_did(sent: Sent, around: Surroundings) -> bool:
    """A link that did its deed by a GET has become a form or a call: the same deed, for the chosen record alone."""
    link, tried = around.link, shape_of(sent, around)
    deeds = deeds_in(link)
    said = " ".join([sent.method * (sent.method == "DELETE"), *path_words(tried.path), *sent.operations])
    in_path = dict(zip(endings(sent.url, around.start)[0], tried.path, strict=False))
    ids = {value for value, part in in_path.items() if isinstance(part, Slot) and part.kind == "id"}
    for name, slot in (tried.fields or {}).items():
        ids |= set(sent.fields.get(name, ())) if slot.kind == "id" else set()
        said += f" {' '.join(slot.values)}" * (slot.kind == "constant")
    subjects = [word for word in path_words(segments(link)) if word.replace(" ", "").isalpha()]
    is_there = all(word in said or deeds_in(word) or word in around.address for word in subjects)
    names_the_record = ids <= (around.row or around.address) and bool(ids or not re.search(r"[0*]", link))
    # Where no known word names the deed, the very same control must send nothing but the link's own address.
    is_bare = all(slot.kind in ("optional", "id") for slot in (tried.fields or {}).values())
    is_named = bool(deeds) or (around.is_as_named and is_bare and path_words(tried.path)[-1:] == subjects[-1:] != [])
    return is_named and deeds_in(said) == deeds and is_there and names_the_record and sent.body is not None


def travels_otherwise(shape: Shape, sent: Sent) -> bool:
    """A call has moved from a socket to a POST, or the other way."""
    return {shape.method, sent.method} == {FRAME, "POST"} and sent.kind != "document"


def _as_the_same_message(shape: Shape, tried: Shape, sent: Sent, around: Surroundings) -> str | None:
    """A frame has no path, so the fields alone must show that it is the same call, and the path must add nothing."""
    path = (*shape.path, *tried.path)
    says_more = _says_more(" ".join(path_words(path)), around)
    if says_more or any(isinstance(part, Slot) for part in path) or not shape.fields or sent.body is None:
        return f"its method is {sent.method}"
    fields = compared_fields(shape.fields, sent, around)
    if len(shape.fields.keys() & fields.keys()) < _FEWEST_SHARED:
        return f"its method is {sent.method}"
    # As between two frames, a new number counts the call or names the widget, unless it is called a record's id.
    compared = {
        name: values
        for name, values in fields.items()
        if name in shape.fields or len(values) > 1 or not values[0].isdigit() or _own_name(name) in ("id", "pk")
    }
    return next(_problems(shape, {}, compared, around), None)


def _is_repacked(shape: Shape, tried: Shape, sent: Sent, around: Surroundings) -> bool:
    """A frame with all of the learned fixed words and data, some of them under other names, and no further deed."""
    slots = {name: slot for name, slot in (shape.fields or {}).items() if slot.kind not in ("optional", "free")}
    added = {name: slot for name, slot in (tried.fields or {}).items() if name not in (shape.fields or {})}

    def is_held(name: str, slot: Slot) -> bool:
        places = [sent.fields[name]] if name in sent.fields else [sent.fields[other] for other in added]
        is_a_tick = slot.kind == "typed" and any(e.is_tick and e.step == slot.values[0] for e in around.entered)
        is_on = is_a_tick and bool(around.entered_by(slot.values[0])) and ["true"] in places
        return is_on or any(misfit(slot, values, around) is None for values in places)

    old, new = (
        {value for slot in each.values() if slot.kind == "constant" for value in slot.values} for each in (slots, added)
    )
    says_more = _says_more(" ".join([*added, *new - old]), around)
    has_moved = bool(slots.keys() - sent.fields.keys())
    return has_moved and len(old) >= _FEWEST_SHARED and not says_more and all(map(is_held, slots, slots.values()))


def _problems(
    shape: Shape, in_path: dict[str, list[str]], fields: dict[str, list[str]], around: Surroundings
) -> Iterator[str]:
    slots = shape.fields or {}
    # A form that is sent to its page's own address may say one thing twice, in the query and in the body.
    echoes = {f"?{name}" for name in slots if name in fields and fields.get(f"?{name}") == fields[name]}
    new = in_path | {name: values for name, values in fields.items() if name not in slots and name not in echoes}

    def has_moved(name: str, slot: Slot) -> bool:
        for other, values in new.items():
            if _may_stand_for(other, name, slot, around) and misfit(slot, values, around) is None:
                del new[other]
                return True
        return False

    for slot in (part for part in shape.path if isinstance(part, Slot)):
        if not has_moved("/", slot):
            problem = next((misfit(slot, each, around) for each in in_path.values()), None)
            yield f"its path {problem or 'names no record'}"
    for name, slot in slots.items():
        if name in fields:
            if (problem := misfit(slot, fields[name], around)) and not _is_excused(name, shape, fields, around):
                yield f"its field {name} {problem}"
        elif not (has_moved(name, slot) or _may_be_gone(name, slot, shape, fields, around)):
            yield f"it lacks the field {name}"
    for name, values in new.items():
        if around.is_as_named and not _adds_to_the_intent(name, values, around):
            continue
        if name in in_path:
            yield "its path names a further record"
        elif not (may_be_added(name, values, around) or _says_nothing_new(name, values, shape, around)):
            yield f"it has a new field, {name}"


def _may_stand_for(other: str, name: str, slot: Slot, around: Surroundings) -> bool:
    """Whether the new field or segment `other` may hold what `name` used to."""
    if slot.kind == "free" and name == "/":
        return other.startswith("/")
    is_renamed = is_alike(_own_name(name), _own_name(other))
    if slot.kind == "typed":
        # A value that was typed into a guessed field must still arrive under its own name.
        entries = [entry for entry in around.entered if entry.step == slot.values[0]]
        return bool(entries) and (is_renamed or all(entry.is_sure for entry in entries))
    is_an_id = name == "/" or ID_NAME.search(name), other.startswith("/") or ID_NAME.search(other)
    return is_renamed or (slot.kind in _DATA and all(is_an_id))


def _own_name(field: str) -> str:
    """`name` for `member[name]`, `member.name` and `?name`."""
    return identifier_words(re.split(r"[.\[]", field.rstrip("[]"))[-1])


def _is_excused(name: str, shape: Shape, fields: dict[str, list[str]], around: Surroundings) -> bool:
    slots = shape.fields or {}
    slot, values = slots[name], fields[name]
    if slot.kind == "typed":
        # A constant may once have equalled the typed value. Then the value's own field still holds it.
        twins = [other for other in slots if other != name and slots[other] == slot and other in fields]
        is_its_own = any(entry.field == name for entry in around.entered)
        return not is_its_own and any(misfit(slot, fields[other], around) is None for other in twins)
    if slot.kind == "constant" and _is_the_forms_default(name, values, around):
        return True
    if slot.kind == "constant" and not any(values):
        return _is_not_missed(name, slot, around)
    if slot.kind == "constant":
        return len(values) == len(slot.values) == 1 and _is_the_same_deed(slot.values[0], values[0])
    return slot.kind == "id" and slot.place is None and names_a_new_record(name, values, shape.method, around)


def _is_the_same_deed(old: str, new: str) -> bool:
    return is_alike(identifier_words(old), identifier_words(new)) and qualifiers(old) == qualifiers(new)


def _may_be_gone(name: str, slot: Slot, shape: Shape, fields: dict[str, list[str]], around: Surroundings) -> bool:
    was_an_echo = name.startswith("?") and name[1:] in fields and (shape.fields or {}).get(name[1:]) == slot
    if may_be_left_out(name, slot, around) or slot.kind == "free" or (was_an_echo and slot.kind == "constant"):
        return True
    if _is_not_missed(name, slot, around):
        return True
    if slot.kind == "typed":
        twins = (other for other, each in (shape.fields or {}).items() if each == slot and other in fields)
        return any(misfit(slot, fields[other], around) is None for other in twins)
    is_a_spare_row = row_pattern(name) in map(row_pattern, fields)
    # A submit button that has lost its name, or a flag that was off.
    said_little = slot.kind == "constant" and all(
        _is_plain_saving(value, around) or value == "false" for value in slot.values
    )
    return is_a_spare_row or (said_little and not any(map(names_the_deed, fields, fields.values())))


def _is_plain_saving(value: str, around: Surroundings) -> bool:
    words = identifier_words(value)
    kinds = consequences(words)
    return bool(kinds) and kinds <= MILD | consequences(around.label) and not qualifiers(words) and " " not in words


def _says_more(text: str, around: Surroundings) -> bool:
    """Whether it names a deed, or a variant of one, that the control's label does not."""
    return bool(deeds_in(text) - deeds_in(around.label))


def _is_the_forms_default(name: str, values: list[str], around: Surroundings) -> bool:
    """A field that a person could set, and no step has, holds whatever the release offers."""
    is_a_deed = consequences(identifier_words(" ".join(values))) - MILD - consequences(around.label)
    return around.is_as_named and name in around.editable and not is_a_deed


def _is_not_missed(name: str, slot: Slot, around: Surroundings) -> bool:
    """A fixed value that named neither a record nor a deed."""
    values = list(slot.values)
    names_a_record = slot.kind == "id" and (slot.place in ("row", "address") or bool(ID_NAME.search(name)))
    is_fixed = slot.kind in ("constant", "id") and not names_a_record
    return around.is_as_named and is_fixed and not _adds_to_the_intent(name, values, around)


def _adds_to_the_intent(name: str, values: list[str], around: Surroundings) -> bool:
    """Whether a field or a segment names a deed that the label does not, or a record that the run has not come to."""
    if _is_the_forms_default(name, values, around):
        return False
    # In a record's own form, a new `team_id` is one of its attributes.
    is_on_its_page = any(re.search(r"\d", word) for word in around.row & around.address)
    is_its_form = is_on_its_page and bool(around.entered) and not deeds_in(around.label)
    is_a_key = ID_NAME.search(name) and not (is_its_form and len(values) == 1)
    if name.startswith("/") or (is_a_key and around.row_only):
        strays = set(values) - around.row - around.address
        return bool(strays if name.startswith("/") else strays & around.page)
    if any(is_one_of(value, "yes") for value in values):
        return _says_more(_own_name(name), around)
    # A sentence is a record's own text, which a page may send back whole.
    words = [value for value in values if " " not in value and not is_one_of(value, "no")]
    return any(_says_more(f"{_own_name(name)} {word}", around) for word in words if word)


def _says_nothing_new(name: str, values: list[str], shape: Shape, around: Surroundings) -> bool:
    if _says_more(" ".join([name, *values]), around):
        return False
    if name == around.submitter:
        return all(value in (around.label, "", "1") or _is_plain_saving(value, around) for value in values)
    is_off = all(is_one_of(value, "no") for value in values)
    return is_off or name in around.visible or names_a_new_record(name, values, shape.method, around)
