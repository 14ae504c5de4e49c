"""Settles what 1.250 and 01/04/2025 mean: by the rest of the column, else by the table, else by a guess."""

from collections import Counter
from operator import itemgetter

import numpy as np

from whysquared.tables.model import DateOrder, DecimalMark, Separator
from whysquared.tables.report import Report, abridged, as_text, quoted
from whysquared.tables.values.cells import Cells
from whysquared.tables.values.dates import DateFormat
from whysquared.tables.values.numerals import NumberFormat
from whysquared.tables.values.readings import RawColumn
from whysquared.tables.values.times import parse_dates

OTHER_MARK: dict[DecimalMark, DecimalMark] = {"point": "comma", "comma": "point"}
ORDERS: dict[DateOrder, str] = {
    "day_first": "day first: 01/04/2025 is 1 April 2025",
    "month_first": "month first: 01/04/2025 is 4 January 2025",
    "year_first": "year first: 25-04-01 is 1 April 2025",
}


def settle_decimal_marks(
    columns: list[RawColumn], separator: Separator | None, chosen: DecimalMark | None, report: Report
) -> None:
    votes = {column: decimal_votes(column.cells) for column in columns if "number" in column.reading}
    doubts: dict[RawColumn, tuple[NumberFormat, str, bool]] = {}
    for column, counts in votes.items():
        if len(counts) > 1:
            column.note("mixed_marks", "both points and commas were read as decimal marks.", True)
        elif "comma" in counts:
            column.note("decimal_comma", "the comma is the decimal mark, so 1,5 is 1.5.")
        firsts = [(fmt, column.cells.texts[rows[0]]) for fmt, rows in column.cells.groups_of(NumberFormat)]
        if len(counts) != 1 and (cell := next((cell for cell in firsts if len(cell[0].marks) == 2), None)):
            # 1.250 probably has thousands if 950 stands beside it, or if it is money.
            hints = (fmt.is_money or (not fmt.marks and len(text[fmt.digits]) == 3) for fmt, text in firsts)
            doubts[column] = *cell, any(hints)
    mark: DecimalMark = "point"
    if doubts:
        fmt, text, has_thousands = max(doubts.values(), key=itemgetter(2))
        if "." in text[fmt.digits]:
            mark = "comma" if has_thousands and separator != "comma" else "point"
        elif separator == "semicolon" and not has_thousands:
            mark = "comma"
        mark = chosen or max(total := sum(votes.values(), Counter()), key=total.__getitem__, default=mark)
        values = {option: as_text(fmt.read([text], option)[0]) for option in OTHER_MARK}
        names, other = abridged([quoted(column.name) for column in doubts]), values[OTHER_MARK[mark]]
        message = f"In {names}, a number such as {quoted(text)} was read as {values[mark]}, not as {other}."
        is_ordinary_csv = mark == "point" and "." in text and separator == "comma"
        report.note("decimal_mark", message, warn=not (chosen or is_ordinary_csv))
        options = {option: f"{option.title()}: {text.strip()} is {value}" for option, value in values.items()}
        report.offer("decimal", "Decimal mark", options, mark)
    for column, counts in votes.items():
        column.mark = min(counts) if len(counts) == 1 else mark


def decimal_votes(cells: Cells) -> Counter[DecimalMark]:
    """How many cells make sense under only one of the marks."""
    votes, ambiguous, shows_thousands = Counter[DecimalMark](), Counter[DecimalMark](), False
    for fmt, rows in cells.groups_of(NumberFormat):
        digits = cells.texts[rows[0]][fmt.digits]
        if len(fmt.marks) == 1:
            votes[fmt.marks[0]] += len(rows)
            shows_thousands |= digits.count(".") + digits.count(",") > 1
        elif fmt.marks:  # The mark in 0.125 must be decimal.
            has_zero = "0" in map(itemgetter(fmt.digits.start), cells.texts[rows])
            (votes if has_zero else ambiguous)["point" if "." in digits else "comma"] += len(rows)
    # One mistyped 1,5 must not multiply a column of 1.250s by a thousand.
    outvoted = any(ambiguous[mark] > votes.total() for mark in OTHER_MARK if mark not in votes)
    return Counter() if outvoted and not shows_thousands else votes


def settle_date_orders(columns: list[RawColumn], chosen: DateOrder | None, report: Report) -> None:
    doubts, proven = [], None
    for column in (column for column in columns if column.reading == "date"):
        groups = [(fmt, rows) for fmt, rows in column.cells.groups_of(DateFormat) if fmt.swappable]
        # One cell is enough for each pair of a day and a month.
        days = [(fmt, {text[:6]: text for text in column.cells.texts[rows]}.values()) for fmt, rows in groups]
        orders = [*ORDERS][: 2 + any(fmt.may_open_with_year for fmt, _ in groups)]
        possible = [each for each in orders if all(fmt.read(t, each) for fmt, ts in days for t in ts)]
        if len(possible) == 1:
            column.order = proven = possible[0]
            column.note("date_order", f"dates are written {ORDERS[proven]}.")
        elif groups:
            doubts.append(column)
            options = {each: ORDERS[each][0].upper() + ORDERS[each][1:] for each in orders}
    if doubts:
        likely = proven if proven in options else min(options, key=lambda each: _disorder(doubts[0], each))
        order = chosen if chosen in options else likely
        for column in doubts:
            column.order = order
        names = abridged([quoted(column.name) for column in doubts])
        report.note("date_order", f"The dates in {names} were read {ORDERS[order]}.", not chosen)
        report.offer("dates", "Order of dates", options, order)


def _disorder(column: RawColumn, order: DateOrder) -> tuple[int, bool, bool, bool]:
    """The likeliest order reads the most dates, and then sorts them or spaces them evenly."""
    days = [date.toordinal() for date in parse_dates(column, order) if date]
    steps = set(np.diff(days).tolist()) - {0} or {1}
    goes_back, is_uneven = min(steps) < 0, max(map(abs, steps)) > 10 * min(map(abs, steps))
    return -len(days), goes_back and max(steps) > 0, goes_back, is_uneven
