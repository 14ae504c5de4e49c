"""The cells that a user typed down one column become numbers.

This is stricter than reading a file: what is not a number is refused, because its author is there to mend it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from whysquared.tables.model import DecimalMark
from whysquared.tables.report import as_text, quoted
from whysquared.tables.values.cells import MAX_VALUE_LENGTH, CellFormat, CellKind, Cells
from whysquared.tables.values.conventions import OTHER_MARK, decimal_votes
from whysquared.tables.values.dates import DateFormat
from whysquared.tables.values.numerals import NumberFormat, TimeFormat

LETTER = re.compile(r"[^\W\d_]")
LETTER_FOR_ZERO = re.compile(r"[-+\d.,]*[oO][\d.,oO]*")
PLAIN = re.compile(r"[-+]?\d*\.?\d*([eE][-+]?\d+)?")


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
    cells, causes = _without_refused(Cells.classify(texts))
    certain, values = set(decimal_votes(cells)), np.full(len(texts), np.nan)
    examples: dict[object, str] = {}
    doubt = None
    for fmt, rows in cells.groups:
        group = cells.texts[rows].tolist()
        if fmt is CellKind.MISSING:
            examples[fmt] = f"{quoted(group[0])} is read as an empty cell"
        elif isinstance(fmt, NumberFormat):
            mark, is_sure = _decimal_mark(group[0][fmt.digits], certain, beside_points)
            mark = chosen or mark
            values[rows] = numbers = fmt.read(group, mark)
            if len(fmt.marks) == 2 and (chosen or not is_sure):
                doubt = doubt or _doubt(fmt, group, mark)
            elif not PLAIN.fullmatch(group[0].strip()) and abs(numbers[0]) <= largest:
                example = f"{quoted(group[0])} is read as {as_text(numbers[0])}"
                examples.setdefault((fmt.unit, fmt.negative), example)
    if (is_too_large := np.abs(values) > largest).any():
        causes["is too large to fit."] = np.flatnonzero(is_too_large).tolist()
    known = values.astype(object)
    known[is_too_large | np.isnan(values)] = None
    refused = [Refused(cause, sorted(rows)) for cause, rows in causes.items()]
    return TypedColumn(known.tolist(), refused, [*examples.values()][:3], doubt)


def _without_refused(cells: Cells) -> tuple[Cells, dict[str, list[int]]]:
    """Empties the cells that are not numbers, so that they have no say in what the others mean."""
    codes, causes = cells.codes.copy(), dict[str, list[int]]()
    for fmt, rows in cells.groups:
        is_number = isinstance(fmt, NumberFormat) and not fmt.suffix and "/" not in cells.texts[rows[0]]
        has_unit = isinstance(fmt, NumberFormat) and LETTER.search(fmt.unit) and not fmt.is_money
        if has_unit or not (is_number or fmt in (CellKind.EMPTY, CellKind.MISSING)):
            codes[rows] = CellKind.EMPTY
            for row in rows.tolist():
                causes.setdefault(_cause(fmt, cells.texts[row].strip()), []).append(row)
    return replace(cells, codes=codes), causes


def _cause(fmt: CellFormat, text: str) -> str:
    if isinstance(fmt, DateFormat):
        return "looks like a date. Type one number, such as a count of days."
    if isinstance(fmt, TimeFormat):
        return "looks like a time. Type one number, such as a count of minutes."
    if len(text) <= MAX_VALUE_LENGTH and LETTER_FOR_ZERO.fullmatch(text):
        return "has the letter O. For zero, type the digit 0."
    if isinstance(fmt, NumberFormat) and LETTER.search(text):
        return "has a letter after the number. Type the full number, with no letters."
    return "is not a number. Correct it, or leave the cell empty."


def _decimal_mark(digits: str, certain: set[DecimalMark], beside_points: bool) -> tuple[DecimalMark, bool]:
    """The decimal mark for a cell such as 1,125, and whether the rest of the column leaves no doubt."""
    # Changing a digit of a cell that is shown as 1.125 must not make it a thousand times larger.
    if "." in digits and (beside_points or "point" in certain):
        return "point", "comma" not in certain
    if "," in digits and "comma" in certain:
        return "comma", certain == {"comma"}
    return "comma" if certain == {"comma"} else "point", False


def _doubt(fmt: NumberFormat, texts: list[str], mark: DecimalMark) -> Doubt:
    text = max(texts)  # The largest is taken because 0,125 is a poor example of a number with thousands.
    value, other_value = (as_text(fmt.read([text], each)[0]) for each in (mark, OTHER_MARK[mark]))
    return Doubt(text.strip(), value, other_value, OTHER_MARK[mark])
