"""Cells become numbers, dates or text. A column is read one way throughout, never cell by cell."""

import re
from collections import Counter

import numpy as np

from whysquared.tables.model import Column
from whysquared.tables.report import as_text, name_rows, quoted
from whysquared.tables.values.cells import STORED_NUMBER
from whysquared.tables.values.numerals import NumberFormat
from whysquared.tables.values.readings import DATE_NAME, RawColumn
from whysquared.tables.values.times import Values, read_dates, read_times

EXPONENTS = {"": "", "k": "e3", "K": "e3", "M": "e6", "B": "e9", "bn": "e9"}
LIKE_VALUE = re.compile(r"(?i)^\W*\d(?!\d?(st|nd|rd|th)$)|\d[.,:/]\d|\b(19|20)\d\d$|^(day|week|Q|FY) ?\d")
CODED_DATE = re.compile(r"(1[7-9]|20)\d\d([.:]?(0[1-9]|1[0-2])([0-3]\d){0,2}|\.[1-4])")
CODED_TIME, DAY_MONTH = re.compile(r"([01]?\d|2[0-4])\.?[0-5]\d"), re.compile(r"[1-3]?\d\.[01]?\d")
YEAR_NAME = re.compile(r"(?i)(year|yr|jahr|année|año|anno|ano|jaar)\b")
MISSING_CODE = re.compile(r"-?999+(\.9+)?|-99|-?99\.9+|-9\.99")


def read_column(column: RawColumn, unit: str | None) -> Column:
    if column.reading == "text":
        return _text(column, unit)
    read = {"date": read_dates, "month": read_dates, "duration": read_times, "clock": read_times}
    values, found = read.get(column.reading, _numbers)(column)
    absent = ~values.astype(bool) if values.dtype == object else ~np.isfinite(values)
    unread, numbers = absent & column.is_written, column.row_numbers
    if absent.all() or (2 * unread.sum() > column.is_written.sum() and not column.chosen):
        return _text(column, unit)
    if unread.any():
        where, example = name_rows(numbers[unread]), quoted(column.cells.raw[unread][0])
        column.warn("unread_cells", f"unreadable cells, such as {example}, count as missing: {where}.")
    if (is_blank := ~column.is_written).any():
        say = column.warn if 3 * is_blank.mean() > 1 else column.note
        say("missing_cells", f"there is no value in {name_rows(numbers[is_blank])}.")
    if values.dtype == float and column.reading in ("number", "first_number", "duration"):
        _warn_of_codes(column, values[~absent])
    cells = np.where(absent, np.array(None), values).tolist()
    return Column(column.name, "date" if values.dtype == object else "number", found or unit, cells)


def _text(column: RawColumn, unit: str | None) -> Column:
    has_failed, like_values = column.reading != "text", [*filter(LIKE_VALUE.search, column.sample)]
    column.reading, column.report.notices = "text", []
    if column.sample and (has_failed or (3 * len(like_values) >= len(column.sample) and not column.chosen)):
        example = quoted([*like_values, *column.sample][0])
        column.warn("mixed_column", f"cells such as {example} were read as text, not as numbers or dates.")
    return Column(column.name, "text", unit, [as_text(cell) or None for cell in column.cells.raw.tolist()])


def _numbers(column: RawColumn) -> tuple[Values, str]:
    groups, raw, texts = column.cells.groups_of(NumberFormat), column.cells.raw, column.cells.texts
    units = Counter({"": 0})
    for fmt, rows in groups:
        units[fmt.unit] += len(rows)
    # People leave a currency sign off some cells; but 500 g among kilograms is another quantity.
    currencies = {fmt.unit for fmt, _ in groups if fmt.is_money}
    accepted = {"", *currencies} if len(currencies) == 1 else {units.most_common(1)[0][0]}
    groups = [(fmt, rows) for fmt, rows in groups if fmt.unit in accepted]
    suffixes, values, examples = {fmt.suffix for fmt, _ in groups}, np.full(len(raw), np.nan), {}
    for fmt, rows in groups:
        power, cells = EXPONENTS[fmt.suffix] if len(suffixes) > 1 else "", texts[rows].tolist()
        values[rows] = raw[rows] if fmt is STORED_NUMBER else fmt.read(cells, column.mark, power)
        if fmt.suffix or "/" in cells[0][fmt.digits] or (fmt.negative and "(" in cells[0]):
            examples["suffixes" if fmt.suffix else "brackets" if fmt.negative else "fractions"] = rows[0]
    for code, row in examples.items():
        is_guess = code != "brackets" or not (currencies or (values > 0).any())
        column.note(code, f"a cell such as {quoted(raw[row])} was read as {values[row]:.10g}.", is_guess)
    if unit := max(accepted) + "".join(suffixes) * (len(suffixes) == 1):
        column.note("unit", f"the {quoted(unit)} beside the numbers was taken as their unit.")
    return values, unit


def _warn_of_codes(column: RawColumn, values: Values) -> None:
    """Points out numbers that may stand for something else. They are kept as they are."""
    least, most, sample = float(values.min()), float(values.max()), column.sample
    # A spreadsheet stores a date as a count of days, which is in this range from 1954 to 2064.
    is_day_count = 20_000 < least <= most < 60_000 and DATE_NAME.search(column.name)
    is_day_month = re.fullmatch("(?i)date|datum|fecha", column.name) and all(map(DAY_MONTH.fullmatch, sample))
    gap, padded = np.diff(np.sort(values)).max(initial=0), re.match(r"0\d.*", min(sample))
    if is_day_count or is_day_month or all(map(CODED_DATE.fullmatch, sample)):
        column.note("serial_dates", f"{quoted(sample[0])} was read as a number, not a date.", True)
    elif padded and all(map(CODED_TIME.fullmatch, sample)) and (most >= 100 or "." in padded[0]):
        column.note("coded_times", f"{quoted(padded[0])} was read as a number. Write a time as 08:30.", True)
    elif (padded or YEAR_NAME.match(column.name)) and least >= 0 and most < 100 and gap > 50:
        column.warn("short_years", f"{least:02g} comes before {most:g}. Write years with four digits.")
    for code in (least, most) if least < most else ():
        if MISSING_CODE.fullmatch(as_text(code)) and (values[values != code] / code < 0.5).all():
            column.warn("missing_code", f"{as_text(code)} may be a code for a missing value. It was kept.")
