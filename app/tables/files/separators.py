"""Which mark separates the columns of a text file.

The commas of 1,5 and the spaces of 5 Mar 2025 recur on every line, just as a separator does. So a mark
is judged by whether the pieces that it leaves are values, not by how regularly it occurs.
"""

import csv
import re
from collections.abc import Iterable
from statistics import mode
from typing import Any

from whysquared.tables.model import Separator
from whysquared.tables.report import Report
from whysquared.tables.values.cells import CellKind, Cells

DELIMITERS: dict[Separator, str] = {
    "tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": "\0",
}  # fmt: skip
SEPARATORS: dict[Separator, str] = {
    "tab": "Tabs", "semicolon": "Semicolons", "bar": "Vertical bars", "comma": "Commas", "space": "Spaces",
    "none": "Nothing (one column)",
}  # fmt: skip
UNMISTAKABLE: tuple[Separator, ...] = ("tab", "semicolon", "bar")
SAMPLE_CHARACTERS, SAMPLE_LINES = 60_000, 30
QUOTED = re.compile(r'(?<![^,;\t| \n])"[^"\n]*"')
DIGIT = re.compile(r"\d")
# numpy writes its header as a comment, and a unit in brackets belongs to the name before it.
COMMENTED_NAMES = re.compile(r"^#(?!.*\s[-+.]?\d) ")
BEFORE_UNIT = re.compile(r" (?=[(\[][^\d$£€.])")


def records(lines: Iterable[str], separator: Separator, strict: bool = False) -> Any:
    """Returns a csv reader. It is typed as Any because the csv module does not name its class."""
    if separator == "space":
        lines = (COMMENTED_NAMES.sub("", line.replace("\t", " ")).strip() + "\n" for line in lines)
        lines = (BEFORE_UNIT.sub("\xa0", line) for line in lines)
    return csv.reader(lines, delimiter=DELIMITERS[separator], skipinitialspace=True, strict=strict)


def join_names(text: str) -> str:
    """In a table lined up with spaces, words with one space between them may be one column's name."""
    head, rest = text[:SAMPLE_CHARACTERS], text[SAMPLE_CHARACTERS:]
    lines = head.splitlines(keepends=True)
    width = mode([len(line.split()) for line in lines if DIGIT.search(line)] or [0])
    for index, line in enumerate(lines[:SAMPLE_LINES]):
        if not DIGIT.search(line) and len(re.split(r"\s{2,}", line.strip())) == width > 1:
            lines[index] = re.sub(r"(?<=[^\s#]) (?=\S)", "\xa0", line)
    return "".join(lines) + rest


class SeparatorTrial:
    """Counts how many of some lines have values in them once a separator has split them."""

    def __init__(self, lines: list[str], separator: Separator) -> None:
        rows = [next(records([line], separator)) or [""] for line in lines]
        kinds = [Cells.classify(row).kinds for row in rows]
        self.widths = {len(row) for row in rows}
        self.with_values = sum(CellKind.VALUE in row for row in kinds)
        self.split_with_values = sum(CellKind.VALUE in row and len(row) > 1 for row in kinds)
        self.gives_only_values = 2 * sum(CellKind.TEXT not in row for row in kinds) > len(rows)
        splits = sum(
            CellKind.VALUE in row and (row != CellKind.EMPTY).sum() > 1 and not cells[0].endswith((",", ";"))
            for row, cells in zip(kinds, rows, strict=True)
        )
        self.gives_columns = 2 * splits >= len(rows) and splits > 0


def find_separator(text: str, report: Report) -> Separator:
    sample = QUOTED.sub(lambda cell: re.sub(r"[;|\t]", " ", cell[0]), text[:SAMPLE_CHARACTERS])
    lines = [line for line in re.split(r"[\r\n]+", sample) if line.strip()]
    data = [line for line in lines if DIGIT.search(line)][-SAMPLE_LINES:]
    trials = {separator: SeparatorTrial(data, separator) for separator in SEPARATORS}
    if not any(trial.with_values for trial in trials.values()):
        return max((*UNMISTAKABLE, "comma"), key=lambda name: sample.count(DELIMITERS[name]))
    for separator in UNMISTAKABLE:
        if trials[separator].gives_columns:
            return separator

    comma, space, whole = trials["comma"], trials["space"], trials["none"]
    if comma.gives_columns and (comma.gives_only_values or not space.gives_only_values):
        separator = "comma"
    elif space.gives_columns and space.with_values >= comma.with_values:
        separator = "space"
    else:
        separator = max(SEPARATORS, key=lambda name: (trials[name].split_with_values, name == "comma"))
        if 2 * trials[separator].split_with_values <= whole.with_values:
            return "none"
    if not whole.gives_only_values:
        return separator
    if not trials[separator].gives_only_values:
        return "none"
    return _one_column_or_several(lines, separator, trials[separator].widths, report)


def _one_column_or_several(
    lines: list[str], separator: Separator, widths: set[int], report: Report
) -> Separator:
    """Lines such as 1,5 or 100 200 are values both whole and split. A header can tell which is meant."""
    names = [line for line in lines[:SAMPLE_LINES] if not SeparatorTrial([line], "none").with_values]
    if any(len(next(records([line], separator))) >= max(widths) for line in names):
        return separator
    is_one = bool(names) or len(widths) > 1
    one, several = (
        ("part of the numbers", "separate columns"),
        ("separating columns", "be part of the numbers"),
    )
    role, other = one if is_one else several
    report.warn(
        "separator", f"The {SEPARATORS[separator].lower()} were read as {role}, but they could {other}."
    )
    return "none" if is_one else separator
