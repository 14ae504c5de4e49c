"""One sheet of a workbook becomes rows of cells."""

import io
import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any

import python_calamine as calamine

from whysquared.errors import InputError
from whysquared.tables.model import Cell, RawSheet, check_size
from whysquared.tables.report import Report, quoted

LOOKS_NUMERIC = re.compile(r"\W{0,3}\d")
MAX_SHEETS_OFFERED = 100
# Finding merged cells means unpacking the sheet again, and nobody merges this many rows by hand.
MAX_MERGED_ROWS = 10_000
STRAY_CELLS = " If it looks smaller, copy it to a new sheet: a single cell far from the table counts too."


def read_sheet(data: bytes, wanted: int) -> tuple[RawSheet, Report]:
    """Reads sheet number `wanted`, or with 0 the first visible sheet that holds a table."""
    book, report, best = calamine.load_workbook(io.BytesIO(data)), Report(), -1
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    hidden = [sheet.visible != calamine.SheetVisibleEnum.Visible for sheet in sheets]
    if not 0 <= wanted <= len(sheets) or not sheets:
        raise InputError("sheet", "The workbook has no such sheet.")
    for candidate in [wanted - 1] if wanted else [i for i in range(len(sheets)) if not hidden[i]] or [0]:
        loaded = book.get_sheet_by_name(sheets[candidate].name, load_merged_cells=False)
        check_size(loaded.height, loaded.width, STRAY_CELLS)
        # Two rows with two numbers each tell a table from a page of notes.
        counts = [sum(bool(LOOKS_NUMERIC.match(str(c)[:4])) for c in r) for r in loaded.to_python(nrows=200)]
        if (score := sorted([0, 0, *counts])[-2]) > best:
            best, index, sheet = score, candidate, loaded
        if best >= 2:
            break
    if len(sheets) > 1:
        offered = (i for i in range(len(sheets)) if i < MAX_SHEETS_OFFERED or i == index)
        options = {str(i + 1): sheets[i].name[:100] + " (hidden)" * hidden[i] for i in offered}
        report.offer("sheet", "Sheet", options, str(index + 1))
        report.note("sheet", f"The workbook has {len(sheets)} sheets. {quoted(sheet.name)} was read.")
    report.note("percentages", "Cells were read without their formatting, so a cell that shows 5% is 0.05.")
    rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
    top, left = sheet.start or (0, 0)
    if {cell for row in rows for cell in row if type(cell) is time} == {time()}:
        _restore_early_dates(data, sheet.name, rows)
    with suppress(calamine.MergedCellsNotSupported, calamine.MergedCellsNotLoaded):
        if len(rows) <= MAX_MERGED_ROWS:
            sheet = book.get_sheet_by_name(sheet.name, load_merged_cells=True)
        for (first, column), (last, _) in sheet.merged_cell_ranges:
            # A cell that is merged down belongs to each of its rows, unless it is part of a heading.
            block, place = rows[first - top : last - top + 1] if first >= top else [], column - left
            if block and 0 <= place < sheet.width and {*map(type, block[0])} != {str}:
                for row in block:
                    row[place] = block[0][place] if row.count("") < len(row) else ""
    numbers = [number for number, row in enumerate(rows, top + 1) if row.count("") < len(row)]
    cells = [[c if type(c) in (float, str) else _as_cell(c) for c in rows[n - top - 1]] for n in numbers]
    return RawSheet(cells, numbers), report


def _restore_early_dates(data: bytes, name: str, rows: list[list[Any]]) -> None:
    """calamine turns a date before 1900 into midnight. With no styles, it gives the count of days instead."""
    book = calamine.load_workbook(io.BytesIO(data.replace(b"xl/styles.xml", b"xl/styles.old")))
    plain = book.get_sheet_by_name(name, load_merged_cells=False).to_python()
    for row, counts in zip(rows, plain, strict=True):
        for column, days in enumerate(counts):
            if isinstance(row[column], date | time) and isinstance(days, float) and days and days < 61:
                row[column] = datetime(1899, 12, 30) + timedelta(days)


def _as_cell(cell: object) -> Cell:
    """Anything but a number becomes the text that a CSV file would hold."""
    if isinstance(cell, int):
        return str(cell).upper() if isinstance(cell, bool) else float(cell)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)
