"""A grid with every cell marked as empty, missing, text or a value: what the layout is judged from."""

from itertools import zip_longest

import numpy as np

from whysquared.tables.model import Grid, unreadable
from whysquared.tables.report import as_text, quoted
from whysquared.tables.values.cells import Cells, Mark

MAX_NAME = 200
NO_NUMBERS = "No column of numbers was found. A table needs a row for each observation, with numbers in it."


class Sheet:
    """Rows are counted from 0 among those with something in them; `numbers` has the file's own."""

    def __init__(self, grid: Grid) -> None:
        lengths = np.fromiter(map(len, grid.rows), np.intp, len(grid.rows))
        if not lengths.size:
            raise unreadable("The table is empty.")
        if lengths.size * lengths.max() > 1_000_000 + 10 * lengths.sum():
            raise unreadable("A few rows have far more cells than the rest, so the columns do not line up.")
        columns = [Cells.survey(cells) for cells in zip_longest(*grid.rows, fillvalue="")]
        marks = np.column_stack([column.marks for column in columns])
        used = np.flatnonzero(marks.any(axis=1))
        self.separator = grid.separator
        self.columns = columns if len(used) == len(marks) else [column.take(used) for column in columns]
        self.marks = marks[used]
        self.lengths = lengths[used]
        self.numbers = np.array(grid.numbers)[used]
        self.after_gap = np.diff(self.numbers, prepend=0) > 1

        is_value, is_text = self.marks == Mark.VALUE, self.marks == Mark.TEXT
        if not is_value.any():
            raise unreadable(NO_NUMBERS)
        # The columns that say where the data are: well filled, and mostly values once the titles are past.
        values = is_value.sum(axis=0)
        is_among_data = np.logical_or.accumulate(is_value) | (is_value.sum(axis=1, keepdims=True) > 1)
        values[values < (is_text & is_among_data).sum(axis=0)] = 0
        if not values.any():
            raise unreadable(NO_NUMBERS)
        self.measured = 4 * values >= values.max()

        # For each row, in those columns:
        self.values = is_value[:, self.measured].sum(axis=1)
        self.words = is_text[:, self.measured].sum(axis=1)
        filled = np.count_nonzero(self.marks[:, self.measured], axis=1)
        filled += self.measured[0] & (
            self.marks[:, 0] == Mark.EMPTY
        )  # R and pandas leave their index unnamed
        covers = 2 * filled + (filled > 1) > self.measured.sum()
        self.is_clean = (self.words == 0) & (2 * self.values >= self.measured.sum())
        self.is_heading = (self.values == 0) & (self.words > 0) & covers
        self.filled = np.count_nonzero(self.marks, axis=1)

    def __len__(self) -> int:
        return len(self.numbers)

    def texts(self, row: int) -> list[str]:
        return [" ".join(as_text(column.raw[row])[:MAX_NAME].split()) for column in self.columns]

    def glimpse(self, row: int) -> str:
        return quoted(", ".join(filter(None, self.texts(row))))
