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

from whysquared.tables.model import Cell
from whysquared.tables.values.dates import DateForm, as_date
from whysquared.tables.values.numerals import Clock, Numeral, as_numeral

MAX_VALUE_LENGTH = 80
# Unicode's own compatibility folding would turn 10² into 102.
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
# Stands in for a number that a workbook stores as a number.
STORED = "\x01"
STORED_NUMBER = Numeral(slice(None))


class Mark(IntEnum):
    EMPTY = 0
    MISSING = 1
    TEXT = 2
    VALUE = 3


Form = Numeral | Clock | DateForm | Mark


def form_of(shape: str) -> Form:
    if shape == STORED:
        return STORED_NUMBER
    bare = shape.strip()
    if not bare:
        return Mark.EMPTY
    if len(shape) > MAX_VALUE_LENGTH:
        return Mark.TEXT
    if MISSING.fullmatch(bare):
        return Mark.MISSING
    if not MAY_BE_VALUE.search(bare):
        return Mark.TEXT
    return as_numeral(shape) or as_date(shape) or Mark.TEXT


def _plain(text: str) -> str:
    return text if text.isascii() and text.isprintable() else text.translate(LOOKALIKES)


@dataclass(frozen=True)
class Cells:
    """One column: its cells, their texts in plain characters, and each one's place in `forms`."""

    raw: NDArray[np.object_]
    texts: NDArray[np.object_]
    places: NDArray[np.int32]
    forms: list[Form]

    @classmethod
    def survey(cls, cells: Sequence[Cell]) -> Self:
        raw = texts = np.array(cells, object)
        joined = "\0".join(cells) if set(map(type, cells)) == {str} else STORED  # type: ignore[arg-type]
        if STORED in joined or joined.count("\0") >= len(cells) or not joined.isascii():
            joined = "\0".join([_plain(cell) if isinstance(cell, str) else STORED for cell in cells])
            texts = np.array(joined.split("\0"), object)
        shapes = joined.translate(NINES).split("\0")
        forms: list[Form] = list(Mark)
        place_of = dict.fromkeys(shapes, 0)
        for shape in place_of:
            form = form_of(shape)
            place_of[shape] = form if isinstance(form, Mark) else len(forms)
            if not isinstance(form, Mark):
                forms.append(form)
        places = np.fromiter(map(place_of.__getitem__, shapes), np.int32, len(shapes))
        return cls(raw, texts, places, forms)

    @property
    def marks(self) -> NDArray[np.int8]:
        return np.minimum(self.places, Mark.VALUE).astype(np.int8)

    def take(self, rows: NDArray[np.intp]) -> Self:
        """The given rows, which ascend. An unbroken run of them needs no copy."""
        is_run = rows.size and rows[-1] - rows[0] + 1 == rows.size
        chosen = slice(rows[0], rows[-1] + 1) if is_run else rows
        return type(self)(self.raw[chosen], self.texts[chosen], self.places[chosen], self.forms)

    def groups(self) -> list[tuple[Form, NDArray[np.intp]]]:
        """Each form that occurs, with its rows."""
        order = np.argsort(self.places, kind="stable")
        runs = np.split(order, np.flatnonzero(np.diff(self.places[order])) + 1)
        return [(self.forms[self.places[run[0]]], run) for run in runs]
