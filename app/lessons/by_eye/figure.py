"""Fit a line by eye: the student's line, its residuals as squares, and their total against the least."""

import math

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Knobs, Picture, View
from whysquared.charts.chart import Handle
from whysquared.charts.parts import draw_fit, draw_points
from whysquared.charts.picture import number
from whysquared.scene import Points, Scene, points_of
from whysquared.stats import Floats, fit

LEFT, RIGHT = 1.0, 9.0
"""Where along x the two handles sit."""
X, Y = Axis("x", -0.5, 10.5), Axis("y", -1.5, 13.5)


class EyeKnobs(Knobs):
    left: float = Field(6.0, ge=Y.low, le=Y.high)
    right: float = Field(8.5, ge=Y.low, le=Y.high)
    units: float = Field(1.0, ge=0.1, le=10)

    @property
    def line(self) -> tuple[float, float]:
        """Intercept and slope."""
        slope = (self.right - self.left) / (RIGHT - LEFT)
        return self.left - slope * LEFT, slope

    def at(self, x: Floats) -> Floats:
        intercept, slope = self.line
        return intercept + slope * x


def perpendicular_slope(points: Points, units: float) -> float:
    """Of the line with the least squared perpendicular distances when y is multiplied by `units`."""
    x, y = points.x - points.x.mean(), units * (points.y - points.y.mean())
    return math.tan(math.atan2(2 * x @ y, x @ x - y @ y) / 2) / units


def draw(scene: Scene, knobs: EyeKnobs, picture: Picture) -> None:
    points = points_of(scene)
    best = fit(points.x, points.y)
    residuals = points.y - knobs.at(points.x)
    sse = float(residuals @ residuals)
    picture.say(3, sse=sse, least=best.sse, total=f"{residuals.sum():.1f}".replace("-", "−"))
    picture.say(3, slope=best.coefficients[1], perpendicular=perpendicular_slope(points, knobs.units))
    chart = picture.chart("data", "Points and a line", X, Y)
    chart.summary = (
        f"{len(points)} points that rise to the right. Your line’s squares total {number(sse, 3)}."
    )

    if scene.step == "vertical":
        chart.title = "Two ways to measure a miss"
        chart.segments(points.x, points.y, points.x, best.fitted, ink="residual")
        x, slope = chart.x.grid(2), perpendicular_slope(points, knobs.units)
        draw_fit(chart, best, ink="fit", width=3, label="Vertical distances")
        heights = points.y.mean() + slope * (x - points.x.mean())
        chart.line(x, heights, ink="prior", width=3, dash="dash", label="Perpendicular distances")
        chart.summary = f"The perpendicular rule gives slope {number(slope, 3)} in these units."
    else:
        _draw_attempt(chart, points, knobs, squares=scene.step not in ("predict", "try"))
    if scene.step in ("reveal", "explain", "check", "remember"):
        draw_fit(chart, best, ink="fit", width=3, label="Least squares")
        chart.coefficients = best.coefficients
    if scene.step not in ("predict", "try", "vertical"):
        picture.layout = "hero"
        _draw_totals(picture, residuals, best.residuals)
    draw_points(chart, points)


def _draw_attempt(chart: Chart, points: Points, knobs: EyeKnobs, squares: bool) -> None:
    if squares:
        chart.squares(points.x, points.y, knobs.at(points.x), ink="residual", label="Residual²")
    else:
        chart.segments(points.x, points.y, points.x, knobs.at(points.x), ink="residual", label="Residual")
    chart.line(chart.x.grid(2), knobs.at(chart.x.grid(2)), ink="guess", width=3, label="Your line")
    chart.handles += [
        Handle("Left end of your line", LEFT, knobs.left, sets_y="knobs.left"),
        Handle("Right end of your line", RIGHT, knobs.right, sets_y="knobs.right"),
    ]


def _draw_totals(picture: Picture, yours: Floats, least: Floats) -> None:
    """Two towers, each built of one block for each square."""
    smallest = float(least @ least)
    towers = Axis("", -0.6, 1.6, ticks=[(0, "Yours"), (1, "The least")])
    chart = picture.chart(
        "totals", "The squares, stacked", towers, Axis("total area", 0, 6 * smallest or 1.0)
    )
    for place, (residuals, ink) in enumerate([(yours, "residual"), (least, "fit")]):
        tops = np.cumsum(residuals**2)
        chart.bars(place - 0.33, tops - residuals**2, place + 0.33, tops, ink=ink, fill=0.2, width=1)
        chart.text(place, tops[-1], number(tops[-1], 3), anchor="middle", offset=(0, 0.9), ink=ink)
    chart.summary = f"Your total is {number(float(yours @ yours), 3)}; the least is {number(smallest, 3)}."


VIEW = View(draw, EyeKnobs)
