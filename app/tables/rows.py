"""Which rows of a table are observations, and not notes or misaligned rows."""

from collections.abc import Mapping

import numpy as np

from whysquared.tables.layout import Layout
from whysquared.tables.model import Mask, ReadAs, RowIndices, unreadable
from whysquared.tables.report import name_rows
from whysquared.tables.sheet import Sheet
from whysquared.tables.values.cells import CellKind

MAX_FOOTER = 20
UNNAMED = "Most rows have more cells than there are names. Name each column, and check for extra commas."


def observations(sheet: Sheet, layout: Layout) -> tuple[RowIndices, bool]:
    """The rows of data, and whether each opens with a row name."""
    rows = np.arange(layout.start, layout.stop)
    span = np.arange(sheet.row_numbers[layout.header or 0], sheet.row_numbers[layout.stop - 1])
    if (empty := np.setdiff1d(span, sheet.row_numbers, assume_unique=True)).size:
        sheet.report.note("empty_rows", f"Left out the empty {name_rows(empty)}.")
    if not rows.size or (notes := _notes(sheet, rows)).all():
        raise unreadable("There are no rows of data under the column names.")
    sheet.leave_out(rows[notes], "note_rows", "with notes or names instead of data")
    rows = rows[~notes]
    if layout.header is not None and _has_row_names(sheet, sheet.lengths[layout.header], rows):
        sheet.report.note("row_names", "The first column has no name, so it was read as row names.", True)
        return rows, True
    return _aligned(sheet, layout, rows) if sheet.separator else rows, False


def _notes(sheet: Sheet, rows: RowIndices) -> Mask:
    has_value, first = (sheet.kinds[rows] == CellKind.VALUE).any(axis=1), sheet.columns[0].texts[rows]
    notes: Mask = ~has_value & (sheet.n_texts[rows] > 0)
    # In a column of labels, `# 3` beside a value is a label. Anywhere else it opens a comment.
    may_be_comment = (sheet.kinds[rows, 0] == CellKind.TEXT) & (sheet.is_numeric[0] | ~has_value)
    for place in np.flatnonzero(may_be_comment).tolist():
        notes[place] |= first[place].startswith(("#", "//", "```"))
    # After the last row of data, a remark is known by an empty row above it or by a colon.
    if 0 < (length := sheet.is_data[rows][::-1].argmax()) < MAX_FOOTER:
        is_apart = np.logical_or.accumulate(sheet.after_gap[rows[-length:]])
        is_remark = ~has_value[-length:] & (is_apart | [":" in text for text in first[-length:]])
        notes[-length:] |= is_remark | (is_apart & (sheet.n_texts[rows[-length:]] > 0))
    return notes


def _has_row_names(sheet: Sheet, named: int, rows: RowIndices) -> bool:
    """R writes no name above its row names, which are distinct words or whole numbers."""
    if not ((sheet.lengths[rows] == named + 1).all() and sheet.kinds[rows, named].any()):
        return False
    names, last = sheet.columns[0].texts[rows].tolist(), sheet.columns[named].texts[rows]
    # Between commas, 10,3,2 is more likely 10 and 3.2 than a row named 10.
    may_be_decimals = sheet.separator == "comma" and names[0] != "1" and "".join(last).isdigit()
    are_names = not sheet.is_numeric[0] or ("".join(names).isdigit() and not may_be_decimals)
    return are_names and len(set(names)) == len(names)


def _aligned(sheet: Sheet, layout: Layout, rows: RowIndices) -> RowIndices:
    """An unquoted 1,250 or 3,5 in a comma-separated file pushes the rest of its row along."""
    usual = int(np.bincount(sheet.lengths[rows]).argmax())
    named = usual if layout.header is None else sheet.lengths[layout.header]
    width = named if sheet.separator == "comma" else max(named, usual)
    if width > named or (named > usual and sheet.separator == "space"):
        sheet.report.note("uneven_header", "The number of names differs from the number of columns.", True)
    misaligned = (sheet.kinds[rows, width:] == CellKind.VALUE).any(axis=1)
    if 2 * misaligned.sum() > len(rows):
        raise unreadable(UNNAMED)
    short = sheet.lengths[rows] < min(width, usual)
    if sheet.separator == "space":  # With spaces, nothing shows which cell of a short row is absent.
        misaligned |= short | (sheet.lengths[rows] > width)
    elif short.any():
        where = name_rows(sheet.row_numbers[rows[short]])
        sheet.report.note("short_rows", f"There are too few cells in {where}, so the last are missing.", True)
    sheet.leave_out(rows[misaligned], "uneven_rows", "with too many or too few cells", warn=True)
    return np.compress(~misaligned, rows)


def fill_down(sheet: Sheet, rows: RowIndices, chosen: Mapping[int, ReadAs]) -> dict[int, ReadAs]:
    """Adds to the chosen readings the first columns, if they are written once for each block of rows."""
    readings = dict(chosen)
    for position, cells in enumerate(sheet.columns, 1):
        is_written = cells.kinds[rows] > 0
        blocks = np.count_nonzero(is_written[:-1] & ~is_written[1:])
        is_leading = position == 1 or readings.get(position - 1) == "filled"
        if is_leading and is_written[0] and blocks >= max(2, 2 / 3 * is_written.sum()):
            readings.setdefault(position, "filled")
        if readings.get(position) == "filled":
            message = f"In column {position}, empty cells were given the value above, as in merged cells."
            sheet.report.note("filled", message, warn=position not in chosen)
            sources = np.arange(len(sheet.kinds))
            sources[rows] = np.maximum.accumulate(np.where(is_written, rows, rows[0]))
            sheet.columns[position - 1] = cells.take(sources)
    return readings
