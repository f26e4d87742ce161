"""The shape of a write: what stays the same from run to run, and where each varying value must come from."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Literal

from attrs import field, frozen

from anchor.writes.addresses import endings
from anchor.writes.answer import Answer
from anchor.writes.request import Sent
from anchor.writes.values import carries, slug

Kind = Literal["typed", "parameter", "constant", "id", "free", "optional"]
Place = Literal["row", "address", "page"]

_TOKEN_NAME = re.compile(
    r"csrf|xsrf|token|nonce|signature|captcha|viewstate|idempot|(request|trace|session|correlation|mutation)[_-]?id"
    r"|time|(^|[_.?])(ts|_|t|v|rand|version|etag|rev)$|(_at|[a-z]At)$|modified",
    re.IGNORECASE,
)
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*|1\d{9}(\d{3})?(\.\d+)?")
_ID_NAME = re.compile(r"(^|[_.?\[-])(id|pk|uuid|key|sku)s?(\[\]|\])?$|[a-z]Ids?(\[\])?$")
_ID = re.compile(r"\d+|[0-9a-f-]{16,}|[A-Za-z]{1,8}[-_]?\d[\w-]*", re.IGNORECASE)
_API_VERSION = re.compile(r"v\d")
_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_.:/-]{0,47}")
_SHORT = 3
"""Values shorter than this, such as 1, are equal by chance too often to say where they came from."""


@frozen
class Entered:
    """A value that an earlier step put into the page."""

    step: str
    """The step's target as written: the lock holds this, never the value."""
    field: str
    values: tuple[str, ...]


@frozen(kw_only=True)
class Surroundings:
    """What the run knows at the moment of a write."""

    start: str = ""
    entered: tuple[Entered, ...] = ()
    params: Mapping[str, str] = field(factory=dict)
    varies: bool = False
    """This or an earlier step used a parameter or an extracted value."""
    row: frozenset[str] = frozenset()
    """Every word in the markup of the rows chosen so far."""
    row_only: frozenset[str] = frozenset()
    """Those that the other rows do not have."""
    address: frozenset[str] = frozenset()
    page: frozenset[str] = frozenset()
    shown: frozenset[str] = frozenset()
    """The values in the form's visible fields."""
    boxes: frozenset[str] = frozenset()
    submitter: str = ""
    label: str = ""

    def place_of(self, value: str) -> Place | None:
        places: tuple[Place, ...] = ("address", "row", "page")
        if value in self.row_only:
            return "row"
        return next((place for place in places if value in getattr(self, place)), None)

    def has_typed_value(self, sent: Sent) -> bool:
        values = [value for values in sent.fields.values() for value in values if len(value) >= _SHORT]
        return any(carries(value, typed) for value in values for entry in self.entered for typed in entry.values)


@frozen
class Slot:
    kind: Kind
    values: tuple[str, ...] = ()
    """The step or parameter that it comes from, or the constants or ids themselves."""
    place: Place | None = None
    """Where an id was to be seen."""
    varies: bool = False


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
    slots = {name: _slot(name, values, around, sent) for name, values in sorted(sent.fields.items())}
    return Shape(method=sent.method, path=path, fields=None if sent.body is None else slots)


def varies_by_itself(name: str, values: list[str], around: Surroundings) -> bool:
    """Tokens, times, empty fields, and a slug made from a typed value."""
    slugs = {slug(value) for entry in around.entered for value in entry.values} - {""}
    return bool(_TOKEN_NAME.search(name)) or all(
        not v or _TIME.fullmatch(v) or (v in slugs and len(v) >= _SHORT) for v in values
    )


def source_parameter(value: str, around: Surroundings) -> str | None:
    return next((name for name, given in around.params.items() if is_form_of(value, given)), None)


def is_form_of(value: str, given: str) -> bool:
    return bool(value) and (carries(value, given) or slug(value) == slug(given) != "")


def _id_slot(values: list[str], around: Surroundings) -> Slot:
    places = {around.place_of(value) for value in values}
    place = places.pop() if len(places) == 1 else None
    # An id that follows a parameter is another record's next time, so only its number and place are kept.
    return Slot("id", ("",) * len(values) if around.varies else tuple(sorted(values)), place, around.varies)


def _segment(part: str, around: Surroundings) -> str | Slot:
    if len(part) >= _SHORT:
        if name := source_parameter(part, around):
            return Slot("parameter", (name,))
        if entry := next((e for e in around.entered if any(is_form_of(part, value) for value in e.values)), None):
            return Slot("typed", (entry.step,))
    is_id = _ID.fullmatch(part) and not _API_VERSION.fullmatch(part)
    return _id_slot([part], around) if is_id or _is_row_key(part, around) else part


def _is_row_key(value: str, around: Surroundings) -> bool:
    return around.varies and value in around.row_only and slug(value) not in slug(around.label)


def _slot(name: str, values: list[str], around: Surroundings, sent: Sent) -> Slot:
    first = values[0]
    named_id = bool(_ID_NAME.search(name))
    if name in around.boxes:
        is_row_box = all(_ID.fullmatch(value) or value in around.row_only for value in values)
        if is_row_box and around.row:
            return _id_slot(values, around)
    for entry in sorted(around.entered[::-1], key=lambda entry: entry.field != name):
        by_chance = entry.field != name and len(first) < _SHORT and (named_id or entry.field in sent.fields)
        if first and not by_chance and any(carries(value, typed) for value in values for typed in entry.values):
            return Slot("typed", (entry.step,))
    if name == around.submitter:
        # A button's value is often its label, which is translated.
        names_operation = _WORD.fullmatch(first) and first != around.label
        if not names_operation or _ID.fullmatch(first):
            return _id_slot(values, around) if _ID.fullmatch(first) else Slot("free")
    if name in around.boxes or varies_by_itself(name, values, around):
        return Slot("optional")
    if len(first) >= _SHORT and len(values) == 1 and (parameter := source_parameter(first, around)):
        return Slot("parameter", (parameter,))
    if not named_id and all(value in around.shown for value in values):
        return Slot("free")
    if named_id or all(_ID.fullmatch(value) or _is_row_key(value, around) for value in values):
        slot = _id_slot(values, around)
        # A count or an amount is in the page by chance; only an id says which record is meant.
        return (
            slot
            if named_id or (slot.place == "row" and first in around.row_only)
            else Slot("id", slot.values, None, slot.varies)
        )
    if all(_WORD.fullmatch(value) for value in values) and not (first in ("true", "false") and _ticks_vary(around)):
        return Slot("constant", tuple(sorted(values)))
    return Slot("free")


def _ticks_vary(around: Surroundings) -> bool:
    return any(value in ("yes", "no") or not value for value in map(str.casefold, around.params.values()))
