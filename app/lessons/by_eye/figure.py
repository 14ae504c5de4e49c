"""Fit a line by eye: the student's line, its residuals as squares, and their total against the least."""

import math
from functools import partial

import numpy as np
from pydantic import Field

from whysquared.charts import Axis, Chart, Knobs, Picture, View, number
from whysquared.charts.parts import draw_fit, draw_points
from whysquared.lessons.shared import add_line_handles, draw_line
from whysquared.scene import Points, Scene, points_of
from whysquared.stats import Fit, Floats, fit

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


def shown_sums(points: Points, knobs: EyeKnobs) -> tuple[float, float]:
    """The sum of the residuals and the SSE, rounded as the page shows them and the challenge judges them."""
    residuals = points.y - knobs.at(points.x)
    return round(float(residuals.sum()), 1), float(f"{residuals @ residuals:.4g}")


def _start(scene: Scene, knobs: EyeKnobs, picture: Picture) -> tuple[Points, Fit, Chart]:
    """Says the live numbers, and adds the empty chart."""
    points = points_of(scene)
    best, (total, sse) = fit(points.x, points.y), shown_sums(points, knobs)
    picture.say(sse=sse, least=best.sse, total=f"{total + 0:.1f}".replace("-", "−"))
    picture.say(3, slope=best.coefficients[1], perpendicular=perpendicular_slope(points, knobs.units))
    chart = picture.chart("data", "Points and a line", X, Y)
    chart.summary = f"{len(points)} points that rise to the right. The SSE of your line is {number(sse)}."
    return points, best, chart


def draw(scene: Scene, knobs: EyeKnobs, picture: Picture, scored: bool = True, revealed: bool = True) -> None:
    points, best, chart = _start(scene, knobs, picture)
    if scored:
        picture.layout = "hero"
        chart.squares(points.x, points.y, knobs.at(points.x), ink="residual", label="Squared residual")
        _draw_totals(picture, points.y - knobs.at(points.x), best.residuals)
    else:
        chart.segments(points.x, points.y, points.x, knobs.at(points.x), ink="residual", label="Residual")
    draw_line(chart, knobs.line, ink="guess", width=3, label="Your line")
    add_line_handles(chart, (LEFT, knobs.left), (RIGHT, knobs.right))
    if revealed:
        draw_fit(chart, best, ink="fit", width=3, label="Least-squares line")
        chart.coefficients = best.coefficients
    draw_points(chart, points)


def draw_best(scene: Scene, knobs: EyeKnobs, picture: Picture, perpendicular: bool = False) -> None:
    points, best, chart = _start(scene, knobs, picture)
    draw_fit(chart, best, ink="fit", width=3, label="Least-squares line")
    chart.summary = f"The least-squares line has slope {number(best.coefficients[1], 3)}."
    if perpendicular:
        chart.title = "Two fitted lines"
        x, slope = chart.x.grid(2), perpendicular_slope(points, knobs.units)
        heights = points.y.mean() + slope * (x - points.x.mean())
        chart.line(x, heights, ink="prior", width=3, dash="dash", label="Perpendicular fit")
        chart.segments(points.x, points.y, points.x, best.fitted, ink="residual", label="Residual")
        chart.summary += f" In these units, the perpendicular fit has slope {number(slope, 3)}."
    draw_points(chart, points)


def _draw_totals(picture: Picture, yours: Floats, least: Floats) -> None:
    """Two stacked bars, with one block for each square."""
    smallest = float(least @ least)
    across = Axis("", -0.6, 1.6, ticks=[(0, "Your line"), (1, "Smallest")])
    up = Axis("SSE", 0, 6 * smallest or 1.0)
    chart = picture.chart("totals", "The squares, added up", across, up)
    for place, (residuals, ink) in enumerate([(yours, "residual"), (least, "fit")]):
        tops = np.cumsum(residuals**2)
        chart.bars(place - 0.33, tops - residuals**2, place + 0.33, tops, ink=ink, fill=0.2, width=1)
        chart.text(place, tops[-1], number(tops[-1]), anchor="middle", offset=(0, 0.9), ink=ink)
    chart.summary = f"Your SSE is {number(float(yours @ yours))}. The smallest SSE is {number(smallest)}."


draw_perpendicular = partial(draw_best, perpendicular=True)
draw_unscored = partial(draw, scored=False, revealed=False)
draw_unrevealed = partial(draw, revealed=False)
VIEW = View(draw, EyeKnobs)
