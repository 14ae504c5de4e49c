"""Collects the notices and choices of one reading, in a size that does not grow with the file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from whysquared.tables.model import Cell, Choice, Notice, Option, RowIndices

MAX_LISTED = 8
MAX_QUOTED = 40


class Report:
    def __init__(self) -> None:
        self.choices: list[Choice] = []
        self.notices: list[Notice] = []

    def note(self, code: str, message: str, warn: bool = False) -> None:
        self.notices.append(Notice(code, message, "warning" if warn else "info"))

    def offer(self, parameter: str, label: str, options: Mapping[Any, str], value: str) -> None:
        self.choices.append(Choice(parameter, label, [Option(*pair) for pair in options.items()], value))

    def summary(self) -> list[Notice]:
        """Warnings come first. Notices with one code are cut short by a count of the rest."""
        totals, seen, kept = Counter(notice.code for notice in self.notices), Counter[str](), []
        for notice in sorted(self.notices, key=lambda notice: notice.level != "warning"):
            seen[notice.code] += 1
            if seen[notice.code] <= MAX_LISTED:
                rest = totals[notice.code] - MAX_LISTED if seen[notice.code] == MAX_LISTED else 0
                more = f" Similar notices for {rest} more columns are not shown." if rest else ""
                kept.append(Notice(notice.code, notice.message + more, notice.level))
        return kept


def as_text(cell: Cell) -> str:
    return cell.strip() if isinstance(cell, str) else repr(cell).removesuffix(".0")


def quoted(cell: Cell) -> str:
    text = " ".join(as_text(cell)[: 2 * MAX_QUOTED].split())
    return f"“{text[:MAX_QUOTED]}…”" if len(text) > MAX_QUOTED else f"“{text}”"


def abridged(items: Sequence[str], unlisted: int = 0) -> str:
    """`a, b and c`, ending in `and 5 more` where the list is long."""
    more = unlisted + len(items[MAX_LISTED:])
    *first, last = [*items[:MAX_LISTED], *([f"{more:,} more"] if more else [])]
    return f"{', '.join(first)} and {last}" if first else last


def name_rows(numbers: RowIndices) -> str:
    """`row 3`, or `rows 1–4, 9 and 12`."""
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) != 1)[:MAX_LISTED] + 1)
    spans = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:MAX_LISTED]]
    return f"{'row' if len(numbers) == 1 else 'rows'} {abridged(spans, sum(map(len, runs[MAX_LISTED:])))}"
