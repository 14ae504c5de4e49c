"""Cells become numbers, dates or text. A column is read one way throughout, never cell by cell."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from whysquared.tables.model import Column, DateOrder, DecimalMark, Mask, RowIndices
from whysquared.tables.report import Report, as_text, name_rows, quoted
from whysquared.tables.values.cells import STORED_NUMBER, CellFormat, CellKind, Cells
from whysquared.tables.values.dates import FIRST_SHORT_YEAR, DateFormat
from whysquared.tables.values.numerals import NumberFormat, TimeFormat

Format = TypeVar("Format", NumberFormat, TimeFormat, DateFormat)

DATE_NAME = re.compile(r"dat(e|um)|day|time|fecha", re.IGNORECASE)
# Dates fall in these ranges when written as a spreadsheet's count of days, or as 20250305.
CODED_DATES = ((20_000, 60_000), (1900_00_00, 2100_00_00))
MISSING_CODES = (-99, -99.9, -99.99, -999, -999.9, -9999, -99999)


@dataclass(eq=False)
class RawColumn:
    """A column of the table before it is read."""

    name: str
    unit: str | None
    cells: Cells
    row_numbers: RowIndices

    @cached_property
    def groups(self) -> list[tuple[CellFormat, RowIndices]]:
        return self.cells.groups()

    @cached_property
    def value_type(self) -> type | None:
        """The commonest type of format, unless most of the cells are something else."""
        counts: Counter[type] = Counter()
        for fmt, rows in self.groups:
            if not isinstance(fmt, CellKind):
                counts[type(fmt)] += len(rows)
        value_type, count = max(counts.items(), key=lambda pair: pair[1], default=(None, 0))
        return value_type if 2 * count >= self.is_written.sum() else None

    @cached_property
    def is_written(self) -> Mask:
        return self.cells.kinds >= CellKind.TEXT

    def groups_of(self, value_type: type[Format]) -> Iterator[tuple[Format, RowIndices]]:
        if self.value_type is value_type:
            yield from ((fmt, rows) for fmt, rows in self.groups if isinstance(fmt, value_type))

    def where(self, chosen: Mask) -> str:
        return name_rows(self.row_numbers[chosen].tolist())


def read_column(column: RawColumn, mark: DecimalMark, order: DateOrder, report: Report) -> Column:
    name = quoted(column.name)
    if column.value_type is None:
        return _text_column(column, report)
    # These notices are held back because the column may yet turn out to be text.
    remarks: dict[str, str] = {}
    values: NDArray[np.float64] | NDArray[np.object_]
    if is_date := column.value_type is DateFormat:
        values, unit = _dates(column, order, remarks), ""
        absent = np.equal(values, np.array(None))
    else:
        is_time = column.value_type is TimeFormat
        values, unit = _times(column, remarks) if is_time else _numbers(column, mark, remarks)
        absent = ~np.isfinite(values)
    unread = absent & column.is_written
    if 2 * unread.sum() > column.is_written.sum():
        return _text_column(column, report)
    for code, remark in remarks.items():
        report.note(code, f"In {name}, {remark}.")
    if unread.any():
        wanted = "a date" if is_date else f"a number in {unit}" if unit else "a plain number"
        example, where = quoted(column.cells.raw[unread][0]), column.where(unread)
        message = f"In {name}, what is not {wanted}, such as {example}, counts as missing: {where}."
        report.warn("unread_cells", message)
    if not column.is_written.all():
        report.note("missing_cells", f"{name} has no value in {column.where(~column.is_written)}.")
    if column.value_type is NumberFormat:
        _warn_of_coded_values(column, values[~absent].astype(float), report)
    cells = values.astype(object)
    cells[absent] = None
    return Column(column.name, "date" if is_date else "number", unit or column.unit, cells.tolist())


def _warn_of_coded_values(column: RawColumn, values: NDArray[np.float64], report: Report) -> None:
    """Points out numbers that may stand for something else. They are kept as they are."""
    name, least, most = quoted(column.name), float(values.min()), values.max()
    is_coded_date = any(low < least and most < high for low, high in CODED_DATES)
    if is_coded_date and DATE_NAME.search(column.name):
        report.warn("serial_dates", f"{name} looks like dates written as numbers. It was kept as numbers.")
    if least in MISSING_CODES and (values[values > least] > least / 2).all():
        code = as_text(least)
        report.warn("missing_code", f"{name} has {code}, often a code for a missing value. It was kept.")


def _text_column(column: RawColumn, report: Report) -> Column:
    name = quoted(column.name)
    if not column.is_written.any():
        report.note("missing_cells", f"{name} has no values.")
    elif column.value_type or any(isinstance(fmt, NumberFormat) and not fmt.unit for fmt, _ in column.groups):
        report.note("mixed_column", f"{name} was read as text: most of its cells are not values of one kind.")
    texts = [as_text(cell) or None for cell in column.cells.raw.tolist()]
    return Column(column.name, "text", column.unit, texts)


def _numbers(
    column: RawColumn, mark: DecimalMark, remarks: dict[str, str]
) -> tuple[NDArray[np.float64], str]:
    groups = list(column.groups_of(NumberFormat))
    units: Counter[str] = Counter()
    for fmt, rows in groups:
        units[fmt.unit] += len(rows)
    currencies = {fmt.unit for fmt, _ in groups if fmt.is_money}
    # A tie goes to the numbers with no unit, so that the odd cell is the one left out.
    commonest = max(units, key=lambda unit: (units[unit], not unit))
    # People leave a currency sign off some cells; but 5k, or 500 g among kilograms, is another quantity.
    accepted = {"", *currencies} if len(currencies) == 1 else {commonest}
    if unit := max(accepted):
        remarks["unit"] = f"the {quoted(unit)} beside the numbers was taken as their unit"
    values = np.full(len(column.row_numbers), np.nan)
    for fmt, rows in groups:
        if fmt.unit in accepted:
            raw, texts = column.cells.raw, column.cells.texts
            values[rows] = raw[rows] if fmt is STORED_NUMBER else fmt.read(texts[rows].tolist(), mark)
            if fmt.negative and "(" in texts[rows[0]]:
                remark = f"a number in brackets, such as {quoted(raw[rows[0]])}, is negative"
                remarks.setdefault("brackets", remark)
    return values, unit


def _times(column: RawColumn, remarks: dict[str, str]) -> tuple[NDArray[np.float64], str]:
    groups = list(column.groups_of(TimeFormat))
    in_seconds = any(fmt.has_three_parts for fmt, _ in groups)
    values = np.full(len(column.row_numbers), np.nan)
    for fmt, rows in groups:
        # Beside 1:02:03, 59:30 could be either hours or minutes.
        if fmt.has_three_parts == in_seconds:
            values[rows] = [fmt.read(text) for text in column.cells.texts[rows].tolist()]
    counted = "seconds: 1:02:03 is 3723" if in_seconds else "their smaller unit: 1:30 is 90"
    remarks["times"] = f"times were counted in {counted}"
    return values, "s" if in_seconds else ""


def parse_dates(column: RawColumn, order: DateOrder) -> list[datetime | None]:
    values = np.full(len(column.row_numbers), None)
    for fmt, rows in column.groups_of(DateFormat):
        texts = column.cells.texts[rows].tolist()
        known = {text: fmt.read(text, order) for text in set(texts)}
        values[rows] = np.fromiter(map(known.__getitem__, texts), object, len(texts))
    return list(values)


def _dates(column: RawColumn, order: DateOrder, remarks: dict[str, str]) -> NDArray[np.object_]:
    formats = [fmt for fmt, _ in column.groups_of(DateFormat)]
    if any(fmt.has_short_year for fmt in formats):
        span = f"{FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99}"
        remarks["short_years"] = f"the last two digits of a date were read as a year from {span}"
    if any(fmt.zone for fmt in formats):
        remarks["time_zones"] = "times with a time zone were converted to UTC"
    if not all(fmt.day for fmt in formats):
        remarks["months"] = "a month was read as its first day"
    dates, midnight = parse_dates(column, order), time()
    if all(date.time() == midnight for date in dates if date):
        return np.array([date.date().isoformat() if date else None for date in dates], object)
    return np.array([date.isoformat() if date else None for date in dates], object)
