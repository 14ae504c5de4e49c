"""How people write numbers. Everything here looks at a cell's shape: its text with each digit as 9."""

import re
from dataclasses import dataclass

from whysquared.tables.model import DecimalMark
from whysquared.tables.values.dates import MONTHS

CURRENCY = (
    r"(?:[A-Z]{0,2}[$£€¥₹₩₽₺₪₫฿₦₱]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|ZAR"
    r"|Rs\.?|kr\.?|zł|Kč)"
)
NUMERAL = re.compile(
    rf"""\s*(?P<open>\()?(?P<sign>[-+])?\ ?(?P<before>{CURRENCY}|%)?\ *(?P<late>[-+(])?
    (?P<digits>(?P<body>[.,]?9(?:[9.,']|\ (?=9))*)(?:[eE][-+]?9+)?)(?P<after>[-)])?
    \ ?(?P<unit>{CURRENCY}|[%‰]|(?:°|[^\W\d_])(?:[^\W\d_]|[/°·]){{0,9}})?(?P<close>\))?\s*""",
    re.VERBOSE,
)
# Indian grouping puts pairs before the last three digits.
BODIES: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(r"(9*|9{1,3}([, '])(999\2)*999|9{1,2}(,99)+,999)(\.9*)?"),
    "comma": re.compile(r"(9*|9{1,3}([. '])(999\2)*999)(,9+)?"),
}
TO_PYTHON: dict[DecimalMark, dict[int, int | None]] = {
    "point": str.maketrans("", "", ", '"),
    "comma": str.maketrans(",", ".", ". '"),
}
# The accounting format of spreadsheets writes zero as a dash.
ACCOUNTING_ZERO = re.compile(rf"\s*(?:({CURRENCY}) *-|- *({CURRENCY}))\s*")
CLOCK = re.compile(r"\s*(-?)(9+):(99)(?::(99))?([.,]9+)? ?([ap]m)?\s*", re.IGNORECASE)


@dataclass(frozen=True)
class NumberFormat:
    """Where the digits stand in a cell, and what surrounds them."""

    digits: slice
    negative: bool = False
    unit: str = ""
    is_money: bool = False
    # These are the decimal marks under which it is a number. It lists none if the mark makes no difference.
    marks: tuple[DecimalMark, ...] = ()

    def read(self, texts: list[str], mark: DecimalMark) -> list[float]:
        if self.digits != slice(0, len(texts[0])):
            texts = [text[self.digits] or "0" for text in texts]
        digits = "\0".join(texts)
        plain = digits.translate(TO_PYTHON[self.marks[0] if len(self.marks) == 1 else mark]).split("\0")
        return [-float(text) for text in plain] if self.negative else list(map(float, plain))


@dataclass(frozen=True)
class TimeFormat:
    """A time of day or a duration, counted in its last unit: 1:30 is 90."""

    has_three_parts: bool
    meridiem: str

    def read(self, text: str) -> float | None:
        first, *rest = map(float, text.strip().strip(" -apmAPM").replace(",", ".").split(":"))
        if max(rest) >= 60 or (self.meridiem and first > 12):
            return None
        value = first % 12 + 12 * (self.meridiem == "pm") if self.meridiem else first
        for part in rest:
            value = 60 * value + part
        return -value if "-" in text else value


def number_format(shape: str) -> NumberFormat | TimeFormat | None:
    if match := NUMERAL.fullmatch(shape):
        signs = "".join(match[part] or "" for part in ("open", "sign", "late", "after", "close"))
        marks = tuple(mark for mark, body in BODIES.items() if body.fullmatch(match["body"]))
        if not marks or signs not in ("", "+", "-", "()") or (match["before"] and match["unit"]):
            return None
        if len(marks) == 2 and not re.search("[.,]", match["body"]):
            marks = ()
        elif (
            len(marks) == 2 and match["body"] != match["digits"]
        ):  # Nobody groups the digits before an exponent.
            marks = ("point",) if "." in match["body"] else ("comma",)
        unit = match["before"] or match["unit"] or ""
        is_money = bool(re.fullmatch(CURRENCY, unit))
        is_hyphenated = match["after"] == "-" and unit.isalpha() and not is_money
        is_month = unit.istitle() and unit.lower() in MONTHS
        # 5-year is not negative, 5 Mar is a date, and 1O with a letter O is a mistyped 10.
        if is_hyphenated or is_month or (unit and not unit.strip("oO")):
            return None
        return NumberFormat(slice(*match.span("digits")), signs in ("-", "()"), unit, is_money, marks)
    if match := ACCOUNTING_ZERO.fullmatch(shape):
        return NumberFormat(slice(0), unit=match[1] or match[2], is_money=True)
    if match := CLOCK.fullmatch(shape):
        return TimeFormat(bool(match[4]), (match[6] or "").lower())
    return None
