"""Reads a column of times or dates. Hours repeat each day, months each year, and short years each century."""

from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from whysquared.tables.model import DateOrder
from whysquared.tables.report import abridged, quoted
from whysquared.tables.values.dates import DateFormat
from whysquared.tables.values.numerals import TimeFormat
from whysquared.tables.values.readings import RawColumn

Values = NDArray[np.float64]
LAST_SHORT_YEAR = 2069


def _cycles(values: Values, period: float) -> Values:
    """How many periods to add to each value, if that puts the values in order or brings them close."""
    if ((np.diff(values) >= 0) & (np.diff(values) < 0.95 * period)).all():
        return np.zeros(len(values))
    joined = np.unwrap(values, period=period)
    is_better = (np.diff(joined) >= 0).all() or np.ptp(joined) < period / 2
    cycles: Values = np.round((joined - values) / period) * is_better
    return cycles - float(cycles.min())


def read_times(column: RawColumn) -> tuple[Values, str]:
    groups, values = column.cells.groups_of(TimeFormat), np.full(len(column.row_numbers), np.nan)
    hour = 3600 if any(fmt.has_three_parts for fmt, _ in groups) else 60
    if not column.chosen and any(fmt.meridiem for fmt, _ in groups):
        column.reading = "clock"
    short = [rows for fmt, rows in groups if hour == 3600 and not fmt.has_three_parts]
    for fmt, rows in groups:
        values[rows] = [fmt.read(text) for text in column.cells.texts[rows].tolist()]
    if short:
        values[np.concatenate(short)] *= 60 if column.reading == "clock" else 1
        parts = "hours and minutes" if column.reading == "clock" else "minutes and seconds"
        column.note("short_times", f"{quoted(column.cells.raw[short[0][0]])} was read as {parts}.", True)
    known = values[np.isfinite(values)]
    if not known.any():
        column.warn("early_dates", "every time is 0:00. If these are dates before 1900, save them as CSV.")
    may_be_clock = column.reading == "clock" or not (column.chosen or short)
    if may_be_clock and known.size and 0 <= known.min() <= known.max() <= 24 * hour:
        hours = 12 if known.min() >= hour and known.max() // hour == 12 else 24
        if (cycles := _cycles(known, hours * hour)).any():
            values[np.isfinite(values)], column.reading = known + cycles * hours * hour, "clock"
            remark = f"the times seem to pass {hours}:00, so 1:00 after that was read as {hours + 1}:00."
            column.note("past_midnight", remark, True)
    counted = "seconds, so 1:02:03 is 3723" if hour == 3600 else "their smaller unit, so 1:30 is 90"
    column.note("times", f"times were counted in {counted}.")
    return values, "s" if hour == 3600 else "min" if column.reading == "clock" else ""


def parse_dates(column: RawColumn, order: DateOrder) -> NDArray[np.object_]:
    """Beside dates that have a year, one that has none cannot be placed."""
    groups, values = column.cells.groups_of(DateFormat), np.full(len(column.row_numbers), None)
    for fmt, rows in [(fmt, rows) for fmt, rows in groups if fmt.year] or groups:
        texts = column.cells.texts[rows].tolist()
        known = {text: fmt.read(text, order) for text in set(texts)}
        values[rows] = np.fromiter(map(known.__getitem__, texts), object, len(texts))
    return values


def read_dates(column: RawColumn) -> tuple[NDArray[np.object_] | Values, str]:
    """ISO dates, or a count of days if the cells have no year."""
    formats = [fmt for fmt, _ in column.cells.groups_of(DateFormat)]
    if not (rows := np.flatnonzero(values := parse_dates(column, column.order))).size:
        return values, ""
    dates, first = values[rows].tolist(), quoted(column.cells.raw[rows[0]])
    if not (year_digits := {fmt.year.stop - fmt.year.start for fmt in formats if fmt.year}):
        years = _cycles(np.array([date.month + date.day / 32 for date in dates]), 12)
        leap_years = years[[(date.month, date.day) == (2, 29) for date in dates]]
        dates = _moved(dates, years - leap_years[0] if leap_years.size else years + 1)
        values[rows] = [(date - dates[0]) / timedelta(1) for date in dates]
        column.note("no_year", f"{first} was read as a day and a month with no year, and is day 0.", True)
        return values.astype(float), f"days since {first[1:-1]}"
    if 2 in year_digits:
        years = np.array([date.year for date in dates], float)
        moves = 100 * _cycles(years, 100) * (year_digits == {2})
        dates = _moved(dates, moves - 100 * (moves.any() and (years + moves).max() > LAST_SHORT_YEAR))
        span = f"{first} is in {dates[0].year}, and the latest year is {max(dates).year}"
        is_guess = bool(column.reading == "month" or np.ptp(years) > 50)
        column.note("short_years", f"two digits were read as a year, so {span}.", is_guess)
    if any(fmt.offset for fmt in formats):
        column.note("time_zones", "times with an offset, such as +01:00, were converted to UTC.")
    elif len(zones := {t.split()[-1] for t in column.cells.texts[rows] if t[-1] in "TC" and ":" in t}) > 1:
        column.warn("time_zones", f"the time zones differ, but were ignored: {abridged(sorted(zones))}.")
    if not all(fmt.day for fmt in formats):
        column.note("months", "each month or quarter was read as its first day.")
    has_times = any(date.hour or date.minute or date.second or date.microsecond for date in dates)
    values[rows] = [date.isoformat() if has_times else date.date().isoformat() for date in dates]
    return values, ""


def _moved(dates: list[datetime], years: Values) -> list[datetime]:
    moves = zip(dates, np.clip(years, -1000, 7000).astype(int).tolist(), strict=True)
    return [d.replace(d.year + move, day=1) + timedelta(d.day - 1) if move else d for d, move in moves]
