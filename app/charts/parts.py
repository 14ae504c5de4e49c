"""Marks that many figures share."""

from typing import Literal, Unpack

import numpy as np

from whysquared.charts.chart import Chart
from whysquared.charts.marks import Style
from whysquared.scene import Points
from whysquared.stats import Fit, Floats, Noise, histogram

_BELL_STEPS = np.sinh(np.linspace(-2.1, 2.1, 41)) * 0.9
"""In scales from the centre: dense at the peak, where a density bends most."""
_HIGHEST_WRITTEN = 3
"""The equation of a curve of higher degree would fill the legend."""
_CIRCLE = np.stack([trace(np.linspace(0, 2 * np.pi, 73)) for trace in (np.cos, np.sin)])


def draw_points(
    chart: Chart,
    points: Points,
    x: Floats | None = None,
    y: Floats | float | None = None,
    symbol: Literal["dot", "tick"] = "dot",
    size: float | None = None,
    label: str = "",
) -> None:
    """The scene's points, at their own place or at `x` and `y`. Added ones differ in colour and shape."""
    x, y = points.x if x is None else x, points.y if y is None else y
    kept = int(np.count_nonzero(points.ids >= 0))
    y_kept, y_added = (y[:kept], y[kept:]) if isinstance(y, np.ndarray) else (y, y)
    chart.points(x[:kept], y_kept, ids=points.ids[:kept], symbol=symbol, size=size, ink="data", label=label)
    if kept < len(points):
        label = "Added point" if chart.for_export else ""
        chart.points(x[kept:], y_added, ids=points.ids[kept:], symbol="diamond", ink="outlier", label=label)


def draw_fit(chart: Chart, fit: Fit, **style: Unpack[Style]) -> None:
    """The fitted curve from edge to edge. In an exported figure, its label gives its equation."""
    if chart.for_export and style.get("label") and fit.degree <= _HIGHEST_WRITTEN:
        style["label"] += f": {fit.equation(digits=4)}"
    straight = fit.degree <= 1 and chart.x.kind != "log"
    x = chart.x.grid(2 if straight else 161)
    chart.line(x, fit.predict(x), **style)


def draw_bells(
    chart: Chart,
    x: Floats,
    centre: Floats,
    noise: Noise,
    reach: float,
    scales: Floats | None = None,
    **style: Unpack[Style],
) -> None:
    """Densities of y standing sideways at each x. A density of 1 reaches `reach` along the x axis."""
    spread = (noise.scale or 1.0) if scales is None else scales[:, None]
    offsets = _BELL_STEPS * spread
    across = x[:, None] + reach * noise.density(offsets, spread)
    along = centre[:, None] + offsets
    # The ends return to the axis, so that the fill closes along it even under heavy tails.
    across[:, 0] = across[:, -1] = x
    chart.shape(across, along, **style)


def draw_histogram(chart: Chart, values: Floats, bins: int = 40, **style: Unpack[Style]) -> None:
    """Across the x axis, as a density: values beyond the axis still count towards the total."""
    counted = histogram(values, chart.x.low, chart.x.high, bins)
    chart.bars(counted.edges[:-1], 0.0, counted.edges[1:], counted.density, **style)


def draw_bowl(chart: Chart, centre: Floats, curvature: Floats, levels: Floats, ink: str = "residual") -> None:
    """The exact contours of (θ − centre)ᵀ curvature (θ − centre), shaded deeper towards the bottom."""
    eigenvalues, axes = np.linalg.eigh(curvature)
    ellipse = axes / np.sqrt(np.maximum(eigenvalues, 1e-12 * eigenvalues[-1])) @ _CIRCLE
    across, up = centre[:, None, None] + np.sqrt(levels)[:, None] * ellipse[:, None, :]
    chart.shape(across, up, ink=ink, width=1, fill=0.9 / len(levels), opacity=0.55)
