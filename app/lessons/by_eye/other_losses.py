"""Three losses that are never negative, and the different line that each one chooses."""

import numpy as np

from whysquared.charts import Axis, Dash, Picture, number
from whysquared.charts.parts import draw_points
from whysquared.lessons.by_eye.figure import EyeKnobs, X, Y
from whysquared.lessons.shared import draw_line
from whysquared.scene import Points, Scene, points_of
from whysquared.stats import Floats, Gaussian, Laplace, fit

LOSSES: tuple[tuple[int, str, str, Dash], ...] = (
    (1, "|r|", "density", "dot"),
    (2, "r²", "fit", None),
    (4, "r⁴", "prior", "dash"),
)
"""Each power of the residual's size, with its name, ink and dash."""


def best_line(points: Points, power: int) -> Floats:
    """The intercept and slope with the smallest sum of |r| to this power."""
    if power <= 2:
        return fit(points.x, points.y, noise=Laplace() if power == 1 else Gaussian()).coefficients
    line, design = fit(points.x, points.y).coefficients, np.vander(points.x, 2, increasing=True)
    # Each step of Newton's method is a weighted least-squares fit to the residuals.
    for _ in range(12):
        residuals = points.y - design @ line
        roots = np.abs(residuals / (np.abs(residuals).max() or 1.0)) ** (power / 2 - 1)
        line = line + np.linalg.lstsq(design * roots[:, None], residuals * roots)[0] / (power - 1)
    return line


def draw_losses(_: Scene, __: EyeKnobs, picture: Picture) -> None:
    across = Axis("residual r", -2.2, 2.2)
    chart = picture.chart("losses", "Three losses", across, Axis("loss for one point", 0, 5))
    r = chart.x.grid()
    for power, name, ink, dash in LOSSES:
        chart.line(r, np.abs(r) ** power, ink=ink, dash=dash, width=3, label=name)
    chart.summary = "All three are zero at r = 0 and positive elsewhere. Only |r| has a corner."


def draw_lines(scene: Scene, knobs: EyeKnobs, picture: Picture) -> None:
    points, picture.layout = points_of(scene), "hero"
    chart = picture.chart("data", "The best line for each loss", X, Y)
    for power, name, ink, dash in LOSSES:
        line = best_line(points, power)
        draw_line(chart, line, ink=ink, dash=dash, width=3, label=name)
        picture.say(3, **{f"slope_{power}": line[1]})
        chart.summary += f"With the loss {name}, the best slope is {number(line[1], 3)}. "
    draw_points(chart, points)
    draw_losses(scene, knobs, picture)
