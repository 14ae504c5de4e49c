"""Which rows of a table are observations, and not notes, totals or misaligned rows."""

import re

import numpy as np

from whysquared.tables.layout import TableLayout
from whysquared.tables.model import Column, Mask, RowIndices, unreadable
from whysquared.tables.report import Report, name_rows
from whysquared.tables.sheet import Sheet
from whysquared.tables.values.cells import CellKind

TOTAL = re.compile(
    r"\W*((\w+ )?(sub-?)?totals?( \(.*| for .*| all)?|sum|summe|gesamt|insgesamt|totale|totaal|somme"
    r"|suma|soma|razem|итого|всего|合计|合計|Σ)\W*",
    re.IGNORECASE,
)
STATISTIC = re.compile(
    r"\W*(mean|average|avg|median|min(imum)?|max(imum)?|range|count|s\.?d|std|st(d|andard)?\.? ?dev(iation)?"
    r"|variance|sem|overall|all|totals? .*|mittelwert|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde)\W*",
    re.IGNORECASE,
)
MAX_LABEL = 40
MAX_FOOTER = 20


def observations(sheet: Sheet, layout: TableLayout, report: Report) -> RowIndices:
    rows = np.arange(layout.start, layout.stop)
    if rows.size:
        first = sheet.row_numbers[layout.first_row]
        span = np.arange(first, sheet.row_numbers[layout.stop - 1])
        if empty := np.setdiff1d(span, sheet.row_numbers, assume_unique=True).tolist():
            report.note("empty_rows", f"Skipped the empty {name_rows(empty)}.")
    notes = _notes(sheet, rows)
    if notes.any():
        skipped, example = sheet.name_rows(rows[notes]), sheet.preview(rows[notes][0])
        report.note("note_rows", f"Skipped {skipped}, with notes or names in place of data: {example}.")
    rows = rows[~notes]
    return _aligned(sheet, layout, rows, report) if sheet.separator and rows.size else rows


def _notes(sheet: Sheet, rows: RowIndices) -> Mask:
    has_value = (sheet.kinds[rows] == CellKind.VALUE).any(axis=1)
    notes: Mask = ~has_value & (sheet.n_texts[rows] > 0)
    first = sheet.columns[0].texts
    # In a column of labels, `# 3` beside a value is a label. Anywhere else it opens a comment.
    may_be_comment = (sheet.kinds[rows, 0] == CellKind.TEXT) & (sheet.is_numeric[0] | ~has_value)
    for place in np.flatnonzero(may_be_comment).tolist():
        notes[place] |= first[rows[place]].startswith(("#", "//", "```"))
    # After the last row of data, a remark is known by an empty row above it or by a colon.
    data_rows = np.flatnonzero(sheet.is_data[rows])
    if data_rows.size and rows.size - data_rows[-1] <= MAX_FOOTER:
        is_apart = False
        for place in range(data_rows[-1] + 1, rows.size):
            row = rows[place]
            is_apart |= sheet.after_gap[row]
            is_remark = not has_value[place] and (is_apart or ":" in first[row])
            notes[place] |= is_remark or (is_apart and sheet.n_texts[row] > 0)
    return notes


def has_row_names(sheet: Sheet, layout: TableLayout, rows: RowIndices) -> bool:
    """R writes no name above its column of row names, so the header is one cell short."""
    if layout.header is None or not (sheet.lengths[rows] == sheet.lengths[layout.header] + 1).all():
        return False
    names = sheet.columns[0].raw[rows].tolist()
    is_count = names == [str(count) for count in range(1, len(names) + 1)]
    is_label = not sheet.is_numeric[0] and len(set(names)) == len(names)
    return bool(sheet.kinds[rows, sheet.lengths[layout.header]].any() and (is_count or is_label))


def _aligned(sheet: Sheet, layout: TableLayout, rows: RowIndices, report: Report) -> RowIndices:
    """An unquoted 1,250 or 3,5 in a comma-separated file pushes the rest of its row along."""
    if has_row_names(sheet, layout, rows):
        report.warn("row_names", "The header is one name short, so the first column was taken as row names.")
        return rows
    usual = int(np.bincount(sheet.lengths[rows]).argmax())
    width = named = usual if layout.header is None else sheet.lengths[layout.header]
    if sheet.separator != "comma":
        width = max(named, usual)
    if width > named or (named > usual and sheet.separator == "space"):
        report.warn("uneven_header", "The header does not have one name for each column: check the names.")
    misaligned = (sheet.kinds[rows, width:] == CellKind.VALUE).any(axis=1)
    if 2 * misaligned.sum() > len(rows):
        first = sheet.name_rows(rows[misaligned][:1])
        raise unreadable(
            f"Most rows have more cells than the header has names, from {first}. "
            "Name every column, and if numbers contain commas, separate the columns with semicolons."
        )
    short = sheet.lengths[rows] < min(width, usual)
    if sheet.separator == "space":  # With spaces, nothing shows which cell of a short row is absent.
        misaligned |= short | (sheet.lengths[rows] > width)
    elif short.any():
        where = sheet.name_rows(rows[short])
        report.warn("short_rows", f"Cells are absent from {where}; the last ones count as missing.")
    if misaligned.any():
        report.warn(
            "uneven_rows",
            f"Skipped {sheet.name_rows(rows[misaligned])}, where the cells do not line up with the columns: "
            f"{sheet.preview(rows[misaligned][0])}.",
        )
    return np.compress(~misaligned, rows)


def labelled_totals(sheet: Sheet, rows: RowIndices) -> Mask:
    """Rows labelled as a total, or as a statistic such as `Average` unless that could be a category."""
    totals, statistics = np.zeros(len(rows), bool), np.zeros(len(rows), bool)
    label_at = (sheet.kinds[rows] == CellKind.TEXT).argmax(axis=1)
    for index in np.unique(label_at):
        column = sheet.columns[index]
        places = np.flatnonzero((label_at == index) & (sheet.kinds[rows, index] == CellKind.TEXT))
        labels = column.texts[rows[places]].tolist()
        # A word to the right of a row's numbers is a remark on it.
        if (sheet.kinds[rows[places], :index] == CellKind.VALUE).any(axis=1).all():
            continue
        short = {label for label in set(labels) if len(label) <= MAX_LABEL}
        if words := set(filter(TOTAL.fullmatch, short)):
            totals[places] = [label in words for label in labels]
        candidates = short if sheet.is_numeric[index] else short & {*labels[-MAX_FOOTER:]}
        words = set(filter(STATISTIC.fullmatch, candidates))
        if words and sheet.is_numeric[index]:
            totals[places] |= [label in words for label in labels]
        elif words := {word for word in words if labels.count(word) == 1}:
            statistics[places] = [label in words for label in labels]
    at_end = np.logical_and.accumulate((totals | statistics)[::-1])[::-1]
    if at_end.all():
        return np.zeros_like(totals)
    # With no other summary beside it, a last row labelled Max or Min may be a person's.
    is_name = at_end.sum() == 1 and {"Max", "Min"} & set(sheet.texts(rows[-1]))
    return totals if is_name else totals | at_end


def ends_in_sum(columns: list[Column]) -> tuple[bool, bool]:
    """Whether the last row adds up the ones above, and whether it has a gap, which rules out chance."""
    matches, has_gap = 0, False
    for column in columns:
        *above, last = column.values
        if last is None:
            has_gap |= None not in above
        elif isinstance(last, float):
            terms = [value for value in above if isinstance(value, float) and value]
            if len(terms) < 3 or not abs(sum(terms) - last) <= 1e-9 * abs(last):
                return False, False
            matches += 1
    return matches > 0 and (has_gap or matches > 1), has_gap
