"""How people write dates. A pattern is matched against a cell's shape: its text with each digit as 9."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from whysquared.tables.model import DateOrder

# The languages are English, German, French, Spanish, Italian, Portuguese and Dutch.
MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
# Any prefix of three letters or more counts, except jui, which starts both juin and juillet.
MONTHS = {
    name[:length]: number
    for number, names in enumerate(MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
# As in spreadsheets, 29 is 2029 and 30 is 1930.
FIRST_SHORT_YEAR = 1930

WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
DAY_PART, YEAR_PART = r"(?P<day>99?)(?:st|nd|rd|th)?", r"(?P<year>9999|99)"
MONTH_PART = r"(?P<month>[^\W\d_]{3,10})\.?"
TIME_PART = (
    r"(?:(?:T|,? +)(?P<time>99?:99(?::99(?:[.,]9+)?)?) ?(?P<meridiem>[ap]m)?"
    r" ?(?P<zone>Z|UTC|GMT|[-+]99(?::?99)?)?)?"
)
PATTERNS = [
    re.compile(rf"\s*{WEEKDAY}{date}{TIME_PART}\s*", re.IGNORECASE)
    for date in (
        r"(?P<year>9999)[-/.年](?P<month>99?)[-/.月](?P<day>99?)日?",
        rf"(?P<swappable>)(?P<day>99?)(?P<mark>[-/.]) ?(?P<month>99?)(?P=mark) ?{YEAR_PART}",
        rf"{DAY_PART}\.?[-/ ]?{MONTH_PART},?[-/ ]?{YEAR_PART}",
        rf"{MONTH_PART}[-/ ]{DAY_PART}(?:, ?|[-/ ]){YEAR_PART}",
        rf"(?P<year>9999)[-/ ]{MONTH_PART}(?:[-/ ]{DAY_PART})?",
        rf"{MONTH_PART}[-/ ]{YEAR_PART}",
        r"(?P<year>9999)[-/](?P<month>99)",
        r"(?P<month>99?)/(?P<year>9999)",
    )
]


@dataclass(frozen=True)
class DateFormat:
    """Where the parts of a date stand in a cell. `swappable` says that day and month could change places."""

    year: slice
    month: slice | int
    day: slice | None
    time: slice | None
    meridiem: str
    zone: slice | None
    swappable: bool
    may_open_with_year: bool

    @property
    def has_short_year(self) -> bool:
        return bool(self.year.stop - self.year.start == 2)

    def read(self, text: str, order: DateOrder) -> datetime | None:
        """The moment, in UTC if the cell names a zone; None if the calendar has no such day."""
        year = int(text[self.year])
        month = self.month if isinstance(self.month, int) else int(text[self.month])
        day = int(text[self.day]) if self.day else 1
        if self.swappable and order == "month_first":
            day, month = month, day
        elif self.may_open_with_year and order == "year_first":
            day, year = year, day
        if self.has_short_year:
            year = FIRST_SHORT_YEAR + (year - FIRST_SHORT_YEAR) % 100
        try:
            if not self.time:
                return datetime(year, month, day)
            hour, _, rest = text[self.time].partition(":")
            hours = int(hour) % 12 + 12 * (self.meridiem == "pm") if self.meridiem else int(hour)
            zone = ("Z" if text[self.zone].isalpha() else text[self.zone]) if self.zone else ""
            moment = datetime.fromisoformat(f"{year:04}-{month:02}-{day:02}T{hours:02}:{rest}{zone}")
            return moment.astimezone(UTC).replace(tzinfo=None) if zone else moment
        except (ValueError, OverflowError):
            return None


def date_format(shape: str) -> DateFormat | None:
    for pattern in PATTERNS:
        match = pattern.fullmatch(shape)
        if not match:
            continue
        spans = {name: slice(*match.span(name)) for name, text in match.groupdict().items() if text}
        if month := spans["month"] if "9" in match["month"] else MONTHS.get(match["month"].lower()):
            day, time, zone = map(spans.get, ("day", "time", "zone"))
            meridiem = (match["meridiem"] or "").lower()
            swappable, may_open_with_year = "swappable" in pattern.groupindex, "99-99-99" in shape.split()
            return DateFormat(spans["year"], month, day, time, meridiem, zone, swappable, may_open_with_year)
    return None
