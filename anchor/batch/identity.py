"""How a row is known from one run to the next: by its key, or else by its content."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from attrs import frozen

from anchor.automation.params import parameters
from anchor.batch.cells import read_cell
from anchor.batch.inputs import Inputs
from anchor.batch.journal import Entry, Journal
from anchor.batch.likeness import ID_DIGITS, Likeness, digest, likeness_of
from anchor.core.errors import AnchorError
from anchor.core.redaction import without_password
from anchor.language.names import fold_name


@frozen
class Identity:
    keyed: bool
    positions: Sequence[int]
    """The columns that tell rows apart."""
    compared: Sequence[int]
    """The columns in which an edit is noticed."""
    width: int = 0
    """For groups, whose cells are those of all their rows, one after another: how many cells a row has."""

    def of(self, cells: Sequence[str]) -> str:
        """The row's id; empty if its key is."""
        return self._id(_texts(cells, self.positions))

    def compared_texts(self, cells: Sequence[str]) -> list[str]:
        starts = range(0, len(cells), self.width) if self.width else [0]
        return _texts(cells, [start + at for start in starts for at in self.compared])

    def digests(self, cells: Sequence[str]) -> list[str]:
        return list(map(digest, self.compared_texts(cells)))

    def likeness(self, cells: Sequence[str]) -> Likeness:
        return likeness_of(_texts(cells, self.positions), self.compared_texts(cells))

    def edits(self, cells: Sequence[str], entry: Entry) -> int:
        """How many cells differ by more than a spreadsheet's respelling. None do, once other columns are used."""
        digests = self.digests(cells)
        if digests == entry.digests or len(digests) != len(entry.digests):
            # A group has gained or lost a row.
            return abs(len(digests) - len(entry.digests)) if self.width else 0
        if not (entry.likeness and entry.likeness.compared):
            return sum(new != old for new, old in zip(digests, entry.digests, strict=True))
        # No spreadsheet adds zeros to a text file: a person has corrected that cell.
        pairs = zip(self.likeness(cells).compared, entry.likeness.compared, strict=False)
        return sum(not new.matches(old) or new.has_more_zeros(old) for new, old in pairs)

    def former_id(self, cells: Sequence[str]) -> str:
        """As in a journal of format 1, which did not leave out the password of an address."""
        return self._id([read_cell(cells[at]) for at in self.positions])

    def former_digests(self, cells: Sequence[str]) -> list[str]:
        return [digest(read_cell(cells[at])) for at in self.compared]

    def _id(self, values: Sequence[str]) -> str:
        if not self.keyed:
            return f"r{digest(values, ID_DIGITS)}"
        if not all(values):
            return ""
        return values[0] if len(values) == 1 else json.dumps(values, ensure_ascii=False)


def agree_identity(inputs: Inputs, keys: Sequence[str], journal: Journal, *, same_batch: bool) -> Identity:
    """Know rows as the journal already does. Any other way would make every row look new."""
    header = [fold_name(name) for name in inputs.sheet.header]
    # Even a digest of a password can be guessed at.
    hidden = inputs.secret_positions()
    used = sorted({header[at] for at in (*inputs.columns.values(), *inputs.item_columns.values()) if at not in hidden})
    known_by = {"keyed": bool(keys), "columns": sorted(map(fold_name, keys)) or used}
    if not known_by["columns"] or any(header.index(fold_name(key)) in hidden for key in keys):
        raise AnchorError(f"{inputs.sheet.path}: rows cannot be known by a secret; name another column with --key")
    used_names = parameters(inputs.automation)
    fixed = {name: value for name, value in inputs.fixed.items() if name in used_names and name not in inputs.secrets}
    if journal.is_empty():
        journal.set("known_by", known_by)
    elif not same_batch:
        _require_same_params(journal, fixed)
    earlier = journal.setting("known_by")
    if (keys and earlier != known_by) or not set(header).issuperset(earlier["columns"]):
        how = "the key" if earlier["keyed"] else "the content of"
        raise AnchorError(
            f"{journal.path}: this journal knows rows by {how} {', '.join(earlier['columns'])}; keep to that, "
            "or start afresh with --journal NEW, which enters every row again"
        )
    journal.set("params", {name: digest(without_password(value)) for name, value in fixed.items()})
    positions, compared = (list(map(header.index, names)) for names in (earlier["columns"], used))
    return Identity(earlier["keyed"], positions, compared, 0 if inputs.group_by is None else len(header))


def _require_same_params(journal: Journal, fixed: Mapping[str, str]) -> None:
    """Rows entered on staging are not done on production; nor is a server that moved a reason to enter them twice."""
    earlier = journal.setting("params")
    # Format 1 took the password of an address for part of it.
    now = {name: (digest(without_password(value)), digest(value)) for name, value in fixed.items()}
    if changed := [name for name in {**earlier, **fixed} if earlier.get(name) not in now.get(name, ())]:
        raise AnchorError(
            f"{journal.path}: earlier rows were entered with another --param {', '.join(changed)}. "
            "To leave those rows as they are, add --same-batch; to enter every row again, use --journal NEW"
        )


def _texts(cells: Sequence[str], positions: Sequence[int]) -> list[str]:
    return [without_password(read_cell(cells[at])) for at in positions]
