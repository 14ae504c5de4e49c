"""A bell that turns, without a jump, into its log and then into its negative log."""

import math
from dataclasses import replace

import numpy as np

from whysquared.charts import Axis, Chart, Handle, Picture, number
from whysquared.stats import Floats, Noise
from whysquared.stats.arrays import Indices

REACH = 2.6
_MARGIN = 0.45
"""Room on the left for the gridlines' numbers, where no curve can cross them."""
_ROUND_DENSITIES, _ROUND_LOGS = np.arange(1, 6) / 10, np.exp(-np.arange(6))
"""The densities that have gridlines, before and after the log is taken."""
_NAMES = ("p", "log p", "−log p")
_TITLES = ("The density, p(r)", "The log of the density, log p(r)", "The loss, −log p(r)")


def heights(density: Floats, morph: float, floor: float) -> Floats:
    """Where a density stands on the page, from 0 to 1.

    A power that falls from 1 towards 0 leads smoothly from p to log p as `morph` goes from 0 to 1. From 1
    to 2 the page turns over. The gridlines move too, so the log is seen to be a stretch of the axis.
    """
    stretch = min(morph, 1.0)
    power, ceiling = max(1 - stretch, 1e-6), 0.54 + 0.46 * stretch
    low, high = (floor * stretch) ** power, ceiling**power
    upright: Floats = (density**power - low) / (high - low)
    return 0.5 + (upright - 0.5) * math.cos(math.pi * (morph - stretch))


def draw_morph(
    picture: Picture, noise: Noise, morph: float, probe: float, residuals: Floats, ids: Indices
) -> None:
    stage = round(morph)
    across, up = Axis("residual r", -REACH - _MARGIN, REACH), Axis("", -0.06, 1.08, "bare")
    chart = picture.chart("morph", _TITLES[stage], across, up)
    floor = float(noise.density(np.array(REACH)))

    def place(r: Floats) -> Floats:
        return heights(noise.density(r), morph, floor)

    r, turned = np.linspace(-REACH, REACH, 161), max(0.0, morph - 1)
    curve, (one, peak) = place(r), heights(np.array([1.0, float(noise.density(np.array(0.0)))]), morph, floor)
    bell = heights(noise.density(r), 0.0, floor)
    chart.line(r, bell, ink="density", dash="dot", width=1.5, opacity=0.6 * min(1.0, 3 * morph))
    if stage:
        chart.line([], [], ink="density", dash="dot", width=1.5, label="Shape of p(r)")
    chart.band(r, curve, 0.0, ink="density", width=0, opacity=max(0.0, 1 - morph))
    settled = max(0.0, 4 * turned - 3)
    chart.band(r, curve, peak, ink="residual", width=0, opacity=settled)
    chart.band((-REACH, REACH), peak, one, ink="spread", width=1, fill=0.2, opacity=settled)
    _draw_gridlines(chart, morph, floor)
    chart.line(r, curve, ink="density", width=4, opacity=min(1.0, 2 - 2 * turned))
    chart.line(r, curve, ink="residual", width=4, opacity=turned)
    chart.points(residuals, place(residuals), ids=ids, label="Data point")

    at = float(place(np.array(probe)))
    chart.segments(probe, peak, probe, at, ink="residual", width=3, opacity=settled)
    chart.segments(probe, one, probe, peak, ink="spread", width=3, opacity=settled)
    if stage == 2:
        chart.segments([], [], [], [], ink="residual", width=3, label="Quadratic term")
        chart.segments([], [], [], [], ink="spread", width=3, label="Log term")
    chart.handles.append(Handle("The residual r", probe, at, "knobs.r", x_limits=(-REACH, REACH)))
    shapes = ("a bell-shaped curve", "a parabola that opens downwards", "a parabola that opens upwards")
    chart.summary = f"{_NAMES[stage]} against the residual is {shapes[stage]}."


def _draw_gridlines(chart: Chart, morph: float, floor: float) -> None:
    """They fade out halfway between two stages, where their numbers change."""
    stage, opacity = round(morph), abs(math.cos(math.pi * morph))
    densities = _ROUND_LOGS if stage else _ROUND_DENSITIES
    gridlines = heights(densities, morph, floor)
    values = (densities, np.log(densities), -np.log(densities))[stage]
    ticks = [(height, number(value, 2)) for height, value in zip(gridlines, values, strict=True)]
    if chart.for_export:
        chart.x = replace(chart.x, low=-REACH)
        chart.y = Axis(("p(r)", "log p(r)", "−log p(r)")[stage], chart.y.low, chart.y.high, ticks=ticks)
        return
    chart.segments(-REACH, gridlines, REACH, gridlines, ink="ghost", width=1, opacity=0.35 * opacity)
    for height, text in ticks:
        if height < chart.y.high:
            chart.text(-REACH, height, text, anchor="end", offset=(-0.3, 0), ink="soft", opacity=opacity)
