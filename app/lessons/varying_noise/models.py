"""The models of σ(x) that the lesson on varying noise compares, and how each fares on new points."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from whysquared.errors import InputError
from whysquared.lessons.shared import sample_of
from whysquared.scene import Points, Simulated
from whysquared.stats import Floats, Gaussian, best_scale, fit

LEVEL = 0.95
REACH = float(Gaussian().quantile((1 + LEVEL) / 2))
"""How many σ the band extends on each side of the line."""
WIDTH = 10.0
"""Simulated x runs from 0 to here."""
NEW_POINTS = 600

Choice = Literal["constant", "fan", "backwards", "wiggly"]
CHOICES: dict[Choice, str] = {
    "constant": "Constant",
    "fan": "Growing",
    "backwards": "Shrinking",
    "wiggly": "Flexible",
}
LOG_SCALE_DEGREES = {"constant": 0, "fan": 1, "wiggly": 6}
Spread = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Model:
    """A line, and the σ that it claims at each x."""

    coefficients: Floats
    sigma: Spread

    def mean(self, x: Floats) -> Floats:
        heights: Floats = self.coefficients[0] + self.coefficients[1] * x
        return heights

    def residuals(self, points: Points) -> Floats:
        return points.y - self.mean(points.x)

    def nll(self, points: Points) -> float:
        """For each point, on average."""
        return float(Gaussian().nll(self.residuals(points), self.sigma(points.x)).mean())

    def holds(self, points: Points) -> NDArray[np.bool_]:
        return np.abs(self.residuals(points)) <= REACH * self.sigma(points.x)

    def coverage(self, points: Points) -> Floats:
        """The share of points inside the band, in each third of x."""
        shares: Floats = self.holds(points).reshape(3, -1).mean(axis=1)
        return shares


def new_points(data: Simulated) -> Points:
    """From the same truth, in order of x."""
    return sample_of(data.model_copy(update={"n": NEW_POINTS, "seed": data.seed + 1}))


def fan(left: float, right: float) -> Spread:
    """The σ(x) with these ends whose log is a straight line."""
    return lambda x: left * (right / left) ** (x / WIDTH)


def weighted(points: Points, sigma: Spread) -> Model:
    """The most likely line for a given σ(x). Dividing each row by its σ leaves plain least squares."""
    scales = sigma(points.x)
    rows = np.column_stack([1 / scales, points.x / scales])
    return Model(fit(rows, points.y / scales, intercept=False).coefficients, sigma)


@lru_cache(maxsize=16)
def fitted(data: Simulated, choice: Choice) -> Model:
    points = sample_of(data)
    if choice == "backwards":
        shape = weighted(points, fan(2, 1))
        size = best_scale(Gaussian(), shape.residuals(points) / shape.sigma(points.x))
        return Model(shape.coefficients, fan(2 * size, size))
    best = fit(points.x, points.y, log_scale_degree=LOG_SCALE_DEGREES[choice])
    if not best.ml_scale:
        raise InputError("data.n", "the line passes through every point, so the spread cannot be estimated")
    return Model(best.coefficients, best.scale_at)


def best_ends(data: Simulated) -> dict[str, float]:
    """The most likely σ at each end of x, by the name of its knob."""
    left, right = fitted(data, "fan").sigma(np.array([0, WIDTH]))
    return {"left": left, "right": right}


def pinched_row(data: Simulated) -> int:
    """Any point would do. One near the line keeps the line still, and one in the middle is easy to see."""
    middle = np.arange(data.n // 3, 1 + 2 * data.n // 3)
    return int(middle[np.abs(fitted(data, "fan").residuals(sample_of(data))[middle]).argmin()])


def pinched(data: Simulated, factor: float) -> Model:
    """The fan with σ divided by `factor` at one point, and unchanged at all the others."""
    points, smooth = sample_of(data), fitted(data, "fan")
    notch = np.arange(len(points)) == pinched_row(data)
    return weighted(points, lambda x: smooth.sigma(x) / factor ** np.interp(x, points.x, notch))
