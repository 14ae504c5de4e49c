"""The cells that a user typed down one column become numbers.

This is stricter than reading a file: what is not a number is refused, because its author is there to mend it.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from whysquared.tables.model import DecimalMark
from whysquared.tables.report import as_text, quoted
from whysquared.tables.values.cells import MAX_VALUE_LENGTH, Cells, Form, Mark
from whysquared.tables.values.columns import Draft
from whysquared.tables.values.conventions import proven_marks
from whysquared.tables.values.dates import DateForm
from whysquared.tables.values.numerals import Clock, Numeral

LETTER = re.compile(r"[^\W\d_]")
LETTER_FOR_ZERO = re.compile(r"[-+\d.,]*[oO][\d.,oO]*")
PLAIN = re.compile(r"[-+]?\d*\.?\d*([eE][-+]?\d+)?")
MOST_EXAMPLES = 3


@dataclass(frozen=True)
class Refused:
    """Cells that are not numbers, counted from 0. `cause` ends a sentence that starts with a cell's text."""

    cause: str
    cells: list[int]


@dataclass(frozen=True)
class Doubt:
    """A cell such as 1,125 has two meanings. Sending `other_mark` as `decimal` gives `other_value`."""

    text: str
    value: str
    other_value: str
    other_mark: DecimalMark


@dataclass(frozen=True)
class TypedColumn:
    """A missing or refused cell is null. `examples` say how cells that are not plain numbers were read."""

    values: list[float | None]
    refused: list[Refused]
    examples: list[str]
    doubt: Doubt | None


def read_typed(
    texts: Sequence[str], chosen: DecimalMark | None, beside_points: bool, largest: float
) -> TypedColumn:
    """`beside_points` says that the column's other numbers are shown with a decimal point."""
    cells, causes = _without_refused(Cells.survey(texts))
    column = Draft("", None, cells, np.arange(len(texts)))
    proven = set(proven_marks(column))
    values = np.full(len(texts), np.nan)
    examples: dict[object, str] = {}
    doubt = None
    for form, rows in column.groups:
        group = cells.texts[rows].tolist()
        if form is Mark.MISSING:
            examples[form] = f"{quoted(group[0])} is read as an empty cell"
        elif isinstance(form, Numeral):
            mark, is_sure = _mark(group[0][form.digits], proven, beside_points)
            mark = chosen or mark
            values[rows] = numbers = form.read(group, mark)
            if len(form.marks) == 2 and (chosen or not is_sure):
                doubt = doubt or _doubt(form, group, mark)
            elif not PLAIN.fullmatch(group[0].strip()) and abs(numbers[0]) <= largest:
                examples.setdefault(
                    (form.unit, form.negative), f"{quoted(group[0])} is read as {as_text(numbers[0])}"
                )
    if (is_vast := np.abs(values) > largest).any():
        causes["is too large to fit."] = np.flatnonzero(is_vast).tolist()
    known = values.astype(object)
    known[is_vast | np.isnan(values)] = None
    refused = [Refused(cause, sorted(rows)) for cause, rows in causes.items()]
    return TypedColumn(known.tolist(), refused, [*examples.values()][:MOST_EXAMPLES], doubt)


def _without_refused(cells: Cells) -> tuple[Cells, dict[str, list[int]]]:
    """Empties the cells that are not numbers, so that they have no say in what the others mean."""
    places = cells.places.copy()
    causes: defaultdict[str, list[int]] = defaultdict(list)
    for form, rows in cells.groups():
        is_number = isinstance(form, Numeral) and (form.is_money or not LETTER.search(form.unit))
        if not is_number and form not in (Mark.EMPTY, Mark.MISSING):
            places[rows] = Mark.EMPTY
            for row in rows.tolist():
                causes[_cause(form, cells.texts[row].strip())].append(row)
    return replace(cells, places=places), causes


def _cause(form: Form, text: str) -> str:
    if isinstance(form, DateForm):
        return "looks like a date. Type one number, such as a count of days."
    if isinstance(form, Clock):
        return "looks like a time. Type one number, such as a count of minutes."
    if len(text) <= MAX_VALUE_LENGTH and LETTER_FOR_ZERO.fullmatch(text):
        return "has the letter O. For zero, type the digit 0."
    if isinstance(form, Numeral):
        return "has a letter after the number. Type the full number, with no letters."
    return "is not a number. Correct it, or leave the cell empty."


def _mark(digits: str, proven: set[DecimalMark], beside_points: bool) -> tuple[DecimalMark, bool]:
    """The decimal mark for a cell such as 1,125, and whether the rest of the column leaves no doubt."""
    # Changing a digit of the table's own 1.125 must not make it a thousand times larger.
    if "." in digits and (beside_points or "point" in proven):
        return "point", "comma" not in proven
    if "," in digits and "comma" in proven:
        return "comma", proven == {"comma"}
    return "comma" if proven == {"comma"} else "point", False


def _doubt(form: Numeral, texts: list[str], mark: DecimalMark) -> Doubt:
    other: DecimalMark = "comma" if mark == "point" else "point"
    text = max(texts)  # 0,125 is a poor example of a number with thousands.
    return Doubt(
        text.strip(), as_text(form.read([text], mark)[0]), as_text(form.read([text], other)[0]), other
    )
