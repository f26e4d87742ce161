"""The shape of a write: what stays the same from run to run, and where each varying value must come from."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Literal

from attrs import evolve, frozen

from anchor.language import lexicon
from anchor.language.likeness import consequences
from anchor.language.values import slug
from anchor.writes.addresses import endings
from anchor.writes.fields import OPAQUE
from anchor.writes.outline import Answer
from anchor.writes.request import API_VERSION, HEADER, Sent, names_the_deed
from anchor.writes.surroundings import (
    AMOUNT,
    ID_NAME,
    SHORT,
    UUID,
    Entered,
    Place,
    Surroundings,
    carries_any,
    is_form_of,
    numberless,
    row_pattern,
)

Kind = Literal["typed", "parameter", "constant", "id", "shown", "free", "optional"]

_TOKEN_NAME = re.compile(
    r"(?i:csrf|xsrf|token|nonce|signature|captcha|viewstate|eventvalidation|idempot|form[_-]?(key|build)"
    r"|(request|trace|session|correlation|mutation)[_-]?id|session[_-]?hash)"
)
_RETURN_ADDRESS = re.compile(r"(?i)\??_?(next|(return|redirect|back|callback)[_-]?(to|ur[li]|path)?)")
_CLOCK_NAME = re.compile(
    r"(?i:(^|[_.?\[-])(version|etag|rev|revision([_-]id)?|time|timestamp|timezone|elapsed|duration|modified)(_?ms)?\]?$)"
    r"|(_at|_ms|[a-z](At|Ms|Time|Timestamp|Modified|Version))$"
)
_PERHAPS_A_CLOCK = re.compile(r"(?i)(^|[_.?\[-])(ts|_|t|v|rand)(_?ms)?\]?$")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=-]{20,}")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*|1\d{9}(\d{3})?(\.\d+)?")
_OWN_ID = re.compile(r"(^|[.\[])(id|uuid|key|client_?id)\]?$", re.IGNORECASE)
_ID = re.compile(r"\d+|[0-9a-f-]{16,}|[A-Za-z]{1,8}[-_]?\d[\w-]*", re.IGNORECASE)
_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_.:/-]{0,47}")
_NOTHING = ("None", "null", "undefined")
"""How templates print a value that is missing."""


@frozen
class Slot:
    kind: Kind
    values: tuple[str, ...] = ()
    """The step or parameter that it comes from, or the constants or ids themselves."""
    place: Place | None = None
    """Where an id was to be seen."""
    varies: bool = False

    def __attrs_post_init__(self) -> None:
        if self.kind in ("typed", "parameter") and not self.values:
            raise ValueError(f"a {self.kind} slot must say where its value comes from")


@frozen(kw_only=True)
class Shape:
    method: str
    path: tuple[str | Slot, ...]
    fields: Mapping[str, Slot] | None = None
    """None when the body could not be read."""
    answer: Answer | None = None
    optional: bool = False
    """It may be sent, but the step does not depend on it."""

    def __str__(self) -> str:
        path = "/".join(part if isinstance(part, str) else "{" + part.kind + "}" for part in self.path)
        named = [
            f"{name}={'|'.join(slot.values)}" if slot.kind == "constant" else name
            for name, slot in (self.fields or {}).items()
            if slot.kind != "optional"
        ]
        return f"{self.method} /{path}" + (f" ({', '.join(named)})" if named else "")


def shape_of(sent: Sent, around: Surroundings) -> Shape:
    path = tuple(_segment(part, around) for part in endings(sent.url, around.start)[0])
    slots = {name: _slot(name, values, around, sent) for name, values in sorted(around.fields_of(sent).items())}
    if sent.kind == "socket":
        # A socket's address and the numbers of its frames and widgets are new each time.
        path = ()
        # A row holds many small numbers by chance, so of several the one that is plainly an id counts.
        of_the_row = {name for name, slot in slots.items() if slot.kind == "id" and slot.place == "row"}
        of_the_row = set(filter(_OWN_ID.search, of_the_row)) or of_the_row
        slots = {
            name: Slot("optional") if slot.kind == "id" and name not in of_the_row else slot
            for name, slot in slots.items()
        }
    return Shape(method=sent.method, path=path, fields=None if sent.body is None else slots)


def varies_by_itself(name: str, values: list[str], around: Surroundings) -> bool:
    """Tokens, times, empty fields, and a slug made from a typed value."""
    if name.startswith(HEADER):
        return False
    if _TOKEN_NAME.search(name) or not any(values):
        return True
    # With a plain word in it, a field of such a name may say what is to be done.
    is_a_word = any(re.fullmatch(r"[A-Za-z_-]+", value) and value not in _NOTHING for value in values)
    if not is_a_word and (_RETURN_ADDRESS.fullmatch(name) or _PERHAPS_A_CLOCK.search(name)):
        return True
    slugs = {slug(value) for entry in around.entered for value in entry.values}

    def comes_and_goes(value: str) -> bool:
        if not value or (value in slugs and len(value) >= SHORT):
            return True
        # An id can look like a time or a token.
        may_be_an_id = ID_NAME.search(name) or value in around.row_only or value in around.address
        return not may_be_an_id and bool(_TIME.fullmatch(value) or _is_random(value))

    return bool(_CLOCK_NAME.search(name)) or all(map(comes_and_goes, values))


def _is_random(value: str) -> bool:
    """A UUID is left out: that is how records are named."""
    is_worded = re.fullmatch(r"[A-Za-z]+\d*([_/-]([A-Za-z]+\d*|\d+))+", value)
    return bool(_RANDOM.fullmatch(value)) and not is_worded and not UUID.fullmatch(value)


def source_parameter(value: str, around: Surroundings) -> str | None:
    return next((name for name, given in around.params.items() if is_form_of(value, given)), None)


def _names_an_amount(name: str) -> bool:
    return lexicon.is_named(lexicon.identifier_words(name).rpartition(" ")[2], "amount_fields")


def names_a_new_record(name: str, values: list[str], method: str, around: Surroundings) -> bool:
    """A new record's own id: random, nowhere on the page, and beside entered values in a request that creates."""
    creates = method == "POST" and not around.row and bool(around.entered)
    return creates and bool(_OWN_ID.search(name)) and all(map(around.is_made_up, values))


def _id_slot(values: list[str], around: Surroundings) -> Slot:
    places = {around.place_of(value) for value in values}
    place = places.pop() if len(places) == 1 else None
    # An id that follows a parameter is another record's next time, so only its number and place are kept.
    return Slot("id", ("",) * len(values) if around.varies else tuple(sorted(values)), place, around.varies)


def _segment(part: str, around: Surroundings) -> str | Slot:
    if len(part) >= SHORT:
        if name := source_parameter(part, around):
            return Slot("parameter", (name,))
        if entry := next((e for e in around.entered if any(is_form_of(part, value) for value in e.values)), None):
            return Slot("typed", (entry.step,))
    is_id = _ID.fullmatch(part) and not API_VERSION.fullmatch(part)
    is_fixed = around.only_values_vary and part not in around.data
    if is_id and is_fixed and (place := around.place_of(part)) in (None, "page"):
        return Slot("id", (part,), place)
    return _id_slot([part], around) if is_id or _is_row_key(part, around) else part


def _is_row_key(value: str, around: Surroundings) -> bool:
    return around.varies and value in around.row_only and slug(value) not in slug(around.deed)


def _slot(name: str, values: list[str], around: Surroundings, sent: Sent) -> Slot:
    """The first explanation that fits, from the surest to the vaguest."""
    first = values[0]
    is_named_id = bool(ID_NAME.search(name))
    if name.startswith(HEADER):
        return Slot("constant", tuple(sorted(values)))
    if name in around.boxes and around.row and all(_ID.fullmatch(v) or v in around.row_only for v in values):
        return _id_slot(values, around)
    if entry := _source_entry(name, values, around, sent):
        return Slot("typed", (entry.step,))
    if name == around.submitter:
        return _submitter_slot(values, around)
    if name in around.boxes or varies_by_itself(name, values, around):
        return Slot("optional")
    if name == OPAQUE and not _WORD.fullmatch(first):
        return Slot("free")
    if len(first) >= SHORT and len(values) == 1 and (parameter := source_parameter(first, around)):
        return Slot("parameter", (parameter,))
    if names_a_new_record(name, values, sent.method, around):
        return Slot("id", ("",) * len(values), "nowhere", varies=True)
    if is_named_id:
        return _id_slot(values, around)
    if all(value in around.shown for value in values) and not _chooses_the_deed(values, around):
        return Slot("free")
    if _names_an_amount(name) and all(AMOUNT.fullmatch(value) and around.shows(value) for value in values):
        return Slot("shown")
    if names_the_deed(name, values) and not any(_is_made_from_data(value, around) for value in values):
        # WebForms numbers the rows of a grid, as in `grid$ctl03$delete`.
        return Slot("constant", tuple(sorted(re.sub(r"(?<=\$ctl)\d+", "", value) for value in values)))
    if all(_ID.fullmatch(value) or _is_row_key(value, around) for value in values):
        slot = _id_slot(values, around)
        # A count or an amount is in the page by chance; only the row's own id says which record is meant.
        return slot if first in around.row_only else evolve(slot, place=None)
    has_unseen_key = any(each.may_go_by_a_key and not carries_any(sent.values, each) for each in around.entered)
    is_a_flag_or_deed = first in ("true", "false") or bool(consequences(lexicon.identifier_words(first)))
    if (is_a_flag_or_deed or not has_unseen_key) and all(_names_an_operation(value, around) for value in values):
        return Slot("constant", tuple(sorted(values)))
    return Slot("free")


def _chooses_the_deed(values: list[str], around: Surroundings) -> bool:
    """A record's form shows that record's data. A form of ticked rows shows what is to be done to them."""
    only_ticks = bool(around.entered) and all(entry.is_tick for entry in around.entered)
    return only_ticks and bool(around.row_only) and all(_names_an_operation(value, around) for value in values)


def _source_entry(name: str, values: list[str], around: Surroundings, sent: Sent) -> Entered | None:
    """The latest entry that the field carries; one made in a control of that very name comes first."""

    def is_another(entry: Entered) -> bool:
        return name not in (entry.field, row_pattern(entry.field), numberless(entry.field))

    latest_first = around.entered[::-1]
    for entry in sorted(latest_first, key=is_another):
        belongs_elsewhere = is_another(entry) and (ID_NAME.search(name) or entry.field in sent.fields)
        by_chance = len(values[0]) < SHORT and belongs_elsewhere
        if values[0] and not by_chance and carries_any(values, entry):
            return entry
    return None


def _submitter_slot(values: list[str], around: Surroundings) -> Slot:
    """A button's value names a record or an operation, or is just its label, which is translated."""
    first = values[0]
    if _ID.fullmatch(first) or _is_row_key(first, around):
        return _id_slot(values, around)
    if first != around.label and _names_an_operation(first, around):
        return Slot("constant", tuple(sorted(values)))
    return Slot("free")


def _names_an_operation(value: str, around: Surroundings) -> bool:
    if value in ("true", "false"):
        return not any(given.casefold() in ("yes", "no", "") for given in around.params.values())
    return bool(_WORD.fullmatch(value)) and not _is_made_from_data(value, around)


def _is_made_from_data(value: str, around: Surroundings) -> bool:
    """Such as `name:Widget`, or the `ada` of "Ada Quinn": other data gives another value, and the lock keeps none."""
    own = f"-{slug(value)}-"
    if own in f"-{slug(around.deed)}-":
        return False
    data = [*around.params.values(), *around.past_items, *(typed for entry in around.entered for typed in entry.values)]
    others = [f"-{slug(each)}-" for each in data if len(slug(each)) >= SHORT]
    return any(other in own or (value in around.row and own in other) for other in others)
