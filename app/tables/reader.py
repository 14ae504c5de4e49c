"""Reads a file in stages: its cells, its layout, its rows of data and then its typed columns."""

import re
from itertools import zip_longest

from whysquared.sizes import MAX_COLUMNS, MAX_ROWS
from whysquared.tables.files.text import read_text
from whysquared.tables.files.workbook import COMPOUND, ZIP, read_workbook
from whysquared.tables.layout import TableLayout, find_layout
from whysquared.tables.model import (
    TOO_LONG,
    TOO_WIDE,
    Column,
    RawSheet,
    Reading,
    RowIndices,
    Table,
    unreadable,
)
from whysquared.tables.names import column_names, column_units, unique_names
from whysquared.tables.report import Report
from whysquared.tables.rows import ends_in_sum, has_row_names, labelled_totals, observations
from whysquared.tables.sheet import NO_NUMBERS, Sheet
from whysquared.tables.values.columns import RawColumn, read_column
from whysquared.tables.values.conventions import date_orders, decimal_marks

OTHER_FILES = {
    "a picture": re.compile(
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyphei", re.DOTALL
    ),
    "a PDF": re.compile(rb"%PDF-"),
    "a compressed archive": re.compile(rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd"),
    "in another program's own format": re.compile(
        rb"PAR1\x15|SQLite format|\$FL[23]|<stata_dta>|\x89HDF|\x93NUMPY"
    ),
}
ORIENTATIONS = {"columns": "Down a column", "rows": "Along a row"}
MAX_SIDEWAYS_ROWS = 4
TOTALS = {"skip": "Leave out", "keep": "Keep as data"}


def read_table(data: bytes, reading: Reading | None = None) -> Table:
    """Reads CSV, TSV, pasted cells, xlsx, xls or ods. Raises InputError, naming the cause, if it cannot."""
    reading, report = reading or Reading(), Report()
    sheet = Sheet(_oriented(_read_file(data, reading, report), reading, report))
    layout = find_layout(sheet, reading.header, report)
    rows = observations(sheet, layout, report)
    is_total = labelled_totals(sheet, rows)
    totals, skip_totals = rows[is_total], reading.totals != "keep"
    if skip_totals:
        rows = rows[~is_total]
    columns, column_report = _read_columns(sheet, layout, rows, reading)
    is_sum, is_certain = (False, False) if totals.size else ends_in_sum(columns)
    if is_sum:
        totals, skip_totals = rows[-1:], reading.totals == "skip" if reading.totals else is_certain
        if skip_totals:
            rows = rows[:-1]
            columns, column_report = _read_columns(sheet, layout, rows, reading)
    if totals.size:
        action = f"{'Skipped' if skip_totals else 'Kept'} {sheet.name_rows(totals)}"
        message = f"{action}, where the numbers look like totals or summaries: {sheet.preview(totals[0])}."
        report.note("total_rows", message, warn=not skip_totals)
        report.offer("totals", "Totals", TOTALS, "skip" if skip_totals else "keep")
    if len(rows) > MAX_ROWS:
        raise unreadable(TOO_LONG)
    report.extend(column_report)
    return Table(columns, sheet.row_numbers[rows].tolist(), report.notices, report.choices)


def _read_file(data: bytes, reading: Reading, report: Report) -> RawSheet:
    if not data:
        raise unreadable("The file is empty.")
    if data.startswith((ZIP, COMPOUND)):
        return read_workbook(data, reading.sheet, report)
    for kind, opening in OTHER_FILES.items():
        if opening.match(data):
            raise unreadable(
                f"This file is {kind}. Save the table itself as CSV or xlsx, or paste its cells."
            )
    return read_text(data, reading, report)


def _oriented(raw: RawSheet, reading: Reading, report: Report) -> RawSheet:
    """Textbooks print x along one row and y along the next, so a short, wide table may be transposed."""
    if reading.variables == "rows":
        if len(raw.rows) > MAX_COLUMNS:
            raise unreadable(TOO_WIDE)
        rows = [list(cells) for cells in zip_longest(*raw.rows, fillvalue="")]
        raw = RawSheet(rows, list(range(1, len(rows) + 1)))
        report.note("turned", "The table was turned on its side: “row” here means a column of the file.")
    elif not 1 < len(raw.rows) <= MAX_SIDEWAYS_ROWS < len(raw.rows[-1]):
        return raw
    report.offer("variables", "Each variable runs", ORIENTATIONS, reading.variables or "columns")
    return raw


def _read_columns(
    sheet: Sheet, layout: TableLayout, rows: RowIndices, reading: Reading
) -> tuple[list[Column], Report]:
    if not rows.size:
        raise unreadable("There are no rows of data under the header.")
    report = Report()
    names, units = column_names(sheet, layout), column_units(sheet, layout)
    if has_row_names(sheet, layout, rows):
        names, units = ["", *names[:-1]], [None, *units[:-1]]
    used = [index for index, name in enumerate(names) if name or sheet.kinds[rows, index].any()]
    numbers = sheet.row_numbers[rows]
    raw = [
        RawColumn(name, units[index], sheet.columns[index].take(rows), numbers)
        for index, name in zip(used, unique_names([names[index] for index in used], report), strict=True)
    ]
    marks = decimal_marks(raw, sheet.separator, reading.decimal, report)
    orders = date_orders(raw, reading.dates, report)
    columns = [read_column(column, marks[column], orders[column], report) for column in raw]
    if all(column.kind == "text" for column in columns):
        raise unreadable(NO_NUMBERS)
    return columns, report
