"""Cells become numbers, dates or text. A column is read one way throughout, never cell by cell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from whysquared.tables.model import Column, DateOrder, DecimalMark
from whysquared.tables.report import Report, as_text, name_rows, quoted
from whysquared.tables.values.cells import STORED_NUMBER, Cells, Form, Mark
from whysquared.tables.values.dates import FIRST_SHORT_YEAR, DateForm
from whysquared.tables.values.numerals import Clock, Numeral

Rows = NDArray[np.intp]
Family = TypeVar("Family", Numeral, Clock, DateForm)

DATE_NAME = re.compile(r"dat(e|um)|day|time|fecha", re.IGNORECASE)
# A spreadsheet's count of days, and dates written as 20250305.
CODED_DATES = ((20_000, 60_000), (1900_00_00, 2100_00_00))
MISSING_CODES = (-99, -99.9, -99.99, -999, -999.9, -9999, -99999)


@dataclass
class Draft:
    """A column of the table before it is read."""

    name: str
    unit: str | None
    cells: Cells
    numbers: Rows

    @cached_property
    def groups(self) -> list[tuple[Form, Rows]]:
        return self.cells.groups()

    @cached_property
    def family(self) -> type | None:
        """The commonest kind of value, unless most of the cells are something else."""
        counts: Counter[type] = Counter()
        for form, rows in self.groups:
            if not isinstance(form, Mark):
                counts[type(form)] += len(rows)
        family, count = max(counts.items(), key=lambda pair: pair[1], default=(None, 0))
        return family if 2 * count >= self.written.sum() else None

    @cached_property
    def written(self) -> NDArray[np.bool_]:
        return self.cells.marks >= Mark.TEXT

    def of(self, family: type[Family]) -> Iterator[tuple[Family, Rows]]:
        if self.family is family:
            yield from ((form, rows) for form, rows in self.groups if isinstance(form, family))

    def where(self, chosen: NDArray[np.bool_]) -> str:
        return name_rows(self.numbers[chosen].tolist())


def read_column(draft: Draft, mark: DecimalMark, order: DateOrder, report: Report) -> Column:
    name = quoted(draft.name)
    if draft.family is None:
        return _text_column(draft, report)
    # What a reader has to say matters only if the column ends up read its way.
    remarks: list[tuple[str, str]] = []
    values: NDArray[np.float64] | NDArray[np.object_]
    if draft.family is DateForm:
        values, unit = _dates(draft, order, remarks), ""
        absent = np.equal(values, np.array(None))
    else:
        values, unit = _clocks(draft, remarks) if draft.family is Clock else _numbers(draft, mark, remarks)
        absent = ~np.isfinite(values)
    unread = absent & draft.written
    if 2 * unread.sum() > draft.written.sum():
        return _text_column(draft, report)
    for code, remark in remarks:
        report.note(code, f"In {name}, {remark}.")
    if unread.any():
        wanted = "a date" if draft.family is DateForm else f"a number in {unit}" if unit else "a plain number"
        report.warn(
            "unread_cells",
            f"In {name}, what is not {wanted}, such as {quoted(draft.cells.raw[unread][0])}, "
            f"counts as missing: {draft.where(unread)}.",
        )
    if not draft.written.all():
        report.note("missing_cells", f"{name} has no value in {draft.where(~draft.written)}.")
    if draft.family is Numeral:
        _question(draft, values[~absent].astype(float), report)
    cells = values.astype(object)
    cells[absent] = None
    return Column(
        draft.name, "date" if draft.family is DateForm else "number", unit or draft.unit, cells.tolist()
    )


def _question(draft: Draft, values: NDArray[np.float64], report: Report) -> None:
    """Points out numbers that may stand for something else. They are kept as they are."""
    name, least = quoted(draft.name), float(values.min())
    if DATE_NAME.search(draft.name) and any(low < least and values.max() < high for low, high in CODED_DATES):
        report.warn("serial_dates", f"{name} looks like dates written as numbers. It was kept as numbers.")
    if least in MISSING_CODES and (values[values > least] > least / 2).all():
        report.warn(
            "missing_code", f"{name} has {as_text(least)}, often a code for a missing value. It was kept."
        )


def _text_column(draft: Draft, report: Report) -> Column:
    name = quoted(draft.name)
    if not draft.written.any():
        report.note("missing_cells", f"{name} has no values.")
    elif draft.family or any(isinstance(form, Numeral) and not form.unit for form, _ in draft.groups):
        report.note("mixed_column", f"{name} was read as text: most of its cells are not values of one kind.")
    return Column(
        draft.name, "text", draft.unit, [as_text(cell) or None for cell in draft.cells.raw.tolist()]
    )


def _numbers(
    draft: Draft, mark: DecimalMark, remarks: list[tuple[str, str]]
) -> tuple[NDArray[np.float64], str]:
    groups = list(draft.of(Numeral))
    units: Counter[str] = Counter()
    for form, rows in groups:
        units[form.unit] += len(rows)
    currencies = {form.unit for form, _ in groups if form.is_money}
    # People leave a currency sign off some cells; but 5k, or 500 g among kilograms, is another quantity.
    accepted = {"", *currencies} if len(currencies) == 1 else {_commonest_unit(units)}
    values = np.full(len(draft.numbers), np.nan)
    for form, rows in groups:
        if form.unit not in accepted:
            continue
        if form is STORED_NUMBER:
            values[rows] = draft.cells.raw[rows]
        else:
            values[rows] = form.read(draft.cells.texts[rows].tolist(), mark)
    if unit := max(accepted):
        remarks.append(("unit", f"the {quoted(unit)} beside the numbers was taken as their unit"))
    for form, rows in groups:
        if form.negative and "(" in draft.cells.texts[rows[0]] and form.unit in accepted:
            remarks.append(
                ("brackets", f"a number in brackets, such as {quoted(draft.cells.raw[rows[0]])}, is negative")
            )
            break
    return values, unit


def _commonest_unit(units: Counter[str]) -> str:
    """A tie goes to the plain numbers, so that the odd cell is the one left out."""
    return max(units, key=lambda unit: (units[unit], not unit))


def _clocks(draft: Draft, remarks: list[tuple[str, str]]) -> tuple[NDArray[np.float64], str]:
    groups = list(draft.of(Clock))
    in_seconds = any(form.has_three_parts for form, _ in groups)
    values = np.full(len(draft.numbers), np.nan)
    for form, rows in groups:
        # Beside 1:02:03, 59:30 could be either hours or minutes.
        if form.has_three_parts == in_seconds:
            values[rows] = [form.read(text) for text in draft.cells.texts[rows].tolist()]
    counted = "seconds: 1:02:03 is 3723" if in_seconds else "their smaller unit: 1:30 is 90"
    remarks.append(("times", f"times were counted in {counted}"))
    return values, "s" if in_seconds else ""


def moments(draft: Draft, order: DateOrder) -> list[datetime | None]:
    values = np.full(len(draft.numbers), None)
    for form, rows in draft.of(DateForm):
        texts = draft.cells.texts[rows].tolist()
        known = {text: form.read(text, order) for text in set(texts)}
        values[rows] = np.fromiter(map(known.__getitem__, texts), object, len(texts))
    return list(values)


def _dates(draft: Draft, order: DateOrder, remarks: list[tuple[str, str]]) -> NDArray[np.object_]:
    forms = [form for form, _ in draft.of(DateForm)]
    if any(form.has_short_year for form in forms):
        span = f"{FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99}"
        remarks.append(("short_years", f"the last two digits of a date were read as a year from {span}"))
    if any(form.zone for form in forms):
        remarks.append(("time_zones", "times with a time zone were converted to UTC"))
    if not all(form.day for form in forms):
        remarks.append(("months", "a month was read as its first day"))
    return np.array(_iso(moments(draft, order)), object)


def _iso(values: Sequence[datetime | None]) -> list[str | None]:
    midnight = time()
    if all(value.time() == midnight for value in values if value):
        return [value.date().isoformat() if value else None for value in values]
    return [value.isoformat() if value else None for value in values]
