"""What the lab's charts share: the rows that are drawn, their axes, their groups and the zoom."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from whysquared.charts.chart import Axis, Chart
from whysquared.charts.marks import Symbol
from whysquared.charts.parts import draw_points
from whysquared.charts.picture import Picture
from whysquared.lab.analysis import Analysis
from whysquared.lab.captions import ModelNames
from whysquared.lab.knobs import LabKnobs
from whysquared.lab.models import FittedModel, RowLabels
from whysquared.scene import Simulated
from whysquared.stats.arrays import Floats, Indices, systematic_sample

MAX_DRAWN = 2_000
MAX_MOVING = 500
EXTREMES = 60
GROUP_INKS = 8
_SYMBOLS: tuple[Symbol, ...] = ("dot", "square", "triangle", "cross", "wedge", "plus", "diamond", "star")


def axis_around(title: str, values: Floats, log: bool = False) -> Axis:
    values = np.log10(values) if log else values
    axis = Axis.around(title, values[np.abs(values) < (250 if log else 1e200)], 0.06)
    if log:
        low, high = 10 ** max(axis.low, -300), 10 ** min(axis.high, 300)
        return Axis(title, low, max(high, low * (1 + 1e-12)), "log")
    return axis if axis.span > 1e-200 else Axis(title, -1e-200, 1e-200)


def curve_grid(axis: Axis, is_straight: bool) -> Floats:
    """Enough x to draw a curve and its band smoothly."""
    return axis.grid(25 if is_straight else 121)


def bins_along(values: Floats) -> list[Indices]:
    """The rows, in up to 12 bins of about equal size along `values`. Equal values stay in one bin."""
    count = min(12, max(2, round(math.sqrt(len(values) / 3))))
    order, places = values.argsort(), np.arange(1, count) * len(values) // count
    ordered = values[order]
    changes = np.flatnonzero(np.diff(ordered)) + 1
    if len(changes) >= count:
        changes = np.unique(changes[np.abs(changes - places[:, None]).argmin(axis=1)])
    return np.split(order, changes)


def average_in(bins: list[Indices], values: Floats) -> Floats:
    return np.array([values[rows].mean() for rows in bins])


def _zoomed(axis: Axis, low: float, high: float) -> Axis | None:
    is_usable = high - low > max(1e-200, 1e-13 * abs(high)) and (low > 1e-200 or axis.kind != "log")
    return Axis(axis.title, low, high, axis.kind) if is_usable else None


def group_ink(index: int) -> str:
    return f"group-{index % GROUP_INKS + 1}"


class Plotter:
    """Adds charts to a picture. Its arrays have a value for each fitted row, drawn or not."""

    def __init__(self, picture: Picture, analysis: Analysis, knobs: LabKnobs) -> None:
        self.picture, self.analysis, self.knobs = picture, analysis, knobs
        self.points = analysis.rows.points
        self.names = ModelNames(analysis, in_words=picture.for_export)

    @cached_property
    def drawn(self) -> Indices:
        """An even sample of a large table, with the extremes that a sample would lose."""
        # A drag can move every simulated point, and then each must be sent again in every frame.
        may_move = self.picture.mid_drag and isinstance(self.analysis.scene.data, Simulated)
        if may_move and len(self.points) > MAX_MOVING:
            return systematic_sample(len(self.points), MAX_MOVING)
        if len(self.points) <= MAX_DRAWN:
            return np.arange(len(self.points))
        plain = self.analysis.least_squares
        rows = self.analysis.rows.remembered(
            ("drawn", plain and plain.candidate.key), lambda: self._sample(plain)
        )
        if self.picture.mid_drag:
            return rows
        named = [row for check in self.analysis.checks.values() for row in check.rows[:EXTREMES]]
        return np.union1d(rows, np.array(named, dtype=int))

    def _sample(self, plain: FittedModel | None) -> Indices:
        x = self.points.x
        measures = [self.points.y, x if x.ndim == 1 else x[:, 0]]
        if plain and plain.fit.least_squares:
            measures += [plain.fit.standardised_residuals, plain.fit.least_squares.cooks_distance]
        orders = [values.argpartition([EXTREMES, -EXTREMES]) for values in measures]
        ends = [end for order in orders for end in (order[:EXTREMES], order[-EXTREMES:])]
        sample = systematic_sample(len(x), MAX_DRAWN - EXTREMES * (len(ends) + 1))
        return np.unique(np.concatenate([sample, *ends]))

    def chart(self, name: str, title: str, x: Axis, y: Axis) -> Chart:
        knobs, is_zoomed = self.knobs, False
        has_other_units = name == "residuals" and knobs.zoom_log_y != self.analysis.chosen.terms.log_y
        if knobs.zoom_chart == name and not has_other_units:
            across = _zoomed(x, knobs.zoom_x_low, knobs.zoom_x_high)
            up = _zoomed(y, knobs.zoom_y_low, knobs.zoom_y_high)
            if across and up:
                x, y, is_zoomed = across, up, True
        chart = self.picture.chart(name, title, x, y)
        chart.editing = "pick"
        chart.inspectable = chart.zoomable = True
        chart.zoomed = is_zoomed
        return chart

    def rows_in(self, chart: Chart, x: Floats, y: Floats) -> Indices:
        """Zooming into a large table brings in the rows that its sample left out."""
        if not chart.zoomed or len(x) <= MAX_DRAWN:
            return self.drawn
        rows = np.flatnonzero(
            (chart.x.low <= x) & (x <= chart.x.high) & (chart.y.low <= y) & (y <= chart.y.high)
        )
        return rows[systematic_sample(len(rows), MAX_DRAWN)] if len(rows) > MAX_DRAWN else rows

    def scatter(self, chart: Chart, x: Floats, y: Floats) -> None:
        rows = self.rows_in(chart, x, y)
        points, x, y = self.points[rows], x[rows], y[rows]
        if points.groups is None:
            draw_points(chart, points, x, y)
            return
        for index, label in enumerate(self.analysis.rows.group_labels):
            # The symbols move on by one when the inks repeat, so that no two groups share both.
            symbol = _SYMBOLS[(index + index // GROUP_INKS) % len(_SYMBOLS)]
            own = points.groups == label
            chart.points(
                x[own], y[own], ids=points.ids[own], symbol=symbol, ink=group_ink(index), label=label
            )

    def groups_of(self, fitted: FittedModel) -> Iterator[tuple[str, str]]:
        """The label and ink of each group that has a shift of its own in this model."""
        for index, label in enumerate(self.analysis.rows.group_labels):
            if label in fitted.fit.group_labels:
                yield label, group_ink(index)

    def band(self, fitted: FittedModel, x: Floats, groups: RowLabels | str | None = None) -> list[Floats]:
        """During a drag, a band that would take many refits gives way to a rough one."""
        return fitted.band(x, self.knobs.level, groups, self._is_rough(fitted))

    def _is_rough(self, fitted: FittedModel) -> bool:
        return self.picture.mid_drag and fitted.fit.intervals_need_refits

    def band_name(self, fitted: FittedModel) -> str:
        if self._is_rough(fitted):
            return f"{fitted.candidate.letter}’s rough band, until you let go"
        weighting = fitted.candidate.weighting
        typical = f", at the median {weighting.replace('_', ' ').removesuffix('s')}" if weighting else ""
        kind = "confidence" if fitted.is_binary else "prediction"
        return self.names.own(fitted.candidate, f"{100 * self.knobs.level:g}% {kind} band") + typical


def fill_band(chart: Chart, x: Floats, edges: list[Floats], ink: str, label: str) -> None:
    """The band is clipped to the chart, because one that reaches infinity has no outline to fill."""
    known = ~np.isnan(edges[0] + edges[1])
    if known.any():
        lower, upper = (chart.drawable(edge[known]) for edge in edges)
        chart.band(x[known], lower, upper, ink=ink, width=0, label=label)
