"""Gives each column a unique name, and finds its unit."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from whysquared.tables.layout import TableLayout
from whysquared.tables.report import Report, abridged, quoted
from whysquared.tables.sheet import Sheet


def column_names(sheet: Sheet, layout: TableLayout) -> list[str]:
    """The header's cells. Merged cells in the row above fill its gaps and tell its repeats apart."""
    if layout.header is None:
        return [""] * len(sheet.columns)
    names = sheet.texts(layout.header)
    row = layout.header - 1
    is_attached = row >= 0 and not sheet.after_gap[layout.header]
    if is_attached and sheet.n_filled[row] > 1 and not sheet.n_values[row]:
        above, counts = sheet.texts(row), Counter(names)
        groups: Iterator[str] = accumulate(above, lambda left, cell: cell or left)
        names = [
            f"{group} {name}".strip() if name and counts[name] > 1 else name or cell
            for name, cell, group in zip(names, above, groups, strict=True)
        ]
    return [unicodedata.normalize("NFC", name) for name in names]


def column_units(sheet: Sheet, layout: TableLayout) -> list[str | None]:
    texts = [""] * len(sheet.columns) if layout.units is None else sheet.texts(layout.units)
    return [re.sub(r"^[(\[](.*)[)\]]$|^[-:=_ ]+$", r"\1", text) or None for text in texts]


def unique_names(names: list[str], report: Report) -> list[str]:
    taken, result, changed = set(names), list[str](), []
    for position, given in enumerate(names, 1):
        name = stem = given or f"Column {position}"
        count = 1
        while name in result or (name != given and name in taken):
            count += 1
            name = f"{stem} ({count})"
        result.append(name)
        if name != given and any(names):
            changed.append(quoted(name))
    if changed:
        report.note("renamed", f"Columns with no name or a repeated one are called {abridged(changed)}.")
    return result
