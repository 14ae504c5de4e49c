"""What a chart's legend lists, and in which rows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from whysquared.charts.chart import Chart, Handle
from whysquared.charts.export.text import LINE_HEIGHT, width_of, wrapped
from whysquared.charts.marks import Mark, PointsMark
from whysquared.charts.picture import number

BEYOND = "Beyond the axes"
SWATCH = 46
"""The pixels that Plotly gives to an entry besides its text."""
_CRAMPED_ROWS = 8
_ORDER = {"line": 0, "points": 1}
"""Curves come first, the thin ones after the others, and shaded regions last."""

Entry = tuple[str, str]
"""A label and its ink."""


def entry_of(mark: Mark) -> Entry:
    return mark.get("label", ""), mark.get("ink", "data")


def is_group(mark: Mark) -> bool:
    """Whether it is the points of some named rows."""
    return bool(mark.get("label")) and mark.get("ids") is not None


def marks_of(chart: Chart) -> list[Mark]:
    """Those that can be seen, and a ring for each handle that stands for a value."""
    rings = [_ring(handle) for handle in chart.handles if not handle.grip]
    return [mark for mark in (*chart.marks, *rings) if mark.get("opacity") != 0]


def _ring(handle: Handle) -> PointsMark:
    """One that slides sideways picks a value of x, which its label then gives."""
    label = handle.label if handle.sets_y else f"{handle.label}: {number(handle.x, 3)}"
    x, y, ink = handle.x, handle.y, handle.ink
    return PointsMark(kind="points", x=x, y=y, ids=None, size=7, symbol="ring", ink=ink, label=label)


def is_beyond(chart: Chart, mark: PointsMark) -> NDArray[np.bool_]:
    """Which points are drawn as arrowheads at the edge."""
    x, y = np.broadcast_arrays(np.atleast_1d(mark["x"]), mark["y"])
    outside, known = np.zeros(len(x), dtype=bool), np.full(len(x), not chart.zoomed)
    for axis, values in ((chart.x, x), (chart.y, y)):
        slack = 1e-3 * (axis.low if axis.kind == "log" else axis.span)
        outside |= (values < axis.low - slack) | (values > axis.high + slack)
        known &= values >= 0 if axis.kind == "log" else ~np.isnan(values)
    outside &= known
    return outside


def entries_of(charts: Sequence[Chart]) -> Iterator[list[Entry]]:
    """Groups of rows are named only in the first chart that has them, to leave room in the others."""
    named: set[Entry] = set()
    for chart in charts:
        marks = [mark for mark in marks_of(chart) if mark["kind"] != "text"]
        marks.sort(key=lambda mark: (_ORDER.get(mark["kind"], len(_ORDER)), mark.get("width", 2) < 2))
        points = [mark for mark in marks if mark["kind"] == "points"]
        entries = [entry for entry in map(entry_of, marks) if entry[0] and entry not in named]
        beyond = [(BEYOND, entry_of(mark)[1]) for mark in points if is_beyond(chart, mark).any()]
        yield list(dict.fromkeys(entries + beyond[:1]))
        named |= {entry_of(mark) for mark in points if is_group(mark)}


@dataclass
class Row:
    labels: dict[Entry, list[str]] = field(default_factory=dict)
    starts: dict[Entry, float] = field(default_factory=dict)
    """In pixels from the left."""
    width: float = 0

    def height(self, em: float) -> float:
        return max(max(map(len, self.labels.values())) * LINE_HEIGHT * em, 16) + 2


def rows_of(entries: list[Entry], room: float, em: float, is_cramped: bool) -> list[Row]:
    """Where even the smallest text is cramped, names are cut short to fit the legend into a few rows."""
    columns = math.ceil(len(entries) / _CRAMPED_ROWS) if is_cramped else 1
    rows: list[Row] = []
    for entry in entries:
        lines = wrapped(entry[0], room / columns - SWATCH, em, most=1 if is_cramped else 3) or [" "]
        width = SWATCH + max(width_of(line, em) for line in lines)
        if not rows or rows[-1].width + width > room:
            rows.append(Row())
        rows[-1].labels[entry] = lines
        rows[-1].starts[entry] = rows[-1].width
        rows[-1].width += width
    return rows
