"""Finds the rows of a format 1 journal under today's spelling. That format kept only digests of the exact texts."""

from __future__ import annotations

import json
from collections.abc import Sequence
from itertools import islice, product

from attrs import evolve

from anchor.batch.cells import read_cell
from anchor.batch.identity import Identity
from anchor.batch.journal import Journal
from anchor.batch.likeness import digest, likeness_of
from anchor.batch.lines import Line
from anchor.batch.spellings import earlier_spellings

# Nearly every cell has one spelling that the journal knows, or none.
_MOST_GUESSES = 64


class OlderEntries:
    """Gives each such entry a likeness, so that the rest of a batch need not know of the older format."""

    def __init__(self, identity: Identity, journal: Journal) -> None:
        self._identity = identity
        self._journal = journal
        self._has_any = journal.has_entries_without_likeness()
        if identity.keyed:
            for entry in journal.without_likeness():
                keys = [entry.id] if len(identity.positions) == 1 else json.loads(entry.id)
                journal.put(evolve(entry, likeness=likeness_of(keys, ())))
        elif self._has_any:
            journal.index_digests()

    def learn(self, line: Line) -> None:
        row_id = self._journal.resolve(self._identity.of(line.cells))
        former = line.former_cells and [*line.former_cells, *[""] * len(line.cells)]
        if not self._adopt(row_id, line.cells, former or line.cells) and self._has_any and not self._identity.keyed:
            self._guess(line.cells)

    def _adopt(self, row_id: str, cells: Sequence[str], former: Sequence[str]) -> bool:
        """The same cells, which release 0.1 may have read in another way, such as 09:30:00 for 09:30."""
        identity = self._identity
        entry = self._journal.get(row_id) or self._journal.get(identity.former_id(former))
        if entry is None or (entry.likeness and entry.likeness.compared):
            return entry is not None and entry.id == row_id
        if entry.id != row_id:
            self._journal.add_alias(row_id, entry.id)
        # Where it took a cell for empty, it entered something else, and that is reported as an edit.
        texts = [old if read_cell(old) else new for old, new in zip(former, cells, strict=False)]
        if entry.digests in (identity.former_digests(texts), identity.digests(cells)):
            self._journal.put(evolve(entry, digests=identity.digests(cells), likeness=identity.likeness(cells)))
        elif identity.keyed and len(entry.digests) == len(identity.compared):
            earlier = list(cells)
            for at, known in zip(identity.compared, entry.digests, strict=True):
                earlier[at] = next(
                    (each for each in earlier_spellings(read_cell(cells[at])) if digest(each) == known), ""
                )
            if identity.digests(earlier) == entry.digests:
                self._journal.put(evolve(entry, likeness=identity.likeness(earlier)))
        return True

    def _guess(self, cells: Sequence[str]) -> None:
        positions = self._identity.positions
        spellings = [
            [
                each
                for each in dict.fromkeys(earlier_spellings(read_cell(cells[at])))
                if self._journal.has_digest(digest(each))
            ]
            for at in positions
        ]
        for guess in islice(product(*spellings), _MOST_GUESSES):
            guessed = dict(zip(positions, guess, strict=True))
            earlier = [guessed.get(at, cell) for at, cell in enumerate(cells)]
            if (entry := self._journal.get(self._identity.of(earlier))) and not entry.likeness:
                self._journal.put(evolve(entry, likeness=self._identity.likeness(earlier)))
