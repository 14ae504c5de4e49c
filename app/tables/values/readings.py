"""How a whole column is read: as the user chose, or else as its cells suggest together."""

import re
from itertools import groupby

import numpy as np

from whysquared.tables.model import Choice, DateOrder, DecimalMark, Option, ReadAs, RowIndices
from whysquared.tables.report import Report, as_text, quoted
from whysquared.tables.values import numerals
from whysquared.tables.values.cells import NINES, CellKind, Cells, Parser
from whysquared.tables.values.dates import DateFormat, date_format, month_format
from whysquared.tables.values.numerals import NumberFormat, TimeFormat

READINGS: dict[ReadAs, tuple[str, Parser | None]] = {
    "number": ("Numbers", numerals.number_format),
    "first_number": ("First number only", numerals.first_number_format),
    "date": ("Dates", date_format),
    "month": ("Months and years", month_format),
    "duration": ("Durations", numerals.time_format),
    "clock": ("Times of day", numerals.time_format),
    "filled": ("Fill gaps from above", None),
    "text": ("Text", None),
}
USUAL: dict[type, ReadAs] = {NumberFormat: "number", DateFormat: "date", TimeFormat: "duration"}
DATE_NAME = re.compile(r"dat(e|um)|day|time|fecha", re.IGNORECASE)
SEASON = re.compile(r"(\d{4}) ?[-–/] ?(?:\d\d)?(\d\d)")
POINT = re.compile(r"\(-?\d+, ?\d\d?\)")


class RawColumn:
    """A column before it is read. `reading`, `mark` and `order` say how, and `report` what is said of it."""

    mark: DecimalMark = "point"
    order: DateOrder = "day_first"

    def __init__(self, name: str, cells: Cells, row_numbers: RowIndices, chosen: ReadAs | None) -> None:
        self.name, self.row_numbers, self.report = name, row_numbers, Report()
        self.is_filled, self.chosen = chosen == "filled", None if chosen == "filled" else chosen
        self.is_written = cells.kinds >= CellKind.TEXT
        self.sample = [as_text(cell)[:80] for cell in cells.raw[np.flatnonzero(self.is_written)[:200]]]
        counts = {kind: sum(len(rows) for _, rows in cells.groups_of(kind)) for kind in USUAL}
        kind = max(counts, key=counts.__getitem__)
        usual = USUAL[kind] if 2 * counts[kind] >= max(1, self.is_written.sum()) else "text"
        self.reading = self.chosen or self._likely_reading(usual, cells)
        if self.reading not in (usual, "text"):
            cells = Cells.classify([*map(as_text, cells.raw)], READINGS[self.reading][1])
        self.cells = cells

    def _likely_reading(self, usual: ReadAs, cells: Cells) -> ReadAs:
        """Some cells, such as 2008-09, (1,2), 3/10 and Mar 10, show what they are only beside the others."""
        seasons = [SEASON.fullmatch(text) for text in self.sample]
        if len(set(self.sample)) > 1 and all(s and (int(s[1]) + 1) % 100 == int(s[2]) for s in seasons):
            self.note("seasons", f"a period such as {quoted(self.sample[0])} was read as its first year.")
            return "first_number"
        if all(map(POINT.fullmatch, self.sample)):
            return "text"
        if usual == "number" and DATE_NAME.search(self.name):
            return "date" if all(re.fullmatch(r"\d\d?/\d\d?", text) for text in self.sample) else usual
        if usual == "date" and any(not (fmt.year or fmt.swappable) for fmt, _ in cells.groups_of(DateFormat)):
            # From row to row, a year changes less often than the month does, and a day more often.
            months, numbers = ([re.sub(other, "", text) for text in self.sample] for other in (r"\d", r"\D"))
            is_slow = len([*groupby(numbers)]) < len([*groupby(months)])
            is_year = is_slow or any(number == "00" or number > "31" for number in numbers)
            return "month" if is_year and set(map(len, numbers)) == {2} else usual
        return usual

    def note(self, code: str, remark: str, is_guess: bool = False) -> None:
        """A guess is a warning until the user has chosen how the column is read."""
        self.report.note(code, f"In {quoted(self.name)}, {remark}", warn=is_guess and not self.chosen)

    def warn(self, code: str, remark: str) -> None:
        self.report.note(code, f"In {quoted(self.name)}, {remark}", warn=True)

    def choice(self, position: int) -> Choice:
        """Offers each reading that suits some of the first cells."""
        shapes = {text.translate(NINES) for text in self.sample[:20]}
        current = "filled" if self.is_filled else self.reading
        offered = {current, self.reading, "text" if self.cells.kinds.all() else "filled", "text"}
        offered |= {each for each, (_, parser) in READINGS.items() if parser and any(map(parser, shapes))}
        options = [Option(f"{position}:{each}", READINGS[each][0]) for each in READINGS if each in offered]
        return Choice("read_as", self.name, options, f"{position}:{current}")
