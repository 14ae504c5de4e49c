"""A sheet with each cell classified, and the counts by row from which its layout is inferred."""

from itertools import zip_longest

import numpy as np

from whysquared.tables.model import RawSheet, RowIndices, unreadable
from whysquared.tables.report import as_text, name_rows, quoted
from whysquared.tables.values.cells import CellKind, Cells

MAX_NAME = 200
NO_NUMBERS = "No column of numbers was found. A table needs a row for each observation, with numbers in it."


class Sheet:
    """Empty rows are dropped and the rest indexed from 0. `row_numbers` gives their numbers in the file."""

    def __init__(self, raw: RawSheet) -> None:
        lengths = np.fromiter(map(len, raw.rows), np.intp, len(raw.rows))
        if not lengths.size:
            raise unreadable("The table is empty.")
        if lengths.size * lengths.max() > 1_000_000 + 10 * lengths.sum():
            raise unreadable("A few rows have far more cells than the rest, so the columns do not line up.")
        columns = [Cells.classify(cells) for cells in zip_longest(*raw.rows, fillvalue="")]
        kinds = np.column_stack([column.kinds for column in columns])
        used = np.flatnonzero(kinds.any(axis=1))
        self.separator = raw.separator
        self.columns = [column.take(used) for column in columns]
        self.kinds = kinds[used]
        self.lengths = lengths[used]
        self.row_numbers = np.array(raw.row_numbers)[used]
        self.after_gap = np.diff(self.row_numbers, prepend=0) > 1
        self.n_filled = np.count_nonzero(self.kinds, axis=1)

        # A column counts as numeric if it is well filled and, below the titles, has mostly values.
        is_value, is_text = self.kinds == CellKind.VALUE, self.kinds == CellKind.TEXT
        values = is_value.sum(axis=0)
        is_among_data = np.logical_or.accumulate(is_value) | (is_value.sum(axis=1, keepdims=True) > 1)
        values[values < (is_text & is_among_data).sum(axis=0)] = 0
        if not values.any():
            raise unreadable(NO_NUMBERS)
        self.is_numeric = 4 * values >= values.max()

        # Only numeric columns are counted, because text in the others does not mark a header.
        self.n_values = is_value[:, self.is_numeric].sum(axis=1)
        self.n_texts = is_text[:, self.is_numeric].sum(axis=1)
        named = np.count_nonzero(self.kinds[:, self.is_numeric], axis=1)
        # R and pandas leave their index column unnamed, so an empty first cell counts as a name.
        named += self.is_numeric[0] & (self.kinds[:, 0] == CellKind.EMPTY)
        names_most = 2 * named + (named > 1) > self.is_numeric.sum()
        self.is_data = (self.n_texts == 0) & (2 * self.n_values >= self.is_numeric.sum())
        self.is_heading = (self.n_values == 0) & (self.n_texts > 0) & names_most

    def __len__(self) -> int:
        return len(self.row_numbers)

    def texts(self, row: int) -> list[str]:
        return [" ".join(as_text(column.raw[row])[:MAX_NAME].split()) for column in self.columns]

    def preview(self, row: int) -> str:
        return quoted(", ".join(filter(None, self.texts(row))))

    def name_rows(self, rows: RowIndices | slice) -> str:
        return name_rows(self.row_numbers[rows].tolist())
