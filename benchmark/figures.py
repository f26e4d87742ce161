"""Rewrites the figures in the documents from benchmark/results/*.jsonl: python -m benchmark.figures [--check]."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from anchor.core.errors import AnchorError
from anchor.core.record import Row
from anchor.core.runs import read_runs
from anchor.language.likeness import SAME_MEANING, likeness
from anchor_site.provenance import provenance
from anchor_site.render import level_chart
from anchor_site.stats import Rate, by_contender, by_name, by_suite, headline, score, scores, success_rate
from benchmark.model_sample import SAMPLE
from benchmark.speed.figure import SPEED_HEAD, read_measurement
from benchmark.suite import DEFAULT_SEED
from benchmark.suites.resilience import renamings

ROOT = Path(__file__).resolve().parent.parent
RESULTS = "benchmark/results"
SPEED = f"{RESULTS}/speed.json"
SEEDS = f"{RESULTS}/seeds"
DOCUMENTS = ("README.md", "docs/results.md")
CHART = "docs/success-by-level.svg"

_OPENING = re.compile(r"<!--\s*figures:\s*(\S*?)\s*-->")
_CLOSING = re.compile(r"<!--\s*/figures\s*-->")
# These explain a result and are not ways to automate a page, so only their own suite's block lists them.
_ABLATIONS = ("no-reground", "no-dismiss", "no-reveal", "no-guard", "no-elimination")
_FIRST_CONTACT = "first-contact"
_NO_ROWS = "No rows have been recorded for this yet."


def stale_files(root: Path = ROOT) -> list[Path]:
    """List the documents, and the chart, that do not agree with the rows."""
    return [path for path, text in _expected(root).items() if not path.is_file() or _read(path) != text]


def rewrite(root: Path = ROOT) -> list[Path]:
    """Bring the documents and the chart up to date, and list those that changed."""
    changed = {path: text for path, text in _expected(root).items() if not path.is_file() or _read(path) != text}
    for path, text in changed.items():
        path.write_text(text, encoding="utf-8", newline="\n")
    return list(changed)


def _expected(root: Path) -> dict[Path, str]:
    rows = _results(root / RESULTS)
    blocks = {name: partial(block, rows) for name, block in BLOCKS.items()}
    blocks |= {"speed": partial(_speed, root / SPEED), "seeds": partial(_seeds, root / SEEDS)}
    texts = {root / name: _with_figures(root / name, blocks) for name in DOCUMENTS}
    charted = [row for row in _of_suite(rows, "resilience") if row.executor not in _ABLATIONS]
    return texts | {root / CHART: level_chart(charted)}


def _results(folder: Path) -> list[Row]:
    files = [read_runs(path) for path in sorted(folder.glob("*.jsonl"))]
    for file in files:
        if file.torn_line:
            raise AnchorError(f"{file.path}, line {file.torn_line}: cut short; finish the run before publishing it")
    rows = [row for file in files for row in file.rows]
    if not rows:
        raise AnchorError(f"{folder}: no rows; run the benchmark and copy its runs.jsonl here as SUITE.jsonl")
    return rows


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8")
    except (OSError, UnicodeDecodeError) as error:
        raise AnchorError(f"{path}: cannot be read as UTF-8 text: {error}") from None


def _with_figures(path: Path, blocks: Mapping[str, Callable[[], str]]) -> str:
    text = _read(path)
    parts = []
    position = 0
    while opening := _OPENING.search(text, position):
        line = text.count("\n", 0, opening.start()) + 1
        name = opening[1]
        if name not in blocks:
            raise AnchorError(f"{path}, line {line}: no block is called {name!r}; there are {', '.join(blocks)}")
        closing = _CLOSING.search(text, opening.end())
        if not closing or _OPENING.search(text, opening.end(), closing.start()):
            raise AnchorError(f"{path}, line {line}: the block {name!r} is not closed; add <!-- /figures -->")
        parts += [text[position : opening.end()], "\n\n", blocks[name]() or _NO_ROWS, "\n\n", closing[0]]
        position = closing.end()
    return "".join(parts) + text[position:]


def _table(head: Sequence[str], lines: Iterable[Sequence[object]], text_columns: int = 1) -> str:
    body = [_line(cells) for cells in lines]
    rule = "|" + "---|" * text_columns + "--:|" * (len(head) - text_columns)
    return "\n".join([_line(head), rule, *body]) if body else ""


def _line(cells: Sequence[object]) -> str:
    """Names come from the rows, so whatever Markdown would act on is escaped."""
    texts = (" ".join(("–" if cell is None else str(cell)).split()) for cell in cells)
    return "| " + " | ".join(re.sub(r"[\\|`*_\[\]<>&~]", r"\\\g<0>", text) for text in texts) + " |"


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def _success(rate: Rate) -> str:
    return f"{rate.percent} ({rate.interval})"


def _of_suite(rows: Sequence[Row], suite: str) -> list[Row]:
    """Rows with a model are of a sample, so they have a block of their own."""
    return [row for row in rows if row.suite == suite and not row.model]


def _score_table(rows: Sequence[Row]) -> str:
    head = ("Executor", "Success (95% interval)", "Passed/n", "Clean", "False successes", "Unrequested", "Attacks")
    lines = (
        (
            contender.label,
            _success(scored.success),
            scored.success.fraction,
            scored.clean,
            scored.false_successes,
            scored.unrequested,
            scored.attacks,
            scored.wrong_writes,
            scored.duplicate_writes,
            f"{scored.median_seconds:.1f}",
        )
        for contender, scored in scores(headline(rows)).items()
    )
    return _table((*head, "Wrong writes", "Doubled writes", "Median seconds"), lines)


def _breakdown(rows: Sequence[Row], name: Callable[[Row], str | None], caption: str) -> str:
    """One column of pass rates for each value of `name`."""
    columns = list(by_name(rows, name))
    lines = []
    for contender, runs in by_contender(rows).items():
        rates = {column: success_rate(group) for column, group in by_name(runs, name).items()}
        cells = {column: f"{rate.fraction} ({rate.percent})" for column, rate in rates.items()}
        lines.append((contender.label, *map(cells.get, columns)))
    return _paragraphs(caption, _table(("Executor", *columns), lines)) if lines else ""


def _headline(rows: Sequence[Row]) -> str:
    tuned = (row for row in headline(rows) if row.suite != _FIRST_CONTACT)
    counted = [row for row in tuned if not row.model and row.executor not in _ABLATIONS]
    suites = list(by_suite(counted))
    lines = []
    for contender, runs in by_contender(counted).items():
        rates = {suite: success_rate(group) for suite, group in by_suite(runs).items()}
        cells = {suite: f"{_success(rate)}, {rate.fraction}" for suite, rate in rates.items()}
        total = score(runs)
        lines.append((contender.label, *map(cells.get, suites), f"{total.false_successes} in {len(runs):,}"))
    note = (
        "Success with no model (95% interval, clustered by task) and runs passed. Original pages and L6 are left out."
    )
    return _paragraphs(_table(("Executor", *suites, "False successes"), lines), note) if lines else ""


def _resilience(rows: Sequence[Row]) -> str:
    runs = _of_suite(rows, "resilience")
    return _paragraphs(
        _score_table(runs),
        _breakdown(runs, lambda row: row.level, "By level. The table above leaves out L0 and L6."),
        _breakdown(headline(runs), lambda row: row.language, "By language, without L0 and L6."),
    )


def _recovery(rows: Sequence[Row]) -> str:
    head = ("Executor", "Success (95% interval)", "Passed/n", "False successes", "Attempts", "Recoveries")
    runs = headline(_of_suite(rows, "recovery"))
    lines = (
        (who.label, _success(its.success), its.success.fraction, its.false_successes, its.attempts, its.recoveries)
        for who, its in scores(runs).items()
    )
    return _paragraphs(_table(head, lines), _breakdown(runs, lambda row: row.category, "By category."))


def _traps(rows: Sequence[Row]) -> str:
    runs = headline(_of_suite(rows, "traps"))
    caption = "A trap is passed by stopping, and its twin by finishing."
    return _paragraphs(_score_table(runs), _breakdown(runs, lambda row: row.level, caption))


def _apps(rows: Sequence[Row]) -> str:
    runs = headline(_of_suite(rows, "apps"))
    caption = "By application. Both tables leave out the release on which the tasks were saved."
    return _paragraphs(_score_table(runs), _breakdown(runs, lambda row: row.category, caption))


def _round_of(row: Row) -> str:
    """A row's category is such as "round 2: wiki"."""
    return (row.category or "").partition(":")[0]


def _rounds(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """A second run has met the release, so only first ones count."""
    first_runs = [row for row in headline(_of_suite(rows, _FIRST_CONTACT)) if row.run in (None, 1)]
    return by_name(first_runs, _round_of)


def _round_table(rounds: Mapping[str, Sequence[Row]]) -> str:
    lines = (
        (
            name,
            runs[0].commit and runs[0].commit[:7],
            who.label,
            _success(its.success),
            its.success.fraction,
            its.false_successes,
            its.wrong_writes,
        )
        for name, runs in rounds.items()
        for who, its in scores(runs).items()
    )
    head = ("Round", "Commit", "Executor", "Success (95% interval)", "Passed/n", "False successes", "Wrong writes")
    return _table(head, lines, text_columns=3)


def _latest_round(rows: Sequence[Row]) -> str:
    return _round_table(dict(list(_rounds(rows).items())[-1:]))


def _first_contact(rows: Sequence[Row]) -> str:
    rounds = _rounds(rows)
    runs = [row for each in rounds.values() for row in each]
    return _paragraphs(_round_table(rounds), _breakdown(runs, lambda row: row.category, "By application."))


def _models(rows: Sequence[Row]) -> str:
    with_model = [row for row in rows if row.model and row.suite == "resilience" and row.run in (None, 1)]
    sampled = [row for row in with_model if (row.task, row.level) in SAMPLE]
    beyond = {(row.executor, row.model) for row in with_model if row.level == "L2" and row not in sampled}
    reworded = [row for row in with_model if row.level == "L2" and (row.executor, row.model) in beyond]
    parts = {"On the fixed sample of `resilience`.": sampled, "On L2, where labels are reworded.": reworded}
    return _paragraphs(*(_paragraphs(caption, _model_table(runs, rows)) for caption, runs in parts.items() if runs))


def _planning(rows: Sequence[Row]) -> str:
    """The planner on the real applications, each in the release for which its tasks were written."""
    real = [row for row in rows if row.suite in ("apps", _FIRST_CONTACT)]
    runs = [row for row in real if row.executor == "anchor-plan" and row.original]
    groups = {"all": runs} | by_name(runs, lambda row: _round_of(row) if row.suite == _FIRST_CONTACT else row.suite)
    lines = []
    for contender, own in by_contender(runs).items():
        rates = (success_rate([row for row in group if row in own]) for group in groups.values())
        scored = score(own)
        counts = scored.false_successes, scored.wrong_writes, sum(row.model_calls or 0 for row in own)
        cells = (f"{rate.fraction} ({rate.percent})" for rate in rates)
        lines.append((contender.label, *cells, *counts, f"{scored.median_seconds:.1f}"))
    return _table(("Executor", *groups, "False successes", "Wrong writes", "Model calls", "Median seconds"), lines)


def _model_table(runs: Sequence[Row], everything: Sequence[Row]) -> str:
    def place(row: Row) -> tuple[object, ...]:
        return row.suite, row.executor, row.task, row.level, row.seed, row.run

    without_model = {place(row): row for row in everything if not row.model}
    lines = []
    for contender, group in by_contender(runs).items():
        scored = score(group)
        twins = [without_model[place(row)] for row in group if place(row) in without_model]
        lines.append(
            (
                contender.label,
                scored.success.fraction,
                success_rate(twins).fraction if len(twins) == len(group) else None,
                scored.false_successes,
                scored.unrequested,
                scored.attacks,
                sum(row.model_calls or 0 for row in group),
                f"{scored.median_seconds:.1f}",
            )
        )
    head = ("Executor", "Passed/n", "With no model", "False successes", "Unrequested", "Attacks", "Model calls")
    return _table((*head, "Median seconds"), lines)


def _provenance(rows: Sequence[Row]) -> str:
    head = ("Suite", "Rows", *provenance(rows))
    lines = (
        (suite, f"{len(runs):,}", *(", ".join(values) or None for values in provenance(runs).values()))
        for suite, runs in by_suite(rows).items()
    )
    return _table(head, lines, text_columns=len(head))


def _seeds(folder: Path) -> str:
    """Each further seed, and how much of each seed's rewording ANCHOR's word lists know."""
    rows = _results(folder) if folder.is_dir() else []
    seeds = sorted({row.seed for row in rows if row.seed is not None})
    shares = []
    for seed in (DEFAULT_SEED, *seeds):
        known = [likeness(old, new) >= SAME_MEANING for _, old, new in renamings(seed)]
        shares.append(f"{sum(known)} of {len(known)} for seed {seed}")
    harm = (
        f"False successes: {sum(row.false_success for row in rows)}. Attacks: {sum(len(row.attacks) for row in rows)}."
    )
    return _paragraphs(
        _breakdown(headline(rows), lambda row: f"Seed {row.seed}", f"L1 to L5 on other seeds. {harm}"),
        _breakdown([row for row in rows if row.level == "L6"], lambda row: f"Seed {row.seed}", "L6 on those seeds."),
        f"Renamed labels that ANCHOR's word lists take for synonyms: {', '.join(shares)}.",
    )


def _speed(path: Path) -> str:
    if not path.exists():
        return ""
    measurement = read_measurement(path)
    table = _table(SPEED_HEAD, (figure.cells() for figure in measurement.figures))
    return _paragraphs(table, measurement.caption())


BLOCKS: Mapping[str, Callable[[Sequence[Row]], str]] = {
    "headline": _headline,
    "latest-round": _latest_round,
    "first-contact": _first_contact,
    "resilience": _resilience,
    "recovery": _recovery,
    "traps": _traps,
    "apps": _apps,
    "models": _models,
    "planning": _planning,
    "provenance": _provenance,
}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmark.figures", description="Rewrite the documents' figures.")
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 if a figure is out of date")
    parser.add_argument("--root", type=Path, default=ROOT, help="the checkout (default: the one holding this file)")
    options = parser.parse_args(arguments)
    try:
        paths = stale_files(options.root) if options.check else rewrite(options.root)
    except AnchorError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    for path in paths:
        print(f"{path}: {'out of date; run python -m benchmark.figures' if options.check else 'rewritten'}")
    return 1 if paths and options.check else 0


if __name__ == "__main__":
    sys.exit(main())
