from datetime import datetime

import pytest
from openpyxl import Workbook

from anchor import AnchorError
from anchor.batch.outcome import Outcome
from tests.batch.desk import read_rows

CLEAN = "name,zip\nJoão,00123\nAda Quinn,04567\n"
PEOPLE = [{"name": "João", "zip": "00123"}, {"name": "Ada Quinn", "zip": "04567"}]
SAVED = {
    "semicolons in Windows-1252": CLEAN.replace(",", ";").encode("cp1252"),
    "tabs in UTF-16 with CRLF": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "a declared separator": ("sep=:\n" + CLEAN.replace(",", ":")).encode(),
    "a title and empty rows": f"Members, by name\n\n{CLEAN},\n\n".encode(),
    "other columns and headers": "#;ZIP ;Náme;\n1;00123;João;\n2;04567;Ada Quinn;\n".encode(),
    "spaces and quotes": 'name, zip\n João , "00123"\n"Ada Quinn",="04567"'.encode(),
    "no-break spaces": CLEAN.replace(" ", "\xa0").encode(),
    "two files joined": CLEAN.replace("Ada", "\ufeffname,zip\nAda").encode(),
    "accents as separate marks": CLEAN.replace("ã", "a\u0303").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(batch, rows, runner, form):
    rows.write_bytes(SAVED[form])
    assert batch().status == "done"
    assert runner.ran == PEOPLE


def test_the_header_and_not_the_values_decides_the_separator(batch, rows, runner):
    rows.write_text('name;zip\nQuinn, Ada, Jr.;1,5\n"two\nlines";2\n')
    batch()
    assert runner.ran == [{"name": "Quinn, Ada, Jr.", "zip": "1,5"}, {"name": "two\nlines", "zip": "2"}]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"", "the file is empty"),
        (b"name,zip\n\n", "no rows below the header"),
        (b"Ada,1\nBo,2\n", "found no header with the columns name, zip"),
        (b"name,city\nAda,Rio\n", "line 1: there is no column 'zip'; the header has name, city"),
        (b"names,zip\nAda,1\n", "no column 'name', but there is 'names'"),
        (b"name,zip,Name\nAda,1,Bo\n", "columns 1 and 3 are both 'name'"),
        (b"name,zip\nAda,1\nQuinn, Bo,2\n", "line 3 has more cells than the 2 of the header"),
        (b'name,zip\nAda,1\n"Bo,2\nCy,3\n', "line 3: a quote is not closed"),
        (b"name,zip,base\nAda,1,x\n", "'base' is both a column and a --param"),
        (b"\xd0\xcf\x11\xe0....", "old format"),
        (b"PK\x03\x04....", "cannot be read as an .xlsx workbook"),
    ],
)
def test_an_ambiguous_file_is_refused_before_any_row_runs(batch, rows, runner, saved, message):
    rows.write_bytes(saved)
    with pytest.raises(AnchorError, match=rf"rows\.csv: .*{message}"):
        batch()
    assert runner.ran == []


def test_a_workbook_gives_what_its_cells_show(batch, tmp_path, runner):
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("People")
    sheet.append(["Members"])
    sheet.append(["Name", "Zip"])
    shown = {
        "00123": (123, "00000"), "01310-100": (1310100, "00000\\-000"), "7": (7.0, "General"),
        "0.3": (0.1 + 0.2, "General"), "10.50": (10.5, "#,##0.00"), "1.23": (1.234, "0.00"), "15%": (0.15, "0%"),
        "2024-02-01": (datetime(2024, 2, 1), "dd/mm/yyyy"), "007": ("007", "@"),
    }  # fmt: skip
    for value, number_format in shown.values():
        sheet.append(["Ada", value])
        sheet.cell(sheet.max_row, 2).number_format = number_format
    book.save(tmp_path / "rows.xlsx")
    batch(tmp_path / "rows.xlsx")
    assert [params["zip"] for params in runner.ran] == list(shown)

    book.copy_worksheet(sheet)
    book.save(tmp_path / "rows.xlsx")
    with pytest.raises(AnchorError, match="choose one with --sheet"):
        batch(tmp_path / "rows.xlsx")
    assert batch(tmp_path / "rows.xlsx", sheet="people").counts["done"] == len(shown)


def test_rows_that_are_unfit_come_back_with_the_reason_and_the_rest_run(batch, rows, runner):
    rows.write_text(
        "name,zip,city\nAda,,Rio\nBo,#N/A,\nCy,1.23457E+15,\nDi,4,\nDi,4,\nJo\ufffdo,5,\nTotal,8,\n", encoding="utf-8"
    )
    result = batch()
    assert (result.status, runner.take_names()) == ("failed", ["Di"])
    attention = read_rows(result.attention)
    assert [(row["line"], row["status"]) for row in attention] == [(line, "invalid") for line in "234678"]
    assert attention[0]["city"] == "Rio"
    for row, reason in zip(attention, ["is empty", "#N/A", "rounded", "as line 5", "lost", "a total"], strict=True):
        assert reason in row["error"]


@pytest.mark.parametrize(
    ("old", "new", "runs"),
    [
        ('"{zip}"', '"{zip}"\nif_empty = "skip"', True),
        ('"{zip}"', '"{zip}"\nif_empty = "clear"', True),
        ("url =", 'defaults = { zip = "0" }\nurl =', True),
        ('"{zip}"', '"{zip}"\nif_empty = "fail"', False),
        ('"{zip}"', '"BR-{zip}"\nif_empty = "skip"', False),
        ('"{zip}"', '"{zip}"\nif_empty = "clear"\nwithin = "{zip}"', False),
    ],
)
def test_an_empty_cell_runs_only_where_the_automation_says_what_it_means(batch, automation, rows, old, new, runs):
    automation.write_text(automation.read_text().replace(old, new))
    rows.write_text("name,zip\nAda,\n")
    assert batch().counts["done" if runs else "invalid"] == 1


def test_a_misspelt_optional_column_does_not_quietly_become_its_default(batch, automation, rows):
    automation.write_text('defaults = { zip = "0" }\n' + automation.read_text())
    rows.write_text("name,zipp\nAda,1\n")
    with pytest.raises(AnchorError, match="but there is 'zipp'"):
        batch()


@pytest.mark.parametrize("header", ["Qauntity", "Quantity ordered", "QuantityOrdered", "Qty", "Zip code", "zipcode"])
def test_a_column_that_seems_meant_for_a_default_stops_the_batch(batch, automation, rows, runner, header):
    automation.write_text('defaults = { quantity = "1" }\n' + automation.read_text().replace("{zip}", "{quantity}"))
    rows.write_text(f"name,{header}\nAda,5\n")
    with pytest.raises(AnchorError, match=f"but there is '{header}'"):
        batch()
    assert (runner.take_names(), batch(params={"quantity": "1"}).ran) == ([], 1)


def test_other_columns_beside_a_default_only_get_a_warning(batch, automation, rows, runner):
    automation.write_text(
        'defaults = { order_status = "1" }\n' + automation.read_text().replace("zip}", "order_status}")
    )
    rows.write_text("name,CEP,Order date\nAda,5,today\n")
    result = batch()
    assert (result.ran, result.warnings) == (
        1,
        ["every row gets the default for order_status; not used: CEP, Order date"],
    )
    assert batch(result.results).status == "done"


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1250", "Jiří Dvořák"),
        ("cp1251", "Иван"),
        ("cp1254", "Ayşe Yılmaz"),
        ("gb18030", "王伟"),
        ("cp850", "Conceição"),
    ],
)
def test_another_code_page_is_read_only_when_it_is_named(batch, rows, runner, encoding, name):
    padding = "".join(f"{'x' * 1000},{number}\n" for number in range(100))
    rows.write_bytes(f"name,zip\n{padding}{name},\n".encode(encoding))
    with pytest.raises(AnchorError, match="name its encoding with --encoding"):
        batch()
    runner.run = lambda *_: Outcome("done")
    attention = batch(encoding=encoding).attention
    assert read_rows(attention)[0]["name"] == name
    assert read_rows(batch(attention, encoding=encoding).attention)[0]["name"] == name


@pytest.mark.parametrize("name", ["José", "Søren Ærø", "Þórður", "£5", "nº 4", "Zoë’s", "Città", "Loïc"])
def test_a_single_accent_in_windows_1252_needs_no_option(batch, rows, runner, name):
    rows.write_bytes(f"name,zip\n{name},1\n".encode("cp1252"))
    batch()
    assert runner.take_names() == [name]


@pytest.mark.parametrize(
    ("encoding", "message"), [("klingon", "no encoding"), ("hex", "no encoding"), ("utf-8", "not all")]
)
def test_a_wrong_encoding_is_bad_input(batch, rows, encoding, message):
    rows.write_bytes(CLEAN.encode("cp1252"))
    with pytest.raises(AnchorError, match=message):
        batch(encoding=encoding)


def test_rows_have_the_numbers_that_a_spreadsheet_shows(batch, rows):
    rows.write_text('sep=;\nname;zip\n"two\nlines";1\n\nBo;\n')
    (problem,) = batch().problems
    assert (problem.line, problem.error[:24]) == (4, "cell B4, 'zip', is empty")


@pytest.mark.parametrize(
    "text",
    ["name,zip," + "Ada,1," * 300_000, "name,zip," + "a," * 20_000, "name,zip\n" + '"a\n",' * 300_000, "x" * 200_000],
    ids=["one line", "too many cells", "one row of many lines", "one cell"],
)
def test_a_row_past_a_limit_is_refused_briefly(batch, rows, text):
    rows.write_text(text)
    with pytest.raises(AnchorError, match=r"line \d.* past the limit of .{,80}$"):
        batch()


def test_utf8_far_down_in_a_windows_1252_file_is_not_entered_garbled(batch, rows):
    rows.write_bytes(
        "".join(["name,zip\n", *(f"José,{n:05000}\n" for n in range(300))]).encode("cp1252") + "João,1\n".encode()
    )
    (problem,) = batch(dry_run=True).problems
    assert (problem.line, problem.status, "garbled" in problem.error) == (302, "invalid", True)
