"""An axis as Plotly takes it, and the room that its labels need. Plotly chooses the ticks."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from whysquared.charts.chart import Axis
from whysquared.charts.export.inks import Inks
from whysquared.charts.export.text import LINE_HEIGHT, escaped, width_of, wrapped
from whysquared.stats import Floats

Json = dict[str, Any]

MOST_TICKS = 9
_LONGEST_PLAIN = 5
"""Beyond this power of ten, ticks are written with an exponent."""
_TICK_GAP = 0.55
_TITLE_GAP = 0.5
_FAR = 1e5


def _given_ticks(axis: Axis) -> list[tuple[float, str]]:
    slack = 1e-9 * (axis.low if axis.kind == "log" else axis.span)
    return [tick for tick in axis.ticks or () if axis.low - slack <= tick[0] <= axis.high + slack]


def label_width(axis: Axis, em: float) -> float:
    """Of the widest tick label, in pixels."""
    if axis.kind == "bare":
        return 0.0
    if axis.ticks is not None:
        return max((width_of(label, em) for _, label in _given_ticks(axis)), default=0.0)
    size = max(abs(axis.low), abs(axis.high))
    power = math.floor(math.log10(size))
    finest = math.floor(math.log10(axis.span) - math.log10(MOST_TICKS / 2))
    if axis.kind == "log":
        finest = min(finest, math.floor(math.log10(axis.low)))
        if max(power, -finest) > _LONGEST_PLAIN and axis.high > 10 * axis.low:
            return width_of("2×10⁻⁰⁰", em)
    sign = "−" if axis.low < 0 else ""
    if abs(power) > _LONGEST_PLAIN:
        return width_of(f"{sign}{1:.{max(power - finest, 0)}f}×10{power}", em)
    decimals = max(-finest, 0)
    return max(width_of(f"{end:.{decimals}f}".replace("-", "−"), em) for end in (axis.low, axis.high))


def title_lines(axis: Axis, room: float, em: float) -> list[str]:
    return wrapped(axis.title, room, em, most=3)


def depth_of(axis: Axis, room: float, em: float, upright: bool) -> float:
    """How far an axis's labels and title reach out from its line, in pixels."""
    labels = label_width(axis, em) if upright else LINE_HEIGHT * em * (axis.kind != "bare")
    lines = len(title_lines(axis, room, em))
    return labels + em * (_TICK_GAP + (_TITLE_GAP + lines * LINE_HEIGHT if lines else 0))


@dataclass(frozen=True)
class Scale:
    """An axis and its length in pixels, which count from its low end."""

    axis: Axis
    length: float

    def _transformed(self, values: ArrayLike) -> Floats:
        numbers = np.asarray(values, dtype=float)
        return np.log10(numbers) if self.axis.kind == "log" else numbers

    @property
    def ends(self) -> Floats:
        return self._transformed([self.axis.low, self.axis.high])

    def pixels(self, values: ArrayLike) -> Floats:
        low, high = self.ends
        pixels: Floats = np.clip((self._transformed(values) - low) / (high - low) * self.length, -_FAR, _FAR)
        return pixels

    def values(self, pixels: Floats) -> Floats:
        low, high = self.ends
        transformed: Floats = low + pixels / self.length * (high - low)
        return 10**transformed if self.axis.kind == "log" else transformed

    def position(self, value: float) -> float:
        """Where an annotation goes: on a log axis, Plotly takes the logarithm of its place."""
        return float(self._transformed(self.axis.clip(value)))

    def layout(self, em: float, inks: Inks, upright: bool) -> Json:
        axis = self.axis
        has_ticks = axis.kind != "bare"
        room = 2.4 * em if upright else label_width(axis, em) + 2 * em
        title = escaped(*title_lines(axis, self.length, em))
        layout: Json = {
            "type": "log" if axis.kind == "log" else "linear",
            "range": self.ends.tolist(),
            "title": {"text": title, "standoff": _TITLE_GAP * em, "font": {"size": em}},
            "showticklabels": has_ticks,
            "ticks": "outside" if has_ticks else "",
            "ticklen": 0.3 * em,
            "tickcolor": inks["edge"],
            "tickfont": {"color": inks["soft"]},
            "tickangle": 0,
            "nticks": min(max(int(self.length / room) + 1, 3), MOST_TICKS),
            "exponentformat": "power",
            "minexponent": _LONGEST_PLAIN,
            "minorloglabels": "complete",
            "showline": has_ticks or not upright,
            "linecolor": inks["edge"],
            "showgrid": has_ticks,
            "gridcolor": inks["grid"],
            "zeroline": axis.kind == "linear" and axis.ticks is None and axis.low < 0 < axis.high,
            "zerolinecolor": inks["rule"],
            "zerolinewidth": 1,
            "automargin": False,
        }
        if axis.ticks is not None and has_ticks:
            ticks = self._roomy_ticks(em, upright)
            layout |= {"tickvals": [at for at, _ in ticks], "ticktext": [escaped(text) for _, text in ticks]}
        return layout

    def _roomy_ticks(self, em: float, upright: bool) -> list[tuple[float, str]]:
        """Every tick, or every second or third one if their labels would touch."""
        ticks = _given_ticks(self.axis)
        for stride in range(1, len(ticks)):
            spots = [(self.pixels(at), em if upright else width_of(text, em)) for at, text in ticks[::stride]]
            if all(abs(b - a) > (one + other) / 2 + em / 4 for (a, one), (b, other) in pairwise(spots)):
                return ticks[::stride]
        return ticks[:1]
