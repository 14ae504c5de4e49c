"""An axis as Plotly takes it, and the room that its labels need."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from whysquared.charts.chart import Axis
from whysquared.charts.export.inks import Inks
from whysquared.charts.export.text import LINE_HEIGHT, balanced, escaped, width_of
from whysquared.charts.export.ticks import (
    LONGEST_PLAIN,
    MOST_TICKS,
    Ticks,
    is_plain,
    tick_choices,
    widest_label,
)
from whysquared.stats import Floats

Json = dict[str, Any]

_TICK_GAP = 0.55
_TITLE_GAP = 0.5
_FAR = 1e5


def label_width(axis: Axis, em: float) -> float:
    """Of the widest tick label, in pixels."""
    if axis.kind == "bare":
        return 0.0
    choices = tick_choices(axis)
    labels = [label for _, label in choices[0]] if choices else [widest_label(axis)]
    return max((width_of(label, em) for label in labels), default=0.0)


def title_lines(axis: Axis, room: float, em: float) -> list[str]:
    """A title may reach a little beyond the ends of its axis."""
    return balanced(axis.title, room + 2 * em, em, most=3)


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
        room = 1.8 * em if upright else label_width(axis, em) + 2 * em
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
            "nticks": min(max(int(self.length / room) + 1, 2), MOST_TICKS),
            "exponentformat": "none" if is_plain(axis) else "power",
            "minexponent": LONGEST_PLAIN,
            "showline": has_ticks,
            "linecolor": inks["edge"],
            "showgrid": has_ticks,
            "gridcolor": inks["grid"],
            "zeroline": axis.kind == "linear" and axis.ticks is None and axis.low < 0 < axis.high,
            "zerolinecolor": inks["rule"],
            "zerolinewidth": 1,
            "automargin": False,
        }
        if choices := tick_choices(axis):
            ticks = next((each for each in choices if self._has_room_for(each, em, upright)), choices[-1])
            layout |= {"tickvals": [at for at, _ in ticks], "ticktext": [escaped(text) for _, text in ticks]}
        return layout

    def _has_room_for(self, ticks: Ticks, em: float, upright: bool) -> bool:
        spots = [(self.pixels(at), em if upright else width_of(text, em)) for at, text in ticks]
        return all(abs(b - a) > (one + other + em / 2) / 2 for (a, one), (b, other) in pairwise(spots))
