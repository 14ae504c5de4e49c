"""The options, intermediate values and results of reading a table."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from whysquared.errors import InputError
from whysquared.sizes import MAX_COLUMNS, MAX_ROWS

# Titles, headers and notes come on top of the rows of data.
MAX_FILE_ROWS = MAX_ROWS + 1_000

TOO_LONG = f"The table has more than {MAX_ROWS:,} rows. Keep only the rows you need."
TOO_WIDE = f"The table has more than {MAX_COLUMNS} columns. Keep only the columns you need."

Cell = str | float
Mask = NDArray[np.bool_]
RowIndices = NDArray[np.intp]
Encoding = Literal[
    "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257",
    "mac_roman", "cp932", "gb18030", "cp950", "cp949",
]  # fmt: skip
Separator = Literal["comma", "semicolon", "tab", "bar", "space", "none"]
DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day_first", "month_first", "year_first"]
Totals = Literal["skip", "keep"]
Orientation = Literal["columns", "rows"]


def unreadable(cause: str) -> InputError:
    return InputError("file", cause)


@dataclass(frozen=True)
class Reading:
    """The user's answers to a table's choices. None leaves one to the reader."""

    sheet: int | None = None
    encoding: Encoding | None = None
    separator: Separator | None = None
    header: int | None = None  # This is a row number, or 0 for no header.
    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    totals: Totals | None = None
    variables: Orientation | None = None


@dataclass(frozen=True)
class RawSheet:
    """A file's rows that are not empty, and the number that a spreadsheet shows beside each."""

    rows: list[list[Cell]]
    row_numbers: list[int]
    separator: Separator | None = None


@dataclass(frozen=True)
class Column:
    """Dates are ISO 8601 strings. A missing or unreadable cell is null."""

    name: str
    kind: Literal["number", "date", "text"]
    unit: str | None
    values: list[float | None] | list[str | None]


@dataclass(frozen=True)
class Notice:
    """A guess, or something left out. A warning means the numbers may not be the ones intended."""

    code: str
    message: str
    level: Literal["info", "warning"]


@dataclass(frozen=True)
class Option:
    value: str
    label: str


@dataclass(frozen=True)
class Choice:
    """To switch it, post the same bytes again with `?parameter=value`. `value` is the option in force."""

    parameter: str
    label: str
    options: list[Option]
    value: str


@dataclass(frozen=True)
class Table:
    """`row_numbers` says which row of the file each value came from, counting from 1."""

    columns: list[Column]
    row_numbers: list[int]
    notices: list[Notice]
    choices: list[Choice]
