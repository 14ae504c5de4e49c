"""What each cell of a column looks like.

A cell's shape is its text with every digit turned to 9. A hundred thousand numbers have only a handful
of shapes, so the patterns run once a shape, not once a cell.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Self, TypeVar
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from whysquared.tables.model import Cell, RowIndices
from whysquared.tables.values.dates import DateFormat, date_format
from whysquared.tables.values.numerals import NumberFormat, TimeFormat, number_format, time_format

MAX_VALUE_LENGTH = 80
# These are listed by hand because Unicode's compatibility folding would turn 10² into 102.
LOOKALIKES: dict[int, int | str] = {
    **{code + 0xFEE0: code for code in range(0x21, 0x7F)},
    **{zero + digit: ord("0") + digit for zero in (0x660, 0x6F0, 0x966) for digit in range(10)},
    **{ord(part): " " + normalize("NFKC", part).replace("⁄", "/") for part in "¼½¾⅓⅔⅛⅜⅝⅞"},
    **str.maketrans("\0\x01−–—‐‑’\xa0\u2009\u202f\u3000\u200b\u200e\u200f\ufeff\u066b", "  -----'        ."),
}
TIMES_TEN = re.compile(r"(?<=\d) ?[×xX*·⋅] ?10(?:\^\(?([-+]?\d+)\)?|([⁻⁰¹²³⁴-⁹]+))")
NINES = str.maketrans("012345678", "9" * 9)
MISSING = re.compile(
    r"n/?a|n\.a\.?|n\.?d\.?|nan|nat|null|none|missing|absent|[-+]?(inf|infinity|∞)|--?|\.{1,3}|\?+|\*+|<na>"
    r"|\\n|#(n/a|n/?v|[a-z/_9]+[!?]|#+)|err:999",
    re.IGNORECASE,
)
# This character is the shape of any cell that a workbook stores as a number.
STORED, STORED_NUMBER = "\x01", NumberFormat(slice(None))


class CellKind(IntEnum):
    EMPTY = 0
    MISSING = 1
    TEXT = 2
    VALUE = 3


CellFormat = NumberFormat | TimeFormat | DateFormat | CellKind
Parser = Callable[[str], CellFormat | None]
Format = TypeVar("Format")


def format_of(shape: str, parser: Parser | None) -> CellFormat:
    if shape == STORED:
        return STORED_NUMBER
    if not (bare := shape.strip()) or MISSING.fullmatch(bare):
        return CellKind.MISSING if bare else CellKind.EMPTY
    if len(shape) > MAX_VALUE_LENGTH or not ("9" in bare or "-" in bare):
        return CellKind.TEXT
    fmt = parser(shape) if parser else number_format(shape) or time_format(shape) or date_format(shape)
    return fmt or CellKind.TEXT


def _plain(text: str) -> str:
    if text.isascii() and text.isprintable() and "^" not in text:
        return text
    text = text.translate(LOOKALIKES)
    return TIMES_TEN.sub(lambda power: "e" + normalize("NFKC", power[1] or power[2]).replace("−", "-"), text)


@dataclass(frozen=True)
class Cells:
    """One column: its cells, their texts in plain characters, and each one's index in `formats`."""

    raw: NDArray[np.object_]
    texts: NDArray[np.object_]
    codes: NDArray[np.int32]
    formats: list[CellFormat]

    @classmethod
    def classify(cls, cells: Sequence[Cell], parser: Parser | None = None) -> Self:
        raw = texts = np.array(cells, object)
        # Translating one joined string is far faster than translating each cell.
        joined = "\0".join(cells) if set(map(type, cells)) == {str} else STORED  # type: ignore[arg-type]
        if STORED in joined or "^" in joined or joined.count("\0") >= len(cells) or not joined.isascii():
            joined = "\0".join([_plain(cell) if isinstance(cell, str) else STORED for cell in cells])
            texts = np.array(joined.split("\0"), object)
        shapes = joined.translate(NINES).split("\0")
        formats: list[CellFormat] = list(CellKind)
        code_of: dict[str, int] = {}
        for shape in dict.fromkeys(shapes):
            fmt = format_of(shape, parser)
            code_of[shape] = fmt if isinstance(fmt, CellKind) else len(formats)
            formats.append(fmt)
        return cls(raw, texts, np.fromiter(map(code_of.__getitem__, shapes), np.int32, len(shapes)), formats)

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        return np.minimum(self.codes, CellKind.VALUE).astype(np.int8)

    def take(self, rows: RowIndices) -> Self:
        """An unbroken run of rows needs no copy."""
        run = slice(rows[0], rows[-1] + 1) if rows.size and (np.diff(rows) == 1).all() else rows
        return type(self)(self.raw[run], self.texts[run], self.codes[run], self.formats)

    @cached_property
    def groups(self) -> list[tuple[CellFormat, RowIndices]]:
        """Each format that occurs, with its rows."""
        order = np.argsort(self.codes, kind="stable")
        runs = np.split(order, np.flatnonzero(np.diff(self.codes[order])) + 1)
        return [(self.formats[self.codes[run[0]]], run) for run in runs]

    def groups_of(self, kind: type[Format]) -> list[tuple[Format, RowIndices]]:
        return [(fmt, rows) for fmt, rows in self.groups if isinstance(fmt, kind)]
