"""The one way that numbers and lists are written."""

import math
from collections.abc import Sequence

MINUS = "−"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def power_name(name: str, power: int) -> str:
    """Such as "x", "x²" or "(log x)²"."""
    if power == 1:
        return name
    return (f"({name})" if " " in name else name) + superscript(power)


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """Such as "a, b and c"."""
    *first, last = items
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def format_number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, without trailing zeros: 0.4852, −12.5, 123457, 4.13×10⁻¹⁵.

    Whole digits are never rounded away below ten million. NaN is written as "undefined".
    """
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else MINUS + "∞"
    size = abs(value)
    text = f"{size:.{digits}g}"
    if "e" in text:
        mantissa, power = text.split("e")
        text = f"{size:.0f}" if 0 < int(power) < 7 else f"{mantissa}×10{superscript(int(power))}"
    return MINUS + text if value < 0 else text


def format_score(value: float) -> str:
    """Scores are compared by their differences, so they all get the same decimals."""
    return f"{value:z.2f}".replace("-", MINUS) if abs(value) < 1e9 else format_number(value, 5)


def format_interval(low: float, high: float) -> str:
    """Such as "1.6684 to 2.8572", with more digits if the two ends would look the same."""
    if math.isnan(low) or math.isnan(high):
        return "undefined"
    digits = next((count for count in range(5, 13) if f"{low:.{count}g}" != f"{high:.{count}g}"), 5)
    return f"{format_number(low, digits)} to {format_number(high, digits)}"
