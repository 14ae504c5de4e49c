"""Collects the notices and choices of one reading, in a size that does not grow with the file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import TypeVar

from whysquared.tables.model import Cell, Choice, Notice, Option

MAX_LISTED = 8
MAX_QUOTED = 40

Key = TypeVar("Key", bound=str)


class Report:
    def __init__(self) -> None:
        self.choices: list[Choice] = []
        self._notices: list[Notice] = []

    def note(self, code: str, message: str, warn: bool = False) -> None:
        self._notices.append(Notice(code, message, "warning" if warn else "info"))

    def warn(self, code: str, message: str) -> None:
        self.note(code, message, warn=True)

    def offer(self, parameter: str, label: str, options: Mapping[Key, str], value: Key) -> None:
        self.choices.append(Choice(parameter, label, [Option(*pair) for pair in options.items()], value))

    def extend(self, other: "Report") -> None:
        self._notices += other._notices
        self.choices += other.choices

    @property
    def notices(self) -> list[Notice]:
        """Warnings come first. Notices with one code are cut short by a count of the rest."""
        seen: Counter[str] = Counter()
        totals = Counter(notice.code for notice in self._notices)
        kept = []
        for notice in self._notices:
            seen[notice.code] += 1
            if seen[notice.code] < MAX_LISTED or totals[notice.code] == MAX_LISTED:
                kept.append(notice)
            elif seen[notice.code] == MAX_LISTED:
                more = f" The same kind of thing applies to {totals[notice.code] - MAX_LISTED} more."
                kept.append(Notice(notice.code, notice.message + more, notice.level))
        return sorted(kept, key=lambda notice: notice.level != "warning")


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


def name_rows(numbers: Sequence[int]) -> str:
    """`row 3`, or `rows 1–4, 9 and 12`."""
    spans: list[str] = []
    unlisted = len(numbers)
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        spans.append(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]))
        unlisted -= len(run)
        if len(spans) == MAX_LISTED:
            break
    return f"{'row' if len(numbers) == 1 else 'rows'} {abridged(spans, unlisted)}"
