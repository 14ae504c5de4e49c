"""How people write dates. A pattern is matched against a cell's shape: its text with each digit as 9."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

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
# As in spreadsheets, 29 is 2029 and 30 is 1930. A date with no year is put in a leap year.
FIRST_SHORT_YEAR, LEAP_YEAR = 1930, 2000

WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
DAY, MONTH, YEAR = r"(?P<day>99?)(?:st|nd|rd|th)?", r"(?P<month>[^\W\d_]{3,10})\.?", r"'?(?P<year>9999|99)"
ZONE = r" ?[a-z]{0,5} ?(?P<offset>[-+](?:9|99):99|[-+](?:9|99|9999))?(?: \(.*\))?"
TIME = rf"(?:(?:T|,? +| at )(?P<time>99?:99(?::99(?:[.,]9+)?)?) ?(?:(?P<meridiem>[ap])\.? ?m\.?)?{ZONE})?"
PATTERNS = [
    re.compile(rf"\s*{WEEKDAY}{date}{TIME}\s*", re.IGNORECASE)
    for date in (
        r"(?P<year>9999)[-/.年](?P<month>99?)[-/.月](?P<day>99?)日?",
        rf"(?P<swappable>)(?P<day>99?)(?P<mark>[-/.]) ?(?P<month>99?)(?P=mark) ?{YEAR}",
        r"(?P<swappable>)(?P<day>99?)(?:/|\.(?=99?\.))(?P<month>99?)\.?",
        rf"{DAY}\.?[-/ ]?{MONTH}(?:,?[-/ ]?{YEAR})?",
        rf"{MONTH}[-/ ]?{DAY}(?:(?:, ?|[-/ ]){YEAR})?",
        rf"(?P<year>9999)[-/ ]{MONTH}(?:[-/ ]{DAY})?",
        rf"{MONTH}[-/ ]?{YEAR}",
        r"(?P<year>9999)[-/M:]?(?P<month>99)(?P<day>(?<=9{6})99)?",
        r"(?P<month>99?)/(?P<year>9999)",
        r"(?P<quarter>)(?P<year>9999)[-/:. ]?Q(?P<month>9)",
        rf"(?P<quarter>)(?:Q|(?=9Q))(?P<month>9)Q?[-/ ]?{YEAR}",
    )
]


class DateFormat(NamedTuple):
    """Where the parts of a date stand in a cell. `swappable` says that day and month could change places."""

    month: slice | int
    meridiem: str
    is_quarter: bool
    swappable: bool
    may_open_with_year: bool
    year: slice | None
    day: slice | None
    time: slice | None
    offset: slice | None

    def read(self, text: str, order: DateOrder) -> datetime | None:
        """The moment, in UTC if the cell gives its offset; None if the calendar has no such day."""
        year, day = int(text[self.year]) if self.year else LEAP_YEAR, int(text[self.day]) if self.day else 1
        month = self.month if isinstance(self.month, int) else int(text[self.month])
        if self.is_quarter:
            month = 3 * month - 2
        elif self.swappable and order == "month_first":
            day, month = month, day
        elif self.may_open_with_year and order == "year_first":
            day, year = year, day
        if year < 100:
            year = FIRST_SHORT_YEAR + (year - FIRST_SHORT_YEAR) % 100
        try:
            if not self.time:
                return datetime(year, month, day)
            hour, _, rest = text[self.time].partition(":")
            hours = int(hour) % 12 + 12 * (self.meridiem == "p") if self.meridiem else int(hour)
            moment = datetime.fromisoformat(f"{year:04}-{month:02}-{day:02}T{hours:02}:{rest}")
            if offset := self.offset and text[self.offset].replace(":", ""):
                ahead, minutes = divmod(int(offset[1:]), 100) if len(offset) > 3 else (int(offset[1:]), 0)
                moment -= timedelta(hours=ahead, minutes=minutes) * (-1 if "-" in offset else 1)
            return moment
        except (ValueError, OverflowError):
            return None


def date_format(shape: str) -> DateFormat | None:
    for match in filter(None, (pattern.fullmatch(shape) for pattern in PATTERNS)):
        parts = match.groupdict()
        spans = {name: slice(*match.span(name)) for name, text in parts.items() if text}
        if month := spans["month"] if "9" in match["month"] else MONTHS.get(match["month"].lower()):
            flags = "quarter" in parts, "swappable" in parts, "99-99-99" in shape.split()
            year, day, time, offset = map(spans.get, ("year", "day", "time", "offset"))
            return DateFormat(month, (match["meridiem"] or "").lower(), *flags, year, day, time, offset)
    return None


def month_format(shape: str) -> DateFormat | None:
    """Reads the number in Mar 10 as a year, where `date_format` reads it as a day."""
    fmt = date_format(shape)
    if fmt and not fmt.year and not fmt.swappable:
        return fmt._replace(year=fmt.day, day=None)
    return fmt if fmt and not fmt.day else None
