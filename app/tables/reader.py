"""Reads a file in stages: its cells, its layout, its rows of data and then its typed columns."""

from dataclasses import replace

import numpy as np

from whysquared.errors import InputError
from whysquared.tables import summaries
from whysquared.tables.files.text import read_text
from whysquared.tables.files.workbook import COMPOUND, ZIP, read_workbook
from whysquared.tables.layout import find_layout, name_columns
from whysquared.tables.model import Reading, RowIndices, Table, check_size, unreadable
from whysquared.tables.report import Report
from whysquared.tables.rows import fill_down, observations
from whysquared.tables.sheet import NO_NUMBERS, Sheet
from whysquared.tables.values.columns import read_column
from whysquared.tables.values.conventions import settle_date_orders, settle_decimal_marks
from whysquared.tables.values.readings import RawColumn

MAX_LEFT_OUT = 200


def read_table(data: bytes, reading: Reading | None = None) -> Table:
    """Reads CSV, TSV, pasted cells, xlsx, xls or ods. Raises InputError, naming the cause, if it cannot."""
    reading, is_workbook = reading or Reading(), data.startswith((ZIP, COMPOUND))
    raw, report = read_workbook(data, reading.sheet or 0) if is_workbook else read_text(data, reading)
    sheet = Sheet(raw, reading, report)
    layout = find_layout(sheet, reading.header)
    rows, has_row_names = observations(sheet, layout)
    is_total = summaries.labelled(sheet, rows)
    rows, totals = rows[~is_total], rows[is_total]
    units = name_columns(sheet, layout, rows, has_row_names)
    if has_row_names:
        reading = replace(reading, read_as={1: "text", **reading.read_as})
    reading = replace(reading, read_as=fill_down(sheet, rows, reading.read_as))
    table = _read_rows(sheet, rows, units, reading)
    summaries.leave_out(sheet, totals, table, reading)

    body = np.arange(0 if layout.header is None else layout.header + 1, len(sheet.kinds))
    is_skipped = np.isin(sheet.row_numbers[body], [*reading.skip])
    if not (used := body[~sheet.is_left_out[body] & ~is_skipped]).size:
        raise InputError("skip", "No rows are left. Keep at least one.")
    check_size(len(used), len(units), spare_rows=0)
    table = table if np.array_equal(used, rows) else _read_rows(sheet, used, units, reading)
    listed = np.union1d(body[sheet.is_left_out[body]][:MAX_LEFT_OUT], body[is_skipped])
    left_out = {str(sheet.row_numbers[row]): sheet.texts(row) for row in listed}
    report.notices += table.notices
    return replace(table, notices=report.summary(), choices=report.choices + table.choices, left_out=left_out)


def _read_rows(sheet: Sheet, rows: RowIndices, units: dict[str, str], reading: Reading) -> Table:
    report, numbers = Report(), sheet.row_numbers[rows]
    named = enumerate(zip(units, sheet.columns, strict=True), 1)
    raw = [RawColumn(name, cells.take(rows), numbers, reading.read_as.get(at)) for at, (name, cells) in named]
    settle_decimal_marks(raw, sheet.separator, reading.decimal, report)
    settle_date_orders(raw, reading.dates, report)
    columns = [read_column(column, units[column.name] or None) for column in raw]
    if all(column.kind == "text" for column in columns):
        raise unreadable(NO_NUMBERS)
    notices = report.notices + [notice for column in raw for notice in column.report.notices]
    menus = [column.choice(position) for position, column in enumerate(raw, 1)]
    return Table(columns, numbers.tolist(), notices, report.choices, menus, {})
