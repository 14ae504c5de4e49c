"""How people write numbers. Everything here looks at a cell's shape: its text with each digit as 9."""

import re
from math import nan
from typing import NamedTuple

from whysquared.tables.model import DecimalMark
from whysquared.tables.values.dates import MONTHS

CURRENCY_CODES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|ZAR"
CURRENCY = rf"(?:[A-Z]{{0,2}}[$£€¥₹₩₽₺₪₫฿₦₱]|{CURRENCY_CODES}|Rs\.?|kr\.?|zł|Kč)"
NUMERAL = re.compile(
    rf"""\s*(?P<open>\()?(?P<sign>[-+])?\ ?(?P<before>{CURRENCY}|%)?\ *(?P<late>[-+(])?
    (?P<digits>(?:9{{1,3}}[ -]+)?9{{1,3}}/9{{1,3}}|(?P<body>[.,]?9(?:[9.,']|\ (?=9))*)(?:[eE][-+]?9+)?)
    (?P<suffix>(?:[kKMB]|bn)\b(?!/))?(?P<after>[-)])?
    \ ?(?P<unit>{CURRENCY}|[%‰]|(?:°|[^\W\d_])(?:[^\W\d_]|[/°·]){{0,9}})?(?P<close>\))?\s*""",
    re.VERBOSE,
)
# Indian grouping puts pairs before the last three digits.
BODIES: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(r"(9*|9{1,3}([, '])(999\2)*999|9{1,2}(,99)+,999)(\.9*)?"),
    "comma": re.compile(r"(9*|9{1,3}([. '])(999\2)*999)(,9+)?"),
}
TO_PYTHON = {"point": str.maketrans("", "", ", '"), "comma": str.maketrans(",", ".", ". '")}
# The accounting format of spreadsheets writes zero as a dash.
ACCOUNTING_ZERO = re.compile(rf"\s*(?:({CURRENCY}) *-|- *({CURRENCY}))\s*")
FIRST_NUMBER = re.compile(r"((?<!\w)(-\.?|\.))?9+([.,]9+)*([eE][-+]?9+)?")
NO_UNIT = re.compile("[oO]+|st|nd|rd|th")
# An ods file stores 30:00:00 as PT30H00M00S.
CLOCK = re.compile(r"\s*-?(?:PT)?9+[:H]99([:M]99)?(?:[.,]9+)?S? ?(?:([ap])\.? ?m\.?)?\s*", re.IGNORECASE)


class NumberFormat(NamedTuple):
    """Where the digits stand in a cell, and what surrounds them."""

    digits: slice
    negative: bool = False
    unit: str = ""
    is_money: bool = False
    # These are the decimal marks under which it is a number. It lists none if the mark makes no difference.
    marks: tuple[DecimalMark, ...] = ()
    suffix: str = ""

    def read(self, texts: list[str], mark: DecimalMark, exponent: str = "") -> list[float]:
        if self.digits != slice(0, len(texts[0])):
            texts = [text[self.digits] or "0" for text in texts]
        if "/" in texts[0]:
            parts = ([0, *map(int, re.findall(r"\d+", text))][-3:] for text in texts)
            return [(-1) ** self.negative * (whole + top / (bottom or nan)) for whole, top, bottom in parts]
        digits = f"{exponent}\0".join(texts) + exponent
        plain = digits.translate(TO_PYTHON[self.marks[0] if len(self.marks) == 1 else mark]).split("\0")
        return [-float(text) for text in plain] if self.negative else list(map(float, plain))


class TimeFormat(NamedTuple):
    """A time of day or a duration, counted in its last unit: 1:30 is 90."""

    has_three_parts: bool
    meridiem: str

    def read(self, text: str) -> float | None:
        parts = text.strip().upper().strip(" -.APMTS").replace(",", ".").replace("H", ":").replace("M", ":")
        first, *rest = map(float, parts.split(":"))
        if max(rest) >= 60 or (self.meridiem and first > 12):
            return None
        value = first % 12 + 12 * (self.meridiem == "p") if self.meridiem else first
        for part in rest:
            value = 60 * value + part
        return -value if "-" in text else value


def number_format(shape: str) -> NumberFormat | None:
    if match := ACCOUNTING_ZERO.fullmatch(shape):
        return NumberFormat(slice(0), unit=match[1] or match[2], is_money=True)
    if not (match := NUMERAL.fullmatch(shape)) or (match["before"] and match["unit"]):
        return None
    body, unit, suffix = match["body"] or "", match["before"] or match["unit"] or "", match["suffix"] or ""
    signs = "".join(match[part] or "" for part in ("open", "sign", "late", "after", "close"))
    marks = tuple(mark for mark, pattern in BODIES.items() if pattern.fullmatch(body))
    is_money = bool(re.fullmatch(CURRENCY, unit))
    # 5-year is not negative, 5 Mar is a date, 1st is a label, and 1O with a letter O is a mistyped 10.
    is_hyphenated = match["after"] == "-" and unit.isalpha() and not is_money
    is_word = is_hyphenated or (not unit.islower() and unit.lower() in MONTHS) or NO_UNIT.fullmatch(unit)
    if not marks or signs not in ("", "+", "-", "()") or is_word or (suffix and body != match["digits"]):
        return None
    if not re.search("[.,]", body):
        marks = ()
    elif len(marks) == 2 and body != match["digits"]:  # Nobody groups the digits before an exponent.
        marks = ("point",) if "." in body else ("comma",)
    return NumberFormat(slice(*match.span("digits")), signs in ("-", "()"), unit, is_money, marks, suffix)


def first_number_format(shape: str) -> NumberFormat | None:
    return number_format(" " * match.start() + match[0]) if (match := FIRST_NUMBER.search(shape)) else None


def time_format(shape: str) -> TimeFormat | None:
    return TimeFormat(bool(match[1]), (match[2] or "").lower()) if (match := CLOCK.fullmatch(shape)) else None
