"""Tick labels. Plotly chooses those of an ordinary axis, so that they follow a zoom."""

import math

import numpy as np

from whysquared.charts.chart import Axis
from whysquared.stats.formatting import format_number, superscript

MOST_TICKS = 9
LONGEST_PLAIN = 5
"""Beyond this power of ten, ticks are written with an exponent."""

Ticks = list[tuple[float, str]]

_MANTISSAS = ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,))


def _power(value: float) -> int:
    return math.floor(math.log10(value))


def is_plain(axis: Axis) -> bool:
    """Numbers that differ only in their last digits, such as times in seconds, need no exponent."""
    size = max(abs(axis.low), abs(axis.high))
    return abs(_power(size)) <= LONGEST_PLAIN or (1 < size < 1e15 and size > 1e3 * axis.span)


def widest_label(axis: Axis) -> str:
    """No label that Plotly writes on this linear axis is wider."""
    power = _power(max(abs(axis.low), abs(axis.high)))
    finest = _power(axis.span / (MOST_TICKS / 2))
    if is_plain(axis):
        labels = [f"{end:.{max(-finest, 0)}f}" for end in (axis.low, axis.high)]
    else:
        labels = [f"{math.copysign(1, axis.low):.{max(power - finest, 0)}f}×10{power}"]
    return max(labels, key=len).replace("-", "−")


def _log_label(value: float) -> str:
    if 1e-3 <= value < 1e5:
        return format_number(value, 15)
    mantissa, power = f"{value:.13e}".split("e")
    return f"{float(mantissa):.14g}×10{superscript(int(power))}".removeprefix("1×")


def _log_values(axis: Axis) -> list[list[float]]:
    if axis.high < 4 * axis.low:
        power = _power(axis.span / MOST_TICKS)
        steps = [digit * 10.0**power for digit in (1, 2, 5, 10)]
        return [(step * (math.ceil(axis.low / step) + np.arange(MOST_TICKS + 1))).tolist() for step in steps]
    powers = range(_power(axis.low), _power(axis.high) + 1)
    return [[float(f"{digit}e{power}") for power in powers for digit in digits] for digits in _MANTISSAS]


def tick_choices(axis: Axis) -> list[Ticks]:
    """From most ticks to fewest, for an axis with ticks of its own or a log axis, which Plotly crowds."""
    slack = 1e-9 * (min(axis.low, axis.span) if axis.kind == "log" else axis.span)
    low, high = axis.low - slack, axis.high + slack
    if axis.ticks is not None:
        choices = [[tick for tick in axis.ticks if low <= tick[0] <= high]]
    elif axis.kind == "log":
        choices = [
            [(at, _log_label(at)) for at in values if low <= at <= high] for values in _log_values(axis)
        ]
    else:
        return []
    choices += [choices[-1][::stride] for stride in range(2, len(choices[-1]) + 1)]
    return [ticks for ticks in choices if axis.ticks is not None or len(ticks) <= MOST_TICKS]
