"""The list of runs: pages of failures that need no script, and the files from which the filter shows any run."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence

from markupsafe import Markup

from anchor.core.record import Row
from anchor.core.runs import Runs
from anchor_site.cards import Card, collect, fill_pages, page_of_task
from anchor_site.charts import chunks
from anchor_site.facets import FACETS, RUNS_PAGE, tallies
from anchor_site.folder import ASSETS, Folder
from anchor_site.grid import outcome
from anchor_site.render import macro
from anchor_site.stats import by_contender, group_by, natural_order

# A page is closed at either limit, which keeps it quick to open on a phone. One card is never cut.
CARDS_ON_A_PAGE = 200
_CHARACTERS_ON_A_PAGE = 900_000
_RUNS_IN_A_SEARCH_FILE = 20_000


class Listing:
    def __init__(self, files: Sequence[Runs], folder: Folder) -> None:
        self._folder = folder
        self._cards = collect(files)
        self._ids = {id(card.row): card.id for card in self._cards}
        rows = [card.row for card in self._cards]
        self._same_task = group_by(rows, page_of_task)
        self._peers: dict[object, Markup] = {}
        self._card = macro("card.html", "card")
        self.kinds = Counter(card.kind for card in self._cards)
        self.choices = {name: sorted(set(map(facet.of, rows)), key=natural_order) for name, facet in FACETS.items()}
        self.pages = self._pages([card for card in self._cards if card.kind != "pass"])
        """The failures. They come first among the cards, so these are also the first of the filter's files."""
        self.page_names = ["index.html", *(f"failures-{number}.html" for number in range(2, len(self.pages) + 1))]
        self._searches = list(chunks(self._cards, _RUNS_IN_A_SEARCH_FILE))
        self._files = self.pages + self._pages([card for card in self._cards if card.kind == "pass"])

    @property
    def settings(self) -> str:
        """What the filter must know before it loads anything."""
        return json.dumps({"searchFiles": len(self._searches), "cardsInFiles": list(map(len, self._files))})

    def link(self, row: Row) -> str:
        return f"{RUNS_PAGE}#{self._ids[id(row)]}"

    def write_scripts(self) -> None:
        """Write the runs as scripts, since a page that is opened from disk cannot fetch."""
        places = {name: {value: place for place, value in enumerate(values)} for name, values in self.choices.items()}
        for number, cards in enumerate(self._searches, 1):
            entries = [
                (card.id, [places[name][facet.of(card.row)] for name, facet in FACETS.items()], tallies(card.row))
                for card in cards
            ]
            self._write_script(f"search-{number}.js", entries)
        for number, drawn in enumerate(self._files, 1):
            self._write_script(f"cards-{number}.js", drawn)

    def _write_script(self, name: str, content: object) -> None:
        self._folder.write(f"{ASSETS}/{name}", f'receive("{name}", {json.dumps(content, separators=(",", ":"))});\n')

    def _pages(self, cards: Sequence[Card]) -> list[list[Markup]]:
        return list(fill_pages(map(self._draw, cards), len, _CHARACTERS_ON_A_PAGE, CARDS_ON_A_PAGE))

    def _draw(self, card: Card) -> Markup:
        if card.kind == "pass":
            return self._card(card)
        image = self._folder.screenshot(card.folder, card.row.screenshot) if card.row.screenshot else None
        return self._card(card, self._peers_of(card.row), image)

    def _peers_of(self, row: Row) -> Markup:
        """How every executor did on this page. It is drawn once for all the failures that share it."""
        key = page_of_task(row)
        if key not in self._peers:
            peers = [(who.label, outcome(runs)) for who, runs in by_contender(self._same_task[key]).items()]
            self._peers[key] = macro("card.html", "peers")(peers)
        return self._peers[key]
