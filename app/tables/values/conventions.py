"""Settles what 1.250 and 01/04/2025 mean: by the rest of the column, else by the table, else by a guess."""

from collections import Counter
from itertools import pairwise
from operator import itemgetter
from typing import TypeVar

from whysquared.tables.model import DateOrder, DecimalMark, Separator
from whysquared.tables.report import Report, abridged, as_text, quoted
from whysquared.tables.values.columns import RawColumn, parse_dates
from whysquared.tables.values.dates import DateFormat
from whysquared.tables.values.numerals import NumberFormat

Convention = TypeVar("Convention", DecimalMark, DateOrder)
Votes = dict[RawColumn, Counter[Convention]]
"""For each column, how many of its cells make sense under only one convention."""
OTHER_MARK: dict[DecimalMark, DecimalMark] = {"point": "comma", "comma": "point"}
ORDERS: dict[DateOrder, str] = {
    "day_first": "Day first",
    "month_first": "Month first",
    "year_first": "Year first",
}


def decimal_marks(
    columns: list[RawColumn], separator: Separator | None, chosen: DecimalMark | None, report: Report
) -> dict[RawColumn, DecimalMark]:
    votes = {column: decimal_votes(column) for column in columns}
    for name in (quoted(column.name) for column in columns if len(votes[column]) > 1):
        report.warn("mixed_marks", f"{name} mixes decimal points and decimal commas. Both were read.")
    if commas := [quoted(column.name) for column in columns if set(votes[column]) == {"comma"}]:
        message = f"In {abridged(commas)}, a comma is the decimal mark and a point marks thousands."
        report.note("decimal_comma", message)
    ambiguous: dict[RawColumn, tuple[NumberFormat, str]] = {}
    for column in columns:
        for fmt, rows in column.groups_of(NumberFormat):
            if len(votes[column]) != 1 and len(fmt.marks) == 2:
                ambiguous.setdefault(column, (fmt, column.cells.texts[rows[0]]))
    if not ambiguous:
        return _by_column(votes, "point")
    column = max(ambiguous, key=lambda column: _suggests_thousands(column, ambiguous[column][0]))
    fmt, text = ambiguous[column]
    mark = chosen or _majority(votes) or _likely_mark(column, fmt, text, separator)
    readings = {option: as_text(fmt.read([text], option)[0]) for option in OTHER_MARK}
    names, other = abridged([quoted(column.name) for column in ambiguous]), readings[OTHER_MARK[mark]]
    message = f"In {names}, a number such as {quoted(text)} was read as {readings[mark]}, not {other}."
    is_ordinary_csv = mark == "point" and "." in text and separator == "comma"
    report.note("decimal_mark", message, warn=not (chosen or is_ordinary_csv))
    options = {option: f"{option.title()}: {text.strip()} is {value}" for option, value in readings.items()}
    report.offer("decimal", "Decimal mark", options, mark)
    return _by_column(votes, mark)


def date_orders(
    columns: list[RawColumn], chosen: DateOrder | None, report: Report
) -> dict[RawColumn, DateOrder]:
    votes = {column: _date_order_votes(column) for column in columns}
    ambiguous = []
    for column in columns:
        if len(votes[column]) == 1:
            written = ORDERS[min(votes[column])].lower()
            report.note("date_order", f"The dates in {quoted(column.name)} are written {written}.")
        elif any(fmt.swappable for fmt, _ in column.groups_of(DateFormat)):
            ambiguous.append(column)
    if not ambiguous:
        return _by_column(votes, "day_first")
    first = ambiguous[0]
    orders = [order for order in ORDERS if order != "year_first" or any(map(_may_open_with_year, ambiguous))]
    order = chosen if chosen in orders else _majority(votes) or _likely_order(first, orders)
    # The best example is a cell that each order reads as a different date.
    fmt, text = max(
        ((fmt, text) for fmt, rows in first.groups_of(DateFormat) for text in first.cells.texts[rows[:50]]),
        key=lambda pair: len({pair[0].read(pair[1], option) for option in orders} - {None}),
    )
    examples = {
        option: f": {text.strip()} is {date.day} {date:%B %Y}" if (date := fmt.read(text, option)) else ""
        for option in orders
    }
    names = abridged([quoted(column.name) for column in ambiguous])
    message = f"The dates in {names} are ambiguous, and were read {ORDERS[order].lower()}{examples[order]}."
    report.note("date_order", message, warn=not chosen)
    report.offer("dates", "Dates", {option: ORDERS[option] + examples[option] for option in orders}, order)
    return _by_column(votes, order)


def _by_column(votes: Votes[Convention], default: Convention) -> dict[RawColumn, Convention]:
    """A column whose cells agree keeps their convention, and the rest take the default."""
    return {column: min(counts) if len(counts) == 1 else default for column, counts in votes.items()}


def _majority(votes: Votes[Convention]) -> Convention | None:
    total: Counter[Convention] = sum(votes.values(), Counter())
    return total.most_common(1)[0][0] if total else None


def decimal_votes(column: RawColumn) -> Counter[DecimalMark]:
    """How many cells make sense under only one of the marks."""
    votes: Counter[DecimalMark] = Counter()
    ambiguous: Counter[DecimalMark] = Counter()
    shows_thousands = False
    for fmt, rows in column.groups_of(NumberFormat):
        texts = column.cells.texts[rows]
        digits = texts[0][fmt.digits]
        if len(fmt.marks) == 1:
            votes[fmt.marks[0]] += len(rows)
            shows_thousands |= digits.count(".") + digits.count(",") > 1
        elif fmt.marks:
            has_zero = "0" in map(itemgetter(fmt.digits.start), texts)  # The mark in 0.125 must be decimal.
            (votes if has_zero else ambiguous)["point" if "." in digits else "comma"] += len(rows)
    # One mistyped 1,5 must not multiply a column of 1.250s by a thousand.
    outvoted = any(ambiguous[mark] > votes.total() for mark in OTHER_MARK if mark not in votes)
    return Counter() if outvoted and not shows_thousands else votes


def _suggests_thousands(column: RawColumn, fmt: NumberFormat) -> bool:
    """1.250 probably has thousands if 950 stands beside it, or if it is money, which has two decimals."""
    whole = ((other, rows[0]) for other, rows in column.groups_of(NumberFormat) if not other.marks)
    return fmt.is_money or any(len(column.cells.texts[row][other.digits]) == 3 for other, row in whole)


def _likely_mark(column: RawColumn, fmt: NumberFormat, text: str, separator: Separator | None) -> DecimalMark:
    grouped = _suggests_thousands(column, fmt)
    if "." in text[fmt.digits]:
        return "comma" if grouped and separator != "comma" else "point"
    return "comma" if separator == "semicolon" and not grouped else "point"


def _date_order_votes(column: RawColumn) -> Counter[DateOrder]:
    """How many dates have a day past the twelfth, in each position."""
    votes: Counter[DateOrder] = Counter()
    if _may_open_with_year(column):
        return votes
    for fmt, rows in column.groups_of(DateFormat):
        if fmt.swappable and fmt.day and isinstance(fmt.month, slice):
            for text in column.cells.texts[rows].tolist():
                first, second = int(text[fmt.day]), int(text[fmt.month])
                if min(first, second) <= 12 < max(first, second):
                    votes["day_first" if first > second else "month_first"] += 1
    return votes


def _may_open_with_year(column: RawColumn) -> bool:
    """25-03-14 may be in March 2014 or in March 2025."""
    return any(fmt.may_open_with_year for fmt, _ in column.groups_of(DateFormat))


def _likely_order(column: RawColumn, orders: list[DateOrder]) -> DateOrder:
    """Day first, as in most of the world, unless another order reads more dates or runs more smoothly."""

    def disorder(order: DateOrder) -> tuple[int, bool, bool, bool]:
        days = [date.toordinal() for date in parse_dates(column, order) if date]
        steps = {after - before for before, after in pairwise(days)} - {0} or {1}
        goes_back, is_uneven = min(steps) < 0, max(map(abs, steps)) > 10 * min(map(abs, steps))
        return -len(days), goes_back and max(steps) > 0, goes_back, is_uneven

    return min(orders, key=disorder)
