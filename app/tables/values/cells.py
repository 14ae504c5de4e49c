"""What each cell of a column looks like.

A cell's shape is its text with every digit turned to 9. A hundred thousand numbers have only a handful
of shapes, so the patterns run once a shape, not once a cell.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from whysquared.tables.model import Cell, RowIndices
from whysquared.tables.values.dates import DateFormat, date_format
from whysquared.tables.values.numerals import NumberFormat, TimeFormat, number_format

MAX_VALUE_LENGTH = 80
# These are listed by hand because Unicode's compatibility folding would turn 10² into 102.
LOOKALIKES = {
    **{code + 0xFEE0: code for code in range(0x21, 0x7F)},
    **{zero + digit: ord("0") + digit for zero in (0x660, 0x6F0, 0x966) for digit in range(10)},
    **str.maketrans("\0\x01", "  "),
    **str.maketrans("−–—‐‑’\xa0\u2009\u202f\u3000\u200b\u200e\u200f\ufeff\u066b", "-----'        ."),
}
NINES = str.maketrans("012345678", "9" * 9)
MISSING = re.compile(
    r"n/?a|n\.a\.?|n\.?d\.?|nan|nat|null|none|missing|absent|[-+]?(inf|infinity|∞)|--?|\.{1,3}|\?+|\*|<na>|\\n"
    r"|#(n/a|n/?v|[a-z/_9]+[!?]|#+)|err:999",
    re.IGNORECASE,
)
MAY_BE_VALUE = re.compile(r"9|-")
# This character is the shape of any cell that a workbook stores as a number.
STORED = "\x01"
STORED_NUMBER = NumberFormat(slice(None))


class CellKind(IntEnum):
    EMPTY = 0
    MISSING = 1
    TEXT = 2
    VALUE = 3


CellFormat = NumberFormat | TimeFormat | DateFormat | CellKind


def format_of(shape: str) -> CellFormat:
    if shape == STORED:
        return STORED_NUMBER
    bare = shape.strip()
    if not bare:
        return CellKind.EMPTY
    if len(shape) > MAX_VALUE_LENGTH:
        return CellKind.TEXT
    if MISSING.fullmatch(bare):
        return CellKind.MISSING
    if not MAY_BE_VALUE.search(bare):
        return CellKind.TEXT
    return number_format(shape) or date_format(shape) or CellKind.TEXT


def _plain(text: str) -> str:
    return text if text.isascii() and text.isprintable() else text.translate(LOOKALIKES)


@dataclass(frozen=True)
class Cells:
    """One column: its cells, their texts in plain characters, and each one's index in `formats`."""

    raw: NDArray[np.object_]
    texts: NDArray[np.object_]
    codes: NDArray[np.int32]
    formats: list[CellFormat]

    @classmethod
    def classify(cls, cells: Sequence[Cell]) -> Self:
        raw = texts = np.array(cells, object)
        # Translating one joined string is far faster than translating each cell.
        joined = "\0".join(cells) if set(map(type, cells)) == {str} else STORED  # type: ignore[arg-type]
        if STORED in joined or joined.count("\0") >= len(cells) or not joined.isascii():
            joined = "\0".join([_plain(cell) if isinstance(cell, str) else STORED for cell in cells])
            texts = np.array(joined.split("\0"), object)
        shapes = joined.translate(NINES).split("\0")
        formats: list[CellFormat] = list(CellKind)
        code_of: dict[str, int] = {}
        for shape in dict.fromkeys(shapes):
            if isinstance(fmt := format_of(shape), CellKind):
                code_of[shape] = fmt
            else:
                code_of[shape] = len(formats)
                formats.append(fmt)
        codes = np.fromiter(map(code_of.__getitem__, shapes), np.int32, len(shapes))
        return cls(raw, texts, codes, formats)

    @property
    def kinds(self) -> NDArray[np.int8]:
        return np.minimum(self.codes, CellKind.VALUE).astype(np.int8)

    def take(self, rows: RowIndices) -> Self:
        """The given rows, which ascend. An unbroken run of them needs no copy."""
        is_run = rows.size and rows[-1] - rows[0] + 1 == rows.size
        chosen = slice(rows[0], rows[-1] + 1) if is_run else rows
        return type(self)(self.raw[chosen], self.texts[chosen], self.codes[chosen], self.formats)

    def groups(self) -> list[tuple[CellFormat, RowIndices]]:
        """Each format that occurs, with its rows."""
        order = np.argsort(self.codes, kind="stable")
        runs = np.split(order, np.flatnonzero(np.diff(self.codes[order])) + 1)
        return [(self.formats[self.codes[run[0]]], run) for run in runs]
