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
SAMPLE_CHARACTERS, SAMPLE_LINES = 60_000, 30
QUOTED = re.compile(r'(?<![^,;\t| \n])"[^"\n]*"')
DIGIT = re.compile(r"\d")
BEFORE_UNIT = re.compile(r"(?<![#%]) (?=[(\[][^\d$£€.])")
# In columns of a fixed width, the mark for a missing value may touch its neighbours.
TOUCHING = re.compile(r"\*{3,5}(?=\*\*\*)|\*\*\*+|-99(?:9+(?:\.\d+)?|\.9+)\b(?<![eE]-999)")


def records(lines: Iterable[str], separator: Separator | None) -> Any:
    """Returns a csv reader. It is typed as Any because the csv module does not name its class."""
    if separator == "space":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=DELIMITERS[separator or "none"], skipinitialspace=True)


def respaced(text: str) -> str:
    """In a table lined up with spaces, parts the values that touch and joins the words of each name."""
    text = TOUCHING.sub(r" \g<0> ", text)
    head, rest = text[:SAMPLE_CHARACTERS], text[SAMPLE_CHARACTERS:]
    lines = BEFORE_UNIT.sub("\xa0", head).splitlines(keepends=True)
    width = mode([len(line.split()) for line in lines if DIGIT.search(line)] or [0])
    for index, line in enumerate(lines[:SAMPLE_LINES]):
        if not DIGIT.search(line) and len(re.split(r"\s{2,}", line.strip("#% \t\r\n"))) == width > 1:
            lines[index] = re.sub(r"(?<=[^\s#%]) (?=\S)", "\xa0", line)
    return "".join(line.replace('"', "") if line[0] in "#%" else line for line in lines) + rest


class Trial:
    """Counts how many of some lines have values in them once a separator has split them."""

    def __init__(self, lines: list[str], separator: Separator) -> None:
        rows = [next(records([line], separator)) or [""] for line in lines]
        kinds = [Cells.classify(row).kinds.tolist() for row in rows]
        valued = [(row, each) for row, each in zip(rows, kinds, strict=True) if CellKind.VALUE in each]
        splits = sum(sum(map(bool, each)) > 1 and not row[0].endswith((",", ";")) for row, each in valued)
        self.widths, self.with_values = {len(row) for row in rows}, len(valued)
        self.split_with_values = sum(len(row) > 1 for row, _ in valued)
        self.gives_columns = 2 * splits >= max(1, len(rows))
        self.gives_only_values = 2 * sum(CellKind.TEXT not in row for row in kinds) > len(rows)


def find_separator(text: str, report: Report) -> Separator:
    sample = QUOTED.sub(lambda cell: re.sub(r"[;|\t]", " ", cell[0]), text[:SAMPLE_CHARACTERS])
    lines = [line for line in re.split(r"[\r\n]+", sample) if line.strip()]
    data = [line for line in lines if DIGIT.search(line)][-SAMPLE_LINES:]
    trials = {separator: Trial(data, separator) for separator in SEPARATORS}
    for separator in [*DELIMITERS][:3]:  # Tabs, semicolons and bars are never part of a value.
        if trials[separator].gives_columns:
            return separator
    comma, space, whole = trials["comma"], trials["space"], trials["none"]
    if comma.gives_columns and (comma.gives_only_values or not space.gives_only_values):
        separator = "comma"
    elif space.gives_columns and space.with_values >= comma.with_values:
        separator = "space"
    else:
        separator = max(SEPARATORS, key=lambda name: (trials[name].split_with_values, name == "comma"))
        if 2 * trials[separator].split_with_values <= whole.with_values > 0:
            return "none"
    if not (whole.gives_only_values and trials[separator].gives_only_values):
        return "none" if whole.gives_only_values else separator
    # Lines such as 1,5 or 100 200 are values both whole and split. A header can tell which is meant.
    names = [line for line in lines[:SAMPLE_LINES] if not Trial([line], "none").with_values]
    if any(len(next(records([line], separator))) >= max(trials[separator].widths) for line in names):
        return separator
    report.note("separator", f"{SEPARATORS[separator]} may separate columns or be part of numbers.", True)
    return "none" if names or len(trials[separator].widths) > 1 else separator
