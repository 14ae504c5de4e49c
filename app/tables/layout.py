"""Finds the table on a sheet: its header, its units and where its data start and stop."""

import re
from dataclasses import dataclass

import numpy as np

from whysquared.errors import InputError
from whysquared.tables.report import Report, name_rows
from whysquared.tables.sheet import Sheet
from whysquared.tables.values.cells import Mark

# How far above the data a header is looked for, and how long a block of details above it may be.
REACH = 100
MAX_TABLES = 20
YEAR = re.compile(r"(19|20)\d\d")
UNIT = re.compile(
    r"[(\[].*[)\]]|[-:=_ ]*|in .{1,12}|[%‰$£€¥#]|°.?|deg ?[CF]?|USD|EUR|GBP|units?|count|n/a"
    r"|(?:[nµμumcdhkMG]?(?:m|g|s|l|L|N|J|W|Wh|V|A|K|C|F|T|Pa|Hz|Ω|mol|M|B|eV|bar|cal|ohms?)"
    r"|h|hr|min|sec|d|yr|in|ft|lbs?|oz|mi|mph|rpm|ppm|psi|atm|rad|dB|bpm|mmHg"
    r"|(?:milli|centi|kilo)?(?:second|minute|hour|day|week|year|metre|meter|gram|newton|volt|amp|litre)s?)"
    r"(?:\^?-?[\d⁻¹²³]{1,2})?(?:[/·* ].{1,12})?"
)


@dataclass(frozen=True)
class Layout:
    """The data are rows `start` up to `stop`."""

    header: int | None
    units: int | None
    start: int
    stop: int


def find_layout(sheet: Sheet, chosen: int | None, report: Report) -> Layout:
    """`chosen` is the number of the header's row in the file, or 0 for none."""
    tables = _tables(sheet)
    layout = found = max(tables, key=lambda table: sheet.is_clean[table.start : table.stop].sum())
    if chosen == 0:
        layout = Layout(None, None, found.start if found.header is None else found.header, found.stop)
    elif chosen is not None:
        if chosen not in sheet.numbers:
            raise InputError("header", "That row is empty or past the end, so it cannot be the header.")
        header = int(np.searchsorted(sheet.numbers, chosen))
        layout = _under(sheet, header, next(table.stop for table in tables if table.stop > header))

    near = range(max(found.start - 4, 0), found.start + (found.header is None))
    offered = {*near, layout.header, *(table.header for table in tables)}
    options = {
        str(sheet.numbers[row]): f"Row {sheet.numbers[row]}: {sheet.glimpse(row)}"
        for row in sorted(row for row in offered if row is not None)
    }
    in_force = "0" if layout.header is None else str(sheet.numbers[layout.header])
    report.offer("header", "Column names", options | {"0": "None: the data start at once"}, in_force)
    _describe(sheet, layout, report)
    return layout


def _tables(sheet: Sheet) -> list[Layout]:
    """Fresh names start a new table after an empty row, or after a short list of details."""
    clean = np.flatnonzero(sheet.is_clean if sheet.is_clean.any() else sheet.values > 0)
    tables = [_around(sheet, 0, int(clean[0]))]
    for place in np.flatnonzero(np.diff(np.cumsum(sheet.is_heading)[clean]))[: 10 * MAX_TABLES]:
        top, last = int(clean[place]) + 1, tables[-1]
        new = _around(sheet, top, int(clean[place + 1]))
        if new.header is None or len(tables) == MAX_TABLES:
            continue
        if last.header is not None and sheet.texts(last.header) == sheet.texts(new.header):
            continue
        names = [name for name in sheet.texts(new.header) if name]
        is_apart = sheet.after_gap[top : new.header + 1].any()
        is_wider = sheet.filled[new.header] > sheet.filled[last.start : top].max(initial=0)
        is_first_header = last.header is None and top < REACH and len(set(names)) == len(names)
        if (is_apart or is_wider or is_first_header) and len(names) >= min(2, sheet.filled[top - 1]):
            stop = top
            while stop < new.header and sheet.values[stop] and not sheet.after_gap[stop]:
                stop += 1
            tables[-1] = Layout(last.header, last.units, last.start, stop)
            tables.append(new)
    return tables


def _around(sheet: Sheet, top: int, first: int) -> Layout:
    """The table whose first clean row is `first`, and which starts no higher than `top`."""
    top = max(top, 0 if sheet.is_heading[:first].sum() == 1 else first - REACH)
    headings = [top + int(row) for row in np.flatnonzero(sheet.is_heading[top:first])]
    header = _best_heading(sheet, headings) if headings else None
    for row in first, first - 1:
        is_fuller = header is None or sheet.filled[row] > sheet.filled[header] + 1 or sheet.after_gap[row]
        if row >= top and is_fuller and _has_numbers_as_names(sheet, row):
            header = row
            break
    if header is not None:
        return _under(sheet, header, len(sheet))
    while first > top and sheet.values[first - 1] + (sheet.marks[first - 1] == Mark.MISSING).sum():
        if sheet.words[first - 1] and sheet.after_gap[first]:
            break
        first -= 1
    return Layout(None, None, first, len(sheet))


def _best_heading(sheet: Sheet, headings: list[int]) -> int:
    """Climbs from the lowest row of words past units and descriptions, but not into the titles."""
    header = headings[-1]
    for above in reversed(headings[:-1]):
        if sheet.after_gap[above + 1 : header + 1].any():
            break
        is_as_full = sheet.filled[above] >= sheet.filled[header]
        is_description = sheet.filled[above] > max(2, sheet.filled[header] - 1)
        if not ((is_as_full and _are_units(sheet, header)) or is_description):
            break
        header = above
    return header


def _has_numbers_as_names(sheet: Sheet, row: int) -> bool:
    """As in `load, 1, 2, 3`, `country, 2023, 2024`, or the `, 0, 1` of a data frame."""
    if row + 1 >= len(sheet) or not sheet.values[row]:
        return False
    if sheet.words[row]:
        opens_with_word = sheet.marks[row, sheet.measured.argmax()] == Mark.TEXT
        is_full = sheet.filled[row] >= sheet.filled[row + 1]
        return bool(opens_with_word and is_full and not sheet.texts(row)[0].startswith("#"))
    cells, below = sheet.texts(row), sheet.texts(row + 1)
    if cells == ["", *map(str, range(len(cells) - 1))]:
        return below[0] == "0"
    places = np.flatnonzero(sheet.marks[row] == Mark.VALUE).tolist()
    years = {cells[place] for place in places if YEAR.fullmatch(cells[place])}
    years_below = sum(bool(YEAR.fullmatch(below[place])) for place in places)
    return len(years) == len(places) > max(1, 2 * years_below)


def _are_units(sheet: Sheet, row: int) -> bool:
    texts = [text for text, measured in zip(sheet.texts(row), sheet.measured, strict=True) if measured]
    return 2 * sum(bool(UNIT.fullmatch(text)) for text in texts if text) >= sum(map(bool, texts))


def _under(sheet: Sheet, header: int, stop: int) -> Layout:
    row = header + 1
    has_units = row < stop and not sheet.values[row] and sheet.words[row] and _are_units(sheet, row)
    # A line of dashes is no row of data either.
    has_units = has_units or (
        row < stop and set("".join(sheet.texts(row))) == {"-"} and sheet.filled[row] > 0
    )
    return Layout(header, row if has_units else None, row + bool(has_units), stop)


def _describe(sheet: Sheet, layout: Layout, report: Report) -> None:
    def skip(code: str, place: str, start: int, stop: int) -> None:
        if start < stop:
            tell = report.warn if sheet.is_clean[start:stop].any() else report.note
            rows = name_rows(sheet.numbers[start:stop].tolist())
            tell(code, f"Skipped {rows} {place} the table, starting {sheet.glimpse(start)}.")

    skip("rows_above", "above", 0, layout.start if layout.header is None else layout.header)
    if layout.header is None:
        tell = report.warn if layout.start else report.note
        tell("no_header", "No row was taken as the column names, so the columns are numbered.")
    elif sheet.values[layout.header]:
        number = sheet.numbers[layout.header]
        report.warn("numeric_header", f"Row {number} was taken as the column names, though it holds numbers.")
    if layout.units is not None:
        number = sheet.numbers[layout.units]
        report.note(
            "units_row", f"Row {number}, {sheet.glimpse(layout.units)}, was taken as units, not data."
        )
    skip("rows_below", "below", layout.stop, len(sheet))
