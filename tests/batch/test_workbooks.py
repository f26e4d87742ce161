import re
from datetime import datetime, time, timedelta
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from anchor import AnchorError
from anchor.batch.formats import Unreadable, shown_text
from tests.batch.desk import read_rows, statuses

ACCOUNTS = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def save(tmp_path, automation):
    """Saves a sheet, with changes to its XML. An empty zip code has a default, so a misread one would be entered."""
    automation.write_text('defaults = { zip = "0" }\n' + automation.read_text())

    def save(sheet, *changes):
        path = tmp_path / "rows.xlsx"
        sheet.parent.save(path)
        with ZipFile(path) as archive:
            parts = {name: archive.read(name).decode() for name in archive.namelist()}
        for name, pattern, new in changes:
            parts[name] = re.sub(pattern, new, parts[name])
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            for name, text in parts.items():
                archive.writestr(name, text)
        return path

    return save


def sheet_of(*rows):
    sheet = Workbook().active
    for row in (["name", "zip"], *rows):
        sheet.append(row)
    return sheet


@pytest.mark.parametrize(
    ("value", "number_format", "typed"),
    [
        (2 / 3, "0.00%", "66.67%"),
        (2.675, "0.00", "2.68"),
        (-0.001, "0.00", "0.00"),
        (1999.999, "#,##0.00\\ [$€-407]", "2000.00"),
        (1200, '"R$"\\ #,##0', "1200"),
        (-5, ACCOUNTS, "-5.00"),
        (0, ACCOUNTS, "0.00"),
        (12.54, '0.0" kg"', "12.5"),
        (12, '"INV-"0000', "INV-0012"),
        (5551234567, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(555) 123-4567"),
        (1, '"Yes";;"No"', "Yes"),
        (0, '"Yes";;"No"', "No"),
        (1.5, "# ?/?", "1.5"),
        (123456789012345, "General", "123456789012345"),
        ("17", '"A-"@', "A-17"),
        (time(7, 5), "h:mm", "07:05"),
        (time(19, 5), "h:mm AM/PM", "7:05 PM"),
        (timedelta(hours=49, seconds=5), "[h]:mm:ss", "49:00:05"),
        (datetime(2024, 2, 1, 7, 5, 9), "dd/mm/yyyy", "2024-02-01"),
        (datetime(2024, 2, 1, 7, 5, 9), "m/d/yy h:mm", "2024-02-01 07:05"),
        (datetime(2024, 2, 1, 7, 5, 9), "hh:mm:ss", "07:05:09"),
        (datetime(2024, 2, 1), "mm/yyyy", "02/2024"),
    ],
)
def test_a_cell_is_typed_as_it_is_shown(value, number_format, typed):
    assert shown_text(value, number_format) == typed


@pytest.mark.parametrize(
    ("value", "number_format"),
    [(1234567, '#,##0,"k"'), (0.31, "# ?/?"), (123456, "0.00E+00"), (5, ";;;"), (4111111111111110, "0")],
)
def test_a_cell_that_shows_one_number_and_holds_another_is_not_read(value, number_format):
    with pytest.raises(Unreadable):
        shown_text(value, number_format)


@pytest.mark.parametrize("result", ["", "<v>0</v>"])
def test_a_formula_with_no_result_is_named_and_stays_so_in_the_attention_file(batch, save, runner, result):
    sheet = sheet_of(["Ada", "=1+1"], ["Bo", 7, "=1+1"], [None, None, "=1+1"])
    first = batch(save(sheet, (SHEET, r"</f>(<v ?/>|<v></v>)?", f"</f>{result}")))
    assert [problem.error[:42] for problem in first.problems] == ["cell B2, 'zip', is a formula with no resul"]
    assert (batch(first.attention).ran, runner.take_names()) == (0, ["Bo"])


@pytest.mark.parametrize(("stored", "typed"), [("><f>1-1</f><v>0</v>", "0"), (' t="str"><f>""</f><v></v>', "")])
def test_a_calculated_formula_gives_its_result(batch, save, runner, stored, typed):
    calculated = ("xl/workbook.xml", 'fullCalcOnLoad="1"', "")
    batch(save(sheet_of(["Ada", "=1"]), (SHEET, r'"B2".*?</c>', f'"B2"{stored}</c>'), calculated))
    assert runner.ran == [{"name": "Ada", "zip": typed}]


def test_a_merged_cell_belongs_to_each_of_its_rows_but_not_to_a_second_column(batch, save, runner):
    sheet = sheet_of(["Ada", 7], ["Bo"], ["Northern region"], ["Cy", 8])
    for cells in ("B2:B3", "A4:B4", "A5:A6", "B5:B6"):
        sheet.merge_cells(cells)
    result = batch(save(sheet))
    assert [(row["name"], row["zip"]) for row in runner.ran] == [("Ada", "7"), ("Bo", "7"), ("Cy", "8")]
    assert [each.error for each in result.problems] == ["cell B4, 'zip', is part of the merged cell A4:B4; split it"]


def test_the_second_row_of_a_header_is_not_entered(batch, save, runner):
    sheet = sheet_of([None, "five digits"], ["Ada", 7])
    sheet.merge_cells("A1:A2")
    assert ([each.line for each in batch(save(sheet)).problems], runner.take_names()) == ([2], ["Ada"])


def test_a_hidden_row_is_listed_until_it_is_shown_and_stays_done_when_hidden_again(batch, save, runner):
    sheet = sheet_of(["Ada", 1], ["Bo", 2])
    sheet.row_dimensions[3].hidden = True
    result = batch(save(sheet))
    assert (result.status, statuses(result.attention), runner.take_names()) == ("failed", {"Bo": "invalid"}, ["Ada"])
    sheet.row_dimensions[2].hidden, sheet.row_dimensions[3].hidden = True, False
    assert (batch(save(sheet)).status, runner.take_names()) == ("done", ["Bo"])


def test_a_hidden_row_does_not_keep_out_a_shown_one_with_its_key(batch, save, runner):
    sheet = sheet_of(["Ada", 1], ["Ada", 2])
    sheet.row_dimensions[2].hidden = True
    assert [row["status"] for row in read_rows(batch(save(sheet), key="name").results)] == ["invalid", "done"]
    assert runner.ran == [{"name": "Ada", "zip": "2"}]


@pytest.mark.parametrize(
    "change", [(SHEET, "<sheetData>", "<sheetData>" + " " * 6_000_000), (SHEET, 'row r="2"', 'row r="2000000000"')],
    ids=["packed too tightly", "too many rows"],
)  # fmt: skip
def test_a_workbook_past_a_limit_is_refused(batch, save, change):
    with pytest.raises(AnchorError, match="the limit"):
        batch(save(sheet_of(["Ada", 1]), change))
