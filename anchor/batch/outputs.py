"""Writes what a run extracted."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from anchor.automation.text_files import replacing, require_writable
from anchor.batch.cells import safe_cell
from anchor.core.errors import AnchorError


def check_outputs_path(path: Path) -> None:
    require_writable(path)
    if path.suffix.lower() not in (".csv", ".tsv", ".json"):
        raise AnchorError(f"{path}: outputs are written as .csv, .tsv or .json; end the name with one of those")


def write_outputs(outputs: Mapping[str, Any], path: str | Path) -> None:
    """Write `result.outputs` to a .csv, .tsv or .json file.

    In CSV a table gives its own columns, a list gives one column, and a text is repeated on every line.
    """
    path = Path(path)
    check_outputs_path(path)
    if path.suffix.lower() == ".json":
        text = json.dumps(outputs, ensure_ascii=False, indent=2) + "\n"
    else:
        text = _csv_text(_columns(outputs), "\t" if path.suffix.lower() == ".tsv" else ",")
        # Without the mark, Excel garbles accents.
        text = text if text.isascii() else f"\ufeff{text}"
    with replacing(path) as file:
        file.write(text)


def _columns(outputs: Mapping[str, Any]) -> dict[str, Sequence[Any]]:
    height = max((len(value) for value in outputs.values() if isinstance(value, list | tuple)), default=1)
    tables = [name for name, value in outputs.items() if value and _is_table(value)]
    columns: dict[str, Sequence[Any]] = {}
    for name, value in outputs.items():
        if name not in tables:
            columns[name] = value if isinstance(value, list | tuple) else [value] * max(height, 1)
            continue
        for heading in dict.fromkeys(heading for row in value for heading in row):
            clashes = len(tables) > 1 or (heading in outputs and heading != name)
            columns[f"{name}.{heading}" if clashes else heading] = [row.get(heading) for row in value]
    return columns


def _is_table(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(row, Mapping) for row in value)


def _csv_text(columns: Mapping[str, Sequence[Any]], delimiter: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    for cells in (columns, *zip_longest(*columns.values())):
        writer.writerow([safe_cell("" if cell is None else str(cell)) for cell in cells])
    return text.getvalue()
