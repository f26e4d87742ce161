"""What openpyxl leaves out when it reads a sheet row by row: hidden rows, merged cells, formulas with no result."""

from __future__ import annotations

from typing import IO
from xml.etree.ElementTree import Element, iterparse

from attrs import Factory, define
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.worksheet.cell_range import CellRange

_MAX_ROWS = 1_048_576
_TRUE = ("1", "true")


@define
class Layout:
    """Rows and columns count from 1."""

    hidden: set[int] = Factory(set)
    merges: dict[int, list[CellRange]] = Factory(dict)
    """By their first row."""
    uncalculated: dict[int, list[int]] = Factory(dict)
    """The columns, by row."""
    width: int = 0
    """The last column that holds anything."""


def awaits_calculation(workbook_xml: IO[bytes]) -> bool:
    """Whether the program that wrote the workbook left its formulas for a spreadsheet to work out."""
    return any(element.get("fullCalcOnLoad") in _TRUE for _, element in iterparse(workbook_xml))


def read_layout(sheet_xml: IO[bytes], *, awaiting: bool) -> Layout:
    layout, row = Layout(), 0
    for _, element in iterparse(sheet_xml):
        if element.tag.endswith("}row"):
            row = int(float(element.get("r", row + 1)))
            if row > _MAX_ROWS:
                raise ValueError(f"it has a row past the limit of {_MAX_ROWS:,}")
            if element.get("hidden") in _TRUE or float(element.get("ht", 1)) == 0:
                layout.hidden.add(row)
            _note_cells(layout, row, element, awaiting)
            element.clear()
        elif element.tag.endswith("}mergeCell"):
            merge = CellRange(element.attrib["ref"])
            layout.merges.setdefault(merge.min_row, []).append(merge)
    return layout


def _note_cells(layout: Layout, row: int, cells: Element, awaiting: bool) -> None:
    column = 0
    for cell in cells:
        column = coordinate_to_tuple(name)[1] if (name := cell.get("r")) else column + 1
        parts = {part.tag.rpartition("}")[2]: part.text for part in cell}
        if parts:
            layout.width = max(layout.width, column)
        if "f" not in parts:
            continue
        is_empty_text = "v" in parts and cell.get("t") == "str" and not awaiting
        # Some programs store 0 in place of each result.
        if (not parts.get("v") and not is_empty_text) or (awaiting and parts.get("v") == "0"):
            layout.uncalculated.setdefault(row, []).append(column)
