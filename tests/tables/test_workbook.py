import io
import sys
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from tests.tables.reading import choice, read, refusal, said, values
from tests.tables.saving import WORKBOOKS, as_xls, as_xlsx, ods_cell, ods_of, ods_row, saved, zipped

ROWS = [["x", "y"], [1, 1.125], [2, 2.375]]
XY = {"x": [1, 2], "y": [1.125, 2.375]}
SHEET = "xl/worksheets/sheet1.xml"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on a process's memory")


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_more_rows(rows):
    parts = parts_of(as_xlsx(Data=ROWS))
    return zipped(parts | {SHEET: parts[SHEET].replace(b"</sheetData>", rows + b"</sheetData>")})


@pytest.mark.parametrize("save", WORKBOOKS)
def test_stored_numbers_are_never_in_doubt(save):
    table = read(save(Data=[[], [None, "Title"], [], *([None, *row] for row in ROWS)]), decimal="comma")
    assert values(table) == XY
    assert table.row_numbers == [5, 6]
    assert [notice.code for notice in table.notices] == ["percentages", "rows_above"]


@pytest.mark.parametrize("save", WORKBOOKS)
def test_the_first_sheet_with_a_table_is_read_and_the_others_are_offered(save):
    data = save(Notes=[["Read me"], ["Version", 2]], Blank=[], Data=ROWS, More=[["z"], [7], [8]])
    table = read(data)
    assert values(table) == XY
    assert "Data" in said(table, "sheet")
    assert [option.label for option in choice(table, "sheet").options] == ["Notes", "Blank", "Data", "More"]
    assert values(read(data, sheet=4)) == {"z": [7, 8]}
    assert "empty" in refusal(data, sheet=2)
    assert "no such sheet" in refusal(data, sheet=5)


def test_a_hidden_sheet_is_not_the_one_read():
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx(Old=[[5, 6], [7, 8]], Data=ROWS)))
    book.active = 1
    book["Old"].sheet_state = "hidden"
    assert values(read(saved(book))) == XY


def test_every_type_of_cell():
    rows = [
        ["day", "moment", "clock", "lap", "ok", "y"],
        [date(2025, 4, 1), datetime(2025, 4, 1, 9, 30), time(9, 30), timedelta(hours=25), True, 1.125],
        [date(2025, 4, 2), datetime(2025, 4, 2), time(10), timedelta(seconds=1.5), False, "2,5"],
        [None, None, None, None, 7, "#DIV/0!"],
    ]
    assert values(read(as_xlsx(Data=rows))) == {
        "day": ["2025-04-01", "2025-04-02", None],
        "moment": ["2025-04-01T09:30:00", "2025-04-02T00:00:00", None],
        "clock": [34200, 36000, None],
        "lap": [90000, 1.5, None],
        "ok": ["TRUE", "FALSE", "7"],
        "y": [1.125, 2.5, None],
    }


def test_a_percentage_format_is_pointed_out():
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx(Data=ROWS)))
    book.active["B2"].number_format = "0.0%"
    table = read(saved(book))
    assert values(table) == XY
    assert "0.05" in said(table, "percentages")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: as_xlsx(Data=ROWS)[:-100], "damaged"),
        (lambda: as_xls(Data=ROWS)[:600], "damaged"),
        (lambda: as_xls(Data=ROWS)[:512] + "EncryptedPackage".encode("utf-16-le"), "password"),
        (lambda: zipped({"word/document.xml": "<p/>"}), "not a workbook"),
        (lambda: with_more_rows(b" " * 60_000_000), "unpacked"),
        (lambda: with_more_rows(b'<row r="200000"><c r="A200000"><v>1</v></c></row>'), "100,000 rows"),
        (lambda: with_more_rows(b'<row r="4"><c r="ZZ4"><v>1</v></c></row>'), "200 columns"),
        (lambda: ods_of(Data=ods_row(ods_cell(1, 2), 200_000)), "100,000 rows"),
    ],
)
def test_a_refusal_names_its_cause(make, cause):
    assert cause in refusal(make())


@on_linux
@pytest.mark.parametrize(
    "make",
    [
        lambda: with_more_rows(b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
        lambda: as_xls(Data=[[1], *[[]] * 65_000, [*[None] * 255, 1]]),
        lambda: ods_of(Data=ods_row(ods_cell(1, 16_000), 1_000_000)),
        lambda: ods_of(Data=ods_row(ods_cell(1, 200), 100_000)),
        lambda: ods_of(Data=ods_row(ods_cell("long" * 10_000, 100), 1_000)),
    ],
)
def test_a_small_workbook_that_describes_a_vast_sheet_is_refused(make):
    data = make()
    assert len(data) < 2_000_000
    assert "too large" in refusal(data)


def test_dates_before_1900_are_stored_as_negative_days():
    days = [date(1850, 7, 1), date(1899, 1, 1), date(1900, 1, 1), date(1950, 1, 1)]
    rows = [[(day - date(1899, 12, 30)).days, -1.5] for day in days]
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx(Data=[["day", "y"], *rows])))
    for cell in book.active["A"]:
        cell.number_format = "yyyy-mm-dd"
    assert values(read(saved(book))) == {"day": [day.isoformat() for day in days], "y": [-1.5] * 4}


def test_a_duration_of_more_than_a_day_in_an_ods_file():
    cell = '<table:table-cell office:value-type="time" office:time-value="PT{}H30M00S"/>'
    data = ods_of(Data="".join(ods_row(cell.format(hours)) for hours in ("06", "24", "100")))
    assert values(read(data)) == {"Column 1": [23400, 88200, 361800]}
