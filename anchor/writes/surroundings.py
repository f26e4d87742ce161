"""What the run knows at the moment of a write, and whether a sent value is one of its own."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Literal

from attrs import field, frozen

from anchor.language.lexicon import identifier_words
from anchor.language.likeness import consequences
from anchor.language.values import carries, is_slug_of, same_value, without
from anchor.writes.request import Sent

Place = Literal["row", "address", "page", "nowhere"]
"""An id that is to be seen nowhere is one that the page has made up for a new record."""
ID_NAME = re.compile(r"(^|[_.?\[-])(id|pk|uuid|key|sku)s?(\[\]|\])?$|[a-z]Ids?(\[\])?$")
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
AMOUNT = re.compile(r"\d+([.,]\d+)?")
ROW_NUMBER = re.compile(r"(?<=\w[-\[.])(\d+|__\w+__)(?=(-|\]?\.|\]\[)[A-Za-z])")
SHORT = 3
"""Values shorter than this, such as 1, are equal by chance too often to say where they came from."""


@frozen
class Entered:
    """A value that an earlier step put into the page."""

    step: str
    """The step's target as written: the lock holds this, never the value."""
    field: str
    values: tuple[str, ...]
    is_sure: bool = True
    """False if the field was a repair, and its label does not mean the same."""
    is_tick: bool = False
    may_go_by_a_key: bool = False
    """It is an option that a parameter chose, and the page may send a key for it that it never shows."""
    number: int = 0
    in_loop: bool = False
    """The number of the step that was made, and whether other rounds may fill other lines of the form."""


@frozen(kw_only=True)
class Surroundings:
    """What the run knows at the moment of a write."""

    start: str = ""
    entered: tuple[Entered, ...] = ()
    params: Mapping[str, str] = field(factory=dict)
    past_items: tuple[str, ...] = ()
    """The values of a loop's earlier rounds."""
    lines: int = 0
    """How many rounds of a loop have been made since the last write."""
    is_reordered: bool = False
    """Something has been dragged, so the write may list whatever is beside it."""
    varies: bool = False
    """This or an earlier step used a parameter or an extracted value."""
    only_values_vary: bool = False
    """Each of those was typed into the form that is now being sent, so none has led to a record."""
    row: frozenset[str] = frozenset()
    """Every word in the markup of the rows chosen so far."""
    row_only: frozenset[str] = frozenset()
    """Those that the other rows do not have."""
    address: frozenset[str] = frozenset()
    page: frozenset[str] = frozenset()
    shown: frozenset[str] = frozenset()
    """The values in the form's visible fields."""
    figures: frozenset[str] = frozenset()
    """The numbers in the page's text. They are read only where the write has an amount to compare."""
    uuids: frozenset[str] = frozenset()
    has_failed_read: bool = False
    boxes: frozenset[str] = frozenset()
    visible: frozenset[str] = frozenset()
    """The names of the form's checkboxes, and of its other visible fields."""
    editable: frozenset[str] = frozenset()
    """Those that a person could set, with radio buttons and the fields of closed tabs."""
    submitter: str = ""
    opens_a_page: bool = False
    """The control is a link to another page of the site."""
    link: str = ""
    """The address of the link that the step used to follow, with 0 or * for its record."""
    label: str = ""
    is_as_named: bool = False
    """Since the last write, nothing has been pressed on a guess: at most the markup or the way has changed."""

    def place_of(self, value: str) -> Place | None:
        places: tuple[Place, ...] = ("address", "row", "page")
        if value in self.row_only:
            return "row"
        if len(value) < SHORT and self.row_only and value not in self.address:
            return None  # Every row has a 1 somewhere.
        return next((place for place in places if value in getattr(self, place)), None)

    def is_made_up(self, value: str) -> bool:
        return bool(UUID.fullmatch(value)) and value not in self.uuids and self.place_of(value) is None

    @property
    def deed(self) -> str:
        """The control's label, less the record that it names, as in "Remind Ada Quinn"."""
        return without(self.label, self.params.values())

    def is_an_order(self, values: list[str]) -> bool:
        """Whether these are the dragged item and what is now beside it."""
        return self.is_reordered and not self.row_only.isdisjoint(values) and self.page.issuperset(values)

    def shows(self, amount: str) -> bool:
        return any(same_value(amount, figure) for figure in (*self.figures, *self.shown))

    @property
    def data(self) -> tuple[str, ...]:
        """The run's own values, which the page and the server may quote."""
        entered = (value for entry in self.entered for value in entry.values if value != "on")
        return (*self.params.values(), *self.past_items, *entered)

    def has_typed_value(self, sent: Sent) -> bool:
        return bool(self.steps_carried_by(sent))

    def only_loads_a_page(self, sent: Sent) -> bool:
        """Whether a call that follows a link may be how the next page fetches its data."""
        words = identifier_words(" ".join([self.label, sent.path, *sent.operations]))
        is_a_call = sent.method == "POST" and sent.kind in ("xhr", "fetch")
        return self.opens_a_page and is_a_call and not consequences(words) and not self.has_typed_value(sent)

    def rows_not_ticked(self, step: str, values: list[str]) -> list[str]:
        """Where `step` has ticked a row's box, the values beside its own that no step has chosen."""
        if not any(
            each.step == step and each.is_tick and self.row_only.intersection(each.values) for each in self.entered
        ):
            return []
        return [value for value in values if value not in self.row_only and value not in self.data]

    def names_the_chosen_row(self, sent: Sent) -> bool:
        return any(value in self.row_only for value in (*sent.values, *sent.path.split("/")))

    def steps_carried_by(self, sent: Sent) -> set[str]:
        values = [value for value in sent.values if len(value) >= SHORT]
        return {entry.step for entry in self.entered if carries_any(values, entry)}

    def fields_of(self, sent: Sent) -> dict[str, list[str]]:
        """Its fields, less the parts of any JSON that stands in one of the form's own fields: that is data."""
        firsts = {name: values[0].replace("\r\n", "\n") for name, values in sent.fields.items()}
        documents = [name for name, value in firsts.items() if value in self.shown and value.lstrip()[:1] in ("{", "[")]
        insides = tuple(name + mark for name in documents for mark in (".", "[]"))
        # A persisted GraphQL query travels with its text only when the server does not know it yet.
        if "extensions.persistedQuery.sha256Hash" in sent.fields:
            insides += ("query",)
        fields = {name: values for name, values in sent.fields.items() if not name.startswith(insides)}
        return self._without_other_rows(fields) if self.entered else fields

    def _without_other_rows(self, fields: dict[str, list[str]]) -> dict[str, list[str]]:
        """A form of rows numbers its fields, as in `line-2-price`. Only what the run has entered or chosen counts."""
        kept: dict[str, list[str]] = {}
        of_lines = {numberless(entry.field) for entry in self.entered if entry.in_loop and entry.field}
        for name, values in fields.items():
            if numberless(name) in of_lines:
                kept.setdefault(numberless(name), []).extend(values)
            elif not ROW_NUMBER.search(name):
                kept[name] = values
            elif self._is_the_runs_own(name, fields):
                kept.setdefault(row_pattern(name) if self.varies else name, []).extend(values)
        return kept

    def _is_the_runs_own(self, name: str, fields: dict[str, list[str]]) -> bool:
        if any(ROW_NUMBER.search(entry.field) for entry in self.entered):
            return any(entry.field == name for entry in self.entered)
        telling = [value for value in fields[name] if len(value) >= SHORT]
        homeless = [entry for entry in self.entered if entry.field not in fields]
        names_the_row = self.row_only.intersection(telling) and (ID_NAME.search(name) or not self.boxes & fields.keys())
        return bool(names_the_row) or any(carries_any(telling, entry) for entry in homeless)

    def entered_by(self, step: str) -> list[str]:
        return [value for entry in self.entered if entry.step == step for value in entry.values]


def row_pattern(name: str) -> str:
    """`line-#-price` for `line-2-price`."""
    return ROW_NUMBER.sub("#", name)


def numberless(name: str) -> str:
    """A loop's lines may be numbered in any way: `qty_2`, `qty[2]`, `line-2-qty`."""
    return re.sub(r"\d+", "#", name)


def is_form_of(value: str, given: str) -> bool:
    return bool(value) and (carries(value, given) or is_slug_of(value, given))


def carries_any(values: list[str], entry: Entered) -> bool:
    return any(holds(value, typed) for value in values for typed in entry.values)


def holds(value: str, typed: str) -> bool:
    """Also where the value is a whole binary body, with the text somewhere inside."""
    return (not may_hide(value, typed) and typed in value) if _is_binary(value) else carries(value, typed)


def may_hide(value: str, typed: str) -> bool:
    """A binary body spells out texts, but packs numbers, and holds any few letters by chance."""
    return _is_binary(value) and (len(typed) < SHORT or bool(AMOUNT.fullmatch(typed)))


def _is_binary(value: str) -> bool:
    return not value.isprintable() and bool(re.search(r"[\x00-\x08\x0e-\x1f\ufffd]", value))
