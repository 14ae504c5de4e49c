"""Finds the table on a sheet: its header, its units and where its data start and stop."""

import re
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from whysquared.errors import InputError
from whysquared.tables.report import Report
from whysquared.tables.sheet import Sheet
from whysquared.tables.values.cells import CellKind

# A header is sought this many rows above the data, and a block of details above it may be as long.
MAX_ROWS_ABOVE = 100
MAX_TABLES = 20
RECENT_YEAR = re.compile(r"(19|20)\d\d")
UNIT = re.compile(
    r"[(\[].*[)\]]|[-:=_ ]*|in .{1,12}|[%‰$£€¥#]|°.?|deg ?[CF]?|USD|EUR|GBP|units?|count|n/a"
    r"|(?:[nµμumcdhkMG]?(?:m|g|s|l|L|N|J|W|Wh|V|A|K|C|F|T|Pa|Hz|Ω|mol|M|B|eV|bar|cal|ohms?)"
    r"|h|hr|min|sec|d|yr|in|ft|lbs?|oz|mi|mph|rpm|ppm|psi|atm|rad|dB|bpm|mmHg"
    r"|(?:milli|centi|kilo)?(?:second|minute|hour|day|week|year|metre|meter|gram|newton|volt|amp|litre)s?)"
    r"(?:\^?-?[\d⁻¹²³]{1,2})?(?:[/·* ].{1,12})?"
)


@dataclass(frozen=True)
class TableLayout:
    """The data are rows `start` up to `stop`."""

    header: int | None
    units: int | None
    start: int
    stop: int

    @property
    def first_row(self) -> int:
        return self.start if self.header is None else self.header


def find_layout(sheet: Sheet, chosen: int | None, report: Report) -> TableLayout:
    """`chosen` is the number of the header's row in the file, or 0 for none."""
    tables = _find_tables(sheet)
    layout = found = max(tables, key=lambda table: sheet.is_data[table.start : table.stop].sum())
    if chosen == 0:
        layout = TableLayout(None, None, found.first_row, found.stop)
    elif chosen is not None:
        if chosen not in sheet.row_numbers:
            raise InputError("header", "That row is empty or past the end, so it cannot be the header.")
        header = int(np.searchsorted(sheet.row_numbers, chosen))
        layout = _table_under(sheet, header, next(table.stop for table in tables if table.stop > header))

    near = range(max(found.start - 4, 0), found.start + (found.header is None))
    offered = {*near, layout.header, *(table.header for table in tables)}
    options = {
        str(sheet.row_numbers[row]): f"Row {sheet.row_numbers[row]}: {sheet.preview(row)}"
        for row in sorted(row for row in offered if row is not None)
    }
    in_force = "0" if layout.header is None else str(sheet.row_numbers[layout.header])
    report.offer("header", "Column names", options | {"0": "None: the data start at once"}, in_force)
    _report_layout(sheet, layout, report)
    return layout


def _find_tables(sheet: Sheet) -> list[TableLayout]:
    """Different names start a new table if they follow an empty row or a short list of details."""
    data_rows = np.flatnonzero(sheet.is_data if sheet.is_data.any() else sheet.n_values > 0)
    tables = [_table_around(sheet, 0, int(data_rows[0]))]
    for place in np.flatnonzero(np.diff(np.cumsum(sheet.is_heading)[data_rows]))[: 10 * MAX_TABLES]:
        top, last = int(data_rows[place]) + 1, tables[-1]
        new = _table_around(sheet, top, int(data_rows[place + 1]))
        if new.header is None or len(tables) == MAX_TABLES:
            continue
        if last.header is not None and sheet.texts(last.header) == sheet.texts(new.header):
            continue
        names = [name for name in sheet.texts(new.header) if name]
        is_apart = sheet.after_gap[top : new.header + 1].any()
        is_wider = sheet.n_filled[new.header] > sheet.n_filled[last.start : top].max(initial=0)
        is_first_header = last.header is None and top < MAX_ROWS_ABOVE and len(set(names)) == len(names)
        if (is_apart or is_wider or is_first_header) and len(names) >= min(2, sheet.n_filled[top - 1]):
            stop = top
            while stop < new.header and sheet.n_values[stop] and not sheet.after_gap[stop]:
                stop += 1
            tables[-1] = replace(last, stop=stop)
            tables.append(new)
    return tables


def _table_around(sheet: Sheet, top: int, first: int) -> TableLayout:
    """The table whose first row of data is `first`, and which starts no higher than `top`."""
    top = max(top, 0 if sheet.is_heading[:first].sum() == 1 else first - MAX_ROWS_ABOVE)
    headings = [top + int(row) for row in np.flatnonzero(sheet.is_heading[top:first])]
    header = _best_heading(sheet, headings) if headings else None
    for row in first, first - 1:
        is_fuller = header is None or sheet.n_filled[row] > sheet.n_filled[header] + 1 or sheet.after_gap[row]
        if row >= top and is_fuller and _has_numbers_as_names(sheet, row):
            header = row
            break
    if header is not None:
        return _table_under(sheet, header, len(sheet))
    while first > top and sheet.n_values[first - 1] + (sheet.kinds[first - 1] == CellKind.MISSING).sum():
        if sheet.n_texts[first - 1] and sheet.after_gap[first]:
            break
        first -= 1
    return TableLayout(None, None, first, len(sheet))


def _best_heading(sheet: Sheet, headings: list[int]) -> int:
    """Climbs from the lowest row of words past units and descriptions, but not into the titles."""
    header = headings[-1]
    for above in reversed(headings[:-1]):
        if sheet.after_gap[above + 1 : header + 1].any():
            break
        is_as_full = sheet.n_filled[above] >= sheet.n_filled[header]
        is_description = sheet.n_filled[above] > max(2, sheet.n_filled[header] - 1)
        if not ((is_as_full and _are_units(sheet, header)) or is_description):
            break
        header = above
    return header


def _has_numbers_as_names(sheet: Sheet, row: int) -> bool:
    """Whether it is a header such as `load, 1, 2`, `country, 2023, 2024` or a data frame's `, 0, 1`."""
    if row + 1 >= len(sheet) or not sheet.n_values[row]:
        return False
    if sheet.n_texts[row]:
        opens_with_word = sheet.kinds[row, sheet.is_numeric.argmax()] == CellKind.TEXT
        is_full = sheet.n_filled[row] >= sheet.n_filled[row + 1]
        return bool(opens_with_word and is_full and not sheet.texts(row)[0].startswith("#"))
    cells, below = sheet.texts(row), sheet.texts(row + 1)
    if cells == ["", *map(str, range(len(cells) - 1))]:
        return below[0] == "0"
    places = np.flatnonzero(sheet.kinds[row] == CellKind.VALUE).tolist()
    years = {cells[place] for place in places if RECENT_YEAR.fullmatch(cells[place])}
    years_below = sum(bool(RECENT_YEAR.fullmatch(below[place])) for place in places)
    return len(years) == len(places) > max(1, 2 * years_below)


def _are_units(sheet: Sheet, row: int) -> bool:
    texts = list(filter(None, compress(sheet.texts(row), sheet.is_numeric)))
    return 2 * sum(bool(UNIT.fullmatch(text)) for text in texts) >= len(texts)


def _table_under(sheet: Sheet, header: int, stop: int) -> TableLayout:
    row = header + 1
    if row < stop:
        has_units = not sheet.n_values[row] and sheet.n_texts[row] and _are_units(sheet, row)
        # A line of dashes under the names is not data either, so it is skipped in the same way.
        if has_units or set("".join(sheet.texts(row))) == {"-"}:
            return TableLayout(header, row, row + 1, stop)
    return TableLayout(header, None, row, stop)


def _report_layout(sheet: Sheet, layout: TableLayout, report: Report) -> None:
    def skip(code: str, place: str, start: int, stop: int) -> None:
        if start < stop:
            rows, example = sheet.name_rows(slice(start, stop)), sheet.preview(start)
            message = f"Skipped {rows} {place} the table, starting {example}."
            report.note(code, message, warn=bool(sheet.is_data[start:stop].any()))

    skip("rows_above", "above", 0, layout.first_row)
    if layout.header is None:
        message = "No row was taken as the column names, so the columns are numbered."
        report.note("no_header", message, warn=layout.start > 0)
    elif sheet.n_values[layout.header]:
        number = sheet.row_numbers[layout.header]
        report.warn("numeric_header", f"Row {number} was taken as the column names, though it holds numbers.")
    if layout.units is not None:
        number, units = sheet.row_numbers[layout.units], sheet.preview(layout.units)
        report.note("units_row", f"Row {number}, {units}, was taken as units, not data.")
    skip("rows_below", "below", layout.stop, len(sheet))
