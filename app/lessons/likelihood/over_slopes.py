"""The likelihood as a function of the slope alone, whose area is not 1."""

from functools import partial

import numpy as np

from whysquared.charts import Axis, Picture, number
from whysquared.lessons.likelihood.figure import LikelihoodKnobs
from whysquared.scene import Scene, points_of
from whysquared.stats import Gaussian, loss_profile

SLOPES = Axis("slope θ₁", -0.1, 0.5)
"""Wide enough to hold all but a trace of the area, at the largest σ."""


def draw(scene: Scene, knobs: LikelihoodKnobs, picture: Picture, measured: bool = False) -> None:
    points, slopes = points_of(scene), SLOPES.grid(241)
    heights = loss_profile(points.x, points.y, knobs.line, 1, slopes, noise=Gaussian(knobs.sigma)).likelihood
    chart = picture.chart("slopes", "The likelihood of each slope", SLOPES, Axis("likelihood", 0, 9))
    chart.band(slopes, heights, 0.0, ink="density", width=3, fill=0.25)
    chart.summary = f"A curve with one peak, of height {number(heights.max(), 3)}."
    if measured:
        picture.say(2, area=float(np.trapezoid(heights, slopes)))


draw_measured = partial(draw, measured=True)
