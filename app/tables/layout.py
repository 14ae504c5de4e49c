"""Finds the table on a sheet: the names and units of its columns, and where its data start and stop."""

import re
from itertools import compress, count
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from whysquared.errors import InputError
from whysquared.tables.model import RowIndices
from whysquared.tables.sheet import Sheet
from whysquared.tables.values.cells import CellKind

# A header is sought this many rows above the data, and a block of details above it may be as long.
MAX_ROWS_ABOVE = 100
BRACKETS_OR_DASHES = re.compile(r"^[(\[](.*)[)\]]$|^([-:=_ ]+|<.*>)$")
RECENT_YEAR = re.compile(r"(19|20)\d\d")
UNIT = re.compile(
    r"[(\[<].*[)\]>]|[-:=_ ]*|in .{1,12}|[%‰$£€¥#]|°.?|deg ?[CF]?|USD|EUR|GBP|units?|count|n/a"
    r"|(?:[nµμumcdhkMG]?(?:m|g|s|l|L|N|J|W|Wh|V|A|K|C|F|T|Pa|Hz|Ω|mol|M|B|eV|bar|cal|ohms?)"
    r"|h|hr|min|sec|d|yr|in|ft|lbs?|oz|mi|mph|rpm|ppm|psi|atm|rad|dB|bpm|mmHg"
    r"|(?:milli|centi|kilo)?(?:second|minute|hour|day|week|year|metre|meter|gram|newton|volt|amp|litre)s?)"
    r"(?:\^?-?[\d⁻¹²³]{1,2})?(?:[/·* ].{1,12})?"
)


class Layout(NamedTuple):
    """The data are rows `start` up to `stop`. A row between `header` and `start` holds units."""

    header: int | None
    start: int
    stop: int


def find_layout(sheet: Sheet, chosen: int | None) -> Layout:
    """`chosen` is the number of the header's row in the file, or 0 for none."""
    tables, numbers = _find_tables(sheet), sheet.row_numbers
    layout = found = max(tables, key=lambda table: sheet.is_data[table.start : table.stop].sum())
    if chosen == 0:
        layout = Layout(None, found.start if found.header is None else found.header, found.stop)
    elif chosen is not None:
        if chosen not in numbers:
            raise InputError("header", "That row is empty or past the end, so it cannot hold the names.")
        row = int(np.searchsorted(numbers, chosen))
        layout = _table_under(sheet, row, next(table.stop for table in tables if table.stop > row))
    header, start, stop = layout
    near = range(max(found.start - 4, 0), found.start + (found.header is None))
    offered = sorted(row for row in {*near, header, *(table.header for table in tables)} if row is not None)
    options = {str(numbers[row]): f"Row {numbers[row]}: {sheet.preview(row)}" for row in offered}
    in_force = "0" if header is None else str(numbers[header])
    sheet.report.offer("header", "Column names", options | {"0": "None: number the columns"}, in_force)

    above, below = np.arange(start if header is None else header), np.arange(stop, len(numbers))
    sheet.leave_out(above, "rows_above", "above the table", sheet.is_data[above].any())
    sheet.leave_out(np.arange(len(above) + 1, start), "units_row", "which gives the units")
    sheet.leave_out(below, "rows_below", "below the table", sheet.is_data[below].any())
    if header is None:
        sheet.report.note("no_header", "No row gives the column names, so they are numbered.", start > 0)
    elif sheet.n_values[header]:
        sheet.report.note("numeric_header", f"The numbers in row {in_force} were read as column names.", True)
    return layout


def _find_tables(sheet: Sheet) -> list[Layout]:
    """Different names start a new table if they follow an empty row or a short list of details."""
    data_rows = np.flatnonzero(sheet.is_data if sheet.is_data.any() else sheet.n_values > 0)
    tables = [_table_around(sheet, 0, int(data_rows[0]))]
    for place in np.flatnonzero(np.diff(np.cumsum(sheet.is_heading)[data_rows]))[:MAX_ROWS_ABOVE]:
        top, last = int(data_rows[place]) + 1, tables[-1]
        new = _table_around(sheet, top, int(data_rows[place + 1]))
        if new.header is None or sheet.texts(last.header) == sheet.texts(new.header):
            continue
        names = [name for name in sheet.texts(new.header) if name]
        is_apart = sheet.after_gap[top : new.header + 1].any()
        is_wider = sheet.n_filled[new.header] > sheet.n_filled[last.start : top].max(initial=0)
        is_first_header = last.header is None and top < MAX_ROWS_ABOVE and len(set(names)) == len(names)
        if (is_apart or is_wider or is_first_header) and len(names) >= min(2, sheet.n_filled[top - 1]):
            tables[-1:] = last._replace(stop=top), new
    return tables


def _table_around(sheet: Sheet, top: int, first: int) -> Layout:
    """The table whose first row of data is `first`, and which starts no higher than `top`."""
    top = max(top, 0 if sheet.is_heading[:first].sum() == 1 else first - MAX_ROWS_ABOVE)
    stop = len(sheet.kinds)
    header = _best_heading(sheet, [top + int(row) for row in np.flatnonzero(sheet.is_heading[top:first])])
    for row in range(first, max(top, first - 1) - 1, -1):
        is_fuller = header is None or sheet.n_filled[row] > sheet.n_filled[header] + 1 or sheet.after_gap[row]
        if row + 1 < stop and sheet.n_values[row] and _has_numbers_as_names(sheet, row, is_fuller):
            return _table_under(sheet, row, stop)
    if header is not None:
        return _table_under(sheet, header, stop)
    while first > top and sheet.n_values[first - 1] + (sheet.kinds[first - 1] == CellKind.MISSING).sum():
        if sheet.n_texts[first - 1] and sheet.after_gap[first]:
            break
        first -= 1
    return Layout(None, first, stop)


def _best_heading(sheet: Sheet, headings: list[int]) -> int | None:
    """Climbs from the lowest row of words past units and descriptions, but not into the titles."""
    while len(headings) > 1 and not sheet.after_gap[headings[-2] + 1 : headings[-1] + 1].any():
        above, below = sheet.n_filled[headings[-2:]]
        is_description = above > 2 and sheet.separator != "space"
        if above < below or not (is_description or _are_units(sheet, headings[-1])):
            break
        headings.pop()
    return headings[-1] if headings else None


def _has_numbers_as_names(sheet: Sheet, row: int, is_fuller: bool) -> bool:
    """Whether it is `load, 1, 2`, `land, 2023, 2024`, pandas' `, 0, 1`, or a row of trial numbers."""
    kinds, cells, below = sheet.kinds[row], sheet.texts(row), sheet.texts(row + 1)
    places = np.flatnonzero(kinds == CellKind.VALUE).tolist()
    if row and len(places) > 1 and not sheet.n_values[row - 1] and sheet.n_filled[row - 1] > 1:
        first, second = sheet.texts(row - 1)[places[0] : places[0] + 2]
        is_merged = first and (not second or (second == first and cells[places[0] :][:2] == ["1", "2"]))
        if is_merged and (sheet.kinds[row + 1, : places[0]] > kinds[: places[0]]).any():
            return True
    if sheet.n_texts[row]:
        opens_with_word = kinds[sheet.is_numeric.argmax()] == CellKind.TEXT and not cells[0].startswith("#")
        return bool(is_fuller and opens_with_word and sheet.n_filled[row] >= sheet.n_filled[row + 1])
    if cells == ["", *map(str, range(len(cells) - 1))]:
        return is_fuller and below[0] == "0"
    if len(cells) > 2 and cells == [*map(str, range(1, len(cells) + 1))]:
        return is_fuller and not any(map(str.isdigit, below))
    years = {cells[place] for place in places if RECENT_YEAR.fullmatch(cells[place])}
    years_below = sum(bool(RECENT_YEAR.fullmatch(below[place])) for place in places)
    return is_fuller and len(years) == len(places) > max(1, 2 * years_below)


def _are_units(sheet: Sheet, row: int) -> bool:
    texts = list(filter(None, compress(sheet.texts(row), sheet.is_numeric)))
    return 2 * sum(bool(UNIT.fullmatch(text)) for text in texts) >= len(texts) > 0


def _table_under(sheet: Sheet, header: int, stop: int) -> Layout:
    has_units = header + 1 < stop and not sheet.n_values[header + 1] and _are_units(sheet, header + 1)
    return Layout(header, header + 1 + has_units, stop)


def name_columns(sheet: Sheet, layout: Layout, rows: RowIndices, has_row_names: bool) -> dict[str, str]:
    """The unit under each name. Columns with no name and nothing in `rows` are dropped from the sheet."""
    row, names = layout.header, sheet.texts(layout.header)
    units = sheet.texts(layout.start - 1 if row is not None and layout.start > row + 1 else None)
    # Merged cells in the row above fill the header's gaps, and tell its repeats and numbers apart.
    is_attached = row and not sheet.after_gap[row] and sheet.separator != "space"
    if row and is_attached and sheet.n_filled[row - 1] > 1 and not sheet.n_values[row - 1]:
        group, header = "", names.copy()
        for index, (name, above) in enumerate(zip(header, sheet.texts(row - 1), strict=True)):
            group, needs_group = above or group, name and (header.count(name) > 1 or name[0].isdigit())
            names[index] = f"{group} {name}".strip() if needs_group else name or above
    if has_row_names:
        names, units = ["", *names[:-1]], ["", *units[:-1]]
    used = [index for index, name in enumerate(names) if name or sheet.kinds[rows, index].any()]
    sheet.columns = [sheet.columns[index] for index in used]
    result: dict[str, str] = {}
    for position, index in enumerate(used, 1):
        stem = normalize("NFC", names[index]) or f"Column {position}"
        free = (name for n in count(2) if (name := f"{stem} ({n})") not in {*result, *names})
        result[next(free) if stem in result else stem] = BRACKETS_OR_DASHES.sub(r"\1", units[index])
    return result
