"""Writes the report's pages."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from markupsafe import Markup

from anchor.core.errors import AnchorError
from anchor.core.record import Row
from anchor.core.runs import Runs, read_rows, read_runs
from anchor_site.baseline import Comparison, compare
from anchor_site.cards import fill_pages
from anchor_site.charts import chunks
from anchor_site.commands import commands
from anchor_site.facets import RUNS_PAGE
from anchor_site.folder import ASSETS, Folder
from anchor_site.listing import Listing
from anchor_site.provenance import provenance
from anchor_site.render import render, static
from anchor_site.sections import Section, sections
from anchor_site.summary import headline_of, overview

# Sizes that keep each file quick to open. What does not fit goes into the next.
_CHART_CHARACTERS_ON_A_PAGE = 500_000
_CHARTS_ON_A_PAGE = 12
_CHANGES_ON_A_PAGE = 1000


def build(runs: Sequence[Path], out: Path) -> Path:
    """Write the report of these runs.jsonl files into `out`, which may be their own folder, and return index.html."""
    return write_report(runs, out)[0]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows hold no cycles, and looking for some takes a third of a large build."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def write_report(runs: Sequence[Path], out: Path, baseline: Path | None = None) -> tuple[Path, Comparison | None]:
    files = [read_runs(path) for path in {Path(path).resolve(): path for path in runs}.values()]
    rows = [row for file in files for row in file.rows]
    comparison = compare(read_rows(baseline), rows) if baseline else None
    try:
        folder = Folder(Path(out), [file.path for file in files] + ([baseline] if baseline else []))
        _Report(files, rows, comparison, folder).write()
    except OSError as error:
        raise AnchorError(f"{error.filename or out}: cannot write the report: {error.strerror}") from None
    return Path(out) / "index.html", comparison


class _Report:
    def __init__(self, files: Sequence[Runs], rows: Sequence[Row], comparison: Comparison | None, folder: Folder):
        self._files = files
        self._rows = rows
        self._comparison = comparison
        self._folder = folder
        self._sections = sections(rows)
        self._provenance = provenance(rows)
        self._listing = Listing(files, folder)

    def write(self) -> None:
        for name in ("charts.css", "report.css", "filter.js"):
            self._folder.write(f"{ASSETS}/{name}", static(name))
        self._write_changes()
        self._write_results()
        downloads = [(file, self._folder.include(file.path, ".jsonl")) for file in self._files]
        executors = {row.executor for row in self._rows}
        self._write_page("method.html", "method.html", downloads=downloads, executors=executors)
        self._folder.remove_stale()

    def _write_page(self, name: str, template: str, **context: object) -> None:
        shared = {
            "sections": self._sections,
            "comparison": self._comparison,
            "provenance": self._provenance,
            "row_count": len(self._rows),
        }
        self._folder.write(name, render(template, here=name, **shared, **context))

    def _write_results(self) -> None:
        listing = self._listing
        listing.write_scripts()
        self._write_page(RUNS_PAGE, "runs.html", listing=listing)
        for number, name in enumerate(listing.page_names[1:], 2):
            self._write_page(name, "failures.html", listing=listing, number=number)
        self._write_page(
            "index.html",
            "index.html",
            listing=listing,
            number=1,
            headline=headline_of(self._sections),
            overview=overview(self._sections, self._rows),
            commands=commands(self._rows),
            figures=self._place_figures(),
            warnings=[file.warning for file in self._files if file.warning],
        )

    def _place_figures(self) -> dict[str, tuple[list[Markup], list[str]]]:
        """For each suite: the charts that fit on the first page, and the pages that were written for the rest."""
        placed = {}
        written = 0
        for section in self._sections:
            first, *rest = self._pages_of_figures(section)
            names = [f"charts-{written + number}.html" for number in range(1, len(rest) + 1)]
            for number, (name, figures) in enumerate(zip(names, rest, strict=True), 2):
                pages = [f"index.html#{section.id}", *names]
                self._write_page(name, "charts.html", section=section, figures=figures, page_names=pages, number=number)
            written += len(rest)
            placed[section.id] = (first, names)
        return placed

    @staticmethod
    def _pages_of_figures(section: Section) -> list[list[Markup]]:
        drawn = (Markup(render("figure.html", figure=figure)) for figure in section.figures)
        return list(fill_pages(drawn, len, _CHART_CHARACTERS_ON_A_PAGE, _CHARTS_ON_A_PAGE)) or [[]]

    def _write_changes(self) -> None:
        if not self._comparison:
            return
        pages = list(chunks(self._comparison.changes, _CHANGES_ON_A_PAGE)) or [[]]
        names = [f"changes-{number}.html" for number in range(1, len(pages) + 1)]
        for number, (name, page) in enumerate(zip(names, pages, strict=True), 1):
            changes = [(change, self._listing.link(change.row)) for change in page]
            self._write_page(name, "changes.html", changes=changes, page_names=names, number=number)
