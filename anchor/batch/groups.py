"""Gathers the rows that have one value in a column, wherever they stand in the file. They are one run."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, islice

from attrs import frozen

from anchor.automation.items import MAX_ITEMS
from anchor.batch.cells import is_a_total, read_cell
from anchor.batch.inputs import Inputs
from anchor.batch.lines import Line
from anchor.core.errors import AnchorError


@frozen
class Group:
    lines: Sequence[Line]
    problem: str | None
    """Why it must not be run. One bad row holds back the whole group: half an invoice is a wrong one."""


def groups_of(inputs: Inputs, at: int) -> Iterator[Group]:
    """In the order of their first rows. `at` is the position of the column."""
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE rows (line INTEGER PRIMARY KEY, value TEXT, cells TEXT, hidden, problem)")
        database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?)", _checked_rows(inputs, at))
        query = """SELECT iif(value = '', line, min(line) OVER (PARTITION BY value)) AS first,
                   line, cells, hidden, problem FROM rows ORDER BY first, line"""
        for first, found in groupby(database.execute(query), key=lambda row: row[0]):
            rows = list(islice(found, MAX_ITEMS + 1))
            if len(rows) > MAX_ITEMS:
                raise AnchorError(
                    f"{inputs.sheet.path}: line {first}: its group is past the limit of {MAX_ITEMS:,} rows"
                )
            lines = [Line(number, json.loads(cells), bool(hidden)) for _, number, cells, hidden, _ in rows]
            problem = next((row[-1] for row in rows if row[-1]), None)
            yield Group(lines, problem or _difference(inputs, lines))


def _checked_rows(inputs: Inputs, at: int) -> Iterator[tuple[int, str, str, bool, str | None]]:
    sheet = inputs.sheet
    lines = sheet.rows()
    line = next(lines, None)
    while line:
        following, value = next(lines, None), read_cell(line.cells[at])
        problem = sheet.problem(line)
        if problem and not problem.startswith("cell"):
            problem = f"line {line.number}: {problem}"
        if not value:
            problem = f"{sheet.cell_name(line.number, at)} is empty, so the row is in no group"
        elif following and _may_continue(inputs, at, line, following):
            empty = sheet.cell_name(following.number, at)
            problem = problem or f"{empty} is empty, and that row may belong to this group; fill it in"
        yield line.number, value, json.dumps(line.cells), line.hidden, problem
        line = following


def _may_continue(inputs: Inputs, at: int, line: Line, following: Line) -> bool:
    """People write an invoice's number on its first row only."""
    shared = (read_cell(following.cells[n]) in ("", read_cell(line.cells[n])) for n in inputs.columns.values())
    return not read_cell(following.cells[at]) and all(shared) and not is_a_total(following.cells)


def _difference(inputs: Inputs, lines: Sequence[Line]) -> str | None:
    first, name_of = lines[0], inputs.sheet.cell_name
    for name, at in inputs.columns.items():
        for line in lines:
            if read_cell(line.cells[at]) != read_cell(first.cells[at]):
                cells = f"{name_of(line.number, at)} differs from {name_of(first.number, at)}"
                return f"{cells} and {{{name}}} must be the same in all rows of a group"
    return None
