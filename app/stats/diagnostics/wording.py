"""The phrases that checks and comparisons share."""

from collections.abc import Callable, Sequence

from whysquared.stats.formatting import format_number

NameRow = Callable[[int], str]
MAX_NAMED_ROWS = 5


def numbered_row(index: int) -> str:
    return f"row {index + 1:,}"


def listed(items: Sequence[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def named_rows(rows: Sequence[int], name_row: NameRow) -> str:
    """Such as "row 3", "rows 3, 7 and 9" or "12 rows (row 3 and others)"."""
    if len(rows) > MAX_NAMED_ROWS:
        return f"{len(rows):,} rows ({name_row(rows[0])} and others)"
    names = [name_row(row) for row in rows]
    if len(names) > 1 and all(name.startswith("row ") for name in names):
        return "rows " + listed([name.removeprefix("row ") for name in names])
    return listed(names)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def multiple(ratio: float) -> str:
    if not 0.01 <= ratio < 1000:
        return "over 1,000" if ratio > 1 else "less than 0.01"
    return f"{ratio:.2f}" if ratio < 2 else format_number(ratio, 2)


def times_as(ratio: float, adjective: str) -> str:
    return f"{multiple(ratio)} times as {adjective}"
