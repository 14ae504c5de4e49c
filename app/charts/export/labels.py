"""Puts each text of a chart at the nearest place where it touches no curve, point or other text."""

from collections.abc import Iterator

import numpy as np

from whysquared.charts.export.axes import Json
from whysquared.charts.export.inks import Inks, tinted
from whysquared.charts.export.legends import marks_of
from whysquared.charts.export.sheet import Panel
from whysquared.charts.export.text import LINE_HEIGHT, escaped, width_of, wrapped
from whysquared.charts.marks import TextMark
from whysquared.stats import Floats

_REACH_EMS = 2.5
"""A text that went further from its place might be taken for another mark's."""
_CLEARANCE = 4
"""In pixels, from the middle of a stroke."""
_ANCHORS = {"start": 0.5, "middle": 0.0, "end": -0.5}


class OccupiedPixels:
    """The pixels of a plot that have something on them, by x and then y from its bottom left corner."""

    def __init__(self, panel: Panel) -> None:
        self.x, self.y = panel.x, panel.y
        self.pixels = np.zeros((round(self.x.length) + 1, round(self.y.length) + 1), dtype=bool)

    def add_trace(self, trace: Json) -> None:
        """A bar counts whole. Other shades are light enough to write on, so only their strokes count."""
        if trace["type"] == "bar":
            corners = trace["customdata"]
            across, up = (
                np.sort(np.nan_to_num(scale.pixels(ends))).round().clip(0).astype(int)
                for scale, ends in ((self.x, corners[:, ::2]), (self.y, corners[:, 1::2]))
            )
            for (left, right), (bottom, top) in zip(across, up, strict=True):
                self.pixels[left : right + 1, bottom : top + 1] = True
        elif trace.get("mode") == "markers":
            x, y = self.x.pixels(trace["x"]), self.y.pixels(trace["y"])
            reach = np.maximum(np.asarray(trace["marker"]["size"]) / 2 - 1, 0)
            for rise in (reach, -reach):
                self._add_segments(x - reach, y - rise, x + reach, y + rise)
        elif trace.get("mode") == "lines" and trace["line"]["width"]:
            x, y = self.x.pixels(trace["x"]), self.y.pixels(trace["y"])
            self._add_segments(x[:-1], y[:-1], x[1:], y[1:])

    def _add_segments(self, x: Floats, y: Floats, x2: Floats, y2: Floats) -> None:
        start, step = np.array([x, y]), np.array([x2 - x, y2 - y])
        ends = np.array(self.pixels.shape)[:, None] - 1
        # Each segment is cut to the plot, between these shares of its length.
        step[step == 0] = 1e-9
        crossings = np.sort([-start / step, (ends - start) / step], axis=0)
        first, last = crossings[0].max(axis=0, initial=0), crossings[1].min(axis=0, initial=1)
        inside = np.flatnonzero(first <= last)
        counts = (np.hypot(*step) * (last - first))[inside].astype(int) // _CLEARANCE + 2
        segment = np.repeat(inside, counts)
        along = (np.arange(len(segment)) - np.repeat(counts.cumsum() - counts, counts)) / np.repeat(
            counts - 1, counts
        )
        spots = start[:, segment] + (first[segment] + along * (last - first)[segment]) * step[:, segment]
        self.pixels[tuple(spots.round().clip(0, ends).astype(int))] = True

    def claim(self, x: float, y: float, width: int, height: int, reach: float) -> tuple[float, float, bool]:
        """The centre of the nearest free box, or else of the least covered one, and whether it is free."""
        totals = np.pad(np.pad(self.pixels, _CLEARANCE).cumsum(axis=0).cumsum(axis=1), (1, 0))
        starts, moves = [], []
        for centre, size, room in zip((x, y), (width, height), self.pixels.shape, strict=True):
            furthest = max(room - size - 2, 0)
            wanted = min(max(centre - size / 2, 2), furthest)
            starts.append(
                np.arange(int(max(wanted - reach, min(2, furthest))), int(min(wanted + reach, furthest)) + 1)
            )
            moves.append(starts[-1] - wanted)
        left, bottom = np.ix_(*starts)
        right = np.minimum(left + width + 2 * _CLEARANCE, len(totals) - 1)
        top = np.minimum(bottom + height + 2 * _CLEARANCE, totals.shape[1] - 1)
        covered = totals[right, top] - totals[left, top] - totals[right, bottom] + totals[left, bottom]
        cost = np.hypot(*np.ix_(*moves)) + 2 * reach * (covered > 0) + 2 * covered
        across, up = np.unravel_index(cost.argmin(), cost.shape)
        x, y = int(starts[0][across]), int(starts[1][up])
        self.pixels[x : x + width, y : y + height] = True
        return x + width / 2, y + height / 2, not covered[across, up]


def _is_shown(mark: TextMark, panel: Panel) -> bool:
    chart, x, y = panel.chart, mark["x"], mark["y"]
    if np.isnan(x + y) or not mark["text"].strip():
        return False
    return not chart.zoomed or (chart.x.clip(x) == x and chart.y.clip(y) == y)


def labels_of(panel: Panel, traces: list[Json], em: float, inks: Inks) -> Iterator[Json]:
    """As annotations. One that finds no free place hides what is behind it."""
    marks = [mark for mark in marks_of(panel.chart) if mark["kind"] == "text" and _is_shown(mark, panel)]
    if not marks:
        return
    occupied, across, up = OccupiedPixels(panel), panel.x, panel.y
    for trace in traces:
        occupied.add_trace(trace)
    for mark in marks:
        lines = wrapped(mark["text"], across.length - 6, em, bold=True) or [""]
        width = max(width_of(line, em, bold=True) for line in lines)
        height = em * (LINE_HEIGHT * (len(lines) - 1) + 0.9)
        x, y = float(across.pixels(across.axis.clip(mark["x"]))), float(up.pixels(up.axis.clip(mark["y"])))
        wanted = x + mark["offset"][0] * em + _ANCHORS[mark["anchor"]] * width, y + mark["offset"][1] * em
        centre_x, centre_y, is_free = occupied.claim(*wanted, round(width), round(height), _REACH_EMS * em)
        yield {
            "text": escaped(*lines),
            "x": across.position(mark["x"]),
            "y": up.position(mark["y"]),
            "xshift": round(centre_x - x, 1),
            "yshift": round(centre_y - y, 1),
            "xanchor": "center",
            "yanchor": "middle",
            "font": {"size": em, "weight": "bold", "color": inks[mark.get("ink", "data")]},
            "opacity": mark.get("opacity", 1),
            "bgcolor": tinted(inks["paper"], 0 if is_free else 1),
        }
