"""The phrases that checks and comparisons share."""

from collections.abc import Callable, Sequence

from whysquared.stats.formatting import listed

NameRow = Callable[[int], str]
MAX_NAMED_ROWS = 8


def numbered_row(index: int) -> str:
    return f"row {index + 1:,}"


def named_rows(rows: Sequence[int], name_row: NameRow) -> str:
    """Such as "row 3", "rows 3, 7 and 9" or "12 rows (row 3 and others)"."""
    if len(rows) > MAX_NAMED_ROWS:
        return f"{len(rows):,} rows ({name_row(rows[0])} and others)"
    names = [name_row(row) for row in rows]
    if len(names) > 1 and all(name.startswith("row ") for name in names):
        return "rows " + listed([name.removeprefix("row ") for name in names])
    return listed(names)


def compared(ratio: float, more: str = "larger", less: str = "smaller", same: str = "large") -> str:
    """Such as "about as large as", "24% larger than" or "2.0 times as large as"."""
    if not 0.01 <= ratio < 1000:
        return f"over {'1,000' if ratio > 1 else '100'} times {more if ratio > 1 else less} than"
    if ratio >= 1.5:
        return f"{multiple(ratio)} as {same} as"
    if abs(ratio - 1) < 0.05:
        return f"about as {same} as"
    return f"{abs(ratio - 1):.0%} {more if ratio > 1 else less} than"


def multiple(ratio: float) -> str:
    decimals = 1 if ratio < 10 else 0
    return f"{ratio:.{decimals}f} times" if ratio < 1000 else "over 1,000 times"
