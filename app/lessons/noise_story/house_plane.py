"""House prices over two predictors: a fitted plane, seen from a corner that can be turned."""

import math
from functools import cache

import numpy as np

from whysquared.charts import Axis, Picture
from whysquared.stats import Fit, Floats, Sample, fit, simulate

AREAS, DISTANCES = (50.0, 200.0), (0.0, 12.0)
THETA = (150.0, 2.0, -12.0)
HOUSES, SIGMA = 120, 30.0

_ELEVATION = 62.0
"""How far a point climbs on screen, in units of price, for each half side of the floor that it recedes."""
_ALONG, _ACROSS = np.meshgrid(np.linspace(*AREAS, 7), np.linspace(*DISTANCES, 7))


@cache
def town_and_fit(with_distance: bool) -> tuple[Sample, Fit]:
    town = simulate(
        n=HOUSES, seed=3, sigma=SIGMA, coefficients=THETA, x_range=AREAS, other_ranges=[DISTANCES]
    )
    return town, fit(town.x[:, : 1 + with_distance], town.y)


def draw_plane(picture: Picture, town: Sample, best: Fit, degrees: float) -> None:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def seen(area: Floats, distance: Floats, price: Floats | float) -> tuple[Floats, Floats]:
        along, across = np.interp(area, AREAS, (-1, 1)), np.interp(distance, DISTANCES, (-1, 1))
        height = price + _ELEVATION * (along * sin + across * cos)
        return (along * cos - across * sin).round(3), height.round(1)

    chart = picture.chart(
        "plane", "Price, area and distance", Axis("", -1.55, 1.55, "bare"), Axis("", -135, 640, "bare")
    )
    predictors = np.column_stack([_ALONG.ravel(), _ACROSS.ravel()])[:, : len(best.coefficients) - 1]
    floor_x, floor_y = seen(_ALONG, _ACROSS, 0.0)
    x, y = seen(_ALONG, _ACROSS, best.predict(predictors).reshape(_ALONG.shape))
    corners = ([0, 0, -1, -1, 0], [0, -1, -1, 0, 0])
    chart.line(np.vstack([floor_x, floor_x.T]), np.vstack([floor_y, floor_y.T]), ink="rule", width=1)
    chart.segments(floor_x[corners], floor_y[corners], x[corners], y[corners], ink="rule", width=1)
    chart.text(floor_x[0, 2], floor_y[0, 2], "area →", offset=(0.3, -1.2), ink="soft")
    chart.text(floor_x[2, 0], floor_y[2, 0], "← distance", anchor="end", offset=(-0.3, -1.2), ink="soft")
    chart.text(x[0, -1], y[0, -1], "price ↑", anchor="middle", offset=(0, 1.6), ink="soft")

    chart.shape(x[corners], y[corners], ink="fit", fill=0.12, width=2)
    chart.line(np.vstack([x, x.T]), np.vstack([y, y.T]), ink="fit", width=0.6, opacity=0.6)
    areas, distances = town.x.T
    (at, price), (_, fitted) = seen(areas, distances, town.y), seen(areas, distances, best.fitted)
    above = best.residuals > 0
    chart.segments(at, fitted, at, price, ink="residual", width=1.2, label="Residual")
    chart.points(at[above], price[above], size=3, ink="data", label="Above the plane")
    chart.points(
        at[~above], price[~above], size=2.6, symbol="ring", width=1.2, ink="data", label="Below the plane"
    )
    chart.coefficients = best.coefficients
    tilt = "and falls with distance" if len(best.coefficients) > 2 else "and ignores distance"
    chart.summary = f"{HOUSES} houses above and below a plane that rises with floor area {tilt}."
