"""A sheet with each cell classified, the counts that show its layout, and the rows that are left out."""

from itertools import zip_longest

import numpy as np

from whysquared.tables.model import RawSheet, Reading, RowIndices, check_size, unreadable
from whysquared.tables.report import Report, as_text, name_rows, quoted
from whysquared.tables.values.cells import CellKind, Cells

ORIENTATIONS = {"columns": "A column", "rows": "A row"}
NO_NUMBERS = "No column of numbers was found. A table needs a row for each observation, with numbers in it."


class Sheet:
    """Empty rows are dropped and the rest indexed from 0. `row_numbers` gives their numbers in the file."""

    def __init__(self, raw: RawSheet, reading: Reading, report: Report) -> None:
        # Textbooks print x along one row and y along the next, so a short, wide table may be transposed.
        if (is_wide := 1 < len(raw.rows) <= 4 < len(raw.rows[-1])) or reading.variables == "rows":
            report.offer("variables", "Each variable is", ORIENTATIONS, reading.variables or "columns")
        if reading.variables == "rows":
            check_size(0, len(raw.rows))
            rows = [list(cells) for cells in zip_longest(*raw.rows, fillvalue="")]
            raw = RawSheet(rows, list(range(1, len(rows) + 1)))
            report.note("turned", "Rows and columns were swapped, so “row” here means a column of the file.")
        lengths = np.fromiter(map(len, raw.rows), np.intp, len(raw.rows))
        if not lengths.size:
            raise unreadable("The table is empty.")
        if lengths.size * lengths.max() > 1_000_000 + 10 * lengths.sum():
            raise unreadable("A few rows have far more cells than the rest, so the columns do not line up.")
        columns = [Cells.classify(cells) for cells in zip_longest(*raw.rows, fillvalue="")]
        kinds = np.column_stack([column.kinds for column in columns])
        used = np.flatnonzero(kinds.any(axis=1))
        self.columns, self.kinds = [column.take(used) for column in columns], kinds[used]
        self.separator, self.lengths, self.report = raw.separator, lengths[used], report
        self.row_numbers = np.array(raw.row_numbers)[used]
        self.after_gap = np.diff(self.row_numbers, prepend=0) > 1
        self.n_filled = np.count_nonzero(self.kinds, axis=1)
        self.is_kept = np.isin(self.row_numbers, [*reading.keep])
        self.is_left_out = np.zeros(len(used), bool)

        # A column counts as numeric if it is well filled and, below the titles, has mostly values.
        is_value, is_text = self.kinds == CellKind.VALUE, self.kinds == CellKind.TEXT
        values = is_value.sum(axis=0)
        is_among_data = np.logical_or.accumulate(is_value) | (is_value.sum(axis=1, keepdims=True) > 1)
        values[values < (is_text & is_among_data).sum(axis=0)] = 0
        if not values.any():
            raise unreadable(NO_NUMBERS)
        self.is_numeric = 4 * values >= values.max()
        if is_wide and not reading.variables and is_text[:, 0].all() and not is_text[:, 1:].any():
            report.note("sideways", "Each row may be one variable. If so, change “Each variable is”.", True)

        # Only numeric columns are counted, because text in the others does not mark a header.
        self.n_values = is_value[:, self.is_numeric].sum(axis=1)
        self.n_texts = is_text[:, self.is_numeric].sum(axis=1)
        named = np.count_nonzero(self.kinds[:, self.is_numeric], axis=1)
        # R and pandas leave their index column unnamed, so an empty or absent cell counts as a name.
        is_short = (self.lengths > 1) & (self.lengths == len(columns) - 1)
        named += self.kinds[:, 0] == CellKind.EMPTY if self.is_numeric[0] else is_short
        names_most = 2 * named + (named > 1) > self.is_numeric.sum()
        self.is_data = (self.n_texts == 0) & (2 * self.n_values >= self.is_numeric.sum())
        self.is_heading = (self.n_values == 0) & (self.n_texts > 0) & names_most

    def texts(self, row: int | None) -> list[str]:
        cells = ("" if row is None else column.raw[row] for column in self.columns)
        return [" ".join(as_text(cell)[:200].split()) for cell in cells]

    def preview(self, row: int) -> str:
        return quoted(", ".join(filter(None, self.texts(row))))

    def leave_out(self, rows: RowIndices, code: str, reason: str, warn: bool = False) -> None:
        """Leaves out the rows that the user has not asked to keep, and says why."""
        if (rows := rows[~self.is_kept[rows]]).size:
            self.is_left_out[rows] = True
            where, example = name_rows(self.row_numbers[rows]), self.preview(rows[0])
            self.report.note(code, f"Left out {where}, {reason}: {example}{' etc' * (len(rows) > 1)}.", warn)
