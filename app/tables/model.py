"""The options, intermediate values and results of reading a table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whysquared.errors import InputError
from whysquared.sizes import MAX_COLUMNS, MAX_ROWS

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
ReadAs = Literal["number", "first_number", "date", "month", "duration", "clock", "filled", "text"]


def unreadable(cause: str) -> InputError:
    return InputError("file", cause)


def check_size(rows: int, columns: int, advice: str = "", spare_rows: int = 1_000) -> None:
    """The spare rows allow for titles, headers and notes."""
    if rows > MAX_ROWS + spare_rows or columns > MAX_COLUMNS:
        limit = f"{MAX_COLUMNS} columns" if columns > MAX_COLUMNS else f"{MAX_ROWS:,} rows"
        raise unreadable(f"The table has more than {limit}. Keep only the ones you need.{advice}")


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
    skip: Collection[int] = ()
    keep: Collection[int] = ()
    read_as: Mapping[int, ReadAs] = field(default_factory=dict, hash=False)


class RawSheet(NamedTuple):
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
    """Rows are numbered as in the file, from 1. `left_out` has the cells of rows that `keep` can restore."""

    columns: list[Column]
    row_numbers: list[int]
    notices: list[Notice]
    choices: list[Choice]
    column_choices: list[Choice]
    left_out: dict[str, list[str]]
